"""Finding where a project already has the text of a colleague's document."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from spanseed.engine.records import Document, Extent, Sentence
from spanseed.engine.text.documents import text_digest
from spanseed.storage import texts
from spanseed.storage.project import Database
from spanseed.storage.sentences import StoredSentence

_OPENING = 24  # characters of a sentence to look it up by
_TOO_LARGE = 2**63  # for SQLite


@dataclass(frozen=True)
class Match:
    """Two runs of sentences with the same characters, white space aside."""

    document: Document
    theirs: Sequence[Sentence]
    ours: Sequence[StoredSentence]
    start: int = 0  # in our document; it matters only if theirs begin inside a sentence of ours

    @cached_property
    def places(self) -> dict[int, int]:
        """For each of their characters, where it is in our document."""
        theirs = _solid(self.document.text, 0, (self.theirs[0].start, self.theirs[-1].end))
        ours = (at for s in self.ours for at in _solid(s.text, s.extent[0], s.extent))
        ours = (at for at in ours if at >= self.start)
        return dict(zip(theirs, ours, strict=False))

    def moved(self, start: int, end: int) -> Extent:
        return self.places[start], self.places[end - 1] + 1


class Matcher:
    """Where a text is there more than once, each copy of it is matched in turn."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._used: set[tuple[int, int]] = set()

    def find(self, document: Document) -> list[Match]:
        """As a whole document, as part of one, or else sentence by sentence. Empty if it is new."""
        whole = [(n, 0) for n in texts.with_digest(self._db, text_digest(document.text))]
        is_whole = "excerpt_of" not in document.columns
        if match := is_whole and self._at(whole, document, document.sentences):
            return [match]
        if match := self._looked_up(document, document.sentences) or self._as_stated(document):
            return [match]
        found: list[Match] = []
        for sentence in document.sentences if len(document.sentences) > 1 else ():
            if not (match := self._looked_up(document, [sentence])):
                self._used -= {(m.ours[0].document_id, m.ours[0].extent[0]) for m in found}
                return []
            found.append(match)
        return found

    def skip(self, document_id: int) -> None:
        """For one that was just added, which a later copy in the same file must not match."""
        self._used.add((document_id, 0))
        self._used.update(
            (document_id, s.extent[0]) for s in texts.of_document(self._db, document_id)
        )

    def _looked_up(self, document: Document, run: Sequence[Sentence]) -> Match | None:
        places = self._openings.get(
            _squeezed(document.text[run[0].start : run[0].end])[:_OPENING], []
        )
        if isinstance(origin := document.columns.get("excerpt_of"), dict):
            stated = (origin.get("document"), origin.get("start"))
            places = sorted(places, key=lambda place: (place[1] != stated[1], place != stated))
        return self._at(places, document, run)

    def _as_stated(self, document: Document) -> Match | None:
        """Where an excerpt says that it is from: inside a sentence here, if she split that."""
        match document.columns.get("excerpt_of"):
            case {"document": int(number), "start": int(start)} if (
                abs(number) + abs(start) < _TOO_LARGE
            ):
                place = number, texts.start_of_sentence_at(self._db, number, start)
                wanted = _squeezed(document.text)
                if ours := self._run_from(place, wanted, skipped=start - place[1]):
                    return Match(document, document.sentences, ours, start)
        return None

    def _at(
        self, places: Sequence[tuple[int, int]], document: Document, run: Sequence[Sentence]
    ) -> Match | None:
        wanted = _squeezed(document.text[run[0].start : run[-1].end])
        for place in places:
            if place not in self._used and (ours := self._run_from(place, wanted)):
                self._used.add(place)
                return Match(document, run, ours)
        return None

    def _run_from(
        self, place: tuple[int, int], wanted: str, skipped: int = 0
    ) -> list[StoredSentence]:
        run, position = list[StoredSentence](), 0
        for sentence in texts.of_document(self._db, *place):
            text = sentence.text if run else sentence.text[skipped:]
            own = _squeezed(text)[: len(wanted) - position]
            if not wanted.startswith(own, position):
                break
            run.append(sentence)
            if (position := position + len(own)) == len(wanted):
                return run
        return []

    @cached_property
    def _openings(self) -> dict[str, list[tuple[int, int]]]:
        found = defaultdict(list)
        for document_id, start, text in texts.all_sentence_texts(self._db):
            found[_squeezed(text)[:_OPENING]].append((document_id, start))
        return found


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _solid(text: str, origin: int, extent: Extent) -> Iterator[int]:
    return (at for at in range(*extent) if not text[at - origin].isspace())
