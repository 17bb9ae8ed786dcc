import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spanseed.engine.records import Status
from spanseed.storage import cache, runs
from spanseed.storage.queues import Order, Queue
from spanseed.workflows.annotation import editor
from tests.helpers import add_file, add_types, decide, predict

TEXTS = [
    "Café au lait spots.",
    "Folic acid OR zinc.",
    "Acid, folic.",
    "患者服用阿司匹林后头痛。",
    "林司阿。",
]


@pytest.fixture(autouse=True)
def texts(project):
    add_types(project, "A")
    add_file(project, "a.txt", "\n\n".join(TEXTS))


def queued(project, **filters):
    return [c.sentence.id for c in editor.next_cards(project, Queue(**filters), None, ())]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("CAFE", [1]),
        ("fol acid", [2, 3]),
        ('"folic acid"', [2]),
        ("“folic acid”", [2]),
        ("acid OR lait", []),
        ("阿司匹林", [4]),
        ("头痛", [4]),
        ("林", [4, 5]),
    ],
)
def test_search(project, search, found):
    assert queued(project, search=search) == found


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text('"*()^:-+{}\0 NEARacid林'))
def test_what_is_typed_is_never_read_as_syntax(project, typed):
    assert set(queued(project, search=f"{typed} zinc")) <= {2}


def test_every_order_holds_every_sentence(project):
    predict(project, runs.LIVE, 2, (21, 26, 1, 0.4))
    predict(project, runs.LIVE, 3)
    cache.write_note(project, "ranking", [4, 99, 2])
    assert queued(project, order=Order.USEFUL) == [4, 2, 1, 3, 5]
    assert queued(project, order=Order.SUREST) == [3, 2, 1, 4, 5]
    shuffled = queued(project, order=Order.RANDOM)
    assert shuffled != sorted(shuffled) == [1, 2, 3, 4, 5]


def test_going_back_in_another_order_leads_to_the_last_decisions(project):
    decide(project, 4)
    decide(project, 2, status=Status.SKIPPED)
    back = editor.earlier_cards(project, Queue(order=Order.USEFUL), 1, ())
    assert [card.sentence.id for card in back] == [4, 2]


def test_a_long_document_comes_in_parts(project):
    add_file(project, "b.txt", "It rained. " * 260)
    first, last = (editor.document_part(project, number).cards for number in (255, 256))
    assert [card.sentence.id for card in first] == list(range(6, 256))
    assert [card.sentence.id for card in last] == list(range(256, 266))
