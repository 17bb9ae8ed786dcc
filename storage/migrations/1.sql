-- Ids are never reused: a browser may still hold an old one.
-- Offsets are code points in the document's text, end exclusive. Times are Unix seconds.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Merging and deleting touch no label. They change what a type counts as: itself while it lives,
-- another type once merged, nothing once deleted.
CREATE TABLE types (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    source_url TEXT,
    colour TEXT NOT NULL,
    hotkey TEXT,
    counts_as INTEGER REFERENCES types,
    after_revision INTEGER NOT NULL -- the last one before it was added
);

CREATE TABLE terms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    type_id INTEGER NOT NULL REFERENCES types,
    text TEXT NOT NULL,
    UNIQUE (type_id, text)
);

-- What a person added in one go: a file, a folder or an archive.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    documents INTEGER NOT NULL,
    sentences INTEGER NOT NULL,
    created_at REAL NOT NULL
);

-- A file is known again by its bytes, or by its texts and spans if it was saved in another way.
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    name TEXT NOT NULL,
    bytes_digest TEXT NOT NULL,
    content_digest TEXT NOT NULL
);

CREATE INDEX files_by_source ON files (source_id);

CREATE INDEX files_by_bytes ON files (bytes_digest);

CREATE INDEX files_by_content ON files (content_digest);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    pretokenized INTEGER NOT NULL,
    columns TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE INDEX documents_by_file ON documents (file_id);

-- Triggers keep status, revision_id, run_id and confidence at the newest revision and prediction.
-- The text repeats a slice of the document's, so that showing a sentence never loads a whole book.
-- Joining and splitting make new sentences. The old ones are retired, and keep their history.
CREATE TABLE all_sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    lot REAL NOT NULL, -- drawn once, from 0 to 1: its place in every random order
    retired INTEGER NOT NULL DEFAULT 0,
    reserved INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL DEFAULT 'unseen',
    revision_id INTEGER,
    run_id INTEGER,
    base_run_id INTEGER, -- as run_id, but never the live model
    confidence REAL,
    words TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE VIEW sentences AS SELECT * FROM all_sentences WHERE retired = 0;

-- Each queue order's index has the columns that filters ask about, so that passing over many
-- sentences reads none of them.
CREATE INDEX sentences_in_order
ON all_sentences (document_id, start, retired, status, reserved, revision_id, run_id, confidence);

CREATE INDEX sentences_by_status
ON all_sentences (status, reserved, revision_id, retired);

CREATE INDEX sentences_by_lot
ON all_sentences (lot, retired, status, reserved, revision_id, run_id, confidence);

CREATE INDEX sentences_by_confidence
ON all_sentences (confidence, retired, status, reserved, revision_id, run_id)
WHERE confidence IS NOT NULL;

CREATE INDEX predicted_by_lot ON all_sentences (lot) WHERE run_id IS NOT NULL;

CREATE INDEX reserved_sentences ON all_sentences (lot) WHERE reserved = 1;

-- By sentence id. The text has spaces around each Chinese character, which makes each a word.
CREATE VIRTUAL TABLE search USING fts5 (
    text, columnsize = 0, tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M* S* Co'"
);

CREATE TRIGGER search_forgets AFTER DELETE ON all_sentences BEGIN
    DELETE FROM search WHERE rowid = OLD.id;
END;

-- The types that nobody has looked for in a confirmed sentence, as they were added later.
CREATE TABLE unchecked (
    sentence_id INTEGER NOT NULL REFERENCES all_sentences ON DELETE CASCADE,
    type_id INTEGER NOT NULL REFERENCES types,
    PRIMARY KEY (sentence_id, type_id)
) WITHOUT ROWID;

CREATE TABLE revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sentence_id INTEGER NOT NULL REFERENCES all_sentences ON DELETE CASCADE,
    status TEXT NOT NULL CHECK (status IN ('draft', 'skipped', 'confirmed')),
    origin TEXT NOT NULL CHECK (origin IN ('drawn', 'accepted', 'bulk', 'imported')),
    author TEXT NOT NULL,
    created_at REAL NOT NULL,
    decision TEXT UNIQUE, -- the browser's id for it, so that sending it twice saves it once
    crossed INTEGER NOT NULL, -- its author had not seen the revision before it
    prevails INTEGER NOT NULL -- if not, it is kept only in the history
);

CREATE INDEX revisions_by_sentence ON revisions (sentence_id);

CREATE INDEX work_in_order ON revisions (id) WHERE origin IN ('drawn', 'accepted');

CREATE TABLE labels (
    revision_id INTEGER NOT NULL REFERENCES revisions ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type_id INTEGER NOT NULL REFERENCES types,
    PRIMARY KEY (revision_id, start)
) WITHOUT ROWID;

CREATE INDEX labels_of_type ON labels (type_id);

-- Suggestions that the person took away.
CREATE TABLE rejections (
    revision_id INTEGER NOT NULL REFERENCES revisions ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    PRIMARY KEY (revision_id, start, end)
) WITHOUT ROWID;

CREATE TRIGGER revision_becomes_current AFTER INSERT ON revisions WHEN NEW.prevails BEGIN
    UPDATE all_sentences SET revision_id = NEW.id, status = NEW.status WHERE id = NEW.sentence_id;
END;

CREATE TRIGGER revisions_never_change BEFORE UPDATE ON revisions BEGIN
    SELECT RAISE(ABORT, 'revisions are append-only');
END;

CREATE TRIGGER labels_never_change BEFORE UPDATE ON labels BEGIN
    SELECT RAISE(ABORT, 'labels are append-only');
END;

-- Imported labels may leave with their file, which still has them. Work done here may not.
CREATE TRIGGER work_is_never_deleted BEFORE DELETE ON revisions WHEN OLD.origin != 'imported' BEGIN
    SELECT RAISE(ABORT, 'revisions are append-only');
END;

-- A bulk action, and what it added: labels, or with no type, rejections.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    after_revision INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE batch_spans (
    batch_id INTEGER NOT NULL REFERENCES batches,
    sentence_id INTEGER NOT NULL REFERENCES all_sentences,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type_id INTEGER REFERENCES types,
    PRIMARY KEY (sentence_id, batch_id, start)
) WITHOUT ROWID;

-- Run 0 is the live model. Another without options stands for predictions that came in a file.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at REAL NOT NULL,
    options TEXT,
    lesson TEXT,
    losses TEXT NOT NULL DEFAULT '[]',
    has_model INTEGER NOT NULL DEFAULT 0,
    set_aside INTEGER NOT NULL DEFAULT 0 -- the check set showed it to be worse
);

INSERT INTO runs (id, created_at) VALUES (0, 0);

CREATE TABLE predictions (
    sentence_id INTEGER NOT NULL REFERENCES all_sentences ON DELETE CASCADE,
    run_id INTEGER NOT NULL REFERENCES runs,
    confidence REAL NOT NULL,
    uncertainty REAL,
    PRIMARY KEY (sentence_id, run_id)
) WITHOUT ROWID;

CREATE TABLE predicted_spans (
    sentence_id INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type_id INTEGER NOT NULL REFERENCES types,
    score REAL NOT NULL,
    PRIMARY KEY (sentence_id, run_id, start),
    FOREIGN KEY (sentence_id, run_id) REFERENCES predictions ON DELETE CASCADE
) WITHOUT ROWID;

CREATE INDEX predicted_spans_of_type ON predicted_spans (type_id);

CREATE TRIGGER prediction_becomes_current AFTER INSERT ON predictions WHEN NEW.run_id != 0 BEGIN
    UPDATE all_sentences SET run_id = NEW.run_id, base_run_id = NEW.run_id, confidence = NEW.confidence
    WHERE id = NEW.sentence_id
        AND (run_id, base_run_id, confidence) IS NOT (NEW.run_id, NEW.run_id, NEW.confidence);
END;

-- Predictions from a file were brought here to be reviewed, so the live model leaves them be.
CREATE TRIGGER live_prediction_becomes_current AFTER INSERT ON predictions WHEN NEW.run_id = 0 BEGIN
    UPDATE all_sentences SET run_id = 0, confidence = NEW.confidence
    WHERE id = NEW.sentence_id
        AND NOT EXISTS (SELECT 1 FROM runs WHERE id = base_run_id AND options IS NULL);
END;

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs,
    state TEXT NOT NULL DEFAULT 'queued',
    stage TEXT NOT NULL DEFAULT '',
    done INTEGER NOT NULL DEFAULT 0,
    total INTEGER NOT NULL DEFAULT 0,
    seconds_left REAL,
    device TEXT,
    problem TEXT,
    created_at REAL NOT NULL,
    heartbeat REAL NOT NULL
);

-- Every page shows these counts, and counting afresh would take too long in a large project.
-- A missing run counts as -1. Rows may stay at 0.
CREATE TABLE sentence_counts (
    status TEXT NOT NULL,
    reserved INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    base_run_id INTEGER NOT NULL,
    n INTEGER NOT NULL,
    PRIMARY KEY (status, reserved, run_id, base_run_id)
) WITHOUT ROWID;

CREATE TABLE label_counts (
    status TEXT NOT NULL,
    reserved INTEGER NOT NULL,
    type_id INTEGER NOT NULL,
    n INTEGER NOT NULL,
    PRIMARY KEY (status, reserved, type_id)
) WITHOUT ROWID;

-- Inserting here counts a sentence and its labels in (n = 1) or out (n = -1).
CREATE VIEW counting (n, status, reserved, run_id, base_run_id, revision_id) AS
SELECT NULL, NULL, NULL, NULL, NULL, NULL WHERE 0;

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
SELECT s.id AS sentence_id, s.status, s.reserved, l.start, l.end, t.counts_as AS type_id,
    substr(s.text, l.start - s.start + 1, l.end - l.start) AS text
FROM sentences s
CROSS JOIN labels l ON l.revision_id = s.revision_id
CROSS JOIN types t ON t.id = l.type_id
WHERE t.counts_as IS NOT NULL;

-- A prediction gives way wherever a person has drawn a label, rejected it, or looked for its type.
CREATE VIEW current_suggestions AS
SELECT s.id AS sentence_id, s.status, s.reserved, p.start, p.end, t.counts_as AS type_id, p.score,
    substr(s.text, p.start - s.start + 1, p.end - p.start) AS text
FROM sentences s
CROSS JOIN predicted_spans p ON p.sentence_id = s.id AND p.run_id = s.run_id
CROSS JOIN types t ON t.id = p.type_id
WHERE t.counts_as IS NOT NULL AND (s.status != 'confirmed' OR EXISTS (
    SELECT 1 FROM unchecked u WHERE u.sentence_id = s.id AND u.type_id = t.counts_as
)) AND NOT EXISTS (
    SELECT 1 FROM labels l JOIN types lt ON lt.id = l.type_id
    WHERE l.revision_id = s.revision_id AND lt.counts_as IS NOT NULL
        AND l.start < p.end AND p.start < l.end
) AND NOT EXISTS (
    SELECT 1 FROM rejections r
    WHERE r.revision_id = s.revision_id AND r.start = p.start AND r.end = p.end
);
