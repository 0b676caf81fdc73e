"""Studies, their participants, and what comes of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from modiste.records.common import Record, Skipped

TIE = "tie"


class StudyKind(StrEnum):
    PAIRS = "pairs"
    DESCRIPTIONS = "descriptions"


class Choice(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    TIE = "tie"


class AuditVerdict(StrEnum):
    ACCEPTED = "accepted"
    GENERIC = "generic"
    WRONG = "wrong"
    GRAMMAR = "grammar"


class Standing(StrEnum):
    """Where a describer stands."""

    QUALIFYING = "qualifying"
    FAILED = "failed"
    AUDITING = "auditing"
    ACCEPTED = "accepted"
    """And so are their descriptions that nobody has audited."""
    REJECTED = "rejected"


class Stage(StrEnum):
    """What a participant's link shows."""

    GUIDELINES = "guidelines"
    QUALIFYING = "qualifying"
    WAITING = "waiting"
    WORKING = "working"
    FINISHED = "finished"
    CLOSED = "closed"


@dataclass(frozen=True)
class StudySummary(Record):
    name: str
    kind: StudyKind
    open: bool
    added: str
    """When, in UTC."""
    items: int
    methods: tuple[str, ...]
    participants: int
    answers: int


@dataclass(frozen=True)
class Participant(Record):
    name: str
    link: str | None
    """The path of their private page on the studio's address; None once it is revoked."""
    answered: int
    total: int | None = None
    """Of a pairwise study. The rest are of a description study."""
    standing: Standing | None = None
    audited: int = 0
    """At random. Only these decide a standing."""
    rejected: int = 0
    rating: float | None = None
    to_audit: int = 0
    refusals: int = 0
    """Texts that were turned back as duplicates or pasted guidelines."""


@dataclass(frozen=True)
class Example(Record):
    text: str
    good: bool
    why: str


@dataclass(frozen=True)
class Guidelines(Record):
    introduction: str
    do: tuple[str, ...]
    avoid: tuple[str, ...]
    examples: tuple[Example, ...]
    fewest_words: int
    most_words: int


@dataclass(frozen=True)
class CloseUp(Record):
    """As shares of the picture's width and height."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Step(Record):
    """All that a participant is told. It names no method, item or other person."""

    kind: StudyKind
    participant: str
    stage: Stage
    answered: int
    total: int | None = None
    number: int | None = None
    """Of the question that is open."""
    guidelines: Guidelines | None = None
    close_ups: tuple[CloseUp, ...] = ()


@dataclass(frozen=True)
class Entry(Record):
    """A participant's description, and what became of it."""

    id: int
    item: str
    describer: str
    description: str
    qualifying: bool
    verdict: AuditVerdict | None
    rating: int | None
    status: str
    """`accepted`, `rejected` or `pending`: by its own audit, or else by its describer's standing."""


@dataclass(frozen=True)
class Preference(Record):
    """One vote between two methods."""

    a: str
    b: str
    winner: str
    """One of the two, or `tie`."""
    observation: str | None = None
    """Votes on one pair that share this are averaged and count once, as do a participant's two showings."""
    participant: str | None = None
    around: str | None = None


@dataclass(frozen=True)
class Scaled(Record):
    """A method's Thurstone score, with its 95% interval."""

    method: str
    score: float
    low: float
    high: float
    preferred_to: Mapping[str, float]
    """Its column of the percentage matrix: how often it beat each other method, from 0 to 1."""


@dataclass(frozen=True)
class Scale(Record):
    scores: tuple[Scaled, ...]
    slope: float
    observations: int
    """The fewest of any pair that was compared."""
    skipped: tuple[Skipped, ...] = ()
