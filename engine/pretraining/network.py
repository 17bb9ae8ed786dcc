"""An encoder with low-rank updates (LoRA), and the three linear heads that train it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from spanseed.engine.models.windows import SHAPE_COUNT, Passage
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.features import Standardiser, pair_features
from spanseed.engine.neural.packing import padded_shapes
from spanseed.engine.neural.targets import Link

SHAPE_WEIGHT = 0.3
# Features have unit length, so the heads' outputs are scaled up to learn at a usual rate.
LOGIT_SCALE = 25.0
TYPE_BIAS = -6.0  # nearly every word is not of a given type


class LowRankUpdate(nn.Module):
    """Adds `up(down(x))` to a frozen linear layer's output."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.down = nn.Linear(layer.in_features, rank, bias=False)
        self.up = _zeroed(nn.Linear(rank, layer.out_features, bias=False))
        layer.register_forward_hook(lambda _, given, output: output + self.up(self.down(given[0])))


class StartNetwork(nn.Module):
    def __init__(self, encoder: Encoder, rank: int) -> None:
        super().__init__()
        self.encoder = encoder.requires_grad_(False)
        layers = {n: m for n, m in encoder.model.named_modules() if isinstance(m, nn.Linear)}
        self.updated = list(layers)
        self.updates = nn.ModuleList(LowRankUpdate(layer, rank) for layer in layers.values())
        self.shape_embeddings = nn.Parameter(torch.zeros(SHAPE_COUNT, encoder.width))

        width = encoder.width + SHAPE_COUNT
        self.standardise = Standardiser(encoder.width)
        # From a type's embedding to the weights and the bias of a classifier for that type.
        self.match = _zeroed(nn.Linear(encoder.width, width + 1))
        self.link = _zeroed(nn.Linear(2 * width + 1, len(Link)))
        # From a phrase's features to what the original encoder makes of that phrase alone.
        self.meaning = _zeroed(nn.Linear(width, encoder.width))

    def read(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """The words' states, [batch, words, width], and their shapes."""
        batch = self.encoder.pack([passage.pieces for passage in passages])
        shapes = padded_shapes(passages, batch.pooling)
        inputs = self.encoder.embed(batch.ids) + batch.by_piece(shapes) @ self.shape_embeddings
        states = self.encoder.model(inputs_embeds=inputs, attention_mask=batch.mask)
        return batch.pooling @ states.last_hidden_state, shapes

    def features(self, passages: Sequence[Passage]) -> Tensor:
        states, shapes = self.read(passages)
        return torch.cat([self.standardise(states.float()), SHAPE_WEIGHT * shapes], dim=-1)

    def type_logits(self, features: Tensor, types: Tensor) -> Tensor:
        """[..., K]: the log-odds that a word is of each type, from the types' embeddings."""
        classifiers = LOGIT_SCALE * self.match(types)
        return functional.linear(features, classifiers[:, :-1], classifiers[:, -1] + TYPE_BIAS)

    def link_logits(self, features: Tensor) -> Tensor:
        return torch.mul(self.link(pair_features(features)), LOGIT_SCALE)

    @torch.no_grad()
    def exported(self, types: Tensor) -> dict[str, Tensor]:
        """The weights of a start, with the scales folded in. `types` embeds the training types."""
        weights = {"shape_embeddings": self.shape_embeddings.data}
        for name, update in zip(self.updated, self.updates, strict=True):
            weights[f"down.{name}"] = update.get_parameter("down.weight")
            weights[f"up.{name}"] = self._kept_share(name) * update.get_parameter("up.weight")
        weights |= self.standardise.state_dict(prefix="standardise.")
        for name, head in (("match", self.match), ("link", self.link)):
            weights |= {f"{name}.{part}": LOGIT_SCALE * w for part, w in head.named_parameters()}
        matched = LOGIT_SCALE * self.match(types)[:, :-1]
        return weights | {
            "meaning.weight": self.meaning.weight,
            "training_types": types,
            # The usual lengths of the classifiers that the two heads make.
            "match.norm": matched.norm(dim=1).mean()[None],
            "meaning.norm": (types @ self.meaning.weight).norm(dim=1).mean()[None],
        }

    def _kept_share(self, name: str) -> float:
        """The lower the layer, the less of its update is kept (LiNeS, Wang et al. 2024).

        Lower layers hold what all text has in common, and training overwrites some of that.
        """
        layers, linear = self.encoder.layers, self.encoder.model.get_submodule(name)
        below = next((n for n, layer in enumerate(layers) if linear in layer.modules()), 0)
        return (below + 1) / len(layers)


def _zeroed(layer: nn.Linear) -> nn.Linear:
    for weights in layer.parameters():
        nn.init.zeros_(weights)
    return layer
