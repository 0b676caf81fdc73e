"""Each Shopify product's complementary products, and which of them are Modiste's."""

import json
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from modiste.store.folder import change_setting


class Complements(NamedTuple):
    live: tuple[str, ...] = ()
    ours: frozenset[str] = frozenset()

    @property
    def by_hand(self) -> list[str]:
        return [handle for handle in self.live if handle not in self.ours]


class Basis(NamedTuple):
    """What the last lists were composed from."""

    taste: str
    kinds: Mapping[str, str]
    """Each handle's categories and audiences."""


def read_basis(db: Connection) -> Basis:
    row = db.execute("SELECT value FROM settings WHERE name = 'complements'").fetchone()
    return Basis(*json.loads(row[0])) if row else Basis("", {})


def save_basis(db: Connection, basis: Basis) -> None:
    change_setting(db, "complements", basis)


def read_complements(db: Connection) -> dict[str, Complements]:
    rows = db.execute("SELECT * FROM complements")
    return {handle: Complements(tuple(json.loads(live)), frozenset(json.loads(ours))) for handle, live, ours in rows}


def save_complements(db: Connection, lists: Mapping[str, Sequence[str]], suggested: bool) -> None:
    """As the shop's export gives them, or as they were `suggested` to it."""
    known = read_complements(db)
    for handle, live in lists.items():
        before = known.get(handle, Complements())
        after = Complements(tuple(live), before.ours | (set(live) - set(before.by_hand) if suggested else set()))
        if after != known.get(handle):
            db.execute(
                "REPLACE INTO complements VALUES (?, ?, ?)", [handle, json.dumps(live), json.dumps(sorted(after.ours))]
            )


def rename_handle(db: Connection, old: str, new: str) -> None:
    db.execute("UPDATE OR REPLACE complements SET handle = ? WHERE handle = ?", [new, old])
    names = json.dumps(old), json.dumps(new)
    db.execute("UPDATE complements SET live = replace(live, ?1, ?2), ours = replace(ours, ?1, ?2)", names)
