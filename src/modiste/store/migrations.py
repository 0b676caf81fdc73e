"""The steps from each format of the library to the next. A new library takes all of them."""

import json
from collections.abc import Callable
from pathlib import Path
from sqlite3 import Connection

from modiste.store.facts import index_item


def _run(db: Connection, name: str) -> None:
    """`executescript` would commit, and a step must land whole with its version number."""
    for statement in (Path(__file__).parent / "formats" / name).read_text(encoding="utf-8").split(";\n"):
        db.execute(statement)


def _index_facts(db: Connection) -> None:
    _run(db, "2.sql")
    for id, fields in db.execute("SELECT id, json_patch(imported, corrected) FROM items").fetchall():
        index_item(db, id, json.loads(fields))


STEPS: tuple[Callable[[Connection], None], ...] = (
    lambda db: _run(db, "1.sql"),
    _index_facts,
    lambda db: _run(db, "3.sql"),
)
FORMAT = len(STEPS)


def migrate(db: Connection) -> None:
    """Within a write transaction."""
    for version in range(db.execute("PRAGMA user_version").fetchone()[0], FORMAT):
        STEPS[version](db)
        db.execute(f"PRAGMA user_version = {version + 1}")
