"""A type's name and description, with the description filled in from Wikipedia."""

import math
import time
from dataclasses import dataclass

import streamlit as st

from spanseed.engine.errors import SpanseedError
from spanseed.storage import settings
from spanseed.storage.project import Project
from spanseed.storage.types import MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH
from spanseed.ui.widgets.text import link, literal
from spanseed.workflows.wikipedia import LANGUAGES, Article, Choices, look_up

# Too short to read a description and retype the old one, and ample for a round trip.
_ECHO_SECONDS = 3


@dataclass
class _Memory:
    """What one form remembers between runs."""

    asked: tuple[str, str] | None
    source_url: str | None
    filled: str = ""  # the last text that we put in the box; anything else there is the person's
    replaced: str = ""  # what was there before that
    filled_at: float = -math.inf
    answer: Article | Choices | SpanseedError | None = None


def name_and_description(
    project: Project, key: str, name: str = "", description: str = "", url: str | None = None
) -> tuple[str, str, str | None]:
    """Draw the fields, which start from the given values, and return their present ones."""
    with project.reading() as db:
        usual = settings.get(db, "language", "en")
    box = f"{key}-description"
    if box not in st.session_state:  # Streamlit forgets a widget whose page was left
        st.session_state[box] = description
        st.session_state[f"{key}-memory"] = _Memory((name, usual) if description else None, url)
    memory: _Memory = st.session_state[f"{key}-memory"]
    # A click made before our text reached the browser sends the box's old content back with it.
    just_filled = time.monotonic() < memory.filled_at + _ECHO_SECONDS
    if just_filled and st.session_state[box] == memory.replaced != memory.filled:
        st.session_state[box] = memory.filled

    left, right = st.columns([3, 1])
    name = left.text_input(
        "Name", name, MAX_NAME_LENGTH, key=f"{key}-name", placeholder="Drug, Mineral, Party…"
    ).strip()
    language = right.selectbox(
        "Wikipedia language",
        LANGUAGES,
        index=list(LANGUAGES).index(usual),
        format_func=LANGUAGES.__getitem__,
        key=f"{key}-language",
    )
    if language != usual:
        with project.writing() as db:
            settings.put(db, "language", language)

    # Always there, so that the box below keeps its place, and with it the cursor and any typing.
    notices = st.container()
    with notices:
        if name and memory.asked != (name, language):
            _ask(memory, name, language, box)
            memory.asked = (name, language)
        _show_answer(memory, language, box)

    description = st.text_area(
        "Description",
        key=box,
        max_chars=MAX_DESCRIPTION_LENGTH,
        height=80,
        placeholder="One sentence that says what belongs to this type.",
    ).strip()
    source = memory.source_url if description else None
    st.caption(
        f"Based on {link('this Wikipedia page', source)}. Edit it freely."
        if source
        else "Only the name is sent to Wikipedia. Your texts never leave this computer."
    )
    return name, description, source


def _ask(memory: _Memory, title: str, language: str, box: str) -> None:
    with st.spinner("Asking Wikipedia…"):
        try:
            memory.answer = look_up(title, language)
        except SpanseedError as error:
            memory.answer = error
    if st.session_state[box].strip() in ("", memory.filled):
        _fill(memory, box)


def _fill(memory: _Memory, box: str) -> None:
    article = memory.answer if isinstance(memory.answer, Article) else None
    memory.filled, memory.source_url = (article.sentence, article.url) if article else ("", None)
    memory.replaced, memory.filled_at = st.session_state[box], time.monotonic()
    st.session_state[box] = memory.filled


def _show_answer(memory: _Memory, language: str, box: str) -> None:
    match memory.answer:
        case SpanseedError() as error:
            st.warning(str(error), icon=":material/cloud_off:")
        case Choices(titles=[]):
            st.info("Wikipedia has no page for this name. Type a description yourself.")
        case Choices(ambiguous, titles):
            problem = "This name has several meanings." if ambiguous else "No page has this name."
            title = st.pills(
                f"{problem} Pick one of these, or type your own description.",
                titles,
                format_func=literal,
            )
            if title:
                _ask(memory, title, language, box)
                if not isinstance(memory.answer, Choices):
                    _show_answer(memory, language, box)
        case Article(sentence=sentence) if sentence != memory.filled:
            st.caption(f"Your description was kept. Wikipedia says: {literal(sentence)}")
            st.button(
                "Use Wikipedia’s instead", on_click=_fill, args=(memory, box), key=f"{box}-use"
            )
