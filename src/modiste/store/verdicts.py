"""What the user has said of single looks: approved, rejected or hidden."""

import json
from collections.abc import Iterable
from sqlite3 import Connection

from modiste.records import Judged, Ruling, Verdict
from modiste.store.outfits import VERDICTS, open_batch, sorted_ids


def rule(db: Connection, items: Iterable[str], ruling: Ruling | None) -> bool:
    """In place of whatever the user said of the look before. None only takes that back. False if nothing changed."""
    key, before = sorted_ids(items), db.total_changes
    own = "verdict NOT NULL AND items = ? AND batch IN (SELECT id FROM batches WHERE source = ?)"
    if ruling and ruling is _ruling(db, key):
        return False
    db.execute(f"DELETE FROM outfits WHERE {own}", [key, VERDICTS])
    db.execute("DELETE FROM hidden_looks WHERE items = ?", [key])
    if ruling is Ruling.HIDDEN:
        db.execute("INSERT INTO hidden_looks VALUES (NULL, ?)", [key])
    elif ruling:
        db.execute("INSERT INTO outfits VALUES (NULL, ?, ?, '', '', NULL, ?)", [open_batch(db), key, Verdict(ruling)])
    is_empty = "NOT EXISTS (SELECT 1 FROM outfits WHERE batch = batches.id)"
    db.execute(f"DELETE FROM batches WHERE source = ? AND {is_empty}", [VERDICTS])
    return db.total_changes > before


def read_verdicts(db: Connection) -> list[Judged]:
    """Each look once, with its latest ruling under any name. The hidden ones come last."""
    latest = dict(
        db.execute(
            "SELECT items, verdict FROM outfits INDEXED BY outfits_judged WHERE verdict NOT NULL ORDER BY id"
        ).fetchall()
    )
    latest |= {items: Ruling.HIDDEN for (items,) in db.execute("SELECT items FROM hidden_looks ORDER BY id")}
    return [Judged(tuple(json.loads(items)), Ruling(verdict)) for items, verdict in latest.items()]


def judged_looks(db: Connection, *wanted: Ruling) -> list[tuple[str, ...]]:
    return [look.items for look in read_verdicts(db) if look.verdict in wanted]


def passed_items(db: Connection) -> set[str]:
    return {id for (id,) in db.execute("SELECT item FROM passed")}


def set_passed(db: Connection, ids: Iterable[str], passed: bool) -> None:
    change = "INSERT OR IGNORE INTO passed VALUES (?)" if passed else "DELETE FROM passed WHERE item = ?"
    db.executemany(change, [[id] for id in ids])


def _ruling(db: Connection, key: str) -> Ruling | None:
    if db.execute("SELECT 1 FROM hidden_looks WHERE items = ?", [key]).fetchone():
        return Ruling.HIDDEN
    row = db.execute(
        "SELECT verdict FROM outfits WHERE verdict NOT NULL AND items = ? ORDER BY id DESC", [key]
    ).fetchone()
    return row and Ruling(row[0])
