import math

import pytest
import torch
from sklearn.linear_model import LogisticRegression

from spanseed.engine.neural import losses
from spanseed.engine.neural.anchors import anchor_states, build_prompt, other_anchor
from spanseed.engine.neural.features import class_weights, fit_logistic


def test_other_is_orthogonal_to_every_anchor_and_new_each_time():
    torch.manual_seed(0)
    anchors = torch.randn(5, 16)
    first, second = other_anchor(anchors), other_anchor(anchors)
    assert (anchors @ first).abs().max() < 1e-4
    assert first.norm() > 1
    assert not torch.allclose(first, second)


def test_a_shuffled_prompt_has_separators_and_comes_back_in_order():
    anchors, order = torch.tensor([[10.0], [11.0], [12.0]]), torch.tensor([[2, 0, 1]])
    prompt = build_prompt(anchors, torch.tensor([-1.0]), order)
    assert prompt.flatten().tolist() == [12, -1, 10, -1, 11]
    assert anchor_states(prompt, order).flatten().tolist() == [10, 11, 12]


def test_attraction_by_hand():
    words = torch.tensor([[[0.0, 0.0], [1.0, 1.0], [9.0, 9.0]]])
    prototypes = torch.tensor([[[1.0, 0.0], [0.0, 2.0]]])
    scores = -losses.squared_distances(words, prototypes)  # first word 1 and 4; second 1 and 2
    loss = losses.attraction(scores, torch.tensor([[0, 1, losses.IGNORED]]), torch.tensor([1, 3.0]))
    assert float(loss) == pytest.approx((math.log1p(math.exp(-3)) + 3 * math.log1p(math.e)) / 2)


def test_separation_by_hand():
    prototypes = torch.tensor([[[0.0, 0.0], [3.0, 0.0], [0.0, 4.0]]])
    assert float(losses.separation(prototypes, 10)) == pytest.approx(
        2**2 / 10 / (2 * (9 + 16 + 25))
    )


def test_token_contrast_by_hand():
    views, others = torch.eye(2), torch.tensor([[1.0, 0.0], [0.6, 0.8]])
    expected = (math.log1p(math.exp((0.6 - 1) / 0.5)) + math.log1p(math.exp(-0.8 / 0.5))) / 2
    assert float(losses.token_contrast(views, others, 0.5)) == pytest.approx(expected)


def test_the_fit_matches_scikit_learn():
    torch.manual_seed(0)
    targets = torch.tensor([0] * 40 + [1] * 12 + [2] * 8)
    features = torch.randn(60, 5) + torch.eye(5)[targets]
    matrix, bias = fit_logistic(features, targets, class_weights(targets, 3), inverse_l2=10)
    reference = LogisticRegression(C=10, class_weight="balanced", tol=1e-8).fit(features, targets)
    ours = (features @ matrix.T + bias).softmax(dim=1).numpy()
    assert ours == pytest.approx(reference.predict_proba(features), abs=0.005)
