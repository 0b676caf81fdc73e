"""Auditing descriptions, and where that leaves each describer."""

import random
from sqlite3 import Connection

from modiste.errors import InputError, NotFoundError
from modiste.records import AuditVerdict, Entry, Participant, Standing, StudyKind
from modiste.studies.protocol import Audits, after_random_audits, passes_qualification
from modiste.studies.roster import Person, StoredStudy, people

_FATES = {Standing.ACCEPTED: "accepted", Standing.REJECTED: "rejected", Standing.FAILED: "rejected"}
_UNAUDITED = "participant = ? AND text NOT NULL AND verdict IS NULL AND qualifying = ?"


def standing(db: Connection, study: StoredStudy, person: Person) -> Standing:
    passed = person.qualified
    if passed is None:
        passed = passes_qualification(_audits(db, person, "qualifying"), study.settings["qualification"])
    if not passed:
        return Standing.QUALIFYING if passed is None else Standing.FAILED
    return after_random_audits(_audits(db, person, "drawn AND NOT qualifying"))


def participants(db: Connection, study: StoredStudy) -> list[Participant]:
    found = []
    for person in people(db, study):
        own, audits = standing(db, study, person), _audits(db, person, "drawn AND NOT qualifying")
        (written,) = db.execute("SELECT count(text) FROM descriptions WHERE participant = ?", [person.id]).fetchone()
        rating = round(audits.ratings / audits.count, 3) if audits.count else None
        found.append(
            Participant(
                person.name,
                person.link,
                written,
                standing=own,
                audited=audits.count,
                rejected=audits.rejected,
                rating=rating,
                to_audit=len(_waiting(db, person, own)),
                refusals=person.refusals,
            )
        )
    return found


def draw(db: Connection, study: StoredStudy, among: list[Person]) -> Entry | None:
    """One description, picked at random, of the describer who most needs it. It stays the pick until it is audited.

    Those who are qualifying come first, since they cannot go on meanwhile.
    """
    standings = {person: standing(db, study.must_be(StudyKind.DESCRIPTIONS), person) for person in among}
    waiting = {person: ids for person in among if (ids := _waiting(db, person, standings[person]))}
    if not waiting:
        return None
    person = min(waiting, key=lambda one: (standings[one] is not Standing.QUALIFYING, _audits(db, one, "drawn").count))
    drawn = [id for id, is_drawn in waiting[person] if is_drawn]
    chance = random.Random(f"{study.settings['seed']} {person.name} {len(waiting[person])}")
    id = drawn[0] if drawn else chance.choice(waiting[person])[0]
    db.execute("UPDATE descriptions SET drawn = 1 WHERE id = ?", [id])
    return entries(db, study, id)[0]


def audit(db: Connection, study: StoredStudy, id: int, verdict: str, rating: int) -> Entry:
    if verdict not in tuple(AuditVerdict):
        raise InputError(f"{verdict!r} is not a verdict. Choose from {', '.join(AuditVerdict)}.", "verdict")
    if rating not in range(1, 6):
        raise InputError(f"A rating is from 1 to 5, not {rating}.", "rating")
    entries(db, study, id)
    db.execute("UPDATE descriptions SET verdict = ?, rating = ? WHERE id = ?", [verdict, rating, id])
    return entries(db, study, id)[0]


def entries(db: Connection, study: StoredStudy, only: int | None = None) -> list[Entry]:
    """Every description that has been written, or `only` one, which must be there."""
    rows = db.execute(
        """SELECT own.id, item, name, text, own.qualifying, verdict, rating FROM descriptions own
        JOIN study_fabrics ON study_fabrics.id = fabric JOIN participants ON participants.id = participant
        WHERE participants.study = ?1 AND text NOT NULL AND (?2 IS NULL OR own.id = ?2) ORDER BY own.id""",
        [study.must_be(StudyKind.DESCRIPTIONS).id, None if only is None else str(only)],
    ).fetchall()
    if only is not None and not rows:
        raise NotFoundError(f"{study.name} has no description {only}.", "id")
    named = {row["name"] for row in rows}
    standings = {person.name: standing(db, study, person) for person in people(db, study) if person.name in named}
    found = []
    for id, item, name, text, qualifying, verdict, rating in rows:
        status = _FATES.get(standings[name], "pending")
        status = status if verdict is None else "accepted" if verdict == AuditVerdict.ACCEPTED else "rejected"
        found.append(Entry(id, item, name, text, bool(qualifying), verdict and AuditVerdict(verdict), rating, status))
    return found


def photo_of(db: Connection, study: StoredStudy, id: int) -> int:
    """The row of the photo that a description was written of."""
    entries(db, study, id)
    query = "SELECT photo FROM descriptions own JOIN study_fabrics ON study_fabrics.id = fabric WHERE own.id = ?"
    return db.execute(query, [id]).fetchone()[0]


def _waiting(db: Connection, person: Person, own: Standing) -> list[tuple[int, bool]]:
    """The descriptions that an audit could settle, and whether each has been drawn."""
    if own not in (Standing.QUALIFYING, Standing.AUDITING):
        return []
    query = f"SELECT id, drawn FROM descriptions WHERE {_UNAUDITED} ORDER BY id"
    main = db.execute(query, [person.id, False]).fetchall() if own is Standing.AUDITING else []
    return main or db.execute(query, [person.id, True]).fetchall()


def _audits(db: Connection, person: Person, condition: str) -> Audits:
    figures = "count(*), coalesce(sum(verdict != 'accepted'), 0), coalesce(sum(rating), 0)"
    query = f"SELECT {figures} FROM descriptions WHERE participant = ? AND verdict NOT NULL AND {condition}"
    return Audits(*db.execute(query, [person.id]).fetchone())
