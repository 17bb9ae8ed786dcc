"""The editor's own line to the server.

Streamlit keeps only a widget's last value, and drops even that when the page changes, so decisions
go over plain HTTP. Streamlit's host and XSRF checks do not cover these routes, so they check the
host themselves and ask for the project's random uid, which a page can get only from Streamlit.
Unlike a token of this process, the uid lets an open page carry on after the server restarts.
"""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from spanseed.engine.errors import SpanseedError
from spanseed.storage import settings
from spanseed.storage.project import Project
from spanseed.ui import wire
from spanseed.version import VERSION
from spanseed.workflows import home, labelling

SCRIPTS = f"/editor/{VERSION}"  # the version keeps a browser's cache from mixing releases
_MAX_BODY_BYTES = 4 * 2**20

_Handler = Callable[[Project, dict[str, Any]], dict[str, Any]]


def _cards(project: Project, body: dict[str, Any]) -> dict[str, Any]:
    queue, held = wire.to_queue(body["queue"]), [int(number) for number in body["held"]]
    if "before" in body:
        cards = labelling.earlier_cards(project, queue, int(body["before"]), held)
    else:
        after = int(body["after"]) if "after" in body else None
        cards = labelling.next_cards(project, queue, after, held)
    return {"cards": [wire.from_card(card, queue) for card in cards]}


def _decisions(project: Project, body: dict[str, Any]) -> dict[str, Any]:
    decisions = [wire.to_decision(fields) for fields in body["decisions"]]
    return {"refused": len(labelling.save(project, decisions, home.author()))}


def _answer(handler: _Handler, body: dict[str, Any]) -> dict[str, Any]:
    project = home.open_project(body["project"])
    with project.reading() as db:
        if settings.get(db, "uid") != body["uid"]:
            raise SpanseedError("That project has been replaced by another of the same name.")
    return handler(project, body) | {"counts": wire.counts(project)}


def _endpoint(handler: _Handler) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        if request.url.hostname not in st.get_option("server.allowedHosts"):
            return PlainTextResponse("Open the app as localhost or 127.0.0.1.", 403)
        if int(request.headers.get("content-length", _MAX_BODY_BYTES + 1)) > _MAX_BODY_BYTES:
            return PlainTextResponse("The request is too large.", 413)
        try:
            body = json.loads(await request.body())
            return JSONResponse(await run_in_threadpool(_answer, handler, body))
        except SpanseedError as error:
            return PlainTextResponse(str(error), 409)
        except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
            return PlainTextResponse("The request is malformed.", 400)

    return respond


ROUTES = [
    Route("/editor/cards", _endpoint(_cards), methods=["POST"]),
    Route("/editor/decisions", _endpoint(_decisions), methods=["POST"]),
    Mount(SCRIPTS, StaticFiles(directory=Path(__file__).parent / "widgets" / "editor")),
]
