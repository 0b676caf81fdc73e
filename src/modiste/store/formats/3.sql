-- Format 3 lets a photo be treated in more ways than two, and remembers what was suggested to a shop.

PRAGMA defer_foreign_keys = ON;

CREATE TEMP TABLE earlier AS SELECT row, digest, iif(swatch, 'swatch', 'flat'), '', category, guesses, colours FROM photos;

DROP TABLE photos;

CREATE TABLE photos (
    row INTEGER PRIMARY KEY,          -- its row in every array, from 0
    digest TEXT NOT NULL,             -- of the file's content
    region TEXT NOT NULL,             -- the part that is the item; see `Treatment`
    dyes TEXT NOT NULL,               -- the colours given to it by name, or ''
    key TEXT GENERATED ALWAYS AS (digest || CASE region WHEN 'flat' THEN '' WHEN 'swatch' THEN 's' ELSE '-' || region END),
    category TEXT NOT NULL,           -- the likeliest, from the photo alone
    guesses TEXT NOT NULL,            -- JSON: category -> [likeliest type, probability]
    colours TEXT NOT NULL,            -- JSON: [[hex, name, share], ...]
    UNIQUE (digest, region, dyes)
);

CREATE INDEX items_by_photo ON item_photos (photo);

INSERT INTO photos SELECT * FROM earlier;

DROP TABLE earlier;

CREATE TABLE complements (
    handle TEXT PRIMARY KEY,
    live TEXT NOT NULL DEFAULT '[]',  -- JSON: the handles that the shop has, as last read or written
    ours TEXT NOT NULL DEFAULT '[]'   -- JSON: those that Modiste has ever suggested; the rest were entered by hand
) WITHOUT ROWID;

INSERT INTO settings VALUES ('vectors', '"vectors"');  -- the name of the array that holds the model's vectors
