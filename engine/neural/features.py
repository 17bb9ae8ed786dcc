"""The space in which words are compared, and a linear classifier that is fitted in it."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional


class Standardiser(nn.Module):
    """Evens out the few huge dimensions of an encoder's states, and gives each unit length."""

    mean: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))

    def fit(self, states: Tensor) -> None:
        self.mean = states.mean(dim=0)
        spread = states.std(dim=0, correction=0)
        # Among very few words, some dimensions hardly vary by mere chance.
        self.spread = spread.clamp(min=0.5 * float(spread.median()) + 1e-6)

    def forward(self, states: Tensor) -> Tensor:
        return functional.normalize((states - self.mean) / self.spread, dim=-1)


def pair_features(features: Tensor) -> Tensor:
    """[..., words, d] to [..., words, 2d + 1]: the word before, the word, and their likeness."""
    before = functional.pad(features, (0, 0, 1, 0))[..., :-1, :]
    return torch.cat([before, features, 3 * (before * features).sum(dim=-1, keepdim=True)], dim=-1)


def class_weights(targets: Tensor, classes: int, balance: float = 1.0) -> Tensor:
    """[classes]: weights with a mean of one over `targets`; at `balance` 1, all classes tie."""
    counts = torch.bincount(targets, minlength=classes).float()
    weights = counts.clamp(min=1) ** -balance
    return weights * len(targets) / (weights * counts).sum().clamp(min=1e-9)


@dataclass(frozen=True)
class Context:
    """Lets the words on either side have a say, without copying their features to each word."""

    opens: Tensor  # [words]: whether the word is the first of its sentence
    weight: float

    def combine(self, votes: Tensor) -> Tensor:
        """[words, 3 * classes] to [words, classes]. A word votes on itself and both neighbours."""
        own, onward, back = votes.chunk(3, dim=1)
        joined = ~self.opens[:, None]
        return own + self.weight * (joined * onward.roll(1, 0) + (joined * back).roll(-1, 0))


def fit_logistic(
    features: Tensor,
    targets: Tensor,
    weights: Tensor,
    *,
    inverse_l2: float,
    adjust: Callable[[Tensor], Tensor] = lambda logits: logits,
    bias_penalty: float = 0.01,
    context: Context | None = None,
    iterations: int = 100,
) -> tuple[Tensor, Tensor]:
    """Multinomial logistic regression: [classes, d] and [classes]. `inverse_l2` is the usual C.

    `adjust` changes the logits first. Even a slight `bias_penalty` keeps the bias finite for a
    class that has no example. With a `context`, the matrix has three times the rows.
    """
    rows = len(weights) * (3 if context else 1)
    matrix = features.new_zeros(rows, features.shape[1], requires_grad=True)
    bias = features.new_zeros(len(weights), requires_grad=True)

    def loss() -> Tensor:
        logits = adjust(classify(features, matrix, bias, context))
        misfit = functional.cross_entropy(logits, targets, weights, reduction="sum")
        penalty = (matrix.square().sum() + bias_penalty * bias.square().sum()) / (2 * inverse_l2)
        return (misfit + penalty) / max(1, len(targets))

    minimise(loss, [matrix, bias], iterations)
    return matrix.detach(), bias.detach()


def minimise(loss: Callable[[], Tensor], weights: list[Tensor], iterations: int) -> None:
    optimiser = torch.optim.LBFGS(
        weights, max_iter=iterations, history_size=10, line_search_fn="strong_wolfe"
    )

    def with_gradients() -> Tensor:
        optimiser.zero_grad()
        total = loss()
        total.backward()
        return total.detach()

    optimiser.step(with_gradients)


def classify(features: Tensor, matrix: Tensor, bias: Tensor, context: Context | None) -> Tensor:
    if context is None:
        return functional.linear(features, matrix, bias)
    # With few classes, the product is up to twice as fast this way round.
    return context.combine((matrix @ features.T).T) + bias
