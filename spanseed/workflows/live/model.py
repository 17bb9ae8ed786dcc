"""The quick model, kept up with a training set whose sentences it reads a few at a time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Self

from spanseed.engine import methods
from spanseed.engine.methods import quick
from spanseed.engine.methods.quick.reading import Store
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import EntityType, Example, Words
from spanseed.engine.text.phrase_memory import PhraseMemory
from spanseed.workflows.live.training_data import TrainingSet

_WORDS_READ_IN_A_STEP = 250


class LiveModel:
    tagger: quick.QuickTagger

    def __init__(self, reader: quick.Reader, settings: quick.Settings) -> None:
        self.reader, self.settings = reader, settings
        self.version = 0
        self.read: set[int] = set()  # the ids of the sentences whose states are at hand
        self.examples: list[Example] = []
        self.inner: quick.QuickTagger | None = None  # of the innermost mentions, if any are nested
        self._inner_examples: list[Example] = []
        self._types: Sequence[EntityType] = ()
        self._background: Sequence[Words] = ()

    @classmethod
    def load(cls, options: AdaptOptions, store: Store, on_progress: OnProgress) -> Self:
        options = methods.resolved(replace(options, method="quick"))
        reader = quick.Reader.load(options, store, on_progress)
        return cls(reader, quick.Settings.with_values(options.settings))

    @property
    def is_taught(self) -> bool:
        """Until then it only remembers terms."""
        return bool(self.reader.encoder.start) or any(e.mentions for e in self.examples)

    def read_some(self, wanted: Iterable[int], sentences: Mapping[int, Words]) -> bool:
        """Read the first few that are new. Those in the cache cost next to nothing."""
        self.read &= sentences.keys()
        before, batch, room = len(self.read), [], _WORDS_READ_IN_A_STEP
        for number in wanted:
            if room > 0 and number not in self.read and number in sentences:
                self.read.add(number)
                if not self.reader.has_read(sentences[number]):
                    batch.append(sentences[number])
                    room -= len(sentences[number])
        self.reader.read(batch)
        return len(self.read) > before

    def keep_up(
        self, training_set: TrainingSet, background: Sequence[Words], *, changed: bool
    ) -> None:
        """While there is still much to read, it refits only each time that it has twice as much."""
        examples = [example for n, example in training_set.examples.items() if n in self.read]
        inner = [example for n, example in training_set.inner.items() if n in self.read]
        before = (self._types, self.examples, self._inner_examples)
        differs = (training_set.types, examples, inner) != before
        all_read = len(examples) == len(training_set.examples)
        doubled = len(examples) + len(background) > 2 * (len(self.examples) + len(self._background))
        if doubled or not self.version or (differs and (changed or all_read)):
            self._types, self.examples, self._background = training_set.types, examples, background
            self.tagger = self.fitted_to(examples, training_set.memory)
            self._inner_examples = inner
            self.inner = self.fitted_to(inner, PhraseMemory.of(inner, ())) if inner else None
        elif changed:
            self.tagger = replace(self.tagger, memory=training_set.memory)
        else:
            return
        self.version += 1

    def fitted_to(self, examples: Sequence[Example], memory: PhraseMemory) -> quick.QuickTagger:
        return quick.fit(
            self.reader, self._types, examples, memory, self._background, self.settings
        )
