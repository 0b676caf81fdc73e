"""Items: what was imported, what the user corrected, and the two together."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from sqlite3 import Connection, Row
from typing import Any

from modiste.errors import UnknownItemError
from modiste.records import Audience, Category, Colour, Item

PRESENT = """
    SELECT *, coalesce(
        json_extract(fields, '$.type'), json_extract(guesses, '$."' || category || '"[0]'), category
    ) AS type
    FROM (
        SELECT id, source, corrected, fields, photo, colours, guesses,
            coalesce(json_extract(fields, '$.category'), photos.category) AS category
        FROM (SELECT *, json_patch(imported, corrected) AS fields FROM items WHERE NOT removed)
        JOIN item_photos ON item = id AND position = 0
        JOIN photos ON photos.row = photo
    )
"""
"""Every item that has not been removed. A correction beats an import, which beats a guess."""


@dataclass(frozen=True)
class Stored:
    """An item as the database holds it."""

    id: str
    source: str
    imported: Mapping[str, Any]
    corrected: Mapping[str, Any]
    removed: bool
    photo: int
    digest: str


def stored_items(db: Connection, ids: Iterable[str]) -> dict[str, Stored]:
    """Those of `ids` that the library has, removed or not."""
    rows = db.execute(
        """SELECT id, source, imported, corrected, removed, photo, digest
        FROM items JOIN item_photos ON item = id AND position = 0 JOIN photos ON photos.row = photo
        WHERE id IN (SELECT value FROM json_each(?))""",
        [json.dumps(list(ids))],
    )
    return {
        id: Stored(id, source, json.loads(imported), json.loads(corrected), bool(removed), photo, digest)
        for id, source, imported, corrected, removed, photo, digest in rows
    }


def save_item(db: Connection, item: Stored) -> None:
    db.execute(
        """INSERT INTO items VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET source = excluded.source,
        imported = excluded.imported, corrected = excluded.corrected, removed = excluded.removed""",
        [item.id, item.source, json.dumps(item.imported), json.dumps(item.corrected), item.removed],
    )
    db.execute("REPLACE INTO item_photos VALUES (?, 0, ?)", [item.id, item.photo])


def read_items(db: Connection, ids: Sequence[str] | None = None) -> list[Item]:
    """The items with these ids, in that order, or all of them by id."""
    keys = "SELECT json_group_array(key) FROM item_photos JOIN photos ON row = item_photos.photo WHERE item = id"
    query = f"SELECT *, ({keys}) AS photos FROM ({PRESENT})"
    if ids is None:
        return [_item(row) for row in db.execute(f"{query} ORDER BY id")]
    rows = db.execute(f"{query} WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(list(ids))])
    found = {row["id"]: _item(row) for row in rows}
    for id in ids:
        if id not in found:
            raise unknown_item(db, id)
    return [found[id] for id in ids]


def unknown_item(db: Connection, id: str) -> UnknownItemError:
    if stored_items(db, [id]):
        return UnknownItemError(f"The item {id!r} was removed. Bring it back with `modiste remove --undo`.")
    alike = db.execute("SELECT id FROM items WHERE NOT removed AND id LIKE ? || '%' LIMIT 500", [ascii(id)[1:-1][:3]])
    close = get_close_matches(id, [row[0] for row in alike], n=1, cutoff=0.75)
    hint = f"Did you mean {close[0]!r}?" if close else "`modiste items` lists the ids."
    return UnknownItemError(f"No item has the id {id!r}. {hint}")


def _item(row: Row) -> Item:
    fields, category = json.loads(row["fields"]), Category(row["category"])
    return Item(
        id=row["id"],
        category=category,
        type=row["type"],
        title=fields.get("title"),
        colours=tuple(Colour(*colour) for colour in json.loads(row["colours"])),
        in_stock=fields.get("in_stock", True),
        stock=fields.get("stock"),
        price=fields.get("price"),
        audience=Audience(fields["audience"]) if "audience" in fields else None,
        product=fields.get("product"),
        style=fields.get("style"),
        source=row["source"],
        photos=tuple(json.loads(row["photos"])),
        columns=fields.get("columns", {}),
        confidence=None if "category" in fields else json.loads(row["guesses"])[category][1],
        corrected=tuple(json.loads(row["corrected"])),
    )
