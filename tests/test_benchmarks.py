import json

from click.testing import CliRunner

import spanseed
from spanseed.benchmarks.few_shot import swap_descriptions
from spanseed.cli import main
from spanseed.engine.protocols import Task
from spanseed.engine.records import EntityType
from tests.helpers import SMALL_ENCODER, SUPPORT, example, jsonl


def test_few_shot_scores_and_resumes(tmp_path):
    corpus, results = tmp_path / "pills", tmp_path / "rows.jsonl"
    test = ["She took [metformin|Drug] and had [dizziness|Drug] ."]  # one of the two is wrong
    for name, lines in {"support/few-1": SUPPORT, "pool": SUPPORT, "test-sample": test}.items():
        (tmp_path / "lines.jsonl").write_text(jsonl(*lines))
        spanseed.convert(tmp_path / "lines.jsonl", corpus / f"{name}.conll")
    (corpus / "types.json").write_text('[{"name": "Drug"}, {"name": "Symptom"}]')

    def bench(sets):
        command = f"bench few-shot {tmp_path} pills/few --sets {sets} --results {results}"
        return CliRunner().invoke(main, [*command.split(), "--encoder", SMALL_ENCODER])

    assert bench("1").stdout.startswith("pills/few: F1 50.0 (50.0), adapting took")
    results.write_text(json.dumps(json.loads(results.read_text()) | {"f1": 0.25}) + "\n")
    assert bench("1").stdout.startswith("pills/few: F1 25.0")
    assert "few-2.conll: No such file" in bench("1,2").stderr


def test_swapping_leaves_no_type_its_own_description():
    task = Task([EntityType(name, name.lower()) for name in "ABC"], [example("a [b|A]")])
    assert [t.description for t in swap_descriptions(task).types] == ["b", "c", "a"]
