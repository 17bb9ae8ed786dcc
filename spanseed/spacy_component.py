"""The spaCy component "spanseed". spaCy finds it through an entry point."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans, minibatch

from spanseed import api


class Component:
    """Adds entities to `doc.ents`, in place of any that they overlap.

    `doc.spans[name]` has them too, with their scores under `attrs["scores"]`.
    """

    def __init__(self, name: str, folder: Path, device: str, min_confidence: float) -> None:
        self.name, self.folder = name, folder
        self.device, self.min_confidence = device, min_confidence

    @cached_property
    def _model(self) -> api.Model:
        """Loaded late, since `spacy.load` makes the component before it says where the copy is.

        It is private because spaCy probes every component for a `model`, which would load it.
        """
        return api.load(self.folder, device=self.device, progress=False)

    @property
    def labels(self) -> tuple[str, ...]:
        """`spacy.load` asks too early, when the original folder may be gone."""
        return tuple(self._model.types) if self.folder.is_dir() or "_model" in vars(self) else ()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            texts = (doc.text for doc in batch)
            found = self._model.tag_many(
                texts, min_confidence=self.min_confidence, language=batch[0].lang_
            )
            yield from map(self._annotated, batch, found)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if Path(path).resolve() != self.folder.resolve():
            self._model.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.folder = Path(path).resolve()
        vars(self).pop("_model", None)
        return self

    def __getstate__(self) -> dict[str, Any]:
        """Each of spaCy's processes loads the model for itself."""
        return {name: value for name, value in vars(self).items() if name != "_model"}

    def _annotated(self, doc: Doc, entities: list[api.Entity]) -> Doc:
        """An entity that ends inside one of spaCy's tokens takes all of it."""
        scores: dict[Span, float] = {
            span: one.score
            for one in entities
            if (span := doc.char_span(one.start, one.end, one.label, alignment_mode="expand"))
        }
        ours = filter_spans(scores)
        taken = {token.i for span in ours for token in span}
        others = [span for span in doc.ents if taken.isdisjoint(token.i for token in span)]
        doc.set_ents([*others, *ours])
        attrs = {"scores": [scores[span] for span in ours]}
        doc.spans[self.name] = SpanGroup(doc, name=self.name, attrs=attrs, spans=ours)
        return doc


@Language.factory(  # type: ignore[untyped-decorator]
    "spanseed",
    default_config={"device": "auto", "min_confidence": 0.0},
    assigns=["doc.ents", "token.ent_iob", "token.ent_type", "doc.spans"],
)
def make(nlp: Language, name: str, model: str, device: str, min_confidence: float) -> Component:
    return Component(name, Path(model), device, min_confidence)
