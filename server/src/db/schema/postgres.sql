CREATE TABLE search (
    text BIGINT PRIMARY KEY,
    terms TEXT[] NOT NULL
);
CREATE INDEX search_terms ON search USING gin (terms);

-- Images are compressed already.
ALTER TABLE chunks ALTER bytes SET STORAGE EXTERNAL;
ALTER TABLE staged_tiles ALTER bytes SET STORAGE EXTERNAL;
