"""A stylist for each request: the one for the whole of a small library, or one for a shortlist of a large."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from modiste.arrays import Flags, Integers
from modiste.errors import NoLookError
from modiste.outfits import shortlists
from modiste.outfits.briefs import Brief
from modiste.outfits.lessons import Shelf
from modiste.outfits.slots import BY_TYPE, wearing_place
from modiste.outfits.stylist import Stylist, check_count
from modiste.progress import Progress
from modiste.records import Look, Method, Review, Ruling, Unscored
from modiste.search.tuned import Tuned
from modiste.store.catalogue import Catalogue
from modiste.store.verdicts import judged_looks, passed_items


class Atelier:
    def __init__(self, tuned: Tuned, shelf: Callable[[Catalogue], Shelf], method: Method) -> None:
        self._tuned, self._shelf, self._method, self.catalogue = tuned, shelf, method, tuned.catalogue
        self._is_large = len(self.catalogue) >= shortlists.SHORTLISTED_FROM

    def stylist(self, named: Iterable[str], brief: Brief | None, seed: str = "") -> Stylist:
        """One who knows the `named` items and, given a `brief`, enough others to meet it."""
        if not self._is_large:
            return self._usual
        items = shortlists.shortlist(self._tuned, named, brief, seed)
        return self._for(items) if len(items) else self._usual

    def compose_all(self, count: int, brief: Brief, explain: bool, progress: Progress) -> Iterator[Look | Unscored]:
        """In order of the id that each look is around."""
        if not self._is_large:
            return self._usual.compose_all(count, brief, explain, progress)
        usable, answers, done = shortlists.availability(self._tuned, brief.where), list[Look | Unscored](), 0
        named = shortlists.shortlist(self._tuned, (), brief)
        for rack in shortlists.racks(self.catalogue, usable):
            stylist = self._for(items := np.union1d(rack, named))
            answers += stylist.compose_all(
                count,
                brief,
                explain,
                lambda stage, step, _, done=done: progress(stage, done + step, int(usable.sum())),  # type: ignore[misc]
                np.isin(items, rack),
            )
            done += len(rack)
        return iter(sorted(answers, key=lambda own: own.around or "" if isinstance(own, Look) else own.items[0]))

    def review(self, among: Integers, count: int) -> Review:
        """Looks around the next of some items that is in no approved look and has not been passed over."""
        check_count(count)
        with self._tuned.folder.reading() as db:
            approved, passed = judged_looks(db, Ruling.APPROVED), passed_items(db)
        waiting = np.zeros(len(self.catalogue), np.bool_)
        waiting[among] = shortlists.availability(self._tuned, ())[among]
        every, total = waiting.copy(), int(waiting.sum())
        waiting[self._present([id for look in approved for id in look])] = False
        unstyled = int(waiting.sum())
        waiting[self._present(list(passed))] = False
        review = Review(total, total - int(waiting.sum()), unstyled - int(waiting.sum()), None)
        if not waiting.any():
            return review
        (id,) = self.catalogue.ids_at(np.array([self._next(every, waiting)]))
        try:
            looks = self.stylist([id], Brief(), id).propose(id, count, approved)
        except NoLookError as error:
            return replace(review, item=id, error=str(error))
        return replace(review, item=id, looks=tuple(looks))

    def _next(self, every: Flags, waiting: Flags) -> int:
        """The category that is furthest behind has its turn, so that even a short review teaches something of each.

        Small things wait, since other items' looks take many of them in.
        """
        left, sizes = (self.catalogue.tally("categories", np.flatnonzero(own)) for own in (waiting, every))
        turn = max(left, key=lambda name: (name not in BY_TYPE, left[name] / sizes[name], -wearing_place(name)))
        return int((waiting & self.catalogue.having("categories", [turn])).argmax())

    def _present(self, ids: Sequence[str]) -> list[int]:
        return [place for id in ids if (place := self.catalogue.positions.get(id)) is not None]

    @cached_property
    def _usual(self) -> Stylist:
        """In a large library, it has a fixed draw of the items, from which every percentile's random looks come."""
        if not self._is_large:
            return Stylist(self._shelf(self.catalogue), self._tuned, self._method)
        part = self.catalogue.take(shortlists.shortlist(self._tuned, (), Brief()))
        return Stylist(self._shelf(part), self._tuned.following(part), self._method)

    def _for(self, items: Integers) -> Stylist:
        part = self.catalogue.take(items)
        return Stylist(self._shelf(part), self._tuned.following(part), self._method, self._usual.judge)
