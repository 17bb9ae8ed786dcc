"""An encoder's word pieces, read without transformers."""

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from spanseed.engine.models.windows import MAX_WORD_PIECES, Pieces
from spanseed.engine.records import Words


class Vocabulary:
    def __init__(self, file: Path) -> None:
        self._tokenizer = tokenizer = Tokenizer.from_file(str(file))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a document is text
        self.first, self.separator = tokenizer.encode("").ids
        unknown = map(tokenizer.token_to_id, ("[UNK]", "<unk>"))
        self._unknown = [next((found for found in unknown if found is not None), self.separator)]

    def pieces(self, sentences: Sequence[Words]) -> list[list[Pieces]]:
        """The piece ids of each word. Every word gets at least one."""
        words = list({word for sentence in sentences for word in sentence})
        encoded = self._tokenizer.encode_batch_fast(
            [f" {word}" for word in words], add_special_tokens=False
        )
        ids = {
            w: e.ids[:MAX_WORD_PIECES] or self._unknown for w, e in zip(words, encoded, strict=True)
        }
        return [[ids[word] for word in sentence] for sentence in sentences]
