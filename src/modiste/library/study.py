"""One study: as its owner runs it, and as a participant meets it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from sqlite3 import Connection

from modiste.errors import InputError, OutOfTurnError, about
from modiste.library.studies import scale
from modiste.library.views import StrPath, many
from modiste.records import (
    CloseUp,
    Description,
    Entry,
    ExportReport,
    Participant,
    Preference,
    Scale,
    Step,
    StudyKind,
    StudySummary,
)
from modiste.store.folder import Folder
from modiste.store.photos import read_picture
from modiste.studies import auditing, describing, pairwise, roster
from modiste.studies.roster import Person, StoredStudy


class Study:
    def __init__(self, folder: Folder, name: str) -> None:
        self._folder, self.name = folder, name
        with self._open() as (_, study):
            self.name, self.kind = study.name, study.kind

    def __repr__(self) -> str:
        return f"<Study {self.name!r} of {self.kind}>"

    def summary(self) -> StudySummary:
        people = self.participants()
        with self._open() as (_, study):
            sizes = study.settings["items"], tuple(study.settings.get("methods", ())), len(people)
        return StudySummary(study.name, study.kind, study.open, study.added, *sizes, sum(p.answered for p in people))

    def participants(self) -> list[Participant]:
        with self._open() as (db, study):
            return (pairwise if study.kind is StudyKind.PAIRS else auditing).participants(db, study)

    def invite(self, names: str | Sequence[str]) -> list[Participant]:
        """A private link for each. Someone who has one already keeps it."""
        invited = set()
        with self._open(writing=True) as (db, study):
            for name in many(names):
                person, is_new = roster.add_person(db, study, name)
                invited.add(person.name)
                if is_new and study.kind is StudyKind.PAIRS:
                    pairwise.deal(db, study, person)
        return [person for person in self.participants() if person.name in invited]

    def revoke(self, participant: str) -> None:
        """End someone's link. Their answers stay, and inviting them again gives a new one."""
        with self._open(writing=True) as (db, study):
            db.execute(
                "UPDATE participants SET token = NULL WHERE id = ?", [roster.find_person(db, study, participant).id]
            )

    def close(self, *, undo: bool = False) -> None:
        """Take no more answers, or take them again."""
        with self._open(writing=True) as (db, study):
            db.execute("UPDATE studies SET open = ? WHERE id = ?", [undo, study.id])

    def delete(self, *, answers: bool = False) -> None:
        """One that has been answered is deleted only along with its `answers`."""
        if (count := self.summary().answers) and not answers:
            raise OutOfTurnError(f"{self.name} has {count:,} answers. To delete them too, add --answers.", "answers")
        with self._open(writing=True) as (db, study):
            db.execute("DELETE FROM studies WHERE id = ?", [study.id])

    def votes(self) -> list[Preference]:
        with self._open() as (db, study):
            return pairwise.votes(db, study)

    def scale(self, *, slope: float | None = None, out: StrPath | None = None) -> Scale:
        if not (votes := self.votes()):
            raise OutOfTurnError(f"Nobody has voted in {self.name} yet.")
        found, order = scale(votes, slope=slope, out=out), self.summary().methods
        return replace(found, scores=tuple(sorted(found.scores, key=lambda own: order.index(own.method))))

    def entries(self) -> list[Entry]:
        """Every description, with what became of it."""
        with self._open() as (db, study):
            return auditing.entries(db, study)

    def descriptions(self) -> list[Description]:
        """The accepted ones, as `tune` and `lexicon` take them."""
        accepted = (entry for entry in self.entries() if entry.status == "accepted")
        return [Description(e.description, e.item, e.describer, f"{self.name}, description {e.id}") for e in accepted]

    def next_audit(self, participant: str | None = None) -> Entry | None:
        """A description picked at random from those who need auditing. Only such picks count towards a standing."""
        with self._open(writing=True) as (db, study):
            among = [roster.find_person(db, study, participant)] if participant else roster.people(db, study)
            return auditing.draw(db, study.must_be(StudyKind.DESCRIPTIONS), among)

    def audit(self, id: int, verdict: str, rating: int) -> Entry:
        """`accepted`, or else `generic`, `wrong` or `grammar`; and a rating from 1 to 5."""
        with self._open(writing=True) as (db, study):
            return auditing.audit(db, study, id, verdict, rating)

    def fabric(self, id: int) -> tuple[bytes, tuple[CloseUp, ...]]:
        """The JPEG that a description was written of, and its close-ups."""
        with self._open() as (db, study):
            photo = auditing.photo_of(db, study, id)
            return read_picture(db, photo, "working"), describing.close_ups_of(db, photo)

    def qualify(self, participant: str, passed: bool | None = True) -> None:
        """Pass or fail a describer, whatever the audits of their qualification say. None leaves it to those."""
        with self._open(writing=True) as (db, study):
            person = roster.find_person(db, study.must_be(StudyKind.DESCRIPTIONS), participant)
            db.execute("UPDATE participants SET qualified = ? WHERE id = ?", [passed, person.id])

    def table(self, suffix: str, *, everything: bool = False) -> tuple[bytes, int]:
        """The votes, or the accepted descriptions, or `everything` written; and how many rows that is."""
        from modiste.reports.spreadsheets import as_table

        kind = Preference if self.kind is StudyKind.PAIRS else Entry
        records = (
            self.votes() if kind is Preference else [e for e in self.entries() if everything or e.status == "accepted"]
        )
        return as_table(suffix, [vars(record) for record in records], [field.name for field in fields(kind)]), len(
            records
        )

    def export(self, out: StrPath, *, everything: bool = False) -> ExportReport:
        """Write `table` to a `.csv`, `.tsv`, `.xlsx` or `.jsonl` file."""
        from modiste.reports.drawing import save

        content, count = self.table((path := Path(out).expanduser()).suffix, everything=everything)
        save(content, path)
        return ExportReport(str(path), count, "votes" if self.kind is StudyKind.PAIRS else "descriptions")

    @contextmanager
    def _open(self, writing: bool = False) -> Iterator[tuple[Connection, StoredStudy]]:
        with self._folder.writing(revise=False) if writing else self._folder.reading() as db:
            yield db, roster.find_study(db, self.name)


class Task:
    """An answer is on the disk before the call that gives it returns."""

    def __init__(self, folder: Folder, token: str) -> None:
        self._folder, self._token = folder, token
        with self._open() as (_, study, _):
            self.kind = study.kind

    def step(self) -> Step:
        """Where they left off."""
        is_pairs = self.kind is StudyKind.PAIRS
        with self._open(writing=not is_pairs) as opened:
            return (pairwise if is_pairs else describing).step(*opened)

    def begin(self) -> Step:
        """Say that the guidelines have been read."""
        with self._open(writing=True) as opened:
            describing.begin(*opened)
        return self.step()

    def vote(self, number: int, choice: str) -> Step:
        """`left`, `right` or `tie`."""
        with self._open(writing=True) as opened:
            pairwise.vote(*opened, number, choice)
        return self.step()

    def describe(self, number: int, text: str) -> Step:
        with self._open(writing=True) as opened, about("text"):
            refusal = describing.write(*opened, number, text)
        if refusal:
            raise InputError(refusal, "text")
        return self.step()

    def picture(self, number: int, side: str = "left") -> bytes:
        """A JPEG of the fabric, or of one side's look."""
        from modiste.reports.boards import board_file
        from modiste.reports.cards import Card

        with self._open() as (db, study, person):
            if study.kind is StudyKind.DESCRIPTIONS:
                return read_picture(db, describing.photo_shown(db, person, number), "working")
            pieces = [
                Card("", "", category, (), read_picture(db, photo, "working"), read_picture(db, photo, "mask"))
                for category, photo in pairwise.shown(db, person, number, side)
            ]
        return board_file(pieces, whole=False)  # Backdrops from one shoot would give an original outfit away.

    @contextmanager
    def _open(self, writing: bool = False) -> Iterator[tuple[Connection, StoredStudy, Person]]:
        with self._folder.writing(revise=False) if writing else self._folder.reading() as db:
            yield db, *roster.holder_of(db, self._token)
