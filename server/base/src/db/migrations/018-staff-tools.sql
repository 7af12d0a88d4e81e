-- The audit log's entries by picture.
CREATE TABLE audit_pictures (
    picture INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (picture, entry)
) WITHOUT ROWID;

-- The audit log's entries by actor, by kind, and by both. An empty actor or kind stands for any.
-- Indexes on the log itself would have to be built here, while the wall is down.
CREATE TABLE audit_actions (
    actor TEXT NOT NULL,
    kind TEXT NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (actor, kind, entry)
) WITHOUT ROWID;

-- One row. Entries with an id below this one may still be missing from the two tables above.
CREATE TABLE audit_backlog (
    below INTEGER NOT NULL
);
INSERT INTO audit_backlog VALUES (9223372036854775807);

-- The one link with which an account's password can be reset.
CREATE TABLE password_resets (
    account INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    -- The admin who made the link, as the audit log names them.
    issuer TEXT NOT NULL,
    expires_at INTEGER NOT NULL
);

ALTER TABLE tokens ADD COLUMN upload_only INTEGER NOT NULL DEFAULT 0;
