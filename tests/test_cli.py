import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import spanseed
from spanseed.cli import main
from spanseed.cli.bench import bench
from tests.helpers import SMALL_ENCODER, SUPPORT, jsonl

DOCS = Path(__file__).parents[1] / "docs"
GOLD = "She\tO\ntook\tO\nmetformin\tB-Drug\nand\tO\nhad\tO\ndizziness\tB-Symptom\n.\tO\n\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("support.jsonl").write_text(jsonl(*SUPPORT))
    Path("gold.conll").write_text(GOLD)
    Path("bad.conll").write_text("a\tO\nb\tO\nc\n")


def run(command, *, code=0):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


@pytest.mark.filterwarnings("always::UserWarning")
def test_adapt_tag_evaluate():
    names = ["Drug", "Symptom", "Dose"]
    Path("types.json").write_text(json.dumps([{"name": name} for name in names]))
    adapted = run(
        f"adapt support.jsonl --out model --types types.json --unlabelled bad.conll "
        f"--encoder {SMALL_ENCODER} --seed 1 --device cpu --method tfp"
    )
    assert adapted.stdout == ""
    assert "Warning: No example of Dose" in adapted.stderr

    run("tag model gold.conll --out tagged.conll")
    assert Path("tagged.conll").read_text() == GOLD
    run("tag model gold.conll --out tagged.jsonl")
    report = json.loads(run("evaluate gold.conll tagged.jsonl --json").stdout)
    assert (report["f1"], report["types"]["Drug"]["support"]) == (1, 1)
    assert re.search(
        r"overall +100.00 +100.00 +100.00 +2", run("evaluate gold.conll tagged.conll").stdout
    )

    model = spanseed.load("model", progress=False)
    assert list(model.types) == names
    (entity,) = model.tag("Fine.\r\nHe was given heparin.")
    assert (entity.text, entity.label, entity.start, entity.end) == ("heparin", "Drug", 20, 27)
    assert model.tag("") == []


def test_import_export_convert():
    assert "sentences: 1, labels: 2" in run("import work gold.conll").stderr
    run("export work out.jsonl")
    run("convert out.jsonl out.conll")
    assert Path("out.conll").read_text() == GOLD


def test_a_split_in_another_tools_format():
    run("import work support.jsonl")
    run("export work out/data.jsonl --format huggingface --split 4/1/1 --seed 3")
    lines = {path.name: path.read_text().splitlines() for path in Path("out").iterdir()}
    sizes = {name: len(found) for name, found in lines.items()}
    assert sizes == {"data.train.jsonl": 4, "data.dev.jsonl": 1, "data.test.jsonl": 1}
    assert json.loads(lines["data.dev.jsonl"][0]).keys() == {"tokens", "ner_tags", "document"}


def test_archive_and_restore():
    run("import work gold.conll")
    run("archive work work.zip")
    run("restore work.zip elsewhere")
    run("export elsewhere out.conll")
    assert Path("out.conll").read_text() == GOLD


def test_converting_to_conll_says_what_it_cannot_hold():
    Path("mixed.jsonl").write_text(jsonl("[a|A] b") + '{"text": "Not looked at."}')
    with pytest.warns(UserWarning, match="nobody confirmed, which this format cannot mark: 1"):
        spanseed.convert("mixed.jsonl", "out.conll")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("convert bad.conll out.jsonl", "bad.conll, line 3: a word without a tag"),
        ("convert absent.txt out.jsonl", "absent.txt: No such file"),
        ("convert gold.conll out.xml", "out.xml: unknown kind of file"),
        ("import out gold.conll bad.conll", "bad.conll, line 3"),
        ("restore gold.conll out", "gold.conll: cannot be unpacked"),
        ("restore absent.sqlite out", "absent.sqlite: No such file"),
        ("export nowhere out.conll", "nowhere is not a project"),
        ("evaluate gold.conll support.jsonl", "gold.conll and support.jsonl: the texts differ"),
        ("tag nowhere gold.conll --out out.conll", "nowhere is not a spanseed model"),
        ("tag nowhere gold.conll --out out.conll --workers 2", "only with --ray"),
        ("adapt gold.conll --out .", "holds something other than a model"),
        ("adapt gold.conll --out out --types gold.conll", "gold.conll, line 1: not valid JSON"),
        ("adapt gold.conll --out out --encoder .", "holds no encoder"),
        ("adapt gold.conll --out out --encoder /no/such/folder", "neither a folder nor"),
        ("adapt gold.conll --out out --seed -1", "not -1"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(command, message):
    before = set(Path().iterdir())
    (line,) = run(command, code=1).stderr.splitlines()
    assert message in line
    assert set(Path().iterdir()) == before


def test_the_app_and_the_light_commands_never_import_torch():
    script = (
        "import sys, spanseed.cli, spanseed.ui.shell, spanseed.ui.server;"
        "[spanseed.cli.main(words.split(), standalone_mode=False) for words in "
        "('--help', 'convert gold.conll out.jsonl', 'evaluate gold.conll out.jsonl')];"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_every_command_option_and_public_name_is_documented():
    reference = (DOCS / "reference.md").read_text()
    benchmarks = {f"bench {name}": one for name, one in bench.commands.items()}
    for name, command in (main.commands | benchmarks).items():
        assert re.search(rf"spanseed \[?{name}\b", reference)
        for option in (flag for param in command.params for flag in param.opts if flag[0] == "-"):
            assert option in reference
    assert [name for name in spanseed.__all__ if f"`{name}" not in reference] == []


def test_evaluate_takes_the_reading_options():
    Path("numbers.conll").write_text("a 0\nb 1\n")
    assert "--tag-names" in run("evaluate numbers.conll numbers.conll", code=1).stderr
    scores = run("evaluate numbers.conll numbers.conll --tag-names O,B-Drug --json").stdout
    assert json.loads(scores)["types"]["Drug"]["f1"] == 1


def test_a_split_needs_a_file_name():
    run("import project support.jsonl")
    assert "is a folder" in run("export project . --format conll --split 1/1/1", code=1).stderr


def test_a_mistyped_command_is_named():
    assert "Did you mean 'export'" in run("exprot a b", code=2).stderr.replace("(", "").replace(
        " one of:", ""
    )


def test_tag_takes_one_string_and_draws_no_bar_into_a_log(capsys):
    model = spanseed.load(Path(__file__).parent / "released" / "model-1")
    model.tag_file("gold.conll", "out.conll")
    assert capsys.readouterr().err == ""
    with pytest.raises(spanseed.SpanseedError, match="one string, not a list"):
        model.tag(["One.", "Two."])


def test_unreviewed_predictions_are_no_gold():
    guessed = {"text": "Took zinc.", "spans": [{"start": 5, "end": 9, "label": "A", "score": 0.9}]}
    Path("guessed.jsonl").write_text(json.dumps(guessed))
    assert "nobody has confirmed" in run("evaluate guessed.jsonl guessed.jsonl", code=1).stderr
    Path("mixed.jsonl").write_text(jsonl("Took [iron|A].") + json.dumps(guessed))
    with pytest.warns(UserWarning, match="nobody confirmed, left out: 1"):
        assert spanseed.evaluate("mixed.jsonl", "mixed.jsonl")["support"] == 1


def test_a_database_that_was_cut_short_is_not_archived():
    run("import project support.jsonl")
    database = Path("project", "project.sqlite")
    database.write_bytes(database.read_bytes()[:-3000])
    assert "is damaged" in run("archive project out.zip", code=1).stderr
    assert not Path("out.zip").exists()


def test_types_alone_give_a_model():
    types = [{"name": "Drug", "description": "A medicine."}, {"name": "Symptom"}]
    Path("types.json").write_text(json.dumps(types))
    assert (
        "Warning" not in run("adapt --types types.json --out model --unlabelled gold.conll").stderr
    )
    run("tag model gold.conll --out tagged.conll")
    assert Path("tagged.conll").read_text() == GOLD
    assert "Give labelled sentences, or types" in run("adapt --out model", code=1).stderr
