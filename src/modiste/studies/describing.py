"""Collecting descriptions (Deschaintre et al., S1.1): guidelines, a qualification, then one fabric at a time."""

import json
import unicodedata
from sqlite3 import Connection

import numpy as np

from modiste.arrays import Integers
from modiste.errors import InputError, NotFoundError, OutOfTurnError
from modiste.records import CloseUp, Guidelines, Stage, Standing, Step, StudyKind
from modiste.sources.descriptions import MAX_LENGTH
from modiste.store.catalogue import Catalogue
from modiste.store.photos import read_picture
from modiste.studies import checks
from modiste.studies.auditing import standing
from modiste.studies.close_ups import close_ups
from modiste.studies.guidelines import stored_guidelines
from modiste.studies.roster import Person, StoredStudy, add_study, people

MOST_EACH = 100
"""Descriptions of one fabric, and fabrics in the qualification."""
COMPARED = 500
"""A describer's latest texts that a new one must not nearly repeat. An exact repeat is found among everyone's."""
_DISMISSED = (Standing.FAILED, Standing.REJECTED)


def start(
    db: Connection,
    name: str,
    catalogue: Catalogue,
    items: Integers,
    guidelines: Guidelines,
    each: int,
    qualification: int,
    seed: int,
) -> None:
    if not 1 <= each <= MOST_EACH:
        raise InputError(f"Ask for 1 to {MOST_EACH} descriptions of each fabric, not {each}.", "per_item")
    if not 0 <= qualification <= MOST_EACH:
        raise InputError(f"A qualification has 0 to {MOST_EACH} fabrics, not {qualification}.", "qualification")
    if len(items) <= qualification:
        message = f"{len(items)} items are too few for a qualification of {qualification} and a study after it."
        raise InputError(f"{message} Add fabrics, or shorten it with --qualification.", "qualification")
    settings = {"items": len(items), "per_item": each, "qualification": qualification, "seed": seed}
    study = add_study(db, name, StudyKind.DESCRIPTIONS, settings | {"guidelines": guidelines.as_dict()})
    shuffled = enumerate(np.random.default_rng(seed).permutation(items))
    rows = [(study.id, catalogue.ids[item], int(catalogue.photos[item]), n < qualification) for n, item in shuffled]
    db.executemany("INSERT INTO study_fabrics VALUES (NULL, ?, ?, ?, ?)", rows)


def step(db: Connection, study: StoredStudy, person: Person) -> Step:
    """The fabric that they were given stays theirs until they have described it."""
    (answered,) = db.execute("SELECT count(text) FROM descriptions WHERE participant = ?", [person.id]).fetchone()
    stage, guidelines = _stage(db, study, person, answered), stored_guidelines(study.settings["guidelines"])
    if stage is Stage.WORKING or stage is Stage.QUALIFYING:
        if _assign(db, study, person, answered + 1, stage is Stage.QUALIFYING):
            total = study.settings["qualification"] if stage is Stage.QUALIFYING else None
            views = close_ups_of(db, photo_shown(db, person, answered + 1))
            return Step(study.kind, person.name, stage, answered, total, answered + 1, guidelines, views)
        stage = Stage.FINISHED
    return Step(study.kind, person.name, stage, answered, guidelines=guidelines)


def begin(db: Connection, study: StoredStudy, person: Person) -> None:
    study.must_be(StudyKind.DESCRIPTIONS).must_be_open()
    db.execute("UPDATE participants SET begun = 1 WHERE id = ?", [person.id])


def write(db: Connection, study: StoredStudy, person: Person, number: int, text: str) -> str | None:
    """Keep a description, or count it as copied and say why. Sending the same one twice does no harm."""
    study.must_be(StudyKind.DESCRIPTIONS).must_be_open()
    if len(text) > MAX_LENGTH:
        raise InputError(f"A description has up to {MAX_LENGTH:,} characters.", "text")
    text = " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text).split())
    row = db.execute("SELECT * FROM descriptions WHERE (participant, number) = (?, ?)", [person.id, number]).fetchone()
    if row and row["text"] == text:
        return None
    if row is None or row["text"] or standing(db, study, person) in _DISMISSED:
        raise OutOfTurnError("That fabric is not the open one. Reload the page to carry on.", "number")
    checks.check_length(text, guidelines := stored_guidelines(study.settings["guidelines"]))
    if checks.is_pasted(text, guidelines):
        refusal = "This is taken from the guidelines. Describe the fabric in your own words."
    elif _is_duplicate(db, study, person, row["fabric"], text):
        refusal = "This repeats an earlier description. Say what sets this fabric apart."
    else:
        db.execute(
            "UPDATE descriptions SET text = ?, fingerprint = ? WHERE id = ?",
            [text, checks.fingerprint(text), row["id"]],
        )
        return None
    db.execute("UPDATE participants SET refusals = refusals + 1 WHERE id = ?", [person.id])
    return refusal


def photo_shown(db: Connection, person: Person, number: int) -> int:
    query = (
        "SELECT photo FROM descriptions JOIN study_fabrics own ON own.id = fabric WHERE (participant, number) = (?, ?)"
    )
    if (row := db.execute(query, [person.id, number]).fetchone()) is None:
        raise NotFoundError("This task has no such picture.", "number")
    return row[0]


def close_ups_of(db: Connection, photo: int) -> tuple[CloseUp, ...]:
    return close_ups(read_picture(db, photo, "thumbnail"), read_picture(db, photo, "mask"))


def _stage(db: Connection, study: StoredStudy, person: Person, answered: int) -> Stage:
    own = standing(db, study, person)
    if own in _DISMISSED:
        return Stage.FINISHED
    if not study.open or not person.begun:
        return Stage.GUIDELINES if study.open else Stage.CLOSED
    if own is Standing.QUALIFYING:
        return Stage.QUALIFYING if answered < study.settings["qualification"] else Stage.WAITING
    return Stage.WORKING


def _assign(db: Connection, study: StoredStudy, person: Person, number: int, qualifying: bool) -> bool:
    """Give them the fabric that has fewest descriptions, not counting rejected ones. False if none needs theirs."""
    if db.execute("SELECT 1 FROM descriptions WHERE (participant, number) = (?, ?)", [person.id, number]).fetchone():
        return True
    dismissed = [other.id for other in people(db, study) if standing(db, study, other) in _DISMISSED]
    return bool(
        db.execute(
            """INSERT INTO descriptions (participant, number, fabric, qualifying)
            SELECT :person, :number, own.id, :qualifying FROM study_fabrics own
            LEFT JOIN descriptions other ON fabric = own.id AND NOT :qualifying AND coalesce(
                verdict = 'accepted', participant NOT IN (SELECT value FROM json_each(:dismissed))
            )
            WHERE study = :study AND own.qualifying >= :qualifying
                AND own.id NOT IN (SELECT fabric FROM descriptions WHERE participant = :person)
            GROUP BY own.id HAVING count(text) < :each ORDER BY count(other.id), own.id LIMIT 1""",
            {"person": person.id, "number": number, "qualifying": qualifying, "study": study.id}
            | {"dismissed": json.dumps(dismissed), "each": study.settings["per_item"]},
        ).rowcount
    )


def _is_duplicate(db: Connection, study: StoredStudy, person: Person, fabric: int, text: str) -> bool:
    exact = (
        "SELECT 1 FROM descriptions JOIN participants own ON own.id = participant WHERE (study, fingerprint) = (?, ?)"
    )
    near = (
        "SELECT text FROM descriptions WHERE text NOT NULL AND (participant = ? OR fabric = ?) ORDER BY id DESC LIMIT ?"
    )
    return bool(db.execute(exact, [study.id, checks.fingerprint(text)]).fetchone()) or checks.repeats(
        text, (other for (other,) in db.execute(near, [person.id, fabric, COMPARED]))
    )
