"""A method's scorer, at work on the library's present items."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from modiste.arrays import Flags, Integers, best_first
from modiste.errors import InputError, NoLookError, about
from modiste.language.garments import general_type, recognise
from modiste.outfits.briefs import Brief
from modiste.outfits.composer import BRISK, Composer, Spread
from modiste.outfits.conditions import Condition, exclusion
from modiste.outfits.explaining import explained, weaknesses
from modiste.outfits.importing import check_look
from modiste.outfits.judging import Judge
from modiste.outfits.lessons import Shelf
from modiste.outfits.slots import BY_TYPE, Planner, is_whole
from modiste.outfits.wishes import Granter, Wish
from modiste.partition.attributes import CATEGORIES
from modiste.partition.shots import Shots
from modiste.progress import Progress
from modiste.records import Look, Method, Ruling, Swap, Unscored
from modiste.search.filters import passing
from modiste.search.tuned import Tuned
from modiste.store.catalogue import items_at, position_of
from modiste.store.outfits import outfits_by_id
from modiste.store.photos import Analysis
from modiste.store.verdicts import judged_looks

MAX_LOOKS = 1000
MAX_SLOTS = 12
LOOKS_AHEAD = 100
"""A review shares pieces out as if this many more looks were to be approved."""

Finder = Callable[[str], int | Analysis]
"""From what a user calls an item to its position in the catalogue, or to the analysis of a photo outside it."""


class Stylist:
    def __init__(self, shelf: Shelf, tuned: Tuned, method: Method, reference: Judge | None = None) -> None:
        """Percentiles come from the `reference`, if it has every category of a look."""
        self._shelf, self.catalogue, self._tuned = shelf, shelf.catalogue, tuned
        self.scorer, self._habits = shelf.schooling(method)
        self.judge = Judge(self.scorer, self.catalogue.ids.tolist(), reference=reference)
        # Not a method, which would make a cycle: a large library's stylists must go as soon as they have answered.
        self.position = partial(position_of, shelf.folder, self.catalogue)
        self._granter = Granter(tuned, self.position)

    def score(
        self, outfits: Sequence[Sequence[str] | InputError], find: Finder, explain: bool
    ) -> list[Look | Unscored]:
        """An answer for each outfit, in order."""
        rows: dict[str, int] = {}
        guests: dict[str, Analysis] = {}

        def resolve(names: Sequence[str] | InputError) -> list[int] | Unscored:
            if isinstance(names, InputError):
                return Unscored((), str(names))
            try:
                for name in (name for name in check_look(names) if name not in rows):
                    found = find(name)
                    rows[name] = found if isinstance(found, int) else len(self.catalogue) + len(guests)
                    if not isinstance(found, int):
                        guests[name] = found
            except InputError as error:
                return Unscored(tuple(names), str(error))
            return [rows[name] for name in names]

        resolved, judge = list(map(resolve, outfits)), self.judge
        if guests:
            scorer = self.scorer.with_guests(Shots.analysed(list(guests.values())))
            judge = Judge(scorer, [*judge.ids, *guests], len(self.catalogue), reference=judge)
        planner = self._planner(Brief()) if explain else None
        looks = iter(self._looks(judge, [entry for entry in resolved if isinstance(entry, list)], planner))
        return [next(looks) if isinstance(entry, list) else entry for entry in resolved]

    def compose(self, pinned: Sequence[str], count: int, brief: Brief) -> list[Look]:
        check_count(count)
        with about("pinned"):
            pins = [self.position(id) for id in dict.fromkeys(pinned)]
        planner = self._planner(brief)
        return self._best_first(self._composer(brief).compose(pins, planner.plans(pins), count), planner, brief.budget)

    def propose(self, id: str, count: int, approved: Sequence[Sequence[str]]) -> list[Look]:
        """For a review. Pieces are used less the more `approved` looks they are in, and last if refused beside `id`."""
        item, planner, composer = self.position(id), self._planner(Brief()), self._composer(Brief())
        spread = Spread(composer.designs, np.array([item]), 1, len(approved) + LOOKS_AHEAD)
        for look in approved:
            spread.record([place for own in look if (place := self.catalogue.positions.get(own)) is not None])
        tried = [piece for look in self._refused() if item in look for piece in look]
        outfits = composer.compose([item], planner.plans([item]), count, spread=spread.cost, tried=tried)
        return [replace(look, around=id) for look in self._best_first(outfits, planner, None)]

    def alternatives(self, items: Sequence[str], piece: str, count: int, brief: Brief) -> list[Swap]:
        """What could take one piece's place under the same conditions, best first."""
        check_count(count)
        with about("items"):
            rows = list(map(self.position, check_look(items)))
        if piece not in items:
            raise InputError(f"{piece!r} is not in this look.", "piece")
        rest = [row for row in rows if row != self.position(piece)]
        pool = self._alternatives(self.judge, self._planner(brief), brief.budget, rows, self.position(piece))
        scores = self.scorer.completions(rest, pool := self._composer(brief).replacements(rest, pool))
        return [Swap(self.catalogue.ids[pool[n]], round(float(scores[n]), 4)) for n in best_first(scores, count)]

    def compose_all(
        self, count: int, brief: Brief, explain: bool, progress: Progress, only: Flags | bool = True
    ) -> Iterator[Look | Unscored]:
        """`count` looks around each available item, or `only` some, in order of id. One that fits none gets why."""
        check_count(count)
        planner, composer = self._planner(brief), self._composer(brief)
        styled = np.flatnonzero(planner.available & only)
        if not len(styled):
            raise NoLookError("No item can be styled: none is in stock, wearable and within the conditions.")
        spread, found = Spread(composer.designs, styled, count), dict[int, list[list[int]] | str]()
        # Shuffled, so that the best partners do not all go to the first ids.
        for done, item in enumerate(np.random.default_rng(0).permutation(styled).tolist(), 1):
            try:
                found[item] = outfits = composer.compose([item], planner.plans([item]), count, BRISK, spread.cost)
                for outfit in outfits:
                    spread.record([piece for piece in outfit if piece != item])
            except NoLookError as error:
                found[item] = str(error)
            progress("Styling", done, len(styled))
        every = [outfit for item in styled.tolist() if not isinstance(own := found[item], str) for outfit in own]
        looks = iter(self._looks(self.judge, every, planner if explain else None, brief.budget))
        for item in styled.tolist():
            id, own = self.catalogue.ids[item], found[item]
            if isinstance(own, str):
                yield Unscored((id,), own)
            else:
                yield from sorted(
                    (replace(self._marked(next(looks)), around=id) for _ in own), key=lambda look: -look.score
                )

    def restocked(self, outfits: Sequence[Sequence[str] | InputError]) -> list[Look | Unscored]:
        """Each look as it can be bought today: a piece that cannot gives way to the best of its kind."""
        planner, catalogue = self._planner(Brief()), self.catalogue

        def mended(ids: Sequence[str]) -> list[str]:
            rows = [self.position(id) for id in ids]
            for place, row in enumerate(rows):
                if not (catalogue.in_stock[row] and catalogue.published[row]):
                    if not len(pool := self._alternatives(self.judge, planner, None, rows, row)) or len(rows) < 2:
                        raise InputError(f"{ids[place]} cannot be bought, and nothing can take its place.")
                    rows[place] = int(pool[self.scorer.completions(rows[:place] + rows[place + 1 :], pool).argmax()])
            return catalogue.ids[rows].tolist()

        lists: list[Sequence[str] | InputError] = []
        for ids in outfits:
            try:
                lists.append(ids if isinstance(ids, InputError) else mended(ids))
            except InputError as error:
                lists.append(error)
        return self.score(lists, self.position, explain=False)

    def _planner(self, brief: Brief) -> Planner:
        conditions = [exclusion(word, self.catalogue, self._granter) for word in brief.without]
        conditions += [
            Condition(passing(self._shelf.folder, self.catalogue, text), f"fails {text}") for text in brief.where
        ]
        if brief.budget is not None:
            if not 0 <= brief.budget < math.inf:
                raise InputError(f"A budget is an amount of 0 or more, not {brief.budget}.", "budget")
            conditions.append(Condition(~np.isnan(self.catalogue.prices), "has no price to hold to a budget"))
        words = brief.slot_names
        if unknown := [word for word in words if recognise(word) is None]:
            raise InputError(
                f"{unknown[0]!r} is not a slot. Name categories or types, as in top,bottom,boots.", "slots"
            )
        wishes = [Wish.parse(text) for text in brief.want if text.strip()]
        if len(words) + len(wishes) > MAX_SLOTS:
            raise InputError(f"Ask for up to {MAX_SLOTS} slots and wishes.", "want")
        slots = [kind for word in words if (kind := recognise(word))]
        return Planner(self.catalogue, self._habits, self._granter, conditions, wishes, slots or None, brief.layer)

    def _composer(self, brief: Brief) -> Composer:
        return Composer(self.scorer, self.catalogue, self._refused(), brief.budget, brief.layer)

    def _refused(self) -> list[list[int]]:
        with self._shelf.folder.reading() as db:
            looks, positions = judged_looks(db, Ruling.REJECTED, Ruling.HIDDEN), self.catalogue.positions
        return [[positions[id] for id in look] for look in looks if all(id in positions for id in look)]

    def _best_first(self, outfits: list[list[int]], planner: Planner, budget: float | None) -> list[Look]:
        looks = map(self._marked, self._looks(self.judge, outfits, planner, budget))
        return sorted(looks, key=lambda look: -look.score)

    def _marked(self, look: Look) -> Look:
        return replace(
            look, partial=not is_whole({str(self.catalogue.categories[self.position(id)]) for id in look.items})
        )

    def _looks(
        self, judge: Judge, outfits: list[list[int]], planner: Planner | None, budget: float | None = None
    ) -> list[Look]:
        """Explained if there is a `planner`, which says what may replace a piece."""
        looks = judge.looks(outfits)
        if planner is None:
            return looks
        own = sorted({row for rows in outfits for row in rows if row < len(self.catalogue)})
        found = dict(zip(own, self._tuned.findings(np.array(own, np.intp)), strict=True))
        folder, catalogue = self._shelf.folder, self.catalogue
        swaps = list(weaknesses(looks, outfits, judge.scorer, partial(self._alternatives, judge, planner, budget)))
        own = sorted({*own, *(swap.replacement for swap in swaps if swap.replacement is not None)})
        labels = {row: item.label for row, item in zip(own, items_at(folder, catalogue, own), strict=True)}

        def name(row: int) -> tuple[str, str]:
            return judge.ids[row], labels.get(row) or f"photo {Path(judge.ids[row]).name}"

        # A shop's own outfits are not the public's to see.
        backers = [judge.scorer.backing(rows) if catalogue.public is None else [] for rows in outfits]
        with folder.reading() as db:
            backing = [outfits_by_id(db, ids) for ids in backers]
        return [explained(*own, name, found) for own in zip(looks, outfits, swaps, backing, strict=True)]

    def _alternatives(
        self, judge: Judge, planner: Planner, budget: float | None, look: list[int], piece: int
    ) -> Integers:
        """The items that could take a piece's place under the same conditions."""
        own = [item for item in look if item < len(self.catalogue)]
        slot = general_type(CATEGORIES[judge.scorer.categories[piece]])
        if piece in own:
            kind = planner.slot_of(piece)
            asked = [*(planner.slots or ()), *(wish.slot for wish in planner.wishes)]
            slot = kind if kind.category in BY_TYPE or kind in asked else slot
        pool: Integers = np.empty(0, np.intp)
        with suppress(NoLookError):
            pool = planner.pool(slot, planner.wearers(own)[0])
            pool = pool[(pool[:, None] != look).all(axis=1)]
        prices = self.catalogue.prices
        return pool if budget is None else pool[prices[pool] <= budget + 1e-6 - prices[look].sum() + prices[piece]]


def check_count(count: int) -> None:
    if not 1 <= count <= MAX_LOOKS:
        raise InputError(f"Ask for 1 to {MAX_LOOKS} looks, not {count}.", "count")
