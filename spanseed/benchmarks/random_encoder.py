"""A BERT with random weights, for measuring time and memory where nothing can be downloaded."""

from collections.abc import Iterable
from pathlib import Path

import transformers

from spanseed.engine.neural.training import seeded

_MARKS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")


def save_untrained(folder: Path, words: Iterable[str], *, width: int, layers: int) -> Path:
    """Each of the `words` is one piece. BERT-base has a width of 768, and 12 layers."""
    pieces = [*_MARKS, *sorted({word.lower() for word in words})]
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=width,
        intermediate_size=4 * width,
        num_attention_heads=max(1, width // 64),
        num_hidden_layers=layers,
    )
    transformers.logging.disable_progress_bar()
    with seeded(0):
        transformers.BertModel(config).save_pretrained(folder)
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return folder
