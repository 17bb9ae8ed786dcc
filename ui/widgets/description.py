"""A type's name and description, with the description filled in from Wikipedia."""

import math
import time
from dataclasses import dataclass
from difflib import SequenceMatcher

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from spanseed.engine.errors import SpanseedError
from spanseed.ui.widgets.text import limited, link, literal, showing_errors
from spanseed.workflows.projects import wikipedia
from spanseed.workflows.projects.wikipedia import LANGUAGES, OFF, Article, Choices
from spanseed.workflows.records import MAX_DESCRIPTION_LENGTH, Project

# Too short to read a description and retype the old one, and ample for a round trip.
_ECHO_SECONDS = 3
_LANGUAGES = LANGUAGES | {OFF: "Do not ask Wikipedia"}


@dataclass
class _Form:
    """What one form remembers between runs."""

    box: str  # the key of the description's widget
    asked: tuple[str, str] | None  # a name and a language
    source: tuple[str, str] | None  # a description, and the address of the page that it is from
    choices: Choices | None = None  # for the name; they stay while she tries one after another
    picked: str | None = None
    answer: Article | SpanseedError | None = None
    filled: str = ""  # the last text that we put in the box; anything else there is the person's
    replaced: str = ""  # what was there before that
    filled_at: float = -math.inf

    @property
    def text(self) -> str:
        return str(st.session_state[self.box]).strip()

    @property
    def source_url(self) -> str | None:
        """The link holds for as long as most of the description is still that page's."""
        original, url = self.source or ("", None)
        words = self.text[:MAX_DESCRIPTION_LENGTH].split()
        return url if SequenceMatcher(None, original.split(), words).ratio() > 0.5 else None


def name_and_description(
    project: Project, key: str, name: str = "", description: str = "", url: str | None = None
) -> tuple[str, str, str | None]:
    """Draw the fields, which start from the given values, and return their present ones."""
    box, left, right = f"{key}-description", *st.columns([3, 1])
    language = _language(project, f"{key}-language", right)
    if box not in st.session_state:
        st.session_state[box] = description
        asked = (name, language) if description else None
        st.session_state[f"{key}-form"] = _Form(box, asked, (description, url) if url else None)
    form: _Form = st.session_state[f"{key}-form"]
    # A click made before our text reached the browser sends the box's old content back with it.
    just_filled = time.monotonic() < form.filled_at + _ECHO_SECONDS
    if just_filled and st.session_state[box] == form.replaced != form.filled:
        st.session_state[box] = form.filled

    name = left.text_input(
        "Name",
        name,
        key=f"{key}-name",
        placeholder="Drug, Mineral, Party…",
        persist_state="session",
    ).strip()
    # Always there, so that the box below keeps its place, and with it the cursor and any typing.
    with st.container():
        if language != OFF:
            _look_up(form, name, language)
    description = st.text_area(
        "Description",
        key=box,
        height=80,
        placeholder="One sentence that says what belongs to this type.",
        persist_state="session",
    ).strip()
    with st.container(), showing_errors():
        limited(description, MAX_DESCRIPTION_LENGTH, "A description")
        if source := form.source_url:
            st.caption(f"Based on {link('this Wikipedia page', source)}. Edit it freely.")
        elif language != OFF:
            st.caption("Only the name is sent to Wikipedia. Your texts never leave this computer.")
    return name, description, form.source_url


def _language(project: Project, key: str, column: DeltaGenerator) -> str:
    return column.selectbox(
        "Wikipedia language",
        _LANGUAGES,
        list(_LANGUAGES).index(wikipedia.language_of(project)),
        _LANGUAGES.__getitem__,
        key=key,
        disabled=not wikipedia.is_allowed(),
        on_change=showing_errors()(
            lambda: wikipedia.choose_language(project, st.session_state[key])
        ),
    )


def _look_up(form: _Form, name: str, language: str) -> None:
    if name and form.asked != (name, language):
        if form.source and form.text != form.source[0]:  # she has made it her own
            form.source = None
        form.choices, form.picked = _ask(form, name, language), None
        form.asked = (name, language)
    if form.choices and (title := _pick(form, form.choices)) and title != form.picked:
        form.choices, form.picked = _ask(form, title, language) or form.choices, title

    if isinstance(form.answer, SpanseedError):
        st.warning(str(form.answer), icon=":material/cloud_off:")
    elif form.answer and form.answer.sentence != form.filled:
        st.caption(f"Your description was kept. Wikipedia says: {literal(form.answer.sentence)}")
        st.button("Use Wikipedia’s instead", on_click=_fill, args=(form,), key=f"{form.box}-use")


def _pick(form: _Form, choices: Choices) -> str | None:
    if not choices.titles:
        st.info("Wikipedia has no page for this name. Type a description yourself.")
        return None
    problem = "This name has several meanings." if choices.ambiguous else "No page has this name."
    label = f"{problem} Pick one of these, or type your own description."
    return st.pills(label, choices.titles, format_func=literal, key=f"{form.box}-{form.asked}")


def _ask(form: _Form, title: str, language: str) -> Choices | None:
    """Fills the box unless she has written in it. Returns the titles to pick from, if need be."""
    answer: Article | Choices | SpanseedError
    with st.spinner("Asking Wikipedia…"):
        try:
            answer = wikipedia.look_up(title, language)
        except SpanseedError as error:
            answer = error
    form.answer = None if isinstance(answer, Choices) else answer
    if form.text in ("", form.filled):
        _fill(form)
    return answer if isinstance(answer, Choices) else None


def _fill(form: _Form) -> None:
    article = form.answer if isinstance(form.answer, Article) else None
    form.filled = article.sentence if article else ""
    form.source = (article.sentence, article.url) if article else None
    form.replaced, form.filled_at = st.session_state[form.box], time.monotonic()
    st.session_state[form.box] = form.filled
