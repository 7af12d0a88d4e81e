-- Where a contributor would like a picture to go. Most pictures have no row.
CREATE TABLE placement_wishes (
    picture INTEGER PRIMARY KEY,
    -- A keyed hash that the pictures of one batch share.
    batch INTEGER,
    near_x INTEGER,
    near_y INTEGER
);
CREATE INDEX placement_wishes_batch ON placement_wishes (batch, picture) WHERE batch IS NOT NULL;
