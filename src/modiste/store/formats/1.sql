-- Format 1. `docs/architecture.md` describes the folder.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value NOT NULL
) WITHOUT ROWID;

-- What one pass made of a photo. Rows are only ever added.
CREATE TABLE photos (
    row INTEGER PRIMARY KEY,          -- its row in every array, from 0
    digest TEXT NOT NULL,             -- of the file's content
    swatch INTEGER NOT NULL,          -- whether it was taken as all foreground
    key TEXT GENERATED ALWAYS AS (digest || iif(swatch, 's', '')),
    category TEXT NOT NULL,           -- the likeliest, from the photo alone
    guesses TEXT NOT NULL,            -- JSON: category -> [likeliest type, probability]
    colours TEXT NOT NULL,            -- JSON: [[hex, name, share], ...]
    UNIQUE (digest, swatch)
);

CREATE TABLE pictures (
    photo INTEGER PRIMARY KEY REFERENCES photos,
    thumbnail BLOB NOT NULL,          -- JPEG
    mask BLOB NOT NULL,               -- 1-bit PNG, the size of the working copy
    working BLOB NOT NULL             -- JPEG: upright sRGB with no metadata
);

-- Saves reading a file again when nothing about it has changed.
CREATE TABLE files (
    path BLOB PRIMARY KEY,
    stamp TEXT NOT NULL,
    digest TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE items (
    id TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    imported TEXT NOT NULL,                   -- JSON: what the source says
    corrected TEXT NOT NULL DEFAULT '{}',     -- JSON: what the user says; null stands for unknown
    removed INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE item_photos (
    item TEXT NOT NULL REFERENCES items,
    position INTEGER NOT NULL,        -- 0 is the main photo
    photo INTEGER NOT NULL REFERENCES photos,
    PRIMARY KEY (item, position)
) WITHOUT ROWID;

CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    period INTEGER NOT NULL,          -- how many updates came up to and with it
    added TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- An outfit is known by its items, name and date. It has a row in each batch that holds it.
CREATE TABLE outfits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    items TEXT NOT NULL,              -- JSON: sorted ids, which may name items not yet added
    name TEXT NOT NULL,               -- '' where there is none, as for date
    date TEXT NOT NULL,
    likes INTEGER,
    verdict TEXT,                     -- 'approved', 'rejected' or null
    UNIQUE (batch, items, name, date)
);
