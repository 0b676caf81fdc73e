-- Format 2 adds an index of known facts, and the list of tunings.

-- Ids, mill codes and the like, in lower case and without their punctuation.
CREATE TABLE codes (
    code TEXT NOT NULL,
    item TEXT NOT NULL REFERENCES items,
    PRIMARY KEY (code, item)
) WITHOUT ROWID;

CREATE INDEX codes_by_item ON codes (item);

CREATE TABLE worded (
    row INTEGER PRIMARY KEY,          -- its rowid in `words`
    item TEXT NOT NULL UNIQUE REFERENCES items
);

CREATE VIRTUAL TABLE words USING fts5(stated, caption, tokenize = 'porter unicode61 remove_diacritics 2');

-- The last row is in force, and undoing deletes it.
CREATE TABLE tunings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    adapter TEXT,                     -- this and the next two name folders under `tuned/`
    towers TEXT,
    captioner TEXT
);
