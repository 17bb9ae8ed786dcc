"""A download that is made from the values on the screen."""

import uuid
from collections.abc import Callable
from functools import cache

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from spanseed.ui.widgets.text import showing_errors

_CLICK_ONCE = """const started = new Set();
export default function ({ data: key }) {
    const click = (tries) => {
        const button = document.querySelector(`.st-key-${key} button`);
        if (button) button.click();
        else if (tries) setTimeout(click, 50, tries - 1);
    };
    if (!started.has(key)) click(100);
    started.add(key);
}"""


def download_button(
    label: str, make: Callable[[], bytes], file_name: str, *, primary: bool = True
) -> None:
    """Streamlit's own button serves the previous run's file, without what was just typed.

    So an ordinary button makes the file, and a script then presses Streamlit's.
    """
    with st.container(horizontal=True, vertical_alignment="center"), showing_errors():
        if st.button(
            label,
            type="primary" if primary else "secondary",
            icon=":material/download:",
            key=f"make-{label}",
        ):
            with st.spinner("Writing the file…"):
                data, key = make(), f"download-{uuid.uuid4().hex}"
            st.download_button(
                "Save it again", data, file_name, key=key, on_click="ignore", type="tertiary"
            )
            _clicker()(key="start-download", data=key)


@cache
def _clicker() -> ComponentRenderer:
    return st.components.v2.component("start_download", js=_CLICK_ONCE)
