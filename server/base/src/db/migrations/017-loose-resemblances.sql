-- A loose match is a photograph that may have been flipped, turned, zoomed or recoloured. It holds
-- back a picture that is not on the wall yet, but is no reason to list a placed one.
ALTER TABLE resemblances ADD COLUMN loose INTEGER NOT NULL DEFAULT 0;
DROP INDEX resemblances_open;
CREATE INDEX resemblances_open ON resemblances (picture) WHERE excused = 0 AND loose = 0;

-- The pictures that are on their way to the wall were compared only closely, so they are queued to
-- be compared again. A picture without a row in `likenesses` is not placed.
INSERT INTO derivations (recipe, urgent, first_picture, last_picture, queued_ms)
SELECT 'likeness', 1, id, id, created_at * 1000
FROM (
    SELECT id, created_at FROM pictures WHERE status = 'pending'
    UNION ALL SELECT id, created_at FROM pictures WHERE status = 'approved'
) waiting
WHERE EXISTS (SELECT 1 FROM blocklist)
ORDER BY id;
DELETE FROM likenesses
WHERE EXISTS (SELECT 1 FROM blocklist) AND picture IN (
    SELECT id FROM pictures WHERE status = 'pending'
    UNION ALL SELECT id FROM pictures WHERE status = 'approved'
);
