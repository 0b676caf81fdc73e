"""Studies, and the people who take part in them."""

import json
import re
import secrets
import unicodedata
from collections.abc import Mapping
from sqlite3 import Connection, Row
from typing import Any, NamedTuple

from modiste.errors import InputError, NotFoundError, OutOfTurnError
from modiste.records import StudyKind

NAME = r"\w([\w .'@+-]{0,78}[\w.])?"
"""Of a study or a participant. It has to stand in an address and on a command line."""
MAX_PARTICIPANTS = 5000


class StoredStudy(NamedTuple):
    id: int
    name: str
    kind: StudyKind
    settings: Mapping[str, Any]
    open: bool
    added: str

    def must_be(self, kind: StudyKind) -> "StoredStudy":
        if self.kind is not kind:
            raise OutOfTurnError(f"That is a step of a study of {kind}, and this one is of {self.kind}.")
        return self

    def must_be_open(self) -> None:
        if not self.open:
            raise OutOfTurnError("This study is closed.")


class Person(NamedTuple):
    id: int
    study: int
    name: str
    token: str | None
    begun: bool
    qualified: bool | None
    refusals: int

    @property
    def link(self) -> str | None:
        return self.token and f"/task/{self.token}"


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name).strip().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    if not re.fullmatch(NAME, name):
        raise InputError(f"{name!r} cannot be a name. Use up to 80 letters, digits, spaces and . ' @ + - _", "name")
    return name


def check_unused(db: Connection, name: str) -> None:
    if db.execute("SELECT 1 FROM studies WHERE name = ?", [checked_name(name)]).fetchone():
        raise InputError(f"There is a study named {name!r} already.", "name")


def add_study(db: Connection, name: str, kind: StudyKind, settings: Mapping[str, Any]) -> StoredStudy:
    check_unused(db, name)
    db.execute(
        "INSERT INTO studies (name, kind, settings) VALUES (?, ?, ?)", [checked_name(name), kind, json.dumps(settings)]
    )
    return find_study(db, name)


def all_studies(db: Connection) -> list[StoredStudy]:
    return list(map(_study, db.execute("SELECT * FROM studies ORDER BY id")))


def find_study(db: Connection, name: str) -> StoredStudy:
    if (row := db.execute("SELECT * FROM studies WHERE name = ?", [checked_name(name)]).fetchone()) is None:
        raise NotFoundError(f"No study is named {name!r}. `modiste study list` lists them.", "name")
    return _study(row)


def add_person(db: Connection, study: StoredStudy, name: str) -> tuple[Person, bool]:
    """And whether they are new. One whose link was revoked gets another, and keeps their answers."""
    own, token = [study.id, checked_name(name)], secrets.token_urlsafe(24)
    if is_new := not db.execute("SELECT 1 FROM participants WHERE (study, name) = (?, ?)", own).fetchone():
        if db.execute("SELECT count(*) FROM participants WHERE study = ?", own[:1]).fetchone()[0] >= MAX_PARTICIPANTS:
            raise InputError(f"A study takes up to {MAX_PARTICIPANTS:,} participants.", "names")
        db.execute("INSERT INTO participants (study, name) VALUES (?, ?)", own)
    db.execute("UPDATE participants SET token = coalesce(token, ?) WHERE (study, name) = (?, ?)", [token, *own])
    return find_person(db, study, name), is_new


def people(db: Connection, study: StoredStudy) -> list[Person]:
    return [Person(*row) for row in db.execute("SELECT * FROM participants WHERE study = ? ORDER BY id", [study.id])]


def find_person(db: Connection, study: StoredStudy, name: str) -> Person:
    row = db.execute(
        "SELECT * FROM participants WHERE (study, name) = (?, ?)", [study.id, checked_name(name)]
    ).fetchone()
    if row is None:
        raise NotFoundError(f"Nobody named {name!r} takes part in {study.name}.", "participant")
    return Person(*row)


def holder_of(db: Connection, token: str) -> tuple[StoredStudy, Person]:
    if (row := db.execute("SELECT * FROM participants WHERE token = ?", [ascii(token)[1:-1]]).fetchone()) is None:
        raise NotFoundError("This link opens no task. Ask whoever sent it for a new one.", "token")
    return _study(db.execute("SELECT * FROM studies WHERE id = ?", [row["study"]]).fetchone()), Person(*row)


def _study(row: Row) -> StoredStudy:
    return StoredStudy(
        row["id"], row["name"], StudyKind(row["kind"]), json.loads(row["settings"]), bool(row["open"]), row["added"]
    )
