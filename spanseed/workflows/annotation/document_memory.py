"""Proposing in the rest of a document what a person labelled once in it."""

from dataclasses import replace

from spanseed.engine.records import Status, overlap
from spanseed.engine.text.phrase_matcher import PhraseMatcher, phrase_key
from spanseed.storage import documents, settings, versions
from spanseed.storage.project import Database
from spanseed.storage.sentences import Label, StoredSentence

_SCORE = 0.9


class DocumentMemory:
    """A name and its abbreviation are one, where the document defines them so."""

    def __init__(self, db: Database, document_id: int, person: int) -> None:
        self._types = {
            phrase_key([t]): n for t, n in documents.labelled_texts(db, document_id, person)
        }
        if self._types:
            self._nested = settings.is_nested(db)
            for pair in documents.abbreviations(db, document_id)[document_id].items():
                short, long = (phrase_key([text]) for text in pair)
                if type_id := self._types.get(short) or self._types.get(long):
                    self._types = {short: type_id, long: type_id} | self._types
        self._matcher = PhraseMatcher(self._types)

    def applied_to(self, sentence: StoredSentence) -> StoredSentence:
        """These go before a model's suggestions, but for one that holds more words."""
        if not self._types or sentence.status is Status.CONFIRMED:
            return sentence
        kept = list(sentence.suggestions)
        for first, end, key in self._matcher.find(sentence.word_texts):
            span = Label(
                sentence.words[first][0], sentence.words[end - 1][1], self._types[key], _SCORE
            )
            met = [other for other in kept if overlap(other, span)]
            wider = [
                o for o in met if o.end - o.start > span.end - span.start and (o.score or 0) > 0.5
            ]
            rivals = [other for other in met if other[:2] == span[:2] or not self._nested]
            is_covered = any(not self._nested or o.type_id == span.type_id for o in wider)
            if versions.is_open(sentence, span, self._nested) and not is_covered:
                kept = [span, *(other for other in kept if other not in rivals)]
        return replace(sentence, suggestions=tuple(sorted(kept)))
