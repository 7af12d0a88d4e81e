-- The image that is kept beside a picture's tiles. Its files are in packs, indexed by `tiles`.
CREATE TABLE full_pictures (
    picture INTEGER PRIMARY KEY,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    animated INTEGER NOT NULL,
    lossless INTEGER NOT NULL,
    -- The part that the tiles show, in its pixels.
    window_x INTEGER NOT NULL,
    window_y INTEGER NOT NULL,
    window_width INTEGER NOT NULL,
    window_height INTEGER NOT NULL,
    -- The total length of its files.
    bytes INTEGER NOT NULL
);

-- The disk space that a picture takes until it is placed: its staged tiles, in whole pages of the
-- database, and its full picture. The review queue's limit counts these.
ALTER TABLE pictures ADD COLUMN queued_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE pictures SET queued_bytes = (
    SELECT SUM((length(bytes) + 4095) / 4096 * 4096) FROM staged_tiles
    WHERE id >= pictures.id * 16384 AND id < (pictures.id + 1) * 16384
) WHERE id IN (SELECT id / 16384 FROM staged_tiles);
ALTER TABLE counters RENAME COLUMN queued_tiles TO queued_bytes;
UPDATE counters SET queued_bytes = (
    SELECT COALESCE(SUM(p.queued_bytes), 0) FROM pictures p
    WHERE status = 'pending' AND public = 1 AND x IS NULL
);

-- A wall from before animations were kept goes on as it was, until its owner turns them on.
INSERT INTO settings SELECT 'animations', 'false' FROM counters
WHERE last_picture > 0 OR EXISTS (SELECT 1 FROM wall) OR EXISTS (SELECT 1 FROM accounts);
