"""Trying a description on a sample of the project's sentences, a few at a time."""

from collections import Counter

from spanseed.engine.methods import quick
from spanseed.engine.text.phrase_memory import PhraseMemory
from spanseed.storage import pool, sentences
from spanseed.storage.project import Project
from spanseed.workflows.annotation.cards import is_worth_showing
from spanseed.workflows.live import preview
from spanseed.workflows.live.model import LiveModel
from spanseed.workflows.live.preview import Preview

_SENTENCES, _NEW_SENTENCES_IN_A_STEP, _PHRASES = 200, 20, 15


class Previewer:
    def __init__(self, project: Project, model: LiveModel) -> None:
        self._project, self._model = project, model

    def step(self) -> bool:
        """Returns whether there was anything to do. Labels play no part: only the description."""
        project, reader = self._project, self._model.reader
        draft = preview.wanted(project)
        if draft is None or ((last := preview.latest(project, draft)) and last.finished):
            return False
        with project.reading() as db:
            sample, stamp = sentences.unlabelled_sample(db, _SENTENCES), pool.stamp(db)
        unread = [s.id for s in sample if not reader.has_read(s.word_texts)]
        later = set(unread[_NEW_SENTENCES_IN_A_STEP:])
        read = [sentence for sentence in sample if sentence.id not in later]
        tagger = quick.fit(reader, [draft], [], PhraseMemory({}, {}), [], self._model.settings)
        found = Counter(
            sentence.slice(span.start, span.end)
            for sentence, guess in zip(
                read, tagger.predict([s.word_texts for s in read]), strict=True
            )
            for span in sentence.spans(guess.mentions, {draft.name: 0})
            if is_worth_showing(span)
        )
        phrases = found.most_common(_PHRASES)
        preview.publish(
            project,
            Preview(
                of=draft, phrases=phrases, sentences=len(read), finished=not later, texts=stamp
            ),
        )
        return True
