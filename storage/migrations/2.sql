-- Rejecting words as one type says nothing about another. Type 0 is for those stored without one.
DROP VIEW current_suggestions;

ALTER TABLE rejections RENAME TO untyped_rejections;

CREATE TABLE rejections (
    revision_id INTEGER NOT NULL REFERENCES revisions ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    type_id INTEGER NOT NULL,
    PRIMARY KEY (revision_id, start, end, type_id)
) WITHOUT ROWID;

INSERT INTO rejections SELECT *, 0 FROM untyped_rejections;

DROP TABLE untyped_rejections;

-- By the type that each counts as now. Those of a deleted type are void.
CREATE VIEW typed_rejections AS
SELECT r.revision_id, r.start, r.end, coalesce(t.counts_as, 0) AS type_id
FROM rejections r LEFT JOIN types t ON t.id = r.type_id
WHERE r.type_id = 0 OR t.counts_as IS NOT NULL;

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
    SELECT 1 FROM typed_rejections r
    WHERE r.revision_id = s.revision_id AND r.start = p.start AND r.end = p.end
        AND r.type_id IN (0, t.counts_as)
);

-- The type that a bulk action rejected its places as.
ALTER TABLE batch_spans ADD COLUMN rejected_type_id INTEGER NOT NULL DEFAULT 0;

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

UPDATE documents SET digest = text_digest(text);

CREATE INDEX documents_by_digest ON documents (digest);

-- Finds a check sentence's copy among the training sentences.
CREATE INDEX training_by_text ON all_sentences (lower(replace(text, ' ', '')))
WHERE status = 'confirmed' AND reserved = 0 AND retired = 0;

ALTER TABLE all_sentences RENAME COLUMN lot TO random_key;

ALTER TABLE revisions RENAME COLUMN crossed TO conflicted;
