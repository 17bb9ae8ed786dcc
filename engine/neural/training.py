"""The training loop. It knows a method only by its loss."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from spanseed.engine.errors import SpanseedError
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.progress import OnProgress, Progress

_WARM_UP_SHARE = 0.1


@contextmanager
def seeded(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """Seed the CPU and this device, touching no other, and put their states back afterwards."""
    gpus = [device] if device and device.type != "cpu" else []
    with torch.random.fork_rng(gpus, device_type=gpus[0].type if gpus else "cpu"):
        torch.default_generator.manual_seed(seed)
        for gpu in gpus:
            torch.get_device_module(gpu).manual_seed(seed)
        yield


def train(
    model: nn.Module,
    loss_at: Callable[[int], Tensor],
    *,
    steps: int,
    learning_rate: float,
    head_rate: float | None = None,
    pretrained: Mapping[nn.Parameter, float] | None = None,
    stage: str,
    on_progress: OnProgress,
) -> None:
    """Take a fixed number of steps.

    `pretrained` gives weights their share of the `learning_rate`; by default, the encoder's have
    all of it. The others learn at the `head_rate`.
    """
    trained = [weights for weights in model.parameters() if weights.requires_grad]
    if pretrained is None:
        encoder = next(part for part in model.modules() if isinstance(part, Encoder))
        pretrained = dict.fromkeys(encoder.parameters(), 1.0)
    by_rate: dict[float, list[nn.Parameter]] = defaultdict(list)
    for weights in trained:
        share = pretrained.get(weights)
        rate = (head_rate or learning_rate) if share is None else share * learning_rate
        by_rate[rate].append(weights)
    groups = [{"params": own, "lr": rate} for rate, own in by_rate.items()]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.0, fused=True)
    warm_up = max(1.0, steps * _WARM_UP_SHARE)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1 - step / max(1, steps))
    )
    on_progress(Progress(stage, 0, steps))
    model.train()
    for step in range(steps):
        loss = loss_at(step)
        loss.backward()
        nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        if not math.isfinite(value := loss.item()):
            raise SpanseedError("Training broke down. Try a lower learning rate, or another seed.")
        optimiser.zero_grad()
        schedule.step()
        on_progress(Progress(stage, step + 1, steps, value))
    model.eval()
