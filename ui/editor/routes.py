"""The editor's HTTP routes.

Streamlit keeps only a widget's last value, and drops even that when the page changes, so decisions
go over plain HTTP. Streamlit's host and XSRF checks do not cover these routes, so they check the
host themselves and ask for the project's random uid, which a page can get only from Streamlit.
Unlike a token of this process, the uid lets an open page carry on after the server restarts.
On a team server, `ui.gate` has also said which member is asking.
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
    ConceptRequest,
    DecisionsRequest,
    FlagRequest,
    GuidelinesRequest,
    ProjectRequest,
    RecutRequest,
    card_json,
    counts_json,
    guidelines_json,
)
from spanseed.version import VERSION
from spanseed.workflows import live
from spanseed.workflows.annotation import boundaries, doubts, editor, guidelines
from spanseed.workflows.concepts import choosing
from spanseed.workflows.projects import catalog
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Label, Member, Project, Queue, Role
from spanseed.workflows.team import members
from spanseed.workflows.team.actor import Actor, NotAllowedError

STATIC_FOLDER = Path(__file__).with_name("static")
STATIC_URL = f"/editor/{VERSION}"  # the version keeps a browser's cache from mixing releases
_MAX_BODY_BYTES = 4 * 2**20

_Json = dict[str, Any]
_Body = TypeVar("_Body", bound=ProjectRequest)


def _cards(project: Project, body: CardsRequest, actor: Actor) -> _Json:
    queue, more = body.queue.parsed(), dict[str, Any]()
    if body.ids is not None:
        cards = editor.cards_of(project, body.ids, actor, settled=queue.settled)
    elif body.document_of is not None:
        cards, more["gaps"] = editor.document_part(
            project, body.document_of, actor, settled=queue.settled
        )
    elif body.before is not None:
        cards = editor.earlier_cards(project, queue, body.before, body.held, actor)
    else:
        limit = live.UPCOMING if body.few else editor.PAGE_SIZE
        cards = editor.next_cards(project, queue, body.after, body.held, limit, actor)
        more["all"] = len(cards) < limit
    return {"cards": [card_json(card, queue) for card in cards]} | more


def _decisions(project: Project, body: DecisionsRequest, actor: Actor) -> _Json:
    refused, conflicted = editor.save(project, [d.parsed() for d in body.decisions], actor)
    return {"refused": len(refused), "crossed": conflicted} | _counts(project, body, actor)


def _counts(project: Project, _: ProjectRequest, actor: Actor) -> _Json:
    return {"counts": counts_json(Overview.of(project), for_reviewer=actor.may(Role.REVIEWER))}


def _news(project: Project, *_: object) -> _Json:
    return editor.news(project)._asdict()


def _recut(project: Project, body: RecutRequest, actor: Actor) -> _Json:
    actor.require(Role.REVIEWER)
    if body.undo:
        recut = boundaries.undo(project, body.undo.gone, body.undo.made)
    elif body.word is not None:
        recut = boundaries.split(project, body.sentence, body.word)
    else:
        recut = boundaries.join(project, body.sentence, with_next=body.with_next)
    queue = body.queue.parsed()
    made = editor.cards_of(project, recut.made, actor, settled=queue.settled)
    answer = {"gone": recut.gone, "unconfirmed": recut.unconfirmed} | _counts(project, body, actor)
    return answer | {"cards": [card_json(card, queue) for card in made]}


def _flag(project: Project, body: FlagRequest, actor: Actor) -> _Json:
    if body.settle is None:
        doubts.flag(project, body.sentence, body.place, body.note, actor)
    else:
        doubts.settle(project, body.settle, actor)
    cards = editor.cards_of(project, [body.sentence], actor)
    return {"flags": [flag for card in cards for flag in card_json(card, Queue())["flags"]]}


def _guidelines(project: Project, body: GuidelinesRequest, actor: Actor) -> _Json:
    if body.span:
        guidelines.pin(project, body.sentence, Label(*body.span), actor, counter=body.counter)
    elif body.unpin:
        guidelines.unpin(project, body.unpin, actor)
    return guidelines_json(guidelines.Guidelines.of(project))


def _concept(project: Project, body: ConceptRequest, actor: Actor) -> _Json:
    if body.choose:
        choosing.choose(project, body.sentence, Label(*body.span), body.concept, actor.name)
    current, chosen, matches = choosing.candidates(
        project, body.sentence, Label(*body.span), body.typed
    )
    return {
        "current": current and current._asdict(),
        "chosen": chosen,
        "matches": [concept._asdict() | {"term": term} for concept, term in matches],
    }


def _route(
    name: str, shape: type[_Body], handler: Callable[[Project, _Body, Actor], _Json]
) -> Route:
    def answer(body: _Body, member: Member | None) -> Response:
        try:
            with catalog.for_request(body.project, body.uid) as project:
                actor = members.actor_in(project, member)
                if body.person not in (None, actor.person):
                    raise NotAllowedError("Somebody else has signed in here. Reload the page.")
                return JSONResponse(handler(project, body, actor))
        except NotAllowedError as error:
            return PlainTextResponse(str(error), 403)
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
        return await run_in_threadpool(answer, body, request.scope.get("member"))

    return Route(f"/editor/{name}", respond, methods=["POST"])


ROUTES = [
    _route("cards", CardsRequest, _cards),
    _route("decisions", DecisionsRequest, _decisions),
    _route("counts", ProjectRequest, _counts),
    _route("news", ProjectRequest, _news),
    _route("recut", RecutRequest, _recut),
    _route("flag", FlagRequest, _flag),
    _route("guidelines", GuidelinesRequest, _guidelines),
    _route("concept", ConceptRequest, _concept),
    Mount(STATIC_URL, StaticFiles(directory=STATIC_FOLDER)),
]
