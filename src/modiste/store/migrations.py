"""The steps from each format of the library to the next. A new library takes all of them."""

from pathlib import Path
from sqlite3 import Connection

from modiste.store.facts import index_all

FORMAT = 4
INDEXED_SINCE = 4
"""The format that last changed the index of known facts."""


def migrate(db: Connection) -> None:
    """Within a write transaction. `executescript` would commit, and the steps must land whole."""
    found = db.execute("PRAGMA user_version").fetchone()[0]
    for version in range(found + 1, FORMAT + 1):
        for statement in (Path(__file__).parent / "formats" / f"{version}.sql").read_text("utf-8").split(";\n"):
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {version}")
    if found < INDEXED_SINCE:
        index_all(db)
