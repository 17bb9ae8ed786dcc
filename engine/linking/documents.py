"""Adding concepts to the spans of a stream of documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from spanseed.engine.io.warnings import Notes
from spanseed.engine.linking import Synonym, spelling_key
from spanseed.engine.linking.linker import Linker
from spanseed.engine.linking.meaning import PhraseEncoder
from spanseed.engine.records import Document, Span
from spanseed.engine.text.abbreviations import defined_in, spelled_out
from spanseed.engine.text.tag_schemes import name_key

_DOCUMENTS_AT_ONCE = 200


def linked(
    documents: Iterable[Document],
    vocabulary: Sequence[Synonym],
    encoder: PhraseEncoder | None,
    notes: Notes,
) -> Iterator[Document]:
    """A span is linked to the terms of its type or of no type. Without any, it stays as it is."""
    by_type: dict[str, list[Synonym]] = defaultdict(list)
    for synonym in vocabulary:
        by_type[name_key(synonym.type)].append(synonym)
    known: dict[tuple[str, str], str | None] = {}

    @cache
    def linker_of(type_key: str) -> Linker[str]:
        own = [*by_type.get("", ()), *(by_type[type_key] if type_key else ())]
        return Linker(((spelling_key(one.text), one.code) for one in own), encoder)

    def type_of(span: Span) -> str:
        return key if (key := name_key(span.label)) in by_type else ""

    def with_concept(span: Span, readings: tuple[str, str]) -> Span:
        if not type_of(span) and "" not in by_type:
            notes.add(f"Spans of the type {span.label}, which the vocabulary lacks")
            return span
        concept = next(filter(None, (known[type_of(span), text] for text in readings)), None)
        notes.add("Earlier concepts, replaced", span.concept not in (None, concept))
        return replace(span, concept=concept)

    stream = iter(documents)
    while batch := list(islice(stream, _DOCUMENTS_AT_ONCE)):
        readings, wanted = list(map(_readings, batch)), defaultdict[str, set[str]](set)
        for own in readings:
            for span, texts in own.items():
                wanted[type_of(span)].update(t for t in texts if (type_of(span), t) not in known)
        for key, new in wanted.items():
            concepts = linker_of(key).link(ordered := sorted(new))
            known |= {(key, text): concept for text, concept in zip(ordered, concepts, strict=True)}
        notes.at = None
        for document, own in zip(batch, readings, strict=True):
            sentences = (
                replace(s, spans=tuple(with_concept(span, own[span]) for span in s.spans))
                for s in document.sentences
            )
            yield replace(document, sentences=tuple(sentences))


def _readings(document: Document) -> dict[Span, tuple[str, str]]:
    """Each span's text with its abbreviations spelled out, and as it stands."""
    definitions = defined_in(document.text)
    texts = ((span, document.text[span.start : span.end]) for span in document.spans)
    return {span: (spelled_out(text, definitions), text) for span, text in texts}
