"""On a team server, what every request passes first: who is asking, and may she?"""

from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spanseed.workflows.records import Member, Role
from spanseed.workflows.team import members

COOKIE = "spanseed_member"

_OPEN = "/_stcore/health"
# Downloads, uploads and the server's figures. The pages and the editor check roles themselves.
_OWNERS = ("/media", "/_stcore/upload_file", "/_stcore/metrics", "/_stcore/script-health", "/app/")
_SIGNED_OUT = "You are signed out. Open your sign-in link, or ask the owner for a new one."
_POLICY_VIOLATION = 1008


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] == _OPEN:
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        cookie = request.cookies.get(COOKIE)
        member = await run_in_threadpool(members.by_cookie, cookie)
        answer = await run_in_threadpool(_own_answer, request, member)
        scope["member"] = member
        if scope["type"] == "http":
            return await (answer or self._app)(scope, receive, send)
        if answer:
            return await send({"type": "websocket.close", "code": _POLICY_VIOLATION})

        async def receive_while_unchanged() -> Message:
            """A dialog or a fragment runs without its page, and so without the page's checks."""
            message = await receive()
            if await run_in_threadpool(members.by_cookie, cookie) == member:
                return message
            if message["type"] == "websocket.receive":
                await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
            return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}

        scope["headers"] = list(map(_without_session, scope["headers"]))
        return await self._app(scope, receive_while_unchanged, send)


def _own_answer(request: HTTPConnection, member: Member | None) -> Response | None:
    """None where the request may pass."""
    path, home = request.scope["path"], members.team_url() or ""
    if path.startswith(f"{members.SIGN_IN_PATH}/"):
        return _signed_in(path.rpartition("/")[2], secure=home.startswith("https:"))
    if member is None:
        return PlainTextResponse(_SIGNED_OUT, 401)
    if (origin := request.headers.get("origin")) and origin not in _origins(home):
        return PlainTextResponse(f"Open the app as {home}.", 403)
    if f"/{path.lstrip('/')}".startswith(_OWNERS) and member.role is not Role.OWNER:
        return PlainTextResponse("Only the owner can do that.", 403)
    return None


def _signed_in(token: str, *, secure: bool) -> Response:
    if not (member := members.by_link(token)):
        return PlainTextResponse("This link has expired or was revoked. Ask for a new one.", 401)
    response = RedirectResponse("/", 303, {"cache-control": "no-store"})
    lifetime = members.COOKIE_DAYS * 24 * 3600
    response.set_cookie(COOKIE, members.cookie_of(member), lifetime, secure=secure, httponly=True)
    return response


def _origins(home: str) -> Iterable[str]:
    is_loopback = urlsplit(home).hostname == "127.0.0.1"
    return [home, home.replace("127.0.0.1", "localhost")] if is_loopback else [home]


def _without_session(header: tuple[bytes, bytes]) -> tuple[bytes, bytes]:
    """Streamlit would resume the session that a socket names, whoever's it was and in what role."""
    name, value = header
    return name, b",".join(value.split(b",")[:2]) if name == b"sec-websocket-protocol" else value
