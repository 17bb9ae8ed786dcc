"""Short ways to write labelled text: "Took [folic acid|Drug] daily"."""

import io
import json
import re
import tempfile
import time
import uuid
import zipfile
from dataclasses import replace
from pathlib import Path

from spanseed.engine import formats
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.writing import FORMATS
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.engine.records import Span, Status
from spanseed.engine.text.documents import from_text
from spanseed.storage import people, predictions, sentences, types
from spanseed.storage.sentences import Label, Origin
from spanseed.storage.team import Role
from spanseed.storage.texts import Scope
from spanseed.workflows import live
from spanseed.workflows.annotation import editor
from spanseed.workflows.team.actor import Actor
from spanseed.workflows.training import adapting
from spanseed.workflows.transfer import exporting, importing
from spanseed.workflows.transfer.uploads import Upload

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SUPPORT = [
    "She took [aspirin|Drug] and had a [headache|Symptom] .",
    "He was given [warfarin|Drug] after the operation .",
    "The nurse noticed a [skin rash|Symptom] on Monday .",
    "After [ibuprofen|Drug] the patient reported [nausea|Symptom] .",
    "They stopped [folic acid|Drug] because of [chest pain|Symptom] .",
    "The doctor saw her again in the morning .",
]


def unmarked(marked):
    text, spans = "", []
    for plain, name, label in re.findall(r"(.*?)(?:\[([^][]*)\|([^][]*)\]|\Z)", marked, re.S):
        text += plain
        if name:
            spans.append(Span(len(text), len(text) + len(name), label))
            text += name
    return text, spans


def document(marked):
    return from_text(*unmarked(marked), Status.CONFIRMED)


def example(marked):
    made = document(marked)
    (sentence,) = made.sentences
    return made.example_of(sentence)


def marked(made):
    text = made.text
    for span in reversed(made.spans):
        text = f"{text[: span.start]}[{text[span.start : span.end]}|{span.label}]{text[span.end :]}"
    return text


def jsonl(*lines):
    rows = (
        {"text": text, "spans": [{"start": s.start, "end": s.end, "label": s.label} for s in spans]}
        for text, spans in map(unmarked, lines)
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


def upload(name, content, label_use="complete", **options):
    data = content if isinstance(content, bytes) else content.encode()
    return Upload(File.of(name, data), ReadOptions(**options), label_use)


def add_file(project, name, content, *, reserved=False, **options):
    given = [upload(name, content, **options)]
    return importing.import_uploads(project, given, author="importer", reserved=reserved)


def add_types(project, *names):
    with project.writing() as db:
        return [types.add(db, name) for name in names]


def stored(project, sentence_id):
    with project.reading() as db:
        return sentences.by_ids(db, [sentence_id])[sentence_id]


def decision(sentence_id, *labels, status=Status.CONFIRMED):
    drawn = [Label(*label) for label in labels]
    return editor.Decision(uuid.uuid4().hex, sentence_id, drawn, status, Origin.DRAWN)


def decide(project, sentence_id, *labels, **options):
    """As an editor that has seen the sentence's last revision."""
    last = stored(project, sentence_id).revision
    made = replace(decision(sentence_id, *labels, **options), follows=last and last.token)
    assert not editor.save(project, [made], Actor("tester")).refused


def colleague(project, name, role=Role.ANNOTATOR):
    with project.writing() as db:
        return Actor(name, people.id_for(db, name, "Owner"), role, on_team_server=True)


def decide_as(project, actor, sentence_id, *labels, settles=False, **options):
    (card,) = editor.cards_of(project, [sentence_id], actor, settled=settles)
    last = card.sentence.revision
    made = replace(decision(sentence_id, *labels, **options), follows=last and last.token)
    assert editor.save(project, [replace(made, settles=settles)], actor) == ([], [])


def mark(project, sentence_id, marked_text, **options):
    """Decide a sentence as `marked_text` has it."""
    sentence, (text, spans) = stored(project, sentence_id), unmarked(marked_text)
    assert text == sentence.text
    with project.reading() as db:
        ids = {name: type_id for type_id, name in types.names_by_id(db).items()}
    origin = sentence.words[0][0]
    drawn = [(origin + span.start, origin + span.end, ids[span.label]) for span in spans]
    decide(project, sentence_id, *drawn, **options)


def shown(project, sentence_id):
    """A stored sentence with its labels, and its suggestions with a question mark."""
    sentence = stored(project, sentence_id)
    with project.reading() as db:
        names = types.names_by_id(db)
    origin, text = sentence.words[0][0], sentence.text
    for start, end, type_id, score in sorted(sentence.labels + sentence.suggestions, reverse=True):
        start, end, name = start - origin, end - origin, names[type_id] + "?" * (score is not None)
        text = f"{text[:start]}[{text[start:end]}|{name}]{text[end:]}"
    return text


def predict(project, run_id, sentence_id, *spans):
    guesses = [Label(*span) for span in spans]
    confidence = min((guess.score for guess in guesses), default=1.0)
    with project.writing() as db:
        predictions.add(db, run_id, sentence_id, guesses, confidence=confidence, uncertainty=None)


def go_live(project):
    adapting.choose_options(project, AdaptOptions(encoder=SMALL_ENCODER, device="cpu"))
    live.switch(project, on=True)


def exported_documents(project, scope="confirmed", **options):
    with project.reading() as db:
        return list(exporting.documents(db, exporting.Choice(scope=Scope(scope), **options)))


def exported(project, scope="confirmed", **options):
    return [marked(made) for made in exported_documents(project, scope, **options)]


def parse(name, content, notes=None, **options):
    given = upload(name, content, **options)
    return list(formats.read(given.file, given.options, notes or Notes()))


def written(format_name, documents, notes=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out" + FORMATS[format_name].suffix)
        formats.write(documents, path, format_name, notes or Notes())
        return path.read_bytes()


def zipped(entries):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return stream.getvalue()


def rows(project, sql):
    with project.reading() as db:
        return db.execute(sql).fetchall()


def eventually(condition, seconds=180, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result


def until(condition, most=100):
    """A loop's turns, of which there may be only so many."""
    for turn in range(most):
        if condition():
            return
        yield turn
    raise AssertionError("it never happened")
