"""The language of a project's texts."""

from dataclasses import replace

import streamlit as st

from spanseed.engine.text.sentences import ENGLISH
from spanseed.ui.widgets.run_options import MULTILINGUAL
from spanseed.ui.widgets.text import showing_errors
from spanseed.workflows.projects import preferences
from spanseed.workflows.records import Project
from spanseed.workflows.training import adapting

_NAMES = {
    "en": "English", "ar": "Arabic", "hy": "Armenian", "zh": "Chinese", "da": "Danish",
    "nl": "Dutch", "fi": "Finnish", "fr": "French", "de": "German", "el": "Greek", "hi": "Hindi",
    "it": "Italian", "ja": "Japanese", "pl": "Polish", "pt": "Portuguese", "ru": "Russian",
    "es": "Spanish", "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu",
}  # fmt: skip


def language_choice(project: Project) -> None:
    key = f"texts-language-{project.folder.name}"
    st.session_state[key] = usual = preferences.reading_options(project).language or ENGLISH
    st.selectbox(
        "Language of the texts",
        list(dict.fromkeys([*_NAMES, usual])),
        format_func=lambda code: _NAMES.get(code, code),
        key=key,
        on_change=showing_errors()(
            lambda: preferences.set_language(project, st.session_state[key])
        ),
        accept_new_options=True,
        label_visibility="collapsed",
        help="It decides where new texts are cut into sentences. For another, type its code.",
        width=150,
    )


def propose_encoder(project: Project) -> None:
    options = adapting.chosen_options(project)
    if preferences.reading_options(project).language in (None, ENGLISH) or options.encoder:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(
            "The usual model reads English. A multilingual one (1.1 GB) suits these texts better, "
            "but suggests nothing until you have labelled a few sentences."
        )
        if st.button("Use the multilingual model"):
            adapting.choose_options(
                project, replace(options, encoder=MULTILINGUAL, start_from=None)
            )
            st.rerun()
