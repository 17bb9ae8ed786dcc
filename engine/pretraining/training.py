"""The resumable training run."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

import torch
from torch import nn

from spanseed.engine import start
from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.atomic import staged
from spanseed.engine.models.checkpoint import EncoderSource
from spanseed.engine.models.interfaces import DEFAULT_ENCODER
from spanseed.engine.models.windows import like_lengths
from spanseed.engine.neural.batching import Batcher
from spanseed.engine.neural.devices import has_bfloat16, pick_device
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.training import seeded
from spanseed.engine.pretraining.corpora import (
    OPEN_CORPORA,
    Corpus,
    Taxonomy,
    read_corpora,
    sentence_stream,
)
from spanseed.engine.pretraining.network import StartNetwork
from spanseed.engine.pretraining.objective import Objective
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import Example

_RANK = 32
_BATCH_POSITIONS = 600
_SORTED_SENTENCES = 256  # more would pad less, but mix the corpora less
_RATES = {"updates": 8e-4, "shape_embeddings": 5e-4, "match": 3e-4, "link": 1e-3, "meaning": 1e-3}
_WARM_UP_STEPS = 40
_DECAY_SHARE = 0.4  # of the steps, at the end
_SAVE_EVERY = 50


@dataclass(frozen=True, kw_only=True)
class PretrainOptions:
    encoder: str = DEFAULT_ENCODER
    steps: int = start.PRETRAINING_STEPS
    seed: int = 0
    device: str = "auto"


def pretrain(
    folder: Path,
    taxonomy_file: Path | None,
    out: Path,
    options: PretrainOptions,
    on_progress: OnProgress,
) -> None:
    """Write a start to `out`. An interrupted run goes on from its progress file beside that."""
    if out.is_dir():
        raise SpanseedError(f"{out} is a folder; name a file, such as start.safetensors.")
    corpora, taxonomy = read_corpora(folder, taxonomy_file or OPEN_CORPORA)
    # Named by all that decides the run but its length, so that no other run goes on from it.
    recipe = repr(
        ([(c.name, c.examples) for c in corpora], taxonomy, options.encoder, options.seed)
    ).encode()
    progress_file = out.with_name(f"{out.name}.{hashlib.sha256(recipe).hexdigest()[:8]}.progress")
    source, objective = _train(corpora, taxonomy, options, progress_file, on_progress)
    weights = {name: w.detach().float().cpu().numpy() for name, w in objective.exported().items()}
    start.write(out, source, weights)
    progress_file.unlink()


def _train(
    corpora: Sequence[Corpus],
    taxonomy: Taxonomy,
    options: PretrainOptions,
    progress_file: Path,
    on_progress: OnProgress,
) -> tuple[EncoderSource, Objective]:
    device = pick_device(options.device)
    encoder = Encoder.load(EncoderSource(options.encoder), on_progress)
    with seeded(options.seed):
        network = StartNetwork(encoder, _RANK).to(device)
    teacher = encoder.original()
    objective = Objective(network, teacher, corpora, taxonomy)
    _fit_standardiser(network, corpora, Random(options.seed))
    if has_bfloat16(device):
        _halve_linear_layers(encoder, teacher)

    trained = {name: w for name, w in network.named_parameters() if w.requires_grad}
    groups = [
        {"params": [w for name, w in trained.items() if name.startswith(part)], "lr": rate}
        for part, rate in _RATES.items()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    done = 0
    if progress_file.exists():
        saved = torch.load(progress_file, map_location=device, weights_only=True)
        network.load_state_dict(saved["weights"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]

    batches = islice(_batches(encoder, corpora, Random(options.seed)), done, options.steps)
    for step, batch in enumerate(batches, start=done + 1):
        for group, rate in zip(optimiser.param_groups, _RATES.values(), strict=True):
            group["lr"] = rate * _schedule(step, options.steps)
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            terms = objective.terms(batch, Random(f"{options.seed} {step}"))
        loss = torch.stack(list(terms.values())).sum()
        loss.backward()
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % _SAVE_EVERY == 0 or step == options.steps:
            state = {"weights": trained, "optimiser": optimiser.state_dict(), "step": step}
            with staged(progress_file) as draft:
                torch.save(state, draft)
        on_progress(Progress("Training the start", step, options.steps, loss.item()))
    return encoder.source, objective


def _halve_linear_layers(*frozen: Encoder) -> None:
    """Convert them to bfloat16 once, or else autocast does so at every step."""
    for layer in nn.ModuleList(frozen).modules():
        if isinstance(layer, nn.Linear):
            layer.bfloat16()


def _schedule(step: int, steps: int) -> float:
    """Warm up, hold, then decay. Until the decay begins, a run can be resumed to any length."""
    return min(1.0, step / _WARM_UP_STEPS, (steps + 1 - step) / (_DECAY_SHARE * steps))


def _batches(
    encoder: Encoder, corpora: Sequence[Corpus], rng: Random
) -> Iterator[list[tuple[int, Example]]]:
    stream = sentence_stream(corpora, rng)
    while True:
        drawn = list(islice(stream, _SORTED_SENTENCES))
        pieces = encoder.pieces([example.words for _, example in drawn])
        lengths = [2 + sum(map(len, sentence)) for sentence in pieces]
        made = [[drawn[n] for n in batch] for batch in like_lengths(lengths, _BATCH_POSITIONS)]
        yield from rng.sample(made, len(made))


@torch.no_grad()
def _fit_standardiser(network: StartNetwork, corpora: Sequence[Corpus], rng: Random) -> None:
    batcher = Batcher(network.encoder, reserved=0)
    sample = [e.words for _, e in islice(sentence_stream(corpora, rng), _SORTED_SENTENCES)]
    states = batcher.score_words(
        sample, lambda batch: network.read(batch)[0], network.encoder.width
    )
    words = torch.cat([torch.from_numpy(rows).float() for rows in states])
    network.standardise.fit(words.to(network.encoder.device))
