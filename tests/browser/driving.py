"""What a person does in the app."""

from contextlib import suppress
from urllib.parse import urlencode

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from tests.helpers import eventually

_AS_MARKED = """sentence => [...sentence.childNodes].map(node => {
    if (node.nodeName !== "MARK") return node.textContent;
    const words = [...node.childNodes].slice(0, -1).map(word => word.textContent).join("");
    const doubt = node.matches(".suggested") ? "?" : "";
    return `[${words}|${node.querySelector("bdi").textContent}${doubt}]`;
}).join("")"""


class App:
    def __init__(self, page, url):
        self.page, self.url = page, url

    def open(self, step="", project=None, **query):
        query |= {"project": project.folder.name} if project else {}
        self.page.goto(f"{self.url}/{step}?{urlencode(query)}")
        self._arrive(step, self.page.get_by_role("heading", level=1))

    def go(self, step):
        self.page.get_by_role("link", name=step).click()
        self._arrive(step.lower(), self.page.get_by_role("heading", name=step, level=1))

    def _arrive(self, step, heading):
        expect(heading).to_be_visible()
        if step in ("label", "review"):
            self.editing()
        else:
            self.settle()

    def editing(self):
        """The counts can come before the first sentence, and until then keys do nothing."""
        expect(self.page.locator(".word").first).to_be_visible()
        self.settle()

    def settle(self):
        expect(self.page.locator("[data-test-script-state=notRunning]")).to_be_attached()

    def click(self, name, within=None):
        (within or self.page).get_by_role("button", name=name).first.click()

    def tick_first_row(self, x=16):
        """The table of the view before stays on the page until the script has ended."""
        self.settle()
        self.page.locator(".dvn-scroller").click(position={"x": x, "y": 52})

    def type_in(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.blur()

    def upload(self, files):
        self.page.locator("input[type=file]").set_input_files(
            [
                {"name": name, "mimeType": "text/plain", "buffer": data}
                for name, data in files.items()
            ]
        )

    def choose(self, label, option):
        def chosen():
            # A list that opens while the page is still moving can close again.
            self.page.get_by_role("combobox", name=label).click()
            with suppress(PlaywrightTimeoutError):
                self.page.get_by_role("option", name=option).click(timeout=3000)
                return True

        eventually(chosen, 30)

    def sees(self, text, timeout=None):
        expect(self.page.get_by_text(text).first).to_be_visible(timeout=timeout)

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def word(self, text):
        return self.page.locator(".sentence").get_by_text(text, exact=True).first

    def drag(self, source, target):
        source.hover()
        self.page.mouse.down()
        target.hover()
        self.page.mouse.up()

    def sentence(self):
        """As `tests.helpers` writes it, with a question mark on suggestions."""
        return self.page.locator(".sentence").evaluate(_AS_MARKED)

    def saved(self):
        expect(self.page.locator(".saving")).to_have_text("All saved")
