-- Jobs whose last try failed.
CREATE TABLE job_failures (
    job TEXT PRIMARY KEY,
    failures INTEGER NOT NULL,
    error TEXT NOT NULL,
    at_ms INTEGER NOT NULL
);
