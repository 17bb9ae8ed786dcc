"""Filing a colleague's labels as hers, on the texts that the project already has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Span, Status, flatten, word_range
from spanseed.engine.text.documents import cut_at_spans
from spanseed.storage import labels, settings, texts, versions
from spanseed.storage.project import Database
from spanseed.storage.sentences import Label, Origin, StoredSentence
from spanseed.workflows.team.matching import Match
from spanseed.workflows.transfer.importing import ImportReport


class Provenance(NamedTuple):
    """What a project knows of a sentence's labels, and a file does not."""

    author: str
    created_at: float | None = None
    origin: Origin = Origin.IMPORTED
    unchecked: frozenset[int] = frozenset()


@dataclass
class Filer:
    db: Database
    type_ids: Mapping[str, int]
    report: ImportReport

    @property
    def notes(self) -> Notes:
        return self.report.notes

    def file(
        self, match: Match, person: int, provenances: Sequence[Provenance], *, complete: bool
    ) -> None:
        """There is a provenance for each of their sentences. What is here already is not added."""
        known = versions.of(self.db, [sentence.id for sentence in match.ours])
        for ours, numbers, is_covered in _counterparts(match):
            theirs = [match.theirs[number] for number in numbers]
            own = [span for sentence in theirs for span in sentence.spans if span.score is None]
            moved = [Span(*match.moved(span.start, span.end), span.label) for span in own]
            near = [s for s in moved if s.start < ours.extent[1] and ours.extent[0] < s.end]
            spans = [s for s in near if ours.extent[0] <= s.start and s.end <= ours.extent[1]]
            fits = len(near) == len(spans)
            self.notes.add(
                "Labels left out, as they run over the end of a sentence here; join it and repeat",
                sum(s.start >= ours.extent[0] for s in near if s not in spans),
            )
            if not settings.is_nested(self.db):
                spans, inner = flatten(spans)
                self.notes.add("Nested labels left out, as this project’s are flat", len(inner))
            finished = complete and is_covered and all(s.status is Status.CONFIRMED for s in theirs)
            status = Status.CONFIRMED if finished and fits else Status.DRAFT
            if spans or status is Status.CONFIRMED:
                earlier = next((v for v in known[ours.id] if v.person == person), None)
                source = max((provenances[n] for n in numbers), key=lambda p: p.created_at or 0)
                self._add(ours, spans, status, person, source, earlier)

    def _add(
        self,
        sentence: StoredSentence,
        spans: list[Span],
        status: Status,
        person: int,
        source: Provenance,
        earlier: versions.PersonsLabels | None,
    ) -> None:
        drawn = sorted({Label(span.start, span.end, self.type_ids[span.label]) for span in spans})
        if earlier and (earlier.status, list(earlier.labels)) == (status, drawn):
            return
        if earlier and source.created_at:
            if source.created_at <= labels.last_labelled_at(self.db, sentence.id, person):
                self.notes.add("Sentences left alone, since this person’s labels here are newer")
                return
        elif earlier and earlier.revision.origin is not Origin.IMPORTED:
            self.notes.add("Sentences that this person labelled otherwise in the app (see History)")
        if (words := cut_at_spans(sentence.words, spans)) != list(sentence.words):
            texts.set_words(self.db, sentence.id, words)
        labels.add_revision(
            self.db,
            sentence.id,
            drawn,
            status=status,
            origin=source.origin,
            author=source.author,
            person=person,
            created_at=source.created_at,
            unchecked=source.unchecked,
        )
        self.report.relabelled += 1
        self.report.added.labels.update(span.label for span in spans)


def _counterparts(match: Match) -> Iterator[tuple[StoredSentence, range, bool]]:
    """Each of our sentences, the numbers of theirs that it meets, and whether those cover it."""
    theirs = [match.moved(sentence.start, sentence.end) for sentence in match.theirs]
    for ours in match.ours:
        is_covered = theirs[0][0] <= ours.extent[0] and ours.extent[1] <= theirs[-1][1]
        yield ours, range(*word_range(theirs, *ours.extent)), is_covered
