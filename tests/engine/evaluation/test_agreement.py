"""Agreement, against calculations that share no code with it."""

import json
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean

import pytest
from click.testing import CliRunner
from seqeval.metrics import f1_score
from sklearn.metrics import cohen_kappa_score

import spanseed
from spanseed.cli import main
from tests.helpers import jsonl


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def agree(**contents):
    for name, content in contents.items():
        Path(name.replace("_", ".")).write_text(content)
    return spanseed.agree(*(name.replace("_", ".") for name in contents))


@pytest.mark.filterwarnings("ignore:Sentences that only one")
@pytest.mark.parametrize("seed", range(3))
def test_three_people_with_different_sentences_in_different_orders(seed):
    rng, tags = Random(seed), ["O", "O", "O", "B-Drug", "B-Dose"]
    truth = {n: rng.choices(tags, k=6) for n in range(40)}
    people = [
        {
            n: [tag if rng.random() < 0.8 else rng.choice(tags) for tag in truth[n]]
            for n in rng.sample(range(40), 30)
        }
        for _ in range(3)
    ]
    files = (
        "".join(
            "".join(f"w{n}x{k}\t{tag}\n" for k, tag in enumerate(own)) + "\n"
            for n, own in person.items()
        )
        for person in people
    )
    report = agree(**dict(zip(("a_conll", "b_conll", "c_conll"), files, strict=True)))

    shared = [
        [[one[n] for n in a.keys() & b.keys()] for one in (a, b)]
        for a, b in combinations(people, 2)
    ]
    assert report["f1"] == pytest.approx(fmean(f1_score(a, b) for a, b in shared))
    kappas = (
        cohen_kappa_score(*([tag for own in side for tag in own] for side in pair))
        for pair in shared
    )
    assert report["kappa"] == pytest.approx(fmean(kappas))
    by_type = fmean(f1_score(a, b, average=None)[1] for a, b in shared)
    assert report["types"]["Drug"]["f1"] == pytest.approx(by_type)
    low, high = report["interval"]
    assert report["f1"] - 0.12 < low < report["f1"] - 0.02 < report["f1"] + 0.02 < high


def test_only_what_both_finished_counts_however_it_is_cut():
    first = json.loads(jsonl("Took [IL-2|Drug]. Then [zinc|Drug]. Then [tin|Drug]."))
    first["unreviewed"] = [[22, 31]]
    second = "Took O\nIL-2 B-DRUG\n. O\n\nThen O\ntin O\n. O\n\nThen O\nzinc O\n. O\n"
    with pytest.warns(UserWarning, match="only one of a pair finished, left out: 1"):
        report = agree(a_jsonl=json.dumps(first), b_conll=second)
    assert (report["sentences"], report["f1"]) == (2, pytest.approx(2 / 3))


def test_nested_labels_count_and_the_command_prints():
    row = {"text": "Bonn Court", "spans": [[0, 10, "Court"], [0, 4, "Town"]]}
    assert agree(a_jsonl=json.dumps(row), b_jsonl=jsonl("[Bonn Court|Court]"))[
        "f1"
    ] == pytest.approx(2 / 3)
    assert (
        CliRunner()
        .invoke(main, "agree a.jsonl b.jsonl")
        .stdout.startswith("F1 0.667 (95% interval")
    )
    assert spanseed.evaluate("a.jsonl", "b.jsonl")["recall"] == 0.5


def test_files_with_no_text_in_common_are_refused():
    with pytest.raises(spanseed.SpanseedError, match="No sentence was finished in two"):
        agree(a_jsonl=jsonl("[a|X]"), b_jsonl=jsonl("[b|X]"))
