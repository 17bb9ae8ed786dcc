-- These are made anew below, once the tables that they name have been rebuilt.
DROP VIEW current_labels;
DROP VIEW current_suggestions;
DROP TRIGGER counting_adds_up;
DROP TRIGGER new_sentence_counts;
DROP TRIGGER changed_sentence_counts;
DROP TRIGGER removed_sentence_counts;

ALTER TABLE all_sentences RENAME COLUMN lot TO random_key;

ALTER TABLE revisions RENAME COLUMN crossed TO conflicted;

-- Spans may overlap, so each key takes the whole span.
ALTER TABLE labels RENAME TO old_labels;
ALTER TABLE predicted_spans RENAME TO old_predicted_spans;
ALTER TABLE batch_spans RENAME TO old_batch_spans;
ALTER TABLE rejections RENAME TO old_rejections;

CREATE TABLE labels (
    revision_id INTEGER NOT NULL REFERENCES revisions ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type_id INTEGER NOT NULL REFERENCES types,
    PRIMARY KEY (revision_id, start, end, type_id)
) WITHOUT ROWID;

CREATE TABLE predicted_spans (
    sentence_id INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type_id INTEGER NOT NULL REFERENCES types,
    score REAL NOT NULL,
    PRIMARY KEY (sentence_id, run_id, start, end, type_id),
    FOREIGN KEY (sentence_id, run_id) REFERENCES predictions ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE batch_spans (
    batch_id INTEGER NOT NULL REFERENCES batches,
    sentence_id INTEGER NOT NULL REFERENCES all_sentences,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type_id INTEGER REFERENCES types,
    rejected_type_id INTEGER NOT NULL DEFAULT 0, -- what a rejection was of
    PRIMARY KEY (sentence_id, batch_id, start, end)
) WITHOUT ROWID;

-- Rejecting words as one type says nothing about another. Type 0 is for those stored without one.
CREATE TABLE rejections (
    revision_id INTEGER NOT NULL REFERENCES revisions ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type_id INTEGER NOT NULL,
    PRIMARY KEY (revision_id, start, end, type_id)
) WITHOUT ROWID;

INSERT INTO labels SELECT * FROM old_labels;
INSERT INTO predicted_spans SELECT * FROM old_predicted_spans;
INSERT INTO batch_spans SELECT *, 0 FROM old_batch_spans;
INSERT INTO rejections SELECT *, 0 FROM old_rejections;

DROP TABLE old_labels;
DROP TABLE old_predicted_spans;
DROP TABLE old_batch_spans;
DROP TABLE old_rejections;

CREATE INDEX labels_of_type ON labels (type_id);

CREATE INDEX predicted_spans_of_type ON predicted_spans (type_id);

CREATE TRIGGER labels_never_change BEFORE UPDATE ON labels BEGIN
    SELECT RAISE(ABORT, 'labels are append-only');
END;

CREATE TRIGGER counting_adds_up INSTEAD OF INSERT ON counting WHEN NEW.n != 0 BEGIN
    INSERT INTO sentence_counts VALUES (
        NEW.status, NEW.reserved, coalesce(NEW.run_id, -1), coalesce(NEW.base_run_id, -1), NEW.n
    ) ON CONFLICT (status, reserved, run_id, base_run_id) DO UPDATE SET n = n + excluded.n;
    INSERT INTO label_counts
    SELECT NEW.status, NEW.reserved, type_id, NEW.n FROM labels WHERE revision_id = NEW.revision_id
    ON CONFLICT (status, reserved, type_id) DO UPDATE SET n = n + excluded.n;
END;

CREATE TRIGGER new_sentence_counts AFTER INSERT ON all_sentences BEGIN
    INSERT INTO counting VALUES (1, NEW.status, NEW.reserved, NEW.run_id, NEW.base_run_id, NULL);
END;

CREATE TRIGGER changed_sentence_counts AFTER UPDATE ON all_sentences BEGIN
    INSERT INTO counting VALUES
        (OLD.retired - 1, OLD.status, OLD.reserved, OLD.run_id, OLD.base_run_id, OLD.revision_id);
    INSERT INTO counting VALUES
        (1 - NEW.retired, NEW.status, NEW.reserved, NEW.run_id, NEW.base_run_id, NEW.revision_id);
END;

CREATE TRIGGER removed_sentence_counts BEFORE DELETE ON all_sentences BEGIN
    INSERT INTO counting VALUES
        (OLD.retired - 1, OLD.status, OLD.reserved, OLD.run_id, OLD.base_run_id, OLD.revision_id);
END;

CREATE TRIGGER new_label_counts AFTER INSERT ON labels BEGIN
    INSERT INTO label_counts
    SELECT s.status, s.reserved, NEW.type_id, 1 FROM revisions r
    JOIN sentences s ON s.id = r.sentence_id AND s.revision_id = r.id WHERE r.id = NEW.revision_id
    ON CONFLICT (status, reserved, type_id) DO UPDATE SET n = n + 1;
END;

CREATE VIEW current_labels AS
SELECT s.id AS sentence_id, s.document_id, s.status, s.reserved, l.start, l.end,
    t.counts_as AS type_id, substr(s.text, l.start - s.start + 1, l.end - l.start) AS text
FROM sentences s
CROSS JOIN labels l ON l.revision_id = s.revision_id
CROSS JOIN types t ON t.id = l.type_id
WHERE t.counts_as IS NOT NULL;

-- By the type that each counts as now. Those of a deleted type are void.
CREATE VIEW typed_rejections AS
SELECT r.revision_id, r.start, r.end, coalesce(t.counts_as, 0) AS type_id
FROM rejections r LEFT JOIN types t ON t.id = r.type_id
WHERE r.type_id = 0 OR t.counts_as IS NOT NULL;

-- A prediction gives way wherever a person has drawn a label, rejected it, or looked for its type.
-- With nested labels, only to a label on the very same words.
CREATE VIEW current_suggestions AS
SELECT s.id AS sentence_id, s.document_id, s.status, s.reserved, p.start, p.end,
    t.counts_as AS type_id, p.score, substr(s.text, p.start - s.start + 1, p.end - p.start) AS text
FROM sentences s
CROSS JOIN predicted_spans p ON p.sentence_id = s.id AND p.run_id = s.run_id
CROSS JOIN types t ON t.id = p.type_id
WHERE t.counts_as IS NOT NULL AND (s.status NOT IN ('confirmed', 'disputed') OR EXISTS (
    SELECT 1 FROM unchecked u WHERE u.sentence_id = s.id AND u.type_id = t.counts_as
)) AND (s.revision_id IS NULL OR NOT EXISTS (
    SELECT 1 FROM labels l JOIN types lt ON lt.id = l.type_id
    WHERE l.revision_id = s.revision_id AND lt.counts_as IS NOT NULL
        AND l.start < p.end AND p.start < l.end AND ((l.start, l.end) = (p.start, p.end)
            OR NOT EXISTS (SELECT 1 FROM settings WHERE key = 'nested' AND value = 'on'))
) AND NOT EXISTS (
    SELECT 1 FROM typed_rejections r
    WHERE r.revision_id = s.revision_id AND r.start = p.start AND r.end = p.end
        AND r.type_id IN (0, t.counts_as)
));

-- The types that existed, but that a revision's author did not look for.
CREATE TABLE revision_unchecked (
    revision_id INTEGER NOT NULL REFERENCES revisions ON DELETE CASCADE,
    type_id INTEGER NOT NULL REFERENCES types,
    PRIMARY KEY (revision_id, type_id)
) WITHOUT ROWID;

INSERT INTO revision_unchecked
SELECT s.revision_id, u.type_id FROM unchecked u JOIN all_sentences s ON s.id = u.sentence_id;

-- Finds a document that comes again in another file.
ALTER TABLE documents ADD COLUMN digest BLOB;

-- Set while a document that people worked on is out of the project: the ids of its sentences.
ALTER TABLE documents ADD COLUMN removed_sentences TEXT;

UPDATE documents SET digest = text_digest(text);

CREATE INDEX documents_by_digest ON documents (digest);

CREATE INDEX removed_documents ON documents (id) WHERE removed_sentences IS NOT NULL;

-- Finds a check sentence's copy among the training sentences.
CREATE INDEX training_by_text ON all_sentences (lower(replace(text, ' ', '')))
WHERE status = 'confirmed' AND reserved = 0 AND retired = 0;

-- A run's model is 'adapted', a 'student' of another run's, or an 'existing' one from elsewhere.
ALTER TABLE runs ADD COLUMN kind TEXT NOT NULL DEFAULT 'adapted';
ALTER TABLE runs ADD COLUMN teacher_id INTEGER REFERENCES runs;
ALTER TABLE runs ADD COLUMN sentences_per_second REAL;

-- Person 1 is the project's owner, who needs a name only once she has company.
CREATE TABLE people (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL);

INSERT INTO people VALUES (1, '');

-- Whose labels these are. Person 0 stands for the project: adjudications and shared drafts.
ALTER TABLE revisions ADD COLUMN person_id INTEGER NOT NULL DEFAULT 1;

CREATE INDEX revisions_by_person ON revisions (person_id, sentence_id) WHERE prevails;

-- Each person's current revision. A sentence's own is the settled one; see storage/versions.py.
CREATE VIEW versions AS
SELECT * FROM revisions r WHERE prevails AND NOT EXISTS (
    SELECT 1 FROM revisions later WHERE later.prevails AND later.person_id = r.person_id
        AND later.sentence_id = r.sentence_id AND later.id > r.id
);

-- Sentences that one person has confirmed, and a second is to label.
CREATE TABLE awaiting_second (
    sentence_id INTEGER PRIMARY KEY REFERENCES all_sentences ON DELETE CASCADE
);

-- Sentences that were dealt to a person. Nobody else gets them until the lease expires.
CREATE TABLE leases (
    id INTEGER PRIMARY KEY,
    sentence_id INTEGER NOT NULL REFERENCES all_sentences ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people,
    expires_at REAL NOT NULL,
    UNIQUE (sentence_id, person_id)
);

-- Where a label began as a model's suggestion.
CREATE TABLE suggested_labels (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    PRIMARY KEY (document_id, start, end)
) WITHOUT ROWID;

-- Format 1 did not record that. An accepted label that a model also predicted is the best sign.
INSERT OR IGNORE INTO suggested_labels
SELECT s.document_id, l.start, l.end FROM revisions r
JOIN all_sentences s ON s.id = r.sentence_id JOIN labels l ON l.revision_id = r.id
JOIN predicted_spans p ON (p.sentence_id, p.start, p.end) = (s.id, l.start, l.end)
WHERE r.origin = 'accepted';

-- Each change is a new row. Those with no type are for the whole project.
CREATE TABLE guidelines (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    type_id INTEGER REFERENCES types,
    text TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at REAL NOT NULL
);

-- The guidelines' examples. They copy their words, and so outlast their document.
CREATE TABLE pins (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    type_id INTEGER NOT NULL REFERENCES types,
    is_counter_example INTEGER NOT NULL,
    before TEXT NOT NULL,
    text TEXT NOT NULL,
    after TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at REAL NOT NULL,
    removed_at REAL
);

-- Doubts. They point into the document, so that joining and splitting sentences keeps them.
CREATE TABLE flags (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    note TEXT NOT NULL,
    person_id INTEGER NOT NULL REFERENCES people,
    author TEXT NOT NULL,
    created_at REAL NOT NULL,
    settled_by TEXT
);

CREATE INDEX flags_by_place ON flags (document_id, start);

-- One from a vocabulary has a code, such as D001260. One made by merging spellings may have none.
CREATE TABLE concepts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    type_id INTEGER NOT NULL REFERENCES types,
    code TEXT,
    name TEXT NOT NULL,
    UNIQUE (code, type_id)
);

-- The vocabulary. A key is what spellings of one term have in common: `engine.linking.spelling_key`.
CREATE TABLE synonyms (
    id INTEGER PRIMARY KEY,
    concept_id INTEGER NOT NULL REFERENCES concepts,
    text TEXT NOT NULL,
    key TEXT NOT NULL,
    UNIQUE (key, concept_id, text)
);

CREATE VIRTUAL TABLE synonym_search USING fts5 (
    text, content = synonyms, content_rowid = id, prefix = '1 2 3',
    tokenize = "unicode61 remove_diacritics 2"
);

-- What a person said in one go, so that it can be undone in one.
CREATE TABLE concept_actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at REAL NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);

-- What a spelling means, in one document or in all. With no concept, it stands by itself.
CREATE TABLE concept_choices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action_id INTEGER NOT NULL REFERENCES concept_actions,
    type_id INTEGER NOT NULL REFERENCES types,
    text TEXT NOT NULL,
    key TEXT NOT NULL,
    document_id INTEGER REFERENCES documents ON DELETE CASCADE,
    concept_id INTEGER REFERENCES concepts
);

CREATE INDEX concept_choices_by_key ON concept_choices (key);

CREATE INDEX concept_choices_by_document ON concept_choices (document_id);

-- The linker's answers for spellings that the vocabulary lacks. They can all be made again.
CREATE TABLE concept_suggestions (
    key TEXT NOT NULL,
    type_id INTEGER NOT NULL,
    concept_id INTEGER,
    PRIMARY KEY (key, type_id)
) WITHOUT ROWID;

-- As a document itself defines them: "ataxia-telangiectasia (A-T)".
CREATE TABLE abbreviations (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    short TEXT NOT NULL,
    long TEXT NOT NULL,
    PRIMARY KEY (document_id, short)
) WITHOUT ROWID;

INSERT INTO abbreviations
SELECT d.id, j.key, j.value FROM documents d, json_each(abbreviations_in(d.text)) j;
