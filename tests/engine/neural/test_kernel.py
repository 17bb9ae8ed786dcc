"""The quick model's kernel."""

import torch

from spanseed.engine.neural import kernel


def test_on_the_landmarks_the_features_give_back_the_kernel_even_with_repeats():
    points = torch.randn(20, 8, generator=torch.Generator().manual_seed(0))
    landmarks = torch.nn.functional.normalize(torch.cat([points, points]))
    near = kernel.likeness(landmarks, landmarks, 2.5)
    features = near @ kernel.whitening(landmarks, 2.5)
    assert torch.allclose(features @ features.T, near, atol=0.011)
    assert torch.allclose(near[0, 1], torch.exp(-1.25 * torch.dist(*landmarks[:2]) ** 2))


def test_landmarks_span_the_mentions_and_take_the_likest_other_words():
    types = torch.tensor([1, 1, 0, 1, 0, 0, 2])
    expected = torch.tensor([[0.0, keen, 0.0] for keen in (9, 9, -5, 9, 3, -1, 9)])

    def picked(types, count):
        return kernel.pick_landmarks(torch.eye(7), types, expected, count).nonzero()[:, 1].tolist()

    assert picked(types, 3) == [0, 6, 4]
    assert picked(types, 100) == [0, 1, 3, 6, 4, 5, 2]
    assert picked(types, 0) == []
    assert picked(0 * types, 3) == [0]
