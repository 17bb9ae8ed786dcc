"""The training loop. It knows a method only by its loss."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from spanseed.engine.errors import SpanseedError
from spanseed.engine.neural.devices import TOO_SMALL, is_out_of_memory
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.protocols import OnProgress, Progress

_WARM_UP_SHARE = 0.1


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Repeatable randomness that leaves the caller's own as it was."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed)
        yield


def train(
    model: nn.Module,
    loss_at: Callable[[int], Tensor],
    *,
    steps: int,
    learning_rate: float,
    head_rate: float | None = None,
    stage: str,
    on_progress: OnProgress,
) -> None:
    """Take a fixed number of steps. What is not in the encoder may learn at its own rate."""
    trained = [weights for weights in model.parameters() if weights.requires_grad]
    encoder = next(part for part in model.modules() if isinstance(part, Encoder))
    pretrained = set(encoder.parameters())
    groups = [
        {"params": [w for w in trained if w in pretrained], "lr": learning_rate},
        {"params": [w for w in trained if w not in pretrained], "lr": head_rate or learning_rate},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.0, fused=True)
    warm_up = max(1.0, steps * _WARM_UP_SHARE)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1 - step / max(1, steps))
    )
    on_progress(Progress(stage, 0, steps))
    model.train()
    for step in range(steps):
        try:
            loss = loss_at(step)
            loss.backward()
            nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
        except RuntimeError as error:
            if is_out_of_memory(error):  # a batch is only a few sentences as it is
                raise SpanseedError(TOO_SMALL) from error
            raise
        if not math.isfinite(value := loss.item()):
            raise SpanseedError("Training broke down. Try a lower learning rate, or another seed.")
        optimiser.zero_grad()
        schedule.step()
        on_progress(Progress(stage, step + 1, steps, value))
    model.eval()
