"""Verdicts on looks, and the queue that walks the catalogue for them."""

from collections.abc import Collection, Sequence

from modiste.errors import InputError, about
from modiste.library.styling import Styling
from modiste.library.views import many
from modiste.records import Judged, Review, Ruling
from modiste.store import verdicts


class Reviewing(Styling):
    """A verdict replaces any earlier one on the same look."""

    def approve(self, items: Sequence[str]) -> Judged:
        """Keep a look as one to learn from, at the next `learn`."""
        return self.judge(items, Ruling.APPROVED)

    def reject(self, items: Sequence[str]) -> Judged:
        """Never compose this look again, and learn against it at the next `learn`."""
        return self.judge(items, Ruling.REJECTED)

    def hide(self, items: Sequence[str]) -> Judged:
        """Never compose this look again, and learn nothing from it."""
        return self.judge(items, Ruling.HIDDEN)

    def judge(self, items: Sequence[str], verdict: str | None) -> Judged:
        """`approved`, `rejected` or `hidden`. None takes the verdict back, even if the look's items are gone."""
        from modiste.outfits.importing import check_look

        if verdict is not None and verdict not in tuple(Ruling):
            raise InputError(f"{verdict!r} is not a verdict. Choose from {', '.join(Ruling)}.", "verdict")
        judged = Judged(tuple(check_look(many(items))), Ruling(verdict) if verdict else None)
        with about("items"):
            self.items(judged.items if verdict else ())
        with self._folder.writing(revise=False) as db:
            if not verdicts.rule(db, judged.items, judged.verdict) and verdict is None:
                raise InputError("You have given no verdict on this look.", "items")
        return judged

    def verdicts(self) -> list[Judged]:
        """Every look that has one."""
        with self._folder.reading() as db:
            return verdicts.read_verdicts(db)

    def review(
        self,
        *,
        category: str | Collection[str] = (),
        where: str | Sequence[str] = (),
        count: int = 3,
        method: str = "default",
    ) -> Review:
        """Looks around the next available item that is in no approved look and has not been passed over."""
        with self._atelier(method) as atelier:
            return atelier.review(self._chosen(atelier.catalogue, category, where), count)

    def pass_over(self, ids: str | Sequence[str]) -> None:
        """Leave items out of the review."""
        found = [item.id for item in self.items(ids)]
        with self._folder.writing(revise=False) as db:
            verdicts.set_passed(db, found, True)

    def restart_review(self) -> None:
        """Put the items that were passed over back in the queue."""
        with self._folder.writing(revise=False) as db:
            verdicts.set_passed(db, verdicts.passed_items(db), False)
