"""All that a real team server serves: in each role, signed out and revoked."""

import sys
from dataclasses import asdict
from urllib.parse import urlsplit

import httpx
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from spanseed.engine.errors import SpanseedError
from spanseed.storage.queues import Queue
from spanseed.storage.team import Role
from spanseed.ui import shell
from spanseed.ui.editor.routes import ROUTES, STATIC_URL
from spanseed.ui.gate import COOKIE
from spanseed.ui.listening import Listening
from spanseed.workflows.projects import catalog
from spanseed.workflows.team import members
from tests.helpers import add_file, colleague, jsonl
from tests.server import Server

TEAM = [sys.executable, "-m", "spanseed", "--no-browser", "--team", "--owner", "Olga", "--port"]
ROLES = ["annotator", "reviewer", "owner"]
QUEUE = asdict(Queue())
# Each request, with the least role that may make it.
REQUESTS = [
    ("cards", {"queue": QUEUE}, "annotator"),
    ("cards", {"queue": QUEUE | {"settled": True}}, "reviewer"),
    ("cards", {"queue": QUEUE | {"settled": True}, "ids": [1]}, "reviewer"),
    ("cards", {"queue": QUEUE | {"settled": True}, "documentOf": 1}, "reviewer"),
    ("cards", {"queue": QUEUE | {"settled": True}, "before": 1}, "reviewer"),
    ("decisions", {"decisions": []}, "annotator"),
    ("counts", {}, "annotator"),
    ("news", {}, "annotator"),
    ("recut", {"queue": QUEUE, "sentence": 99}, "reviewer"),
    ("flag", {"sentence": 1}, "annotator"),
    ("guidelines", {}, "annotator"),
    ("guidelines", {"sentence": 1, "span": [0, 4, 1]}, "reviewer"),
    ("guidelines", {"unpin": 1}, "reviewer"),
    ("concept", {"sentence": 1, "span": [0, 4, 1]}, "annotator"),
]
PAGES = {"Label": 0, "Review": 0, "Terms": 1, "Quality": 1, "Agreement": 1}
PAGES |= dict.fromkeys(["Types", "Texts", "Adapt", "Export", "Team"], 2)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("team") / "home", TEAM) as server:
        yield server


@pytest.fixture(scope="module")
def world(server):
    """Two projects, and each person's cookie. Only the owner has the second project."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(catalog.HOME_VARIABLE, str(server.home))
        ours, secret = (catalog.create_project(name) for name in ("Shared work", "Secret work"))
        for project in (ours, secret):
            add_file(project, "a.jsonl", jsonl("[Zinc|Drug] helps."))
        colleague(secret, "annotator")  # her labels were once imported there
        for name in ("annotator", "reviewer", "revoked"):
            members.invite(name, Role.ANNOTATOR if name == "annotator" else Role.REVIEWER, [ours])
        cookies = {member.name: signed_in(server, member) for member in members.all_members()}
        members.revoke(members.all_members()[-1], renew=False)
    return (
        ours,
        secret,
        cookies | {"owner": cookies["Olga"], "stranger": "", "forger": "WzEsImEiXQ.x.y"},
    )


@pytest.fixture(autouse=True)
def private_home(server, monkeypatch):
    monkeypatch.setenv(catalog.HOME_VARIABLE, str(server.home))


def link_to(server, member):
    return f"{server.url}/sign-in/{members.link_of(member).rpartition('/')[2]}"


def signed_in(server, member):
    answer = httpx.get(link_to(server, member), trust_env=False)
    assert (answer.status_code, "httponly" in answer.headers["set-cookie"].lower()) == (303, True)
    return answer.cookies[COOKIE]


def status(server, cookie, method, path, **more):
    headers = {"cookie": f"{COOKIE}={cookie}"} | more.pop("headers", {})
    return httpx.request(
        method, server.url + path, headers=headers, trust_env=False, **more
    ).status_code


def address(project):
    return {"project": project.folder.name, "uid": catalog.uid_of(project)}


def socket(server, cookie, **more):
    stream = f"ws://{urlsplit(server.url).netloc}/_stcore/stream"
    return connect(
        stream,
        additional_headers={"cookie": f"{COOKIE}={cookie}"},
        proxy=None,
        max_size=None,
        **more,
    )


def drawn(pages, name, project):
    """The page's heading, and all that the server sent for it."""
    request, messages = BackMsg(), []
    request.rerun_script.page_name = name.lower()
    request.rerun_script.query_string = f"project={project.folder.name}"
    pages.send(request.SerializeToString())
    while (
        not messages or not messages[-1].HasField("script_finished") or messages[-1].script_finished
    ):
        messages.append(ForwardMsg.FromString(pages.recv(60)))
    assert not any(message.delta.new_element.HasField("exception") for message in messages)
    headings = (m.delta.new_element.heading for m in reversed(messages))
    return next(one.body for one in headings if one.tag == "h1"), str(messages)


def test_the_walk_covers_every_route_and_page():
    assert {f"/editor/{name}" for name, *_ in REQUESTS} | {STATIC_URL} == {
        route.path for route in ROUTES
    }
    assert set(PAGES) == {*shell._STEPS, "Team"}


@pytest.mark.parametrize("role", ROLES)
def test_each_role_has_its_routes_in_its_projects(server, world, role):
    ours, secret, cookies = world
    for name, fields, least in REQUESTS:
        for project in (ours, secret):
            may = ROLES.index(role) >= ROLES.index(least) and (project is ours or role == "owner")
            found = status(
                server, cookies[role], "POST", f"/editor/{name}", json=address(project) | fields
            )
            assert found in ((200, 409) if may else (403,)), (name, fields)
    for method, path in [
        ("GET", "/media/a.zip"),
        ("GET", "//media/a.zip"),
        ("GET", "/_stcore/metrics"),
    ]:
        assert (status(server, cookies[role], method, path) == 403) or role == "owner"
    assert status(server, cookies["owner"], "GET", "/media/a.zip") == 404


@pytest.mark.parametrize("role", ROLES)
def test_each_role_has_its_pages_in_its_projects(server, world, role):
    ours, secret, cookies = world
    for name, least in PAGES.items():
        for project in (ours, secret):
            with socket(server, cookies[role]) as pages:
                heading, sent = drawn(pages, name, project)
            may = ROLES.index(role) >= least and (project is ours or role == "owner")
            assert heading == (name if may else "Projects")
            if role != "owner":
                assert not any(
                    word in sent
                    for word in ("Secret work", str(server.home), '"Delete"', "file_uploader")
                )


@pytest.mark.parametrize("who", ["stranger", "forger", "revoked"])
def test_nobody_else_gets_anything(server, world, who):
    ours, _, cookies = world
    for name, fields, _ in REQUESTS:
        assert (
            status(server, cookies[who], "POST", f"/editor/{name}", json=address(ours) | fields)
            == 401
        )
    paths = [f"{STATIC_URL}/editor.js", "/media/a.zip", "/_stcore/host-config", "/sign-in/x", "/"]
    for path in [*paths, *(f"/{name.lower()}" for name in PAGES)]:
        assert status(server, cookies[who], "GET", path) == 401
    assert status(server, cookies[who], "PUT", "/_stcore/upload_file/a/b") == 401
    with pytest.raises(InvalidStatus):
        socket(server, cookies[who])


def test_another_site_and_another_persons_page_are_refused(server, world):
    ours, _, cookies = world
    counts = ("POST", "/editor/counts")
    assert (
        status(
            server,
            cookies["owner"],
            *counts,
            json=address(ours),
            headers={"origin": "http://other.invalid"},
        )
        == 403
    )
    assert status(server, cookies["annotator"], *counts, json=address(ours) | {"person": 1}) == 403
    assert status(server, cookies["annotator"], "PUT", "/_stcore/upload_file/a/b") == 403


def test_a_change_of_role_or_a_revocation_ends_an_open_socket(server, world):
    ours = world[0]
    members.invite("Dee", Role.REVIEWER, [ours])
    dee = members.all_members()[-1]
    link, cookie = link_to(server, dee), signed_in(server, dee)
    for change in (
        lambda: members.assign(dee, Role.ANNOTATOR, [ours]),
        lambda: members.revoke(dee, renew=True),
    ):
        with socket(server, cookie) as pages:
            assert drawn(pages, "Label", ours)[0] == "Label"
            change()
            with pytest.raises(ConnectionClosed):
                drawn(pages, "Label", ours)
    assert httpx.get(link, trust_env=False).status_code == 401
    assert signed_in(server, members.all_members()[-1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"host": "0.0.0.0"}, "needs --team"),
        ({"host": "0.0.0.0", "team": True}, "needs TLS"),
        ({"host": "0.0.0.0", "team": True, "proxy": "http://label.invalid"}, "https://NAME"),
        ({"team": True, "cert": "a.pem"}, "both --cert and --key"),
    ],
)
def test_an_unprotected_server_is_refused(options, message):
    with pytest.raises(SpanseedError, match=message):
        Listening(**options)


def test_behind_a_proxy_its_address_is_the_servers():
    listening = Listening(team=True, host="0.0.0.0", proxy="https://Label.invalid:443/")
    assert listening.url(8501) == "https://label.invalid"
    assert "label.invalid" in listening.config(8501)["server.allowedHosts"]


@pytest.mark.parametrize(("name", "disputed"), [("annotator", None), ("reviewer", 0)])
def test_an_annotator_is_not_told_of_disputes(server, world, name, disputed):
    ours, _, cookies = world
    headers = {"cookie": f"{COOKIE}={cookies[name]}"}
    answer = httpx.post(
        f"{server.url}/editor/counts", json=address(ours), headers=headers, trust_env=False
    )
    assert answer.json()["counts"]["disputed"] == disputed
