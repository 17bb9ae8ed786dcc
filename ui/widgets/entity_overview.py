"""The table of distinct entities, and merging, splitting and naming them."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from spanseed.ui import identity
from spanseed.ui.navigation import go_to
from spanseed.ui.widgets import charts
from spanseed.ui.widgets.text import counted, literal, showing_errors, styled
from spanseed.workflows.concepts import census, choosing, links
from spanseed.workflows.concepts.entity_table import Entity, EntityTable, Selection
from spanseed.workflows.projects import documents
from spanseed.workflows.quality import checking
from spanseed.workflows.records import DocumentFilter, Project, StoredType

_MOST_ROWS, _MOST_BARS, _MOST_DOCUMENTS = 500, 10, 500
_LONG_COLUMNS = ("Entity", "Spellings")  # they would push the counts out of sight

_Types = Mapping[int, StoredType]


def entity_overview(
    project: Project, types: _Types, type_id: int | None, search: str, within: DocumentFilter
) -> None:
    counted_now, is_current = census.latest(project)
    with st.container():
        if not is_current or (counted_now and counted_now.unlinked):
            _progress(project, counted_now)
        _last_action(project)
    if counted_now is None:
        return
    table = EntityTable.of(
        project, counted_now, Selection(within, min_score=checking.threshold(project))
    )
    if not (ranked := table.ranked(type_id, search)):
        st.info("No entities here yet. They come as you label, or when you adapt.")
        return
    shown = table.entities(ranked[:_MOST_ROWS])
    first = f"the first {_MOST_ROWS} of " if len(ranked) > _MOST_ROWS else ""
    st.caption(  # above the table, whose toolbar would otherwise cover the document filter
        f"Distinct entities: {first}{len(ranked):,}, with open suggestions. "
        "An id with ? is suggested. Tick one to see more, or several to merge them."
    )
    picked = _table(shown, types, repr((project.folder, type_id, search, within)))
    if len(picked) > 1:
        _merge(project, picked)
    elif picked:
        _details(project, table, picked[0], types)
    else:
        _bars([(entity, entity.mentions) for entity in shown[:_MOST_BARS]], "Mentions", types)


@st.fragment(run_every=1)
def _progress(project: Project, drawn: census.Census | None) -> None:
    if census.is_counting(project):
        st.caption(":shimmer[Counting the newest labels and suggestions…]")
    elif problem := links.problem(project):
        st.warning(f"Ids cannot be suggested. {literal(problem)}")
    elif drawn and drawn.unlinked:
        links.ask_for(project, (drawn.spellings[number] for number in drawn.unlinked))
        st.caption(f":shimmer[Finding ids for {counted(len(drawn.unlinked), 'spelling')}…]")
    found = census.finished(project)
    if found and found is not drawn:
        st.rerun()


def _last_action(project: Project) -> None:
    if action := choosing.latest(project):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.success(literal(action.title), icon=":material/done_all:")
            if st.button("Undo this", key=f"undo-concept-{action.id}", icon=":material/undo:"):
                choosing.undo(project, action.id)
                st.rerun()


def _table(shown: Sequence[Entity], types: _Types, view: str) -> list[Entity]:
    """When rows change within one `view`, the ticks stay with the entities that are unchanged."""
    rows = [
        {
            "Entity": one.name,
            "Type": types[one.type_id].name if one.type_id in types else "",
            "Id": f"{one.code}{'' if one.chosen else ' ?'}" if one.code else "",
            "Spellings": "; ".join(one.spellings),
            "Mentions": one.mentions,
            "Documents": one.documents,
            "Confirmed": one.confirmed,
        }
        for one in shown
    ]
    key = f"entities-{hash(tuple((one.type_id, one.name, one.code) for one in shown))}"
    identities = [(view, one.type_id, one.name, frozenset(one.spellings)) for one in shown]
    ticked = st.session_state.get("ticked-entities", ())
    places = [row for row, own in enumerate(identities) if own in ticked]
    state = st.dataframe(
        pd.DataFrame(rows),
        hide_index=True,
        on_select="rerun",
        key=key,
        selection_default={"selection": {"rows": places}},
        height=min(330, 38 + 35 * len(rows)),
        column_config={name: st.column_config.TextColumn(width=200) for name in _LONG_COLUMNS},
    )
    places = state["selection"]["rows"]
    st.session_state["ticked-entities"] = {identities[row] for row in places}
    return [shown[row] for row in places]


def _merge(project: Project, picked: Sequence[Entity]) -> None:
    styled(" · ".join(entity.name for entity in picked), "quiet")
    if st.button(f"Merge these {len(picked)}", type="primary"):
        with showing_errors():
            choosing.merge(project, picked, identity.actor(project).name)
            st.rerun()


def _details(project: Project, table: EntityTable, entity: Entity, types: _Types) -> None:
    styled(entity.name, "name")
    left, right = st.columns(2, gap="large")
    key, author = f"{entity.type_id}-{entity.name}-{entity.code}", identity.actor(project).name
    with left, showing_errors():
        if (code := _chosen_code(project, entity, key)) is not None:
            choosing.set_code(project, entity, code, author)
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            apart = st.multiselect(
                "Spellings that do not belong", entity.spellings, key=f"apart-{key}"
            )
            if st.button("Split off", disabled=not apart):
                choosing.split(project, entity, apart, author)
                st.rerun()
        titles = documents.titles(project, table.documents_of(entity.number)[:_MOST_DOCUMENTS])
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = f"In {counted(entity.documents, 'document')}"
            document_id = st.selectbox(label, titles, format_func=titles.__getitem__)
            if st.button("Open", disabled=not titles):
                go_to("Label", document=document_id)
    with right:
        if shared := table.companions(entity.number, _MOST_BARS):
            others = table.entities(list(shared))
            _bars(
                [(other, shared[other.number]) for other in others],
                "Documents that have both",
                types,
            )


def _chosen_code(project: Project, entity: Entity, key: str) -> str | None:
    """What is typed is taken for a term if the vocabulary has such terms, and no such id."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("Id, or a term to look up", entity.code or "", key=f"code-{key}")
        is_set = st.button("Set the id")
    matches = choosing.search(project, entity.type_id, typed) if typed != entity.code else []
    titles = {one.code: f"{one.code} · {term}" for one, term in matches if one.code}
    if known := next((code for code in titles if code.upper() == typed.strip().upper()), None):
        return known if is_set else None
    if not titles:
        return typed if is_set else None
    titles[typed] = f"A new id, “{typed.strip()}”"
    st.caption("Pick one:")
    row = st.container(horizontal=True)
    for code, title in titles.items():
        if row.button(literal(title), key=f"concept-{code}"):
            return code
    return None


def _bars(rows: Sequence[tuple[Entity, int]], title: str, types: _Types) -> None:
    named = [
        (one.name, types[one.type_id].name, count) for one, count in rows if one.type_id in types
    ]
    charts.bars(named, title, {one.name: one.colour for one in types.values()})
