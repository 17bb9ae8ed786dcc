"""BERT + CRF. The encoder reads the demonstration too, but only the sentence is tagged."""

from collections.abc import Sequence

from torch import Tensor, nn

from spanseed.engine.methods.demonstration.settings import Settings
from spanseed.engine.methods.demonstration.templates import clip, render
from spanseed.engine.models.windows import Passage, Pieces
from spanseed.engine.neural.batching import Batcher
from spanseed.engine.neural.crf import Crf
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.weights import WithEncoder
from spanseed.engine.records import Example, Words

_REACHES = (256, 32, 16, 8, 4, 2, 0)  # words of context, tried in turn until a demonstration fits


class Network(WithEncoder):
    def __init__(self, encoder: Encoder, type_count: int, settings: Settings) -> None:
        super().__init__(encoder)
        self.settings = settings
        encoder.train_top(settings.trained_share)
        self.batcher = Batcher(encoder, 0 if settings.selection == "none" else encoder.window // 2)
        self.dropout = nn.Dropout(settings.dropout)
        self.emit = nn.Linear(encoder.width, 1 + 2 * type_count)
        self.crf = Crf(type_count)
        self.eval()

    def demonstration(self, shots: Sequence[Example]) -> list[Words]:
        """As much of it as fits: first the context gives way, and then the last parts."""
        for reach in _REACHES:
            clipped = [clip(shot, reach) for shot in shots]
            parts = render(clipped, self.settings.template, retrieved=self.settings.retrieves)
            if len(self._pieces(parts)) <= self.batcher.reserved:
                return parts
        while len(self._pieces(parts)) > self.batcher.reserved:
            parts.pop()
        return parts

    def suffixes(self, chosen: Sequence[tuple[Example, ...]]) -> list[Pieces]:
        written = {shots: self._pieces(self.demonstration(shots)) for shots in set(chosen)}
        return [written[shots] for shots in chosen]

    def forward(self, passages: Sequence[Passage], suffixes: Sequence[Pieces]) -> Tensor:
        """[batch, words, states]. Each suffix goes in as one more word, whose state is unused."""
        rows = [[*passage.pieces, suffixes[passage.sentence]] for passage in passages]
        words, _ = self.encoder(self.encoder.pack(rows))
        emissions: Tensor = self.emit(self.dropout(words[:, :-1]))
        return emissions

    def _pieces(self, parts: Sequence[Words]) -> Pieces:
        separator = [self.encoder.tokenizer.sep_token_id]
        parts_in_pieces = self.encoder.pieces(parts)
        return [
            piece for words in parts_in_pieces for word in (separator, *words) for piece in word
        ]
