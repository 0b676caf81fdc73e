-- Format 4 adds what the studio keeps, and tells public facts from private ones.

-- The revision in which each id last changed, so that an open library reads only those again.
CREATE TABLE changes (
    item TEXT PRIMARY KEY,
    revision INTEGER NOT NULL
) WITHOUT ROWID;

CREATE INDEX changes_in_order ON changes (revision);

-- The name and revision of the saved catalogue.
INSERT INTO settings VALUES ('snapshot', 'null');

ALTER TABLE codes ADD COLUMN public INTEGER NOT NULL DEFAULT 0;

DROP TABLE words;

CREATE VIRTUAL TABLE words USING fts5(title, made_of, caption, tokenize = 'porter unicode61 remove_diacritics 2');

CREATE INDEX outfits_judged ON outfits (items) WHERE verdict NOT NULL;

-- Looks that are never composed again, and that nothing learns from.
CREATE TABLE hidden_looks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    items TEXT NOT NULL UNIQUE        -- JSON: sorted ids
);

-- Items that the review queue was told to pass over.
CREATE TABLE passed (
    item TEXT PRIMARY KEY REFERENCES items
) WITHOUT ROWID;

-- Pairs that look like duplicates and are not. Each is here both ways round.
CREATE TABLE kept_apart (
    item TEXT NOT NULL REFERENCES items,
    other TEXT NOT NULL REFERENCES items,
    PRIMARY KEY (item, other)
) WITHOUT ROWID;

CREATE TABLE studies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    kind TEXT NOT NULL,               -- 'pairs' or 'descriptions'
    settings TEXT NOT NULL,           -- JSON
    open INTEGER NOT NULL DEFAULT 1,
    added TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    name TEXT NOT NULL COLLATE NOCASE,
    token TEXT UNIQUE,                -- the secret in their link; null once it is revoked
    begun INTEGER NOT NULL DEFAULT 0, -- whether a describer has read the guidelines
    qualified INTEGER,                -- the owner's decision, which overrules the audits
    refusals INTEGER NOT NULL DEFAULT 0,  -- texts refused as duplicates or pasted guidelines
    UNIQUE (study, name)
);

-- A study shows photos as they were when it was made, whatever becomes of their items.
CREATE TABLE study_looks (
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    around TEXT NOT NULL,
    method TEXT NOT NULL,
    pieces TEXT NOT NULL,             -- JSON: [[id, category, photo row], ...]
    PRIMARY KEY (study, around, method)
) WITHOUT ROWID;

CREATE TABLE trials (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    number INTEGER NOT NULL,          -- from 1, in the order shown
    around TEXT NOT NULL,
    left_method TEXT NOT NULL,
    right_method TEXT NOT NULL,
    choice TEXT,                      -- 'left', 'right', 'tie' or null
    PRIMARY KEY (participant, number)
) WITHOUT ROWID;

CREATE TABLE study_fabrics (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- in a shuffled order
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    item TEXT NOT NULL REFERENCES items,
    photo INTEGER NOT NULL REFERENCES photos,
    qualifying INTEGER NOT NULL
);

CREATE TABLE descriptions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    number INTEGER NOT NULL,          -- from 1, in the order shown
    fabric INTEGER NOT NULL REFERENCES study_fabrics ON DELETE CASCADE,
    qualifying INTEGER NOT NULL,
    text TEXT,                        -- null while it is being written
    fingerprint TEXT,                 -- of its words
    drawn INTEGER NOT NULL DEFAULT 0, -- whether it was picked at random for audit
    verdict TEXT,                     -- 'accepted', 'generic', 'wrong', 'grammar' or null
    rating INTEGER,
    UNIQUE (participant, number),
    UNIQUE (fabric, participant)
);

CREATE INDEX descriptions_by_words ON descriptions (fingerprint);
