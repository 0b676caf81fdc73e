"""Reading the catalogue: from the last view or the last snapshot, and then only the items that have changed since."""

import hashlib
import json
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modiste.arrays import Integers, places_in
from modiste.store.bundles import DamagedBundleError, load_bundle, save_bundle
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder, change_setting, setting
from modiste.store.items import PRESENT
from modiste.store.photos import MAIN_SHARE, Features, read_features

ROWS_AT_ONCE = 50_000
_WORDS = {
    "categories": "category",
    "types": "type",
    "audiences": "coalesce(json_extract(fields, '$.audience'), '')",
    "colours": "json_extract(colours, '$[0][1]')",
    "second_colours": f"iif(json_extract(colours, '$[1][2]') >= {MAIN_SHARE}, json_extract(colours, '$[1][1]'), '')",
}
_NUMBERS: dict[str, tuple[Any, str]] = {
    "ids": (bytes, "CAST(id AS BLOB)"),
    "styles": (np.int64, "number_for(coalesce(json_extract(fields, '$.style'), json_extract(fields, '$.product')))"),
    "in_stock": (bool, "coalesce(json_extract(fields, '$.in_stock'), 1) AND json_extract(fields, '$.retired') IS NULL"),
    "published": (bool, "coalesce(json_extract(fields, '$.published'), 1)"),
    "retired": (bool, "json_extract(fields, '$.retired') NOT NULL"),
    "prices": (float, "json_extract(fields, '$.price')"),
    "confidences": (
        float,
        """iif(json_extract(fields, '$.category') IS NULL, json_extract(guesses, '$."' || category || '"[1]'), NULL)""",
    ),
    "photos": (np.int64, "photo"),
    "worded": (np.int64, "coalesce((SELECT row FROM worded WHERE item = id), -1)"),
}
"""`styles` is below 0, and 0 for none. `confidences` is NaN unless the category is a guess."""
Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Snapshot:
    revision: int
    columns: Mapping[str, NDArray[Any]]
    names: str
    further: Integers


def read_catalogue(folder: Folder, earlier: Catalogue | None = None) -> Catalogue:
    with folder.reading() as db:
        revision = setting(db, "revision")
        if earlier is not None and earlier.revision == revision:
            return earlier
        features = read_features(folder, db)
        if earlier is None or earlier.revision > revision:
            earlier = _saved(folder, db, features)
        if earlier is None:
            return Catalogue(revision, *_read(db, {}, None), features)
        changed = [id for (id,) in db.execute("SELECT item FROM changes WHERE revision > ?", [earlier.revision])]
        if not changed:
            return Catalogue(revision, earlier.columns, earlier.names, earlier.further, features)
        fresh, names, further = _read(db, earlier.names, changed)
    kept = np.delete(np.arange(len(earlier)), [earlier.positions[id] for id in changed if id in earlier.positions])
    places = np.searchsorted(earlier.columns["ids"][kept], fresh["ids"])
    order = np.insert(kept, places, len(earlier) + np.arange(len(places)))
    columns = {name: np.concatenate([earlier.columns[name], fresh[name]]).take(order) for name in fresh}
    moved = np.full(len(earlier) + len(places), -1)
    moved[order] = np.arange(len(order))
    further = np.r_[earlier.further, further + np.array([len(earlier), 0])]
    further[:, 0] = moved[further[:, 0]]
    return Catalogue(revision, columns, names, _in_order(further[further[:, 0] >= 0]), features)


def save_snapshot(folder: Folder, catalogue: Catalogue, behind: int = 1) -> None:
    """If the last is `behind` by so many items. The database names it, so a restored backup never meets a later one."""
    with folder.reading() as db:
        last = setting(db, "snapshot")
        since = db.execute(
            "SELECT count(*) FROM changes WHERE revision > ?", [last["revision"] if last else 0]
        ).fetchone()[0]
    if last and since < behind and _path(folder, last["name"]).exists():
        return
    name, ids = uuid.uuid4().hex[:12], np.ascontiguousarray(catalogue.columns["ids"])
    columns = {**catalogue.columns, "ids": ids.view(np.uint8).reshape(len(ids), ids.itemsize)}
    with folder.job("snapshot"):
        save_bundle(
            _path(folder, name), Snapshot(catalogue.revision, columns, json.dumps(catalogue.names), catalogue.further)
        )
        with folder.writing(revise=False) as db:
            change_setting(db, "snapshot", {"name": name, "revision": catalogue.revision})
        for old in set(folder.path.glob("arrays/catalogue-*")) - {_path(folder, name)}:
            with suppress(OSError):
                old.unlink()


def drop_snapshot(folder: Folder) -> None:
    with folder.writing(revise=False) as db:
        change_setting(db, "snapshot", None)


def _path(folder: Folder, name: str) -> Path:
    return folder.path / "arrays" / f"catalogue-{name}.safetensors"


def _saved(folder: Folder, db: Connection, features: Features) -> Catalogue | None:
    if last := setting(db, "snapshot"):
        with suppress(DamagedBundleError, ValueError, KeyError):
            saved = load_bundle(_path(folder, last["name"]), Snapshot)
            ids = saved.columns["ids"].view(f"S{saved.columns['ids'].shape[1]}")[:, 0]
            return Catalogue(
                saved.revision, {**saved.columns, "ids": ids}, json.loads(saved.names), saved.further, features
            )
    return None


def _read(
    db: Connection, names: Mapping[str, Sequence[str]], only: list[str] | None
) -> tuple[Columns, dict[str, list[str]], Integers]:
    """The columns, their words, which carry on from `names`, and the further photos."""
    among, given = ("1", []) if only is None else ("id IN (SELECT value FROM json_each(?1))", [json.dumps(only)])
    numbers = {column: {name: n for n, name in enumerate(names.get(column, ()))} for column in _WORDS}
    selected = ", ".join([*_WORDS.values(), *(expression for _, expression in _NUMBERS.values())])
    db.create_function("number_for", 1, _number_for, deterministic=True)
    cursor, parts = db.execute(f"SELECT {selected} FROM ({PRESENT}) WHERE {among} ORDER BY id", given), list[Columns]()
    cursor.row_factory = None
    while (rows := cursor.fetchmany(ROWS_AT_ONCE)) or not parts:
        cells = dict(zip([*_WORDS, *_NUMBERS], zip(*rows, strict=True), strict=False))
        part = {name: np.array(cells.get(name, ()), kind) for name, (kind, _) in _NUMBERS.items()}
        for name, known in numbers.items():
            part[name] = np.array([known.setdefault(word, len(known)) for word in cells.get(name, ())], np.int32)
        parts.append(part)
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    others = db.execute(
        f"""SELECT CAST(id AS BLOB), other.photo FROM items JOIN item_photos other ON id = other.item
        JOIN item_photos main ON main.item = id
            AND main.position = (SELECT min(position) FROM item_photos WHERE item = id)
        WHERE {among} AND NOT removed AND other.position != main.position
            AND (SELECT digest FROM photos WHERE row = other.photo)
            != (SELECT digest FROM photos WHERE row = main.photo)""",
        given,
    ).fetchall()
    places, _ = places_in(columns["ids"], np.array([id for id, _ in others], bytes))
    further = np.c_[places, np.array([photo for _, photo in others], np.int64)]
    return columns, {name: list(known) for name, known in numbers.items()}, _in_order(further)


def _in_order(further: Integers) -> Integers:
    return further[np.argsort(further[:, 0], kind="stable")]


def _number_for(style: str | None) -> int:
    return -1 - int.from_bytes(hashlib.blake2b(style.encode(), digest_size=7).digest()) if style else 0
