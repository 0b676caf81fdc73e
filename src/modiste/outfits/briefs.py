"""What `compose` is asked for, in the user's words."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Brief:
    want: Sequence[str] = ()
    without: Sequence[str] = ()
    where: Sequence[str] = ()
    slots: Sequence[str] = ()
    budget: float | None = None
    layer: bool = False

    @property
    def slot_names(self) -> list[str]:
        return [word.strip() for entry in self.slots for word in entry.split(",") if word.strip()]
