from tests.helpers import SUPPORT, add_file, go_live, jsonl

# A slow network and hurried timers: requests from the old page arrive while the new one is drawn.
_LATE_REQUESTS = """
    const send = WebSocket.prototype.send, every = setInterval;
    WebSocket.prototype.send = function (data) {
        const copy = data.slice();
        setTimeout(() => send.call(this, copy), 500);
    };
    window.setInterval = (action, ms) => every(action, ms === 1000 ? 20 : ms);
"""


def test_a_page_that_refreshes_itself_does_not_blank_the_next_one(app, project):
    add_file(project, "a.jsonl", jsonl(*SUPPORT))
    add_file(project, "b.txt", "She took aspirin. " * 12)
    go_live(project)
    app.page.add_init_script(_LATE_REQUESTS)
    app.page.goto(f"{app.url}/quality?project={project.folder.name}")
    app.click("Label check sentences")
    app.editing()
    app.press("Enter")
    app.saved()
    app.click("Back to Quality")
    app.sees("You have 1 check sentence")
