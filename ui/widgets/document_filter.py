"""One filter for every queue, table and export: by file, by date added, by a column's value."""

from datetime import date, timedelta
from typing import Any

import streamlit as st

from spanseed.workflows.projects import documents
from spanseed.workflows.records import DocumentFilter, Project
from spanseed.workflows.transfer import importing

_NO_CHOICE: dict[str, Any] = {"sources": [], "days": (), "column": None, "value": None}


def document_filter(project: Project, page: str) -> DocumentFilter:
    """It follows the person from page to page. With nothing to tell documents by, it is absent."""
    key, names = (
        f"documents-{project.folder.name}",
        {s.id: s.name for s in importing.all_sources(project)},
    )
    columns = [name for name in documents.column_names(project) if name != "file"]
    if len(names) < 2 and not columns:
        return DocumentFilter()
    kept = st.session_state.setdefault(key, dict(_NO_CHOICE))
    # A widget's key that pages share is reset between them, and only a new key empties a widget.
    own = f"{key}-{page}-{st.session_state.setdefault(f'{key}-cleared', 0)}"

    def clear() -> None:
        kept.update(_NO_CHOICE)
        st.session_state[f"{key}-cleared"] += 1

    def keep(name: str) -> None:
        kept[name] = st.session_state[f"{own}-{name}"]
        if name == "column":
            kept["value"] = None

    kept["sources"] = [number for number in kept["sources"] if number in names]
    chosen = _filter_of(**kept)
    with st.popover(
        "Some documents" if chosen else "All documents",
        icon=":material/filter_alt:",
        type="primary" if chosen else "secondary",
        key=f"{own}-open",
    ):
        st.multiselect(
            "From the files",
            names,
            kept["sources"],
            names.__getitem__,
            placeholder="Any",
            width=340,
            key=f"{own}-sources",
            on_change=keep,
            args=["sources"],
        )
        st.date_input(
            "Added from and to", kept["days"], key=f"{own}-days", on_change=keep, args=["days"]
        )
        if columns:
            place = columns.index(kept["column"]) if kept["column"] in columns else None
            st.selectbox(
                "Where the column",
                columns,
                place,
                placeholder="Any",
                key=f"{own}-column",
                on_change=keep,
                args=["column"],
            )
        if kept["column"]:
            values = list(
                dict.fromkeys(
                    filter(None, [kept["value"], *documents.column_values(project, kept["column"])])
                )
            )
            st.selectbox(
                "Has the value",
                values,
                0 if kept["value"] else None,
                accept_new_options=True,
                key=f"{own}-value",
                on_change=keep,
                args=["value"],
            )
        if kept != _NO_CHOICE:
            st.button("Clear the filter", on_click=clear, key=f"{own}-clear")
    return chosen


def current_filter(project: Project) -> DocumentFilter:
    """For a page that follows the filter without showing it."""
    kept = st.session_state.get(f"documents-{project.folder.name}")
    return _filter_of(**kept) if kept else DocumentFilter()


def _filter_of(
    sources: list[int], days: tuple[date, ...], column: str | None, value: str | None
) -> DocumentFilter:
    return DocumentFilter(
        source_ids=tuple(sources),
        added_from=documents.start_of(days[0]) if days else None,
        added_before=documents.start_of(days[1] + timedelta(days=1)) if days[1:] else None,
        column=column if value else None,
        value=value or "",
    )
