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
from spanseed.storage import jobs, settings
from spanseed.storage.jobs import Kind
from spanseed.storage.project import Project
from spanseed.ui import wire
from spanseed.version import VERSION
from spanseed.workflows import home, labelling, live, recutting

SCRIPTS = f"/editor/{VERSION}"  # the version keeps a browser's cache from mixing releases
_MAX_BODY_BYTES = 4 * 2**20

_Handler = Callable[[Project, dict[str, Any]], dict[str, Any]]


def _cards(project: Project, body: dict[str, Any]) -> dict[str, Any]:
    queue, held = wire.to_queue(body["queue"]), [int(number) for number in body.get("held", ())]
    if "ids" in body:
        cards = labelling.cards_of(project, [int(number) for number in body["ids"]])
    elif "documentOf" in body:
        cards = labelling.document_cards(project, int(body["documentOf"]))
    elif "before" in body:
        cards = labelling.earlier_cards(project, queue, int(body["before"]), held)
    else:
        after = int(body["after"]) if "after" in body else None
        limit = live.UPCOMING if body.get("few") else labelling.PAGE_SIZE
        cards = labelling.next_cards(project, queue, after, held, limit)
        return {"cards": [wire.from_card(c, queue) for c in cards], "all": len(cards) < limit}
    return {"cards": [wire.from_card(card, queue) for card in cards]}


def _decisions(project: Project, body: dict[str, Any]) -> dict[str, Any]:
    decisions = [wire.to_decision(fields) for fields in body["decisions"]]
    refused, crossed = labelling.save(project, decisions, home.author())
    return {"refused": len(refused), "crossed": crossed, "counts": wire.counts(project)}


def _counts(project: Project, _: dict[str, Any]) -> dict[str, Any]:
    return {"counts": wire.counts(project)}


def _news(project: Project, _: dict[str, Any]) -> dict[str, Any]:
    """The editor asks for this all the time. The stamp differs when suggestions may."""
    state = live.keep_awake(project)
    with project.reading() as db:
        job = jobs.latest(db)
    tagged = job.done if job and job.kind is Kind.TAG else 0
    stamp = f"{state.published} {tagged} {job and job.state}"
    return {"stamp": stamp, "activity": state.activity, "problem": state.problem}


def _recut(project: Project, body: dict[str, Any]) -> dict[str, Any]:
    queue, sentence_id = wire.to_queue(body["queue"]), int(body["sentence"])
    if "word" in body:
        gone, made = recutting.split(project, sentence_id, int(body["word"]))
    else:
        gone, made = recutting.join(project, sentence_id, with_next=bool(body["withNext"]))
    cards = [wire.from_card(card, queue) for card in labelling.cards_of(project, made)]
    return {"gone": gone, "cards": cards, "counts": wire.counts(project)}


def _answer(handler: _Handler, body: dict[str, Any]) -> dict[str, Any]:
    project = home.open_project(body["project"])
    with project.reading() as db:
        if settings.get(db, "uid") != body["uid"]:
            raise SpanseedError("That project has been replaced by another of the same name.")
    return handler(project, body)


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
    Route("/editor/counts", _endpoint(_counts), methods=["POST"]),
    Route("/editor/news", _endpoint(_news), methods=["POST"]),
    Route("/editor/recut", _endpoint(_recut), methods=["POST"]),
    Mount(SCRIPTS, StaticFiles(directory=Path(__file__).parent / "widgets" / "editor")),
]
