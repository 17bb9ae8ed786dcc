"""Narrowing a BERT's feed-forward layers, where most of its time goes."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

# Of the mean variance. Where few words were read, it keeps the weights near their old values.
_RIDGE = 0.05


@torch.no_grad()
def prune(model: Any, batches: Iterable[tuple[Tensor, Tensor]], width: int) -> None:
    """Keep in each layer the `width` neurons that matter most on these ids and attention masks.

    They take over the work of the others as far as they can, by least squares.
    """
    layers = model.base_model.encoder.layer
    for layer, activations in zip(layers, _activations(model, batches), strict=True):
        inner, outer = layer.intermediate.dense, layer.output.dense
        covariance, mean = activations.T.cov(correction=0), activations.mean(dim=0)
        covariance.diagonal().add_(_RIDGE * covariance.diagonal().mean())
        kept = _most_needed(covariance, outer.weight, width)
        weight = torch.linalg.solve(covariance[kept][:, kept], covariance[kept] @ outer.weight.T).T
        bias = outer.bias + outer.weight @ mean - weight @ mean[kept]
        layer.intermediate.dense = _linear(inner.weight[kept], inner.bias[kept])
        layer.output.dense = _linear(weight, bias)
    model.config.intermediate_size = width


def _activations(model: Any, batches: Iterable[tuple[Tensor, Tensor]]) -> list[Tensor]:
    """[pieces, neurons] for each layer."""
    layers = model.base_model.encoder.layer
    outputs: list[list[Tensor]] = [[] for _ in layers]

    def record(own: list[Tensor], module: nn.Module, inputs: Any, output: Tensor) -> None:
        own.append(output.flatten(0, 1))

    hooks = [
        layer.intermediate.register_forward_hook(partial(record, own))
        for layer, own in zip(layers, outputs, strict=True)
    ]
    is_real = []
    for ids, mask in batches:
        model(ids, attention_mask=mask)
        is_real.append(mask.flatten().bool())
    for hook in hooks:
        hook.remove()
    return [torch.cat(own)[torch.cat(is_real)] for own in outputs]


def _most_needed(covariance: Tensor, weight: Tensor, count: int) -> Tensor:
    """By the error that losing each would leave, as in Optimal Brain Surgeon.

    A few go at a time, since of two neurons that do the same work only one can be spared.
    """
    kept = torch.arange(len(covariance), device=covariance.device)
    for size in torch.linspace(len(kept), count, steps=9)[1:].round().int().tolist():
        inverse = torch.linalg.inv(covariance[kept][:, kept])
        refitted = weight @ covariance[:, kept] @ inverse
        kept = kept[(refitted.square().sum(dim=0) / inverse.diagonal()).topk(size).indices]
    return kept


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], len(weight), device="meta")
    layer.weight, layer.bias = nn.Parameter(weight.contiguous()), nn.Parameter(bias)
    return layer
