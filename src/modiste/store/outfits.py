"""The outfits that the library has been shown."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from sqlite3 import Connection, Row
from typing import NamedTuple

from modiste.errors import InputError
from modiste.records import Batch, Outfit, Verdict

VERDICTS = "verdicts"
"""The source of looks approved or rejected one at a time. They gather in one batch a period."""


class StoredOutfit(NamedTuple):
    id: int
    period: int
    outfit: Outfit


def store_outfits(db: Connection, outfits: Iterable[Outfit], source: str, new_period: bool = False) -> int:
    """How many were new. If they say nothing that is not known already, no batch is made."""
    known = {_key(stored.outfit): stored.outfit for stored in read_outfits(db)}
    given = {_key(outfit): outfit for outfit in outfits}
    if all(key in known and _merged(known[key], outfit) == known[key] for key, outfit in given.items()):
        return 0
    added = len(given.keys() - known.keys())
    period = _period(db) + bool(new_period and known and added)
    batch = db.execute("INSERT INTO batches (source, period) VALUES (?, ?)", [source, period]).lastrowid
    rows = [(batch, *key, outfit.likes, outfit.verdict) for key, outfit in given.items()]
    db.executemany("REPLACE INTO outfits VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)
    return added


def read_outfits(db: Connection) -> list[StoredOutfit]:
    """Each once, in the period where it first came and with its latest likes and verdict; oldest first."""
    found: dict[tuple[str, str, str], StoredOutfit] = {}
    for row in db.execute(
        "SELECT outfits.*, period FROM outfits JOIN batches ON batches.id = batch ORDER BY outfits.id"
    ):
        key, outfit = (row["date"], row["items"], row["name"]), _outfit(row)
        first = found.get(key)
        found[key] = (
            first._replace(outfit=_merged(first.outfit, outfit))
            if first
            else StoredOutfit(row["id"], row["period"], outfit)
        )
    return [found[key] for key in sorted(found)]


def outfits_by_id(db: Connection, ids: Sequence[int]) -> list[Outfit]:
    rows = (db.execute("SELECT * FROM outfits WHERE id = ?", [id]).fetchone() for id in ids)
    return [_outfit(row) for row in rows if row]


def open_batch(db: Connection) -> int:
    """This period's batch of verdicts."""
    own = [VERDICTS, _period(db)]
    row = db.execute("SELECT id FROM batches WHERE source = ? AND period = ?", own).fetchone()
    return (row or db.execute("INSERT INTO batches (source, period) VALUES (?, ?) RETURNING id", own).fetchall()[0])[0]


def read_batches(db: Connection) -> list[Batch]:
    size = "SELECT count(*) FROM outfits WHERE batch = batches.id"
    return [Batch(*row) for row in db.execute(f"SELECT id, source, added, ({size}), period FROM batches ORDER BY id")]


def remove_batch(db: Connection, id: int) -> None:
    if id not in [batch.id for batch in read_batches(db)]:
        raise InputError(f"There is no batch {id}. `modiste batches` lists them.")
    db.execute("DELETE FROM batches WHERE id = ?", [id])


def sorted_ids(items: Iterable[str]) -> str:
    """A look as the tables hold it."""
    return json.dumps(sorted(set(items)))


def _period(db: Connection) -> int:
    return db.execute("SELECT coalesce(max(period), 0) FROM batches").fetchone()[0]


def _key(outfit: Outfit) -> tuple[str, str, str]:
    return sorted_ids(outfit.items), outfit.name or "", outfit.date or ""


def _merged(earlier: Outfit, later: Outfit) -> Outfit:
    likes = earlier.likes if later.likes is None else later.likes
    return replace(earlier, likes=likes, verdict=later.verdict or earlier.verdict)


def _outfit(row: Row) -> Outfit:
    verdict = row["verdict"] and Verdict(row["verdict"])
    return Outfit(tuple(json.loads(row["items"])), row["name"] or None, row["date"] or None, row["likes"], verdict)
