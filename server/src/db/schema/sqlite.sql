-- The rowid is a text's id.
CREATE VIRTUAL TABLE search USING fts5 (terms, content = '', columnsize = 0, detail = none, tokenize = ascii);
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);
