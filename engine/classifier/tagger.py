"""From a token classifier's outputs to mentions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Protocol

import numpy as np

from spanseed.engine.classifier.folder import ModelFolder
from spanseed.engine.decoding import transitions
from spanseed.engine.decoding.chain import Chain, Scores, prediction_of
from spanseed.engine.models.windows import Floats, Pieces, windows
from spanseed.engine.records import EntityType, Prediction, Words
from spanseed.engine.text.tag_schemes import to_mentions

# A student tags each word by itself, and where it is unsure, it would cut one mention in two.
_TOUCH_COST, _SWITCH_COST = 2.0, 1.0


class Backend(Protocol):
    room: int  # how many pieces it reads at once, special tokens aside

    def pieces(self, sentences: Sequence[Words]) -> list[list[Pieces]]: ...

    def logits(self, inputs: Sequence[Pieces]) -> list[Floats]:
        """[pieces, tags] for each input. The backend adds the special tokens, and drops them."""


@dataclass(frozen=True)
class ClassifierTagger:
    folder: ModelFolder
    backend: Backend

    @property
    def types(self) -> Sequence[EntityType]:
        return self.folder.types

    def predict(self, sentences: Sequence[Words]) -> list[Prediction]:
        scores = self.score_words(sentences)
        if self.folder.student:
            names = [entity_type.name for entity_type in self.types]
            table = transitions.costed(
                len(names), mention=0.0, switch=_SWITCH_COST, touch=_TOUCH_COST
            )
            return Chain(names, table).decode(scores)
        return list(map(self._word_by_word, scores))

    def score_words(self, sentences: Sequence[Words]) -> list[Scores]:
        """[words, tags] for each sentence: the log-probabilities at each word's first piece."""
        passages = [
            (number, window, own[window.read])
            for number, own in enumerate(self.backend.pieces(sentences))
            for window in windows([len(word) for word in own], self.backend.room)
        ]
        inputs = [[piece for word in words for piece in word] for _, _, words in passages]
        ends = list(accumulate(map(len, sentences), initial=0))
        logits = np.empty((ends[-1], len(self.folder.tags)))
        for (number, window, words), rows in zip(
            passages, self.backend.logits(inputs), strict=True
        ):
            firsts = list(accumulate(map(len, words[:-1]), initial=0))
            logits[ends[number] :][window.read][window.kept] = rows[firsts[window.kept]]
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return np.split(logits, ends[1:])[:-1]

    def save(self, folder: Path) -> None:
        self.folder.copy_to(folder)

    def _word_by_word(self, scores: Scores) -> Prediction:
        """Each word takes its likeliest tag, since the model's tag scheme may be any."""
        chances = np.exp(scores.max(axis=1))
        mentions = [
            replace(mention, score=float(chances[mention.start : mention.end].min()))
            for mention in to_mentions([self.folder.tags[n] for n in scores.argmax(axis=1)])
        ]
        return prediction_of(mentions, chances)
