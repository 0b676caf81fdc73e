"""The library's tunings: a short stack, of which the top is in force."""

import shutil
import uuid
from pathlib import Path
from typing import NamedTuple

from modiste.store.folder import Folder

KEPT = 5
"""How many tunings can be undone one at a time. Undoing past them leaves the library untuned."""


class Tuning(NamedTuple):
    """Each part is a folder under `tuned/` that is whole before it is named here, or None."""

    adapter: str | None = None
    towers: str | None = None
    captioner: str | None = None


def current_tuning(folder: Folder) -> Tuning:
    with folder.reading() as db:
        return Tuning(*db.execute("SELECT adapter, towers, captioner FROM tunings ORDER BY id DESC").fetchone() or ())


def part_path(folder: Folder, name: str) -> Path:
    return folder.path / "tuned" / name


def new_part(folder: Folder, kind: str) -> Path:
    path = part_path(folder, f"{kind}-{uuid.uuid4().hex[:8]}")
    path.mkdir(parents=True)
    return path


def push_tuning(folder: Folder, tuning: Tuning) -> None:
    with folder.writing() as db:
        db.execute("INSERT INTO tunings VALUES (NULL, ?, ?, ?)", tuning)
        db.execute("DELETE FROM tunings WHERE id NOT IN (SELECT id FROM tunings ORDER BY id DESC LIMIT ?)", [KEPT])


def pop_tuning(folder: Folder) -> bool:
    """False if there was none."""
    with folder.writing() as db:
        return bool(db.execute("DELETE FROM tunings WHERE id = (SELECT max(id) FROM tunings)").rowcount)


def sweep(folder: Folder) -> None:
    """Delete the parts that no tuning names. Only the holder of the tuning lock may: another's may be under way."""
    with folder.reading() as db:
        named = {name for row in db.execute("SELECT adapter, towers, captioner FROM tunings") for name in row}
    for path in part_path(folder, "").glob("*/"):
        if path.name not in named:
            shutil.rmtree(path, ignore_errors=True)
