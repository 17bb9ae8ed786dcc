"""The editor's HTTP routes.

Streamlit keeps only a widget's last value, and drops even that when the page changes, so decisions
go over plain HTTP. Streamlit's host and XSRF checks do not cover these routes, so they check the
host themselves and ask for the project's random uid, which a page can get only from Streamlit.
Unlike a token of this process, the uid lets an open page carry on after the server restarts.
"""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from spanseed.engine.errors import SpanseedError
from spanseed.ui.editor.schemas import (
    CardsRequest,
    DecisionsRequest,
    ProjectRequest,
    RecutRequest,
    card_json,
    counts_json,
)
from spanseed.version import VERSION
from spanseed.workflows import live
from spanseed.workflows.annotation import boundaries, editor
from spanseed.workflows.projects import catalog
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Project

STATIC_FOLDER = Path(__file__).with_name("static")
STATIC_URL = f"/editor/{VERSION}"  # the version keeps a browser's cache from mixing releases
_MAX_BODY_BYTES = 4 * 2**20

_Json = dict[str, Any]
_Body = TypeVar("_Body", bound=ProjectRequest)


def _cards(project: Project, body: CardsRequest) -> _Json:
    queue = body.queue.parsed()
    if body.ids is not None:
        cards = editor.cards_of(project, body.ids)
    elif body.document_of is not None:
        cards = editor.document_cards(project, body.document_of)
    elif body.before is not None:
        cards = editor.earlier_cards(project, queue, body.before, body.held)
    else:
        limit = live.UPCOMING if body.few else editor.PAGE_SIZE
        cards = editor.next_cards(project, queue, body.after, body.held, limit)
        return {"cards": [card_json(card, queue) for card in cards], "all": len(cards) < limit}
    return {"cards": [card_json(card, queue) for card in cards]}


def _decisions(project: Project, body: DecisionsRequest) -> _Json:
    refused, conflicted = editor.save(
        project, [d.parsed() for d in body.decisions], catalog.author()
    )
    return {"refused": len(refused), "crossed": conflicted} | _counts(project, body)


def _counts(project: Project, _: ProjectRequest) -> _Json:
    return {"counts": counts_json(Overview.of(project))}


def _news(project: Project, _: ProjectRequest) -> _Json:
    return editor.news(project)._asdict()


def _recut(project: Project, body: RecutRequest) -> _Json:
    if body.undo:
        recut = boundaries.undo(project, body.undo.gone, body.undo.made)
    elif body.word is not None:
        recut = boundaries.split(project, body.sentence, body.word)
    else:
        recut = boundaries.join(project, body.sentence, with_next=body.with_next)
    queue = body.queue.parsed()
    cards = [card_json(card, queue) for card in editor.cards_of(project, recut.made)]
    answer = {"gone": recut.gone, "cards": cards, "unconfirmed": recut.unconfirmed}
    return answer | _counts(project, body)


def _route(name: str, shape: type[_Body], handler: Callable[[Project, _Body], _Json]) -> Route:
    def answer(body: _Body) -> Response:
        try:
            return JSONResponse(handler(catalog.open_project(body.project, body.uid), body))
        except SpanseedError as error:
            return PlainTextResponse(str(error), 409)
        except Exception:
            logging.getLogger(__name__).exception("The editor's request for %s failed", name)
            return PlainTextResponse("The app failed on this. Its terminal has the details.", 500)

    async def respond(request: Request) -> Response:
        # Starlette would put the server's own address in the place of a malformed header.
        host = re.sub(r":[0-9]{1,5}\Z", "", request.headers.get("host", "")).lower()
        if host not in st.get_option("server.allowedHosts"):
            return PlainTextResponse("Open the app as localhost or 127.0.0.1.", 403)
        if int(request.headers.get("content-length", _MAX_BODY_BYTES + 1)) > _MAX_BODY_BYTES:
            return PlainTextResponse("The request is too large.", 413)
        try:
            body = shape.model_validate_json(await request.body())
        except ValidationError:
            return PlainTextResponse("The request is malformed.", 400)
        return await run_in_threadpool(answer, body)

    return Route(f"/editor/{name}", respond, methods=["POST"])


ROUTES = [
    _route("cards", CardsRequest, _cards),
    _route("decisions", DecisionsRequest, _decisions),
    _route("counts", ProjectRequest, _counts),
    _route("news", ProjectRequest, _news),
    _route("recut", RecutRequest, _recut),
    Mount(STATIC_URL, StaticFiles(directory=STATIC_FOLDER)),
]
