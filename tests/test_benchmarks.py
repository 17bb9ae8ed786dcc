import json
import re

import pytest
from click.testing import CliRunner
from safetensors.torch import load_file

import spanseed
from spanseed.benchmarks.few_shot import swap_descriptions
from spanseed.cli import main
from spanseed.engine.models.interfaces import Task
from spanseed.engine.records import EntityType
from tests.helpers import SMALL_ENCODER, SUPPORT, example, jsonl


@pytest.fixture
def bench(tmp_path):
    days = [f"See you on [{day}|Day] then" for day in ("Monday", "Friday")]
    files = {
        "support/few-1": SUPPORT,
        "pool": SUPPORT,
        "source": days,
        "test": [f"They took [{drug}|Drug] today" for drug in ("aspirin", "warfarin", "heparin")],
        "test-sample": ["She took [metformin|Drug] and had [dizziness|Drug] ."],  # one is wrong
    }
    for name, lines in files.items():
        (tmp_path / "lines.jsonl").write_text(jsonl(*lines))
        spanseed.convert(tmp_path / "lines.jsonl", tmp_path / "pills" / f"{name}.conll")
    types = [{"name": name} for name in ("Drug", "Symptom", "Day")]
    (tmp_path / "pills" / "types.json").write_text(json.dumps(types))

    def run(protocol, arguments, encoder=SMALL_ENCODER):
        common = f"--encoder {encoder}"
        if protocol not in ("speed", "scale", "team"):
            common += f" --results {tmp_path / 'rows.jsonl'}"
        return CliRunner().invoke(main, f"bench {protocol} {tmp_path} {arguments} {common}".split())

    return run


def rows(folder):
    return [json.loads(line) for line in (folder / "rows.jsonl").read_text().splitlines()]


def test_few_shot_scores_and_resumes(bench, tmp_path):
    def line(arguments):
        return bench("few-shot", f"pills/few --sets 1 {arguments}").stdout

    assert line("--set steps=2").startswith("pills/few: F1 50.0 (50.0), IO F1 50.0, adapting took")
    (tmp_path / "rows.jsonl").write_text(json.dumps(rows(tmp_path)[0] | {"f1": 0.25}) + "\n")
    assert line("--set steps=02").startswith("pills/few: F1 25.0")
    assert line("--set steps=1 --sets 1,1").startswith("pills/few: F1 50.0 (50.0)")
    (tmp_path / "pills" / "types.json").write_text('[{"name": "Drug"}, {"name": "Symptom"}]')
    assert line("--set steps=2").startswith("pills/few: F1 50.0")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pills/few --sets 1,2", "few-2.conll: No such file"),
        ("pills --sets 1", "CORPUS/SUPPORT, such as pills/5shot"),
        ("pills/few --sets 1 --set steps=-1", "steps cannot be “-1”"),
        ("pills/few --sets 1 --source-set steps", "--source-set needs NAME=VALUE"),
        ("pills/few --sets 1 --method tfp-paper --set shots=2", "needs ways too"),
        ("pills/few --sets 1 --method bert-crf --set selection=popular", "can only be none"),
    ],
)
def test_a_mistake_shows_before_any_training(bench, tmp_path, arguments, message):
    assert message in bench("transfer", f"pills {arguments}").stderr
    assert not (tmp_path / "sources").exists()


def test_transfer_trains_its_source_once(bench, tmp_path):
    source = "pills pills/few --sets 1 --source-method bert-crf --source-set steps=2 --set layers=3"
    assert bench("transfer", f"{source} --method nnshot").exit_code == 0
    (manifest,) = tmp_path.glob("sources/*/spanseed.json")
    written = manifest.stat().st_mtime_ns
    assert bench("transfer", f"{source} --set steps=0").stdout.startswith("pills/few: F1 50.0")
    assert manifest.stat().st_mtime_ns == written
    conditions = [row["conditions"] for row in rows(tmp_path)]
    assert [(c["start_from"].split()[0], c["settings"]["layers"]) for c in conditions] == [
        (manifest.parent.name, 3)
    ] * 2
    assert spanseed.load(manifest.parent).types == {"Day": ""}


def test_episodes_are_scored_one_by_one_and_more_can_be_added(bench, tmp_path):
    arguments = "pills --ways 1 --method nnshot --source-set steps=1 --count"
    assert bench("episodes", f"{arguments} 2").stdout.startswith("pills/1way-1shot: F1 100.0 ± 0.0")
    assert "(6 runs)" in bench("episodes", f"{arguments} 6").stdout
    assert [row["number"] for row in rows(tmp_path)] == [1, 2, 3, 4, 5, 6]
    (weights,) = tmp_path.glob("sources/*/weights.safetensors")
    assert any(name.startswith("encoder.") for name in load_file(weights))


def test_swapping_leaves_no_type_its_own_description():
    task = Task([EntityType(name, name.lower()) for name in "ABC"], [example("a [b|A]")])
    assert [t.description for t in swap_descriptions(task).types] == ["b", "c", "a"]


def test_the_simulated_reviewer_goes_through_the_pool(bench, tmp_path):
    result = bench("reviewer", "pills/few --sets 1 --sentences 4 --order random")
    assert result.stdout.startswith("pills/few, random: F1 50.0 at 0")
    assert "; 0.0 edits per 100 entities" in result.stdout  # the pool is the support set again


def test_cold_start_counts_sentences(bench, tmp_path):
    (tmp_path / "pills" / "types.json").write_text('[{"name": "Drug"}, {"name": "Symptom"}]')
    assert bench("cold-start", "pills --count 1").exit_code == 0
    assert [row["conditions"]["order"] for row in rows(tmp_path)] == ["useful", "random"]


def test_the_scale_benchmark_visits_every_page(bench, tiny_encoder, monkeypatch):
    monkeypatch.setattr("spanseed.benchmarks.scale._REPEATS", 1)
    monkeypatch.setattr("spanseed.benchmarks.scale._DECISIONS", 3)
    result = bench("scale", "pills --sizes 30", tiny_encoder)
    assert result.exit_code == 0, result.output
    assert "quality" in result.stdout


def test_the_gpu_benchmark_runs_on_a_cpu_too(tiny_encoder):
    arguments = f"bench gpu --device cpu --encoder {tiny_encoder} --sentences 30"
    assert "Agreement with the CPU: F1 100.0" in CliRunner().invoke(main, arguments.split()).stdout


def test_people_at_once_lose_nothing_and_get_no_sentence_twice(bench, tmp_path):
    (tmp_path / "pills" / "pool.conll").write_text(
        "".join(f"Zinc\tO\n{n}\tO\n\n" for n in range(400))
    )
    result = bench("team", "pills --people 4 --seconds 4 --kills 1 --pace 0.02")
    assert re.search(r"Lost: 0\. Dealt to two on purpose: [1-9]\d*; by mistake: 0", result.stdout)


def test_a_concept_that_the_vocabulary_lacks_is_right_as_none(tmp_path):
    (tmp_path / "terms.csv").write_text("term,type,id\nzinc oxide,Drug,D1\niron,Drug,D2\n")
    truths = {"zinc oxide": "D1", "iron": "D1", "whisky": "D9", "tin": None}
    rows = [
        {"text": text, "spans": [{"start": 0, "end": len(text), "label": "Drug", "concept": code}]}
        for text, code in truths.items()
    ]
    (tmp_path / "dev.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = CliRunner().invoke(main, ["bench", "concepts", str(tmp_path), ".", "--size", "30"])
    assert "66.7% of 3 mentions right" in result.stdout
    assert "searches" in result.stdout
