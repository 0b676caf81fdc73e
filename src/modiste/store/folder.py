"""Opening a library folder, and transactions on it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from modiste.errors import LibraryError, NoLibraryError
from modiste.files import alone, write_atomically
from modiste.store.migrations import FORMAT, migrate

APPLICATION_ID = int.from_bytes(b"MDST")
PATIENCE = 60
"""Seconds to wait for another process's transaction. Long jobs commit in short ones."""


class Folder:
    """Holds no connection, so it can be shared between threads and needs no closing."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path, self._read_only = path, read_only
        self._file = path / "library.sqlite"

    @property
    def exists(self) -> bool:
        """Whether a library is here."""
        return self._file.is_file()

    def create(self, **settings: Any) -> None:
        """Make the library with these settings, whole or not at all. The caller holds the lock for adding."""
        with self._translated(), closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
            migrate(db)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            for name, value in {**settings, "revision": 0}.items():
                change_setting(db, name, value)
            write_atomically(self._file, db.serialize())

    def job(self, name: str) -> AbstractContextManager[None]:
        """One `add`, `learn` or `tune` runs at a time. Readers and edits never wait for one."""
        self._check_writable()
        return alone(self.path / f"{name}.lock", name)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view of the library."""
        with self._connected("BEGIN") as db:
            yield db

    @contextmanager
    def writing(self, revise: bool = True) -> Iterator[sqlite3.Connection]:
        """A change that lands whole or not at all. Only one is open at a time, across processes.

        Unless it is told not to `revise`, it outdates every view of the catalogue.
        """
        self._check_writable()
        with self._connected("BEGIN IMMEDIATE") as db:
            before = db.total_changes
            yield db
            if revise and db.total_changes > before:
                db.execute("UPDATE settings SET value = value + 1 WHERE name = 'revision'")

    @contextmanager
    def crowded(self) -> Iterator[None]:
        """Keep a write-ahead log meanwhile: without one, reads that always overlap would starve a writer.

        At rest the library is one plain file, which read-only media and network shares need.
        """
        with self.reading():
            pass
        with closing(sqlite3.connect(self._file, timeout=PATIENCE, check_same_thread=False)) as db:
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA journal_mode = WAL")
                db.execute("SELECT count(*) FROM settings").fetchall()  # The log lasts while a reader of it is open.
            try:
                yield
            finally:
                with suppress(sqlite3.OperationalError):  # Another process still has it open, which does no harm.
                    db.execute("PRAGMA busy_timeout = 0")
                    db.execute("PRAGMA journal_mode = DELETE")

    def setting(self, name: str) -> Any:
        with self.reading() as db:
            return setting(db, name)

    def _check_writable(self) -> None:
        if self._read_only:
            raise LibraryError("A storefront cannot change its library.")

    @contextmanager
    def _connected(self, begin: str) -> Iterator[sqlite3.Connection]:
        if not self.exists:
            raise NoLibraryError(
                f"There is no library at {self.path}. Start one with `modiste add`, or name another with --library."
            )
        with self._translated(), closing(sqlite3.connect(self._file, timeout=PATIENCE, isolation_level=None)) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA synchronous = FULL")
            db.execute(begin)
            if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise LibraryError(f"{self._file} is not a Modiste library.")
            if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise LibraryError(
                    f"The library at {self.path} has format {found}, and this Modiste reads up to {FORMAT}. "
                    "Upgrade Modiste to open it."
                )
            if found < FORMAT:
                db.rollback()
                db.execute("BEGIN IMMEDIATE")
                migrate(db)
                db.commit()
                db.execute(begin)
            yield db

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # Faults of ours, not of the folder.
        except (sqlite3.DatabaseError, OSError) as error:
            raise LibraryError(f"The library at {self.path} cannot be used: {error}.") from error


def setting(db: sqlite3.Connection, name: str) -> Any:
    return json.loads(str(db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()[0]))


def change_setting(db: sqlite3.Connection, name: str, value: Any) -> None:
    db.execute("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])
