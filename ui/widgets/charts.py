"""Charts."""

from collections.abc import Mapping, Sequence
from datetime import date

import altair as alt
import pandas as pd
import streamlit as st

from spanseed.engine.evaluation.agreement import Agreement
from spanseed.engine.evaluation.intervals import Comparison
from spanseed.workflows.quality.report import CurvePoint, MapPoint

_GREEN, _RED = "#22906a", "#d9534f"
# No type can be called this, as names are stripped.
_NOTHING, _OTHER_EDGES = " (nothing)", " (too long or short)"


def learning_curve(points: Sequence[CurvePoint]) -> None:
    table = pd.DataFrame(
        [(point.sentences, *point.f1) for point in points],
        columns=["Sentences", "F1", "From", "To"],
    )
    base = alt.Chart(table).encode(x=alt.X("Sentences:Q", title="Sentences you had confirmed"))
    axis = alt.Axis(format="%", title="F1")
    band = base.mark_area(opacity=0.2, color=_GREEN).encode(
        y=alt.Y("From:Q", axis=axis, scale=alt.Scale(domain=[0, 1])), y2="To:Q"
    )
    line = base.mark_line(point=alt.OverlayMarkDef(color=_GREEN), color=_GREEN).encode(
        y="F1:Q", tooltip=["Sentences", alt.Tooltip("F1:Q", format=".0%")]
    )
    st.altair_chart(band + line, height=260)


def confusion_matrix(comparison: Comparison) -> None:
    rows = []
    for (truth, guess, same_edges), count in comparison.confusions().items():
        column = _OTHER_EDGES if truth == guess and not same_edges else guess or _NOTHING
        rows.append((truth or _NOTHING, column, count, truth == guess and same_edges))
    keys = ["Yours", "Suggested", "Right"]
    cells = pd.DataFrame(rows, columns=["Yours", "Suggested", "Count", "Right"])
    cells = cells.groupby(keys, as_index=False).sum()
    names = sorted({*cells["Yours"], *cells["Suggested"]} - {_NOTHING, _OTHER_EDGES})
    across, down = [*names, _OTHER_EDGES, _NOTHING], [*names, _NOTHING]
    base = alt.Chart(cells).encode(
        x=alt.X(
            "Suggested:N",
            scale=alt.Scale(domain=across),
            axis=alt.Axis(orient="top", labelAngle=0 if len(across) < 8 else -45),
        ),
        y=alt.Y("Yours:N", scale=alt.Scale(domain=down), title="Your label"),
        tooltip=["Yours", "Suggested", "Count"],
    )
    shades = base.mark_rect(cornerRadius=4).encode(
        color=alt.Color("Right:N", legend=None).scale(domain=[True, False], range=[_GREEN, _RED]),
        opacity=alt.Opacity("Count:Q", legend=None).scale(type="sqrt", range=[0.1, 0.7]),
    )
    ink = "#fff" if st.context.theme.type == "dark" else "#000"
    numbers = base.mark_text(color=ink, fontSize=14).encode(text="Count:Q")
    st.altair_chart(shades + numbers, height=110 + 36 * len(down))


def mention_map(points: Sequence[MapPoint], colours: Mapping[str, str]) -> None:
    table = pd.DataFrame(points, columns=["x", "y", "Text", "Type"])
    chart = (
        alt.Chart(table)
        .mark_circle(size=70, opacity=0.8)
        .encode(
            x=alt.X("x:Q", axis=None).scale(zero=False),
            y=alt.Y("y:Q", axis=None).scale(zero=False),
            color=alt.Color("Type:N").scale(domain=list(colours), range=list(colours.values())),
            tooltip=["Text", "Type"],
        )
    )
    st.altair_chart(chart.interactive(), height=480)


def agreement_by_day(days: Mapping[date, Agreement]) -> None:
    rows = [(str(day), own.sentences, *own.f1) for day, own in days.items() if own.f1]
    base = alt.Chart(pd.DataFrame(rows, columns=["Day", "Sentences", "F1", "From", "To"])).encode(
        x=alt.X("Day:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True))
    )
    scale, axis = alt.Scale(domain=[0, 1]), alt.Axis(format="%", title="F1")
    ranges = base.mark_rule(color=_GREEN).encode(
        y=alt.Y("From:Q", scale=scale, axis=axis), y2="To:Q"
    )
    line = base.mark_line(point=alt.OverlayMarkDef(color=_GREEN, size=70), color=_GREEN).encode(
        y="F1:Q", tooltip=["Day", "Sentences", alt.Tooltip("F1:Q", format=".0%")]
    )
    st.altair_chart(ranges + line, height=220)


def bars(rows: Sequence[tuple[str, str, int]], title: str, colours: Mapping[str, str]) -> None:
    """Each row has a name, its type and a count."""
    encoding = {
        "x": {"field": "Count", "type": "quantitative", "title": title, "axis": {"tickMinStep": 1}},
        "y": {"field": "Name", "type": "nominal", "sort": None, "title": None},
        "color": {
            "field": "Type",
            "scale": {"domain": list(colours), "range": list(colours.values())},
            "legend": None,
        },
        "tooltip": [{"field": name} for name in ("Name", "Type", "Count")],
    }
    table = pd.DataFrame(rows, columns=["Name", "Type", "Count"])
    st.vega_lite_chart(table, {"mark": "bar", "encoding": encoding}, height=60 + 26 * len(rows))
