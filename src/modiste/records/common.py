"""What every kind of result shares."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any


class Record:
    def as_dict(self: Any) -> dict[str, Any]:
        """The record as plain values, as `--json` prints it."""
        return asdict(self)


@dataclass(frozen=True)
class Skipped(Record):
    """An input that was left out while the rest went ahead."""

    where: str
    reason: str


@dataclass(frozen=True)
class Estimate(Record):
    """A figure with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Evaluation(Record):
    """One method's results."""

    method: str
    measures: Mapping[str, Estimate]
    questions: int
    unanswered: int
    """Questions that name an item the library lacks. They are left out of the measures."""
    overlap: int
    """Questions whose true outfit was learned from, or whose item was tuned on."""
    seed: int
    model: str
    note: str | None = None
    """Why there are no measures."""
    task: str = "outfits"
    subset: bool = False
    """True if some questions went unanswered, so that the figures cannot be set beside published ones."""
