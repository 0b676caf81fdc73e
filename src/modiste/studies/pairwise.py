"""The pairwise outfit study (Feng et al., section 4.2): blind, with every pair shown twice."""

import json
import random
from collections.abc import Mapping, Sequence
from itertools import combinations
from sqlite3 import Connection

from modiste.errors import InputError, NotFoundError, OutOfTurnError
from modiste.records import TIE, Category, Choice, Participant, Preference, Stage, Step, StudyKind
from modiste.store.catalogue import Catalogue
from modiste.studies.roster import Person, StoredStudy, add_study, people

MAX_TRIALS = 10_000

Looks = Mapping[int, Mapping[str, Sequence[int]]]
"""For each item's position, each method's look around it."""


def check_size(items: int, methods: int) -> None:
    if items * methods * (methods - 1) > MAX_TRIALS:
        raise InputError(
            f"That would ask each participant more than {MAX_TRIALS:,} questions. Use fewer items.", "count"
        )


def start(db: Connection, name: str, catalogue: Catalogue, looks: Looks, seed: int) -> None:
    methods = list(next(iter(looks.values())))
    study = add_study(db, name, StudyKind.PAIRS, {"methods": methods, "items": len(looks), "seed": seed})
    for around, own in looks.items():
        for method, look in own.items():
            pieces = [(catalogue.ids[n], catalogue.categories[n], int(catalogue.photos[n])) for n in look]
            # In an order that depends on the pieces alone, so that it gives no method away.
            row = [study.id, catalogue.ids[around], method, json.dumps(sorted(pieces, key=lambda piece: piece[1:]))]
            db.execute("INSERT INTO study_looks VALUES (?, ?, ?, ?)", row)


def deal(db: Connection, study: StoredStudy, person: Person) -> None:
    """Every pair once, in their own order and on random sides; then every pair again, reshuffled and changed over."""
    chance = random.Random(f"{study.settings['seed']} {person.name}")
    items = db.execute("SELECT DISTINCT around FROM study_looks WHERE study = ? ORDER BY around", [study.id])
    first = [
        (around, *chance.sample(pair, 2)) for (around,) in items for pair in combinations(study.settings["methods"], 2)
    ]
    second = [(around, right, left) for around, left, right in first]
    trials = [*chance.sample(first, len(first)), *chance.sample(second, len(second))]
    db.executemany(
        "INSERT INTO trials VALUES (?, ?, ?, ?, ?, NULL)", [(person.id, n, *trial) for n, trial in enumerate(trials, 1)]
    )


def participants(db: Connection, study: StoredStudy) -> list[Participant]:
    return [Participant(person.name, person.link, *_progress(db, person)) for person in people(db, study)]


def step(db: Connection, study: StoredStudy, person: Person) -> Step:
    answered, total = _progress(db, person)
    stage = Stage.FINISHED if answered == total else Stage.WORKING if study.open else Stage.CLOSED
    return Step(study.kind, person.name, stage, answered, total, answered + 1 if stage is Stage.WORKING else None)


def vote(db: Connection, study: StoredStudy, person: Person, number: int, choice: str) -> None:
    """On the open question, or again on the one before it, to mend a slip."""
    study.must_be(StudyKind.PAIRS).must_be_open()
    if choice not in tuple(Choice):
        raise InputError(f"{choice!r} is not a choice. Choose from {', '.join(Choice)}.", "choice")
    answered, total = _progress(db, person)
    if not max(1, answered) <= number <= min(answered + 1, total):
        raise OutOfTurnError("That question is not the open one. Reload the page to carry on.", "number")
    db.execute("UPDATE trials SET choice = ? WHERE (participant, number) = (?, ?)", [choice, person.id, number])


def shown(db: Connection, person: Person, number: int, side: str) -> list[tuple[Category, int]]:
    """The category and the photo of each piece on one side of a trial."""
    row = db.execute(
        """SELECT pieces FROM trials JOIN study_looks USING (around) WHERE (participant, number, study) = (?, ?, ?)
        AND method = CASE ? WHEN 'left' THEN left_method WHEN 'right' THEN right_method END""",
        [person.id, number, person.study, side],
    ).fetchone()
    if row is None:
        raise NotFoundError("This task has no such picture.", "number")
    return [(Category(category), photo) for _, category, photo in json.loads(row[0])]


def votes(db: Connection, study: StoredStudy) -> list[Preference]:
    rows = db.execute(
        """SELECT left_method, right_method, choice, name, around, participant
        FROM trials JOIN participants ON id = participant WHERE study = ? AND choice NOT NULL ORDER BY id, number""",
        [study.must_be(StudyKind.PAIRS).id],
    )
    observations: dict[object, int] = {}
    return [
        Preference(
            left,
            right,
            {Choice.LEFT: left, Choice.RIGHT: right}.get(choice, TIE),
            str(observations.setdefault((person, around, *sorted((left, right))), len(observations) + 1)),
            name,
            around,
        )
        for left, right, choice, name, around, person in rows
    ]


def _progress(db: Connection, person: Person) -> tuple[int, int]:
    answered, total = db.execute(
        "SELECT count(choice), count(*) FROM trials WHERE participant = ?", [person.id]
    ).fetchone()
    return answered, total
