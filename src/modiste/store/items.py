"""Items: what was imported, what the user corrected, and the two together."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from sqlite3 import Connection, Row
from typing import Any

from modiste.errors import InputError, UnknownItemError
from modiste.records import Audience, Category, Colour, Item
from modiste.store.complements import rename_handle
from modiste.store.facts import index_item
from modiste.store.outfits import sorted_ids

MAX_PHOTOS = 200
ATTACHED = 1000
"""The position of the first photo that the user gave an item. Those of its source come before."""
CHOSEN = -1
"""The position of a main photo or mask that the user has chosen, which puts it before the source's."""
_NAMING_ITEMS = (
    ("items", "id"),
    *((table, "item") for table in ("item_photos", "codes", "worded", "passed", "kept_apart", "study_fabrics")),
    ("kept_apart", "other"),
)

_EVERY = """
    SELECT *, coalesce(
        json_extract(fields, '$.type'), json_extract(guesses, '$."' || category || '"[0]'), category
    ) AS type
    FROM (
        SELECT id, source, removed, corrected, fields, photo, position, digest, colours, guesses,
            coalesce(json_extract(fields, '$.category'), photos.category) AS category
        FROM (SELECT *, json_patch(imported, corrected) AS fields FROM items)
        JOIN item_photos ON item = id AND position = (SELECT min(position) FROM item_photos WHERE item = id)
        JOIN photos ON photos.row = photo
    )
"""
PRESENT = f"{_EVERY} WHERE NOT removed"
"""Every item that has not been removed. A correction beats an import, which beats a guess."""
PUBLISHED = "coalesce(json_extract(fields, '$.published'), 1) AND json_extract(fields, '$.retired') IS NULL"
"""True of those that the public may know of."""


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
    further: tuple[int, ...] = ()
    """The rows of the other photos that its source gives it."""


def stored_items(db: Connection, ids: Iterable[str]) -> dict[str, Stored]:
    """Those of `ids` that the library has, removed or not."""
    rows = db.execute(
        f"""SELECT id, source, imported, corrected, removed, photo, digest, (
            SELECT json_group_array(photo) FROM item_photos WHERE item = id AND position BETWEEN 1 AND {ATTACHED - 1}
        ) FROM items JOIN item_photos ON item = id AND position = 0 JOIN photos ON photos.row = photo
        WHERE id IN (SELECT value FROM json_each(?))""",
        [json.dumps(list(ids))],
    )
    return {
        id: Stored(id, source, json.loads(said), json.loads(fixed), bool(gone), photo, digest, tuple(json.loads(more)))
        for id, source, said, fixed, gone, photo, digest, more in rows
    }


def save_item(db: Connection, item: Stored) -> None:
    db.execute(
        """INSERT INTO items VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET source = excluded.source,
        imported = excluded.imported, corrected = excluded.corrected, removed = excluded.removed""",
        [item.id, item.source, json.dumps(item.imported), json.dumps(item.corrected), item.removed],
    )
    db.execute(  # A mask is of one photo, and goes when the source replaces that.
        """DELETE FROM item_photos WHERE item = ?1 AND position = ?2 AND photo IN (
            SELECT drawn.row FROM item_photos JOIN photos old ON old.row = photo JOIN photos drawn USING (digest)
            WHERE item = ?1 AND position = 0 AND old.digest != ?3 AND drawn.region LIKE 'mask-%'
        )""",
        [item.id, CHOSEN, item.digest],
    )
    db.execute("DELETE FROM item_photos WHERE item = ? AND position BETWEEN 0 AND ?", [item.id, ATTACHED - 1])
    photos = [(item.id, position, photo) for position, photo in enumerate((item.photo, *item.further))]
    db.executemany("INSERT INTO item_photos VALUES (?, ?, ?)", photos)
    index_item(db, item.id, {**item.imported, **item.corrected})
    _touch(db, item.id)


def items_from(db: Connection, sources: Iterable[str]) -> list[Stored]:
    rows = db.execute(
        "SELECT id FROM items WHERE source IN (SELECT value FROM json_each(?))", [json.dumps(list(sources))]
    )
    return list(stored_items(db, [id for (id,) in rows]).values())


def rename_item(db: Connection, old: Stored, new: Stored) -> None:
    """With its corrections, photos, outfits and verdicts."""
    db.execute("PRAGMA defer_foreign_keys = ON")
    for table, column in _NAMING_ITEMS:
        db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", [new.id, old.id])
    for table in ("outfits", "hidden_looks"):
        holding = db.execute(f"SELECT id, items FROM {table} WHERE instr(items, ?)", [json.dumps(old.id)]).fetchall()
        for id, items in holding:
            renamed = sorted_ids(new.id if item == old.id else item for item in json.loads(items))
            db.execute(f"UPDATE OR REPLACE {table} SET items = ? WHERE id = ?", [renamed, id])
    _touch(db, old.id, new.id)
    if old.imported.get("handle") and new.imported.get("handle"):
        rename_handle(db, old.imported["handle"], new.imported["handle"])


def photo_rows(db: Connection, id: str) -> list[int]:
    """The main one first. Two treatments of one photo count once."""
    query = "SELECT digest, photo FROM item_photos JOIN photos ON row = photo WHERE item = ? ORDER BY position"
    rows: dict[str, int] = {}
    for digest, row in db.execute(query, [id]):
        rows.setdefault(digest, row)
    return list(rows.values())


def choose_photo(db: Connection, id: str, row: int | None) -> None:
    """None goes back to the source's."""
    db.execute("DELETE FROM item_photos WHERE item = ? AND position = ?", [id, CHOSEN])
    if row is not None:
        db.execute("INSERT INTO item_photos VALUES (?, ?, ?)", [id, CHOSEN, row])
    _touch(db, id)


def attach_photos(db: Connection, id: str, rows: Sequence[int]) -> int:
    """Give an item more photos, which no import takes away. Returns how many it did not have."""
    held = dict(db.execute("SELECT photo, position FROM item_photos WHERE item = ?", [id]).fetchall())
    fresh = [row for row in dict.fromkeys(rows) if row not in held]
    if len(held) + len(fresh) > MAX_PHOTOS:
        raise InputError(f"An item may have up to {MAX_PHOTOS} photos, and {id!r} would have {len(held) + len(fresh)}.")
    placed = enumerate(fresh, max(ATTACHED, max(held.values()) + 1))
    db.executemany("INSERT INTO item_photos VALUES (?, ?, ?)", [(id, *entry) for entry in placed])
    _touch(db, *[id] * bool(fresh))
    return len(fresh)


def detach_photos(db: Connection, id: str) -> None:
    db.execute("DELETE FROM item_photos WHERE item = ? AND position >= ?", [id, ATTACHED])
    _touch(db, id)


def read_items(db: Connection, ids: Sequence[str] | None = None, removed_too: bool = False) -> list[Item]:
    """The items with these ids, in that order, or all of them by id."""
    keys = """SELECT json_group_array(key) FROM item_photos own JOIN photos ON row = own.photo
        WHERE item = id AND (own.position = main.position OR photos.digest != main.digest)"""
    query = f"SELECT *, ({keys}) AS photos FROM ({_EVERY if removed_too else PRESENT}) main"
    if ids is None:
        return [_item(row) for row in db.execute(f"{query} ORDER BY id")]
    rows = db.execute(f"{query} WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(list(ids))])
    found = {row["id"]: _item(row) for row in rows}
    for id in ids:
        if id not in found:
            raise unknown_item(db, id)
    return [found[id] for id in ids]


def main_photo(db: Connection, id: str, published: bool) -> int:
    """Its row. With `published`, any other item is unknown."""
    query = f"SELECT photo FROM ({PRESENT}) WHERE id = json_extract(?, '$') AND {PUBLISHED if published else 1}"
    if (row := db.execute(query, [json.dumps(id)]).fetchone()) is None:
        raise unknown_item(db, id, hints=not published)
    return row[0]


def unknown_item(db: Connection, id: str, hints: bool = True) -> UnknownItemError:
    if not hints:
        return UnknownItemError(f"No item has the id {id!r}.")
    if stored_items(db, [id]):
        return UnknownItemError(f"The item {id!r} was removed. Bring it back with `modiste remove --undo`.")
    typed = id.encode(errors="replace").decode()
    alike = db.execute("SELECT id FROM items WHERE NOT removed AND id LIKE ? || '%' LIMIT 500", [typed[:3]])
    in_a_folder = "SELECT id FROM items WHERE substr(id, -length(?1)) = ?1 AND NOT removed"
    close = get_close_matches(id, [row[0] for row in alike], n=1, cutoff=0.75)
    close = close or db.execute(in_a_folder, [f"/{typed}"]).fetchone()
    hint = f"Did you mean {close[0]!r}?" if close else "`modiste items` lists the ids."
    return UnknownItemError(f"No item has the id {id!r}. {hint}")


def _touch(db: Connection, *ids: str) -> None:
    """Note that their columns in the catalogue change with this transaction."""
    for id in ids:
        db.execute("REPLACE INTO changes SELECT ?, value + 1 FROM settings WHERE name = 'revision'", [id])


def _item(row: Row) -> Item:
    fields, category = json.loads(row["fields"]), Category(row["category"])
    return Item(
        id=row["id"],
        category=category,
        type=row["type"],
        title=fields.get("title"),
        caption=fields.get("caption"),
        colours=tuple(Colour(*colour) for colour in json.loads(row["colours"])),
        in_stock=fields.get("in_stock", True) and not fields.get("retired"),
        published=fields.get("published", True),
        retired=fields.get("retired", False),
        borrowed_photo=fields.get("borrowed_photo", False) and row["position"] != CHOSEN,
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
