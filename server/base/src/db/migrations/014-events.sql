-- 0 for a picture that was let onto a private wall before a moderator saw it. It stays 0 when the
-- picture is taken down, so that undoing the takedown cannot publish it as if it were reviewed.
ALTER TABLE pictures ADD COLUMN reviewed INTEGER NOT NULL DEFAULT 1;
CREATE INDEX pictures_unreviewed ON pictures (id)
WHERE reviewed = 0 AND status IN ('approved', 'placed');
ALTER TABLE decisions ADD COLUMN previous_reviewed INTEGER NOT NULL DEFAULT 1;

-- When the photo was taken, by the camera's clock, as the decimal digits YYYYMMDDhhmmss.
ALTER TABLE full_pictures ADD COLUMN taken INTEGER;

-- The access link's key is derived from this and the wall's secret.
ALTER TABLE settings_version ADD COLUMN access_nonce TEXT NOT NULL DEFAULT '';
