"""The published recipe: each ablation must do what its name says."""

from random import Random

import pytest
import torch

from spanseed.engine.errors import SpanseedError
from spanseed.engine.methods.tfp_paper import Settings
from spanseed.engine.methods.tfp_paper.anchoring import Anchors
from spanseed.engine.methods.tfp_paper.network import Network
from spanseed.engine.models.interfaces import Task
from spanseed.engine.neural import losses
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.records import EntityType
from tests.engine.tagging import SENTENCE, TASK, TYPES, adapt, reloaded
from tests.helpers import example

ABLATIONS = [
    {"in_context": False},
    {"shuffle": False},
    {"separators": False},
    {"other": "fixed"},
    *({"anchors": kind} for kind in ("names", "synonyms", "learned", "random", "support")),
    {"contrast": "tokens"},
    {"separation": False},
]


def brief(task=TASK, **settings):
    return adapt("tfp-paper", task, settings={"layers": 2, "steps": 3} | settings)


def prompts_read(monkeypatch, **settings):
    """For each reading with a prompt in training: how many words came with it, and the prompt."""
    seen, forward = [], Encoder.forward

    def watch(encoder, batch, prompt=None):
        if prompt is not None:
            seen.append((batch.pooling.shape[1], prompt.detach()))
        return forward(encoder, batch, prompt)

    monkeypatch.setattr(Encoder, "forward", watch)
    brief(**settings)
    return seen


@pytest.fixture(scope="module")
def whole():
    return brief()


def anchors(encoder, task=TASK, **settings):
    made = Anchors(encoder, task, Settings(**settings), Random(0))
    made.refresh()
    return made


def test_nothing_but_the_encoder_is_fitted(whole):
    assert all(name.startswith("encoder.") for name, _ in whole.network.named_parameters())


@pytest.mark.parametrize("ablation", ABLATIONS, ids=str)
def test_each_ablation_changes_the_model_and_is_saved_with_it(ablation, whole, tmp_path):
    tagger = brief(**ablation)
    predictions = tagger.predict([SENTENCE])
    assert predictions != whole.predict([SENTENCE])
    assert reloaded(tagger, tmp_path / "model").predict([SENTENCE]) == predictions


@pytest.mark.parametrize(
    ("settings", "with_words", "slots", "shuffled"),
    [
        ({}, True, 5, True),
        ({"in_context": False}, False, 5, True),
        ({"separators": False}, True, 3, True),
        ({"shuffle": False}, True, 5, False),
    ],
)
def test_what_the_encoder_reads(monkeypatch, settings, with_words, slots, shuffled):
    seen = prompts_read(monkeypatch, **settings)
    assert {(words > 0, prompt.shape[1]) for words, prompt in seen} == {(with_words, slots)}
    assert any((prompt != prompt[0]).any() for _, prompt in seen) == shuffled


@pytest.mark.parametrize(
    ("settings", "terms"),
    [
        ({}, 1 + 10),
        ({"separation": False}, 1),
        ({"contrast": "tokens"}, 1 + 100),
    ],
)
def test_which_terms_make_up_the_loss(monkeypatch, settings, terms):
    for name, mark in (("attraction", 1), ("separation", 10), ("token_contrast", 100)):
        monkeypatch.setattr(losses, name, lambda first, *_, mark=mark: 0 * first.sum() + mark)
    steps = []
    adapt("tfp-paper", TASK, steps.append, settings={"layers": 1, "steps": 1} | settings)
    assert steps[-1].loss == terms


def test_other_is_orthogonal_and_new_each_time_unless_fixed(whole):
    dynamic, fixed = (anchors(whole.network.encoder, other=kind) for kind in ("dynamic", "fixed"))
    first, second = dynamic(TYPES), dynamic(TYPES)
    assert (first[1:] @ first[0]).abs().max() < 1e-5
    assert not torch.allclose(first[0], second[0])
    assert torch.equal(fixed(TYPES)[0], fixed(TYPES)[0])


@pytest.mark.parametrize(
    ("kind", "follows"),
    [
        ("descriptions", {"description", "name"}),
        ("names", {"name"}),
        ("synonyms", {"name"}),
        ("support", {"mention"}),
        ("random", set()),
    ],
)
def test_what_each_kind_of_anchor_is_made_from(whole, kind, follows):
    def direction(name="Drug", description="A medicine.", mention="zinc"):
        task = Task([EntityType(name, description)], [example(f"Take [{mention}|{name}]")])
        torch.manual_seed(0)
        anchor = anchors(whole.network.encoder, task, anchors=kind)(task.types)[1]
        return anchor / anchor.norm()

    parts = ("name", "description", "mention")
    changed = {
        p for p in parts if not torch.allclose(direction(), direction(**{p: "Rock"}), atol=1e-5)
    }
    assert changed == follows


def test_only_learned_anchors_get_a_gradient(whole):
    learned, random = (anchors(whole.network.encoder, anchors=k) for k in ("learned", "random"))
    learned(TYPES).sum().backward()
    assert learned.vectors.grad.any()
    assert not random(TYPES).requires_grad


def test_episodes_show_a_few_types_at_a_time(monkeypatch):
    types = [EntityType(name) for name in "ABCDE"]
    task = Task(types, [example(f"See [{word}|{t.name}]") for t in types for word in "xyz"])
    seen, loss = [], Network.loss
    monkeypatch.setattr(
        Network,
        "loss",
        lambda network, passages, wanted: (
            seen.append((len(network.anchors), wanted.types[:, 1].sort().values.tolist()))
            or loss(network, passages, wanted)
        ),
    )
    tagger = brief(task, ways=2)
    assert seen == [(3, [1, 2])] * 3
    assert len(tagger.network.anchors) == 6
    with pytest.raises(SpanseedError, match="needs 6 types, but 5 have examples"):
        brief(task, ways=6)
    with pytest.raises(SpanseedError, match="cannot learn from episodes"):
        brief(task, ways=2, contrast="tokens")
