"""The counts that triggers keep must be those that counting afresh gives."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Status
from spanseed.storage import labels, predictions, runs, sources
from spanseed.storage.project import Project
from spanseed.workflows.annotation import boundaries
from tests.helpers import add_file, decide, jsonl, predict, rows, stored

GUESS = {"start": 0, "end": 4, "label": "A", "score": 0.5}
GROUPS = "status, reserved, coalesce(run_id, -1), coalesce(base_run_id, -1)"


def in_writing(project, action, *arguments):
    with project.writing() as db:
        return action(db, *arguments)


ACTIONS = [
    lambda p, s: decide(p, s.id, (*s.words[0], 1)),
    lambda p, s: decide(p, s.id, (*s.words[-1], 2), status=Status.DRAFT),
    lambda p, s: decide(p, s.id, status=Status.SKIPPED),
    lambda p, s: predict(p, runs.LIVE, s.id, (*s.words[0], 1, 0.5)),
    lambda p, s: predict(p, in_writing(p, runs.add_imported), s.id),
    lambda p, s: in_writing(p, predictions.restore, None),
    lambda p, s: boundaries.split(p, s.id, 1),
    lambda p, s: boundaries.join(p, s.id, with_next=True),
    lambda p, s: in_writing(p, sources.remove_source, 2),
]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 9)), max_size=10))
def test_counts_follow_every_change(steps):
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(Path(folder), "Trial")
        add_file(project, "a.jsonl", jsonl("Took [zinc|A]. Had a [rash|B]. Slept well."))
        add_file(project, "b.jsonl", jsonl("Took [iron|A]."), reserved=True)
        add_file(project, "c.jsonl", json.dumps({"text": "Zinc helps.", "spans": [GUESS]}))
        for action, pick in steps:
            ids = rows(project, "SELECT id FROM sentences")
            with suppress(SpanseedError):
                action(project, stored(project, *ids[pick % len(ids)]))

        recount = rows(project, f"SELECT {GROUPS}, count(*) FROM sentences GROUP BY {GROUPS}")
        assert rows(project, "SELECT * FROM sentence_counts WHERE n") == recount
        by_type = "SELECT type_id, count(*) FROM current_labels WHERE {} GROUP BY 1"
        with project.reading() as db:
            assert labels.labels_by_type(db) == dict(rows(project, by_type.format(1)))
            taught = by_type.format("status = 'confirmed' AND NOT reserved")
            assert labels.examples_by_type(db) == dict(rows(project, taught))
