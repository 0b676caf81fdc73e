"""The outfits that the library has been shown."""

import json
from collections.abc import Iterable
from sqlite3 import Connection

from modiste.records import Outfit


def store_outfits(db: Connection, outfits: Iterable[Outfit], source: str) -> int:
    """How many were new. An outfit is known by its items, name and date, wherever it came from."""
    known = {tuple(row[:3]): row[3] for row in db.execute("SELECT items, name, date, likes FROM outfits")}
    given = {(json.dumps(sorted(o.items)), o.name or "", o.date or ""): o.likes for o in outfits}
    fresh = [(*key, likes) for key, likes in given.items() if key not in known]
    if fresh:
        batch = db.execute("INSERT INTO batches (source) VALUES (?)", [source]).lastrowid
        db.executemany("INSERT INTO outfits VALUES (NULL, ?, ?, ?, ?, ?)", [(batch, *row) for row in fresh])
    liked = [(likes, *key) for key, likes in given.items() if key in known and likes not in (None, known[key])]
    db.executemany("UPDATE outfits SET likes = ? WHERE items = ? AND name = ? AND date = ?", liked)
    return len(fresh)


def read_outfits(db: Connection) -> list[Outfit]:
    """In an order that does not depend on how they arrived."""
    rows = db.execute("SELECT items, name, date, likes FROM outfits ORDER BY items, name, date")
    return [Outfit(tuple(json.loads(items)), name or None, date or None, likes) for items, name, date, likes in rows]
