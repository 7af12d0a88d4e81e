-- A like. Both hashes also depend on the picture, so they differ for each of a person's likes.
CREATE TABLE likes (
    picture INTEGER NOT NULL,
    browser INTEGER NOT NULL,
    address INTEGER NOT NULL,
    liked_at INTEGER NOT NULL,
    -- The shortest period in which the like still counts: 0 is today, 1 is this week and 2 is ever.
    period INTEGER NOT NULL,
    PRIMARY KEY (picture, browser)
) WITHOUT ROWID;
CREATE INDEX likes_address ON likes (picture, address);
CREATE INDEX likes_ageing ON likes (period, liked_at) WHERE period < 2;

-- The number of a picture's likes in each period in which it has any.
CREATE TABLE popularity (
    picture INTEGER NOT NULL,
    period INTEGER NOT NULL,
    likes INTEGER NOT NULL,
    -- Whether the picture is on the wall.
    shown INTEGER NOT NULL,
    PRIMARY KEY (picture, period)
) WITHOUT ROWID;
CREATE INDEX popularity_ranking ON popularity (period, likes, picture) WHERE shown = 1;

-- A wall from before likes goes on as it was, until its owner turns them on.
INSERT INTO settings SELECT 'likes', 'false' FROM counters
WHERE last_picture > 0 OR EXISTS (SELECT 1 FROM wall) OR EXISTS (SELECT 1 FROM accounts);

-- The dashboard's totals. A day is counted from 1970, in UTC.
CREATE TABLE daily_statistics (
    day INTEGER PRIMARY KEY,
    visits INTEGER NOT NULL,
    contributions INTEGER NOT NULL,
    reviews INTEGER NOT NULL,
    -- How long the reviewed pictures had waited, in all.
    waited_seconds INTEGER NOT NULL
);
