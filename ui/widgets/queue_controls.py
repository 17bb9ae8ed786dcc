"""Choosing which sentences the editor shows, and in what order."""

from typing import Literal

import streamlit as st

from spanseed.engine.records import Status
from spanseed.workflows.records import TO_DO, Order

_STATUSES = {"To do": TO_DO, "Skipped": (Status.SKIPPED,), "Confirmed": (Status.CONFIRMED,)}
_ORDERS = {
    Order.USEFUL: "Most useful first",
    Order.SUREST: "Surest first",
    Order.RANDOM: "Random order",
    Order.DOCUMENT: "Document order",
}

_Label = Literal["visible", "collapsed"]


def status_filter(label: _Label) -> tuple[Status, ...]:
    shown = st.segmented_control(
        "Show", _STATUSES, default="To do", required=True, label_visibility=label
    )
    return _STATUSES[shown or "To do"]


def order_choice(usual: Order, label: _Label) -> Order:
    place = list(_ORDERS).index(usual)
    return st.selectbox(
        "Order", _ORDERS, place, _ORDERS.__getitem__, label_visibility=label, width=180
    )
