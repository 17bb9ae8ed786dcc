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
    added_after INTEGER NOT NULL -- the last revision then; nobody looked for it in those
);

CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    created_at REAL NOT NULL
);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    pretokenized INTEGER NOT NULL,
    columns TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE INDEX documents_by_source ON documents (source_id);

-- Triggers keep status, revision_id, run_id and confidence at the newest revision and prediction.
-- The text repeats a slice of the document's, so that showing a sentence never loads a whole book.
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    reserved INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL DEFAULT 'unseen',
    revision_id INTEGER,
    run_id INTEGER,
    confidence REAL,
    words TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE INDEX sentences_by_document ON sentences (document_id);

CREATE INDEX sentences_by_status ON sentences (status, run_id, reserved, revision_id);

CREATE TABLE revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sentence_id INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE,
    status TEXT NOT NULL CHECK (status IN ('draft', 'skipped', 'confirmed')),
    origin TEXT NOT NULL CHECK (origin IN ('drawn', 'accepted', 'bulk', 'imported')),
    author TEXT NOT NULL,
    created_at REAL NOT NULL,
    decision TEXT UNIQUE -- the browser's id for it, so that sending it twice saves it once
);

CREATE INDEX revisions_by_sentence ON revisions (sentence_id);

CREATE TABLE labels (
    revision_id INTEGER NOT NULL REFERENCES revisions ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type_id INTEGER NOT NULL REFERENCES types,
    PRIMARY KEY (revision_id, start)
) WITHOUT ROWID;

-- Suggestions that the person took away before confirming the sentence.
CREATE TABLE rejections (
    revision_id INTEGER NOT NULL REFERENCES revisions ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    PRIMARY KEY (revision_id, start, end)
) WITHOUT ROWID;

CREATE TRIGGER revision_becomes_current AFTER INSERT ON revisions BEGIN
    UPDATE sentences SET revision_id = NEW.id, status = NEW.status WHERE id = NEW.sentence_id;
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

-- A run without options stands for predictions that came in a file.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at REAL NOT NULL,
    options TEXT,
    lesson TEXT,
    losses TEXT NOT NULL DEFAULT '[]',
    has_model INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE predictions (
    sentence_id INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE,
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

CREATE TRIGGER prediction_becomes_current AFTER INSERT ON predictions BEGIN
    UPDATE sentences SET run_id = NEW.run_id, confidence = NEW.confidence WHERE id = NEW.sentence_id;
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

CREATE VIEW current_labels AS
SELECT s.id AS sentence_id, s.status, s.reserved, l.start, l.end, t.counts_as AS type_id
FROM sentences s
CROSS JOIN labels l ON l.revision_id = s.revision_id
CROSS JOIN types t ON t.id = l.type_id
WHERE t.counts_as IS NOT NULL;

-- A prediction gives way wherever a person has drawn a label or rejected it.
CREATE VIEW current_suggestions AS
SELECT s.id AS sentence_id, s.status, p.start, p.end, t.counts_as AS type_id, p.score
FROM sentences s
CROSS JOIN predicted_spans p ON p.sentence_id = s.id AND p.run_id = s.run_id
CROSS JOIN types t ON t.id = p.type_id
WHERE t.counts_as IS NOT NULL AND s.status != 'confirmed' AND NOT EXISTS (
    SELECT 1 FROM labels l JOIN types lt ON lt.id = l.type_id
    WHERE l.revision_id = s.revision_id AND lt.counts_as IS NOT NULL
        AND l.start < p.end AND p.start < l.end
) AND NOT EXISTS (
    SELECT 1 FROM rejections r
    WHERE r.revision_id = s.revision_id AND r.start = p.start AND r.end = p.end
);
