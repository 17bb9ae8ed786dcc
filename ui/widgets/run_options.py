"""The Advanced section of the Adapt page."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from spanseed.engine.io.files import typed_path
from spanseed.engine.models.interfaces import DEVICES, MAX_SEED, AdaptOptions
from spanseed.engine.models.settings import NO_START
from spanseed.ui.widgets.text import counted, showing_errors
from spanseed.workflows import live
from spanseed.workflows.records import Project
from spanseed.workflows.training import adapting, earlier_models

METHODS = {"tfp": "TFP", "quick": "Quick", "demonstration": "Demonstrations"}
MULTILINGUAL = "FacebookAI/xlm-roberta-base"
_ENCODERS = {
    "": "English (440 MB)",
    "sentence-transformers/all-MiniLM-L6-v2": "English, faster but less exact (MiniLM, 90 MB)",
    MULTILINGUAL: "About 100 languages (XLM-RoBERTa, 1.1 GB)",
}
_CHANGED_KEY = "run-options-changed"
_TYPED = "\0"  # no name or path is this


def run_options(project: Project, earlier: Mapping[str, str]) -> AdaptOptions:
    """Draw the choices. They are kept with the project, so that they outlast the page."""
    usual = adapting.chosen_options(project)
    key = project.folder.name
    with st.expander("Advanced"):
        method = st.selectbox(
            "Method",
            METHODS,
            list(METHODS).index(usual.method),
            format_func=METHODS.__getitem__,
            key=f"method-{key}",
            on_change=_mark_changed,
            help="We recommend TFP. Quick is the model behind live suggestions: it needs no "
            "training time, but is less exact. With demonstrations, the model reads one of your "
            "examples of each type after every sentence; that was slower and less exact.",
        )
        start_from = _listed_or_typed(
            "Start from an earlier model",
            {"": "No, start afresh", **earlier},
            str(usual.start_from or ""),
            other="A model folder on this computer",
            box="Model folder",
            explanation="A model that learned from many labels on similar texts can give a head "
            "start, even if its types were different. It brings its own language model.",
            key=f"start-{key}",
        )
        encoder = usual.encoder
        if not start_from:
            encoder = _listed_or_typed(
                "Language model (encoder)",
                _ENCODERS,
                usual.encoder,
                other="Another model, or a folder on this computer",
                box="Hugging Face name or folder",
                explanation="Any model of BERT’s or RoBERTa’s kind. A folder needs no internet.",
                key=f"encoder-{key}",
            )
        left, right = st.columns(2)
        device = left.selectbox(
            "Device",
            DEVICES,
            DEVICES.index(usual.device),
            key=f"device-{key}",
            on_change=_mark_changed,
            help="auto uses a GPU if there is one.",
        )
        seed = right.number_input(
            "Seed",
            0,
            MAX_SEED,
            usual.seed,
            key=f"seed-{key}",
            on_change=_mark_changed,
            help="The same seed gives the same model.",
        )
        has_start = st.toggle(
            "Use built-in knowledge of entities",
            usual.settings.get("start") != NO_START,
            key=f"has-start-{key}",
            on_change=_mark_changed,
            help="With the English language model, it finds your types from their descriptions "
            "before you label anything, and needs fewer examples afterwards.",
        )
        _live_switch(project)
    chosen = AdaptOptions(
        method=method,
        encoder=encoder,
        start_from=typed_path(start_from) if start_from else None,
        seed=seed,
        device=device,
        settings={} if has_start or start_from else {"start": NO_START},
    )
    if st.session_state.pop(_CHANGED_KEY, False):
        adapting.choose_options(project, chosen)
    return replace(chosen, encoder=None) if start_from else chosen


def earlier_titles() -> dict[str, str]:
    """What to call each earlier model, by its folder."""
    return {
        model.folder: f"{model.project}, run {model.run.id} "
        f"({counted(model.run.trained_on.sentences, 'sentence')})"
        for model in earlier_models.find()
    }


def _mark_changed() -> None:
    """Only a change is saved. Merely drawing the page must not undo another tab's choice."""
    st.session_state[_CHANGED_KEY] = True


def _live_switch(project: Project) -> None:
    key = f"live-{project.folder.name}"
    st.toggle(
        "Live suggestions",
        live.is_on(project),
        key=key,
        on_change=showing_errors()(lambda: live.switch(project, on=st.session_state[key])),
        help="They learn while you label, with the language model and the device chosen here.",
    )


def _listed_or_typed(
    label: str,
    titles: Mapping[str, str],
    usual: str | None,
    *,
    other: str,
    box: str,
    explanation: str,
    key: str,
) -> str | None:
    """One of the `titles`' keys, or whatever is typed after choosing `other`. Empty gives None."""
    usual, choices = usual or "", {**titles, _TYPED: other}
    place = list(choices).index(usual if usual in titles else _TYPED)
    value = st.selectbox(
        label,
        choices,
        place,
        format_func=choices.__getitem__,
        key=key,
        help=explanation,
        on_change=_mark_changed,
    )
    if value == _TYPED:
        value = st.text_input(
            box, "" if usual in titles else usual, key=f"{key}-typed", on_change=_mark_changed
        )
    return value.strip() or None
