"""The student's network, and training it on its targets."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from spanseed.engine.classifier.folder import iob2_tags
from spanseed.engine.distillation import augmentation, casing, pruning
from spanseed.engine.distillation.targets import Target
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.hub import locate
from spanseed.engine.models.windows import MAX_POSITIONS, Floats, Pieces, like_lengths, windows
from spanseed.engine.neural.classifier import word_pieces
from spanseed.engine.neural.devices import has_bfloat16
from spanseed.engine.neural.pretrained import first_line, layers_of, load_pretrained
from spanseed.engine.neural.training import train
from spanseed.engine.onnx.classifier import STUDENT_ROOM
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import EntityType

_LEARNING_RATE, _HEAD_RATE = 5e-4, 3e-3  # for an encoder as narrow as MiniLM
_LOWEST_RATE_SHARE = 0.25  # of the top layer's
_MINILM_WIDTH = 384
_BATCH_POSITIONS, _PRUNING_BATCHES = 256, 32
_EPOCHS, _MIN_STEPS, _ENOUGH_STEPS = 16, 150, 1700
_MAX_STEPS = {"cpu": 2500, "mps": 6000, "cuda": 15_000}
# People give the pipeline paragraphs, so some inputs are several sentences in a row.
_JOINING_CHANCE, _MOST_JOINED = 0.05, 8


class Student(NamedTuple):
    model: Any  # one of transformers' token classifiers
    tokenizer: Any


class _Input(NamedTuple):
    pieces: Pieces
    chances: Floats  # for each piece


def untrained(
    encoder: str, layers: int | None, types: tuple[EntityType, ...], on_progress: OnProgress
) -> Student:
    folder, _ = locate(encoder, None, on_progress)
    base, tokenizer, _ = load_pretrained(encoder, folder, layers)  # it refuses what would not work
    tags = dict(enumerate(iob2_tags(types)))
    config = type(base.config).from_dict(base.config.to_dict() | {"id2label": tags})
    config.label2id = {tag: number for number, tag in tags.items()}
    config.hidden_dropout_prob = config.attention_probs_dropout_prob = 0.0  # targets are soft
    try:  # on a CPU, the fused attention takes several times as long to train
        model = transformers.AutoModelForTokenClassification.from_config(
            config, attn_implementation="eager"
        )
    except ValueError as error:
        raise SpanseedError(f"Cannot use the encoder {encoder}: {first_line(error)}") from error
    model.base_model.load_state_dict(base.state_dict(), strict=False)
    model.get_input_embeddings().requires_grad_(False)  # or they would show which words it saw
    tokenizer = casing.with_capitals(model, tokenizer)
    tokenizer.model_max_length = min(MAX_POSITIONS, config.max_position_embeddings - 2)
    return Student(model, tokenizer)


def teach(
    student: Student,
    targets: Sequence[Target],
    device: torch.device,
    rng: Random,
    on_progress: OnProgress,
    *,
    feed_forward: int | None = None,
) -> None:
    """Minimise the cross-entropy with the targets. The model ends on the CPU.

    First its feed-forward layers are pruned to the width `feed_forward`, if that is given.
    """
    model, tokenizer = student.model.to(device), student.tokenizer
    room = min(STUDENT_ROOM, tokenizer.model_max_length - 2)

    def inputs_of(epoch: Sequence[Target]) -> list[_Input]:
        pieces = word_pieces(tokenizer, [target.words for target in epoch])
        return list(chain.from_iterable(map(_inputs, epoch, pieces, [room] * len(epoch))))

    size = sum(len(one.pieces) + 2 for one in inputs_of(targets))
    steps = _steps(size // _BATCH_POSITIONS, device)
    batches = _batches(map(inputs_of, augmentation.with_mentions_replaced(targets, rng)), room, rng)

    def padded(batch: list[_Input]) -> tuple[Tensor, Tensor]:
        rows = [
            torch.tensor([tokenizer.cls_token_id, *b.pieces, tokenizer.sep_token_id]) for b in batch
        ]
        ids = pad_sequence(rows, True, tokenizer.pad_token_id).to(device)
        return ids, pad_sequence(list(map(torch.ones_like, rows)), True).to(device)

    # On less text, it would drop neurons that other words need.
    if feed_forward and size >= _PRUNING_BATCHES * _BATCH_POSITIONS:
        on_progress(Progress("Making the student smaller"))
        pruning.prune(model, map(padded, islice(batches, _PRUNING_BATCHES)), feed_forward)

    embed = model.get_input_embeddings()
    deviation = next(embed.parameters()).std().item()

    def loss_at(_: int) -> Tensor:
        ids, mask = padded(batch := next(batches))
        noisy = augmentation.with_noise(embed(ids), deviation)
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            logits: Tensor = model(inputs_embeds=noisy, attention_mask=mask).logits[:, 1:-1].float()
        wanted = pad_sequence([torch.from_numpy(b.chances) for b in batch], True).to(device)
        return -(wanted * logits.log_softmax(dim=-1)).sum() / wanted.sum()

    scale = min(1.0, _MINILM_WIDTH / model.config.hidden_size) ** 2
    train(
        model,
        loss_at,
        steps=steps,
        learning_rate=scale * _LEARNING_RATE,
        head_rate=_HEAD_RATE,
        pretrained=_rate_shares(model),
        stage="The student learns",
        on_progress=on_progress,
    )
    model.cpu()


def _steps(epoch: int, device: torch.device) -> int:
    """More texts are worth more than more epochs, so a large corpus is read only twice."""
    wanted = max(_MIN_STEPS, min(_EPOCHS * epoch, _ENOUGH_STEPS), 2 * epoch)
    return min(wanted, _MAX_STEPS[device.type])


def _rate_shares(model: Any) -> dict[nn.Parameter, float]:
    """The lower a layer, the more slowly it learns, and the more it keeps of what words mean."""
    base = model.base_model
    pretrained = set(base.parameters()) - set(model.get_input_embeddings().parameters())
    shares = dict.fromkeys(pretrained, _LOWEST_RATE_SHARE)
    layers = layers_of(base)
    for from_top, layer in enumerate(reversed(layers)):
        shares |= dict.fromkeys(layer.parameters(), _LOWEST_RATE_SHARE ** (from_top / len(layers)))
    return shares


def _inputs(target: Target, pieces: list[Pieces], room: int) -> Iterator[_Input]:
    """A word's later pieces go on with its mention, as the pipeline may cut words more finely."""
    types = target.chances.shape[1] // 2
    inside = target.chances.copy()
    inside[:, 1 + types :] += inside[:, 1 : 1 + types]
    inside[:, 1 : 1 + types] = 0
    for window in windows(sizes := [len(word) for word in pieces], room):
        own = np.array(sizes[window.read])
        chances = inside[window.read].repeat(own, axis=0)
        chances[own.cumsum() - own] = target.chances[window.read]
        yield _Input(list(chain.from_iterable(pieces[window.read])), chances)


def _batches(epochs: Iterable[list[_Input]], room: int, rng: Random) -> Iterator[list[_Input]]:
    for inputs in epochs:
        epoch = list(_some_joined(rng.sample(inputs, len(inputs)), room, rng))
        groups = list(like_lengths([len(one.pieces) + 2 for one in epoch], _BATCH_POSITIONS))
        yield from ([epoch[n] for n in group] for group in rng.sample(groups, len(groups)))


def _some_joined(inputs: Sequence[_Input], room: int, rng: Random) -> Iterator[_Input]:
    rest = iter(inputs)
    for first in rest:
        more = rng.randint(1, _MOST_JOINED) * (rng.random() < _JOINING_CHANCE)
        run = [first, *islice(rest, more)]
        pieces = list(chain.from_iterable(one.pieces for one in run))
        if len(pieces) > room:
            yield from run
        else:
            yield _Input(pieces, np.concatenate([one.chances for one in run]))
