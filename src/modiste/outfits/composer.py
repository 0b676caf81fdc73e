"""Searching for the best distinct looks (Feng et al., section 3.2, with a beam for the exhaustive search)."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from modiste.arrays import Floats, Integers, best_first
from modiste.outfits.scorer import Pieces, Scorer
from modiste.outfits.slots import WEARING_ORDER, Plan
from modiste.store.catalogue import Catalogue

BEAM = 64
OPENERS = 600
"""With nothing pinned, a look starts from this many of its first slot's best-connected items."""
WORN_AGAIN = 1000.0
"""Far above any score: an item returns in a later look only when its slot has run out of others."""
ANOTHER_TURN = 20.0
"""Dresses and separates take turns: a look with fewer pairs finds a high mean more easily."""


class Slot:
    """A pool of candidates, with each item's affinity to them worked out once, when first needed."""

    def __init__(self, pool: Integers, affinity: Callable[[Integers, Integers], Floats]) -> None:
        self.pool, self._affinity = pool, affinity
        self._rows: dict[int, Floats] = {}

    def gains(self, looks: Integers) -> Floats:
        """(looks, pool): the sum of each candidate's pair scores with the items of each look."""
        items, place = np.unique(looks, return_inverse=True)
        if unseen := [item for item in items.tolist() if item not in self._rows]:
            self._rows.update(zip(unseen, self._affinity(np.array(unseen), self.pool), strict=True))
        rows = np.array([self._rows[item] for item in items.tolist()]).reshape(len(items), len(self.pool))
        return rows[place.reshape(looks.shape)].sum(axis=1)


class Composer:
    """Finds the best look, marks its pieces and their recolours as worn, and goes again."""

    def __init__(self, scorer: Scorer, pieces: Pieces, catalogue: Catalogue, pinned: Sequence[int]) -> None:
        self._scorer, self._pieces, self._catalogue, self._pinned = scorer, pieces, catalogue, list(pinned)
        self._designs = _designs(catalogue)
        self._wears = np.zeros(len(catalogue), np.float32)
        self._seen: set[frozenset[int]] = set()
        self._slots: dict[bytes, Slot] = {}

    def compose(self, plans: Sequence[Plan], count: int) -> list[list[int]]:
        """Up to `count` looks, each in wearing order; fewer if no more are distinct."""
        looks: list[list[int]] = []
        turns = [0] * len(plans)
        while len(looks) < count and (found := {n: best for n, plan in enumerate(plans) if (best := self._best(plan))}):
            chosen = max(found, key=lambda n: found[n][0] - ANOTHER_TURN * turns[n])
            look = found[chosen][1]
            turns[chosen] += 1
            self._seen.add(self._identity(look, plans[chosen]))
            self._wears[self._designs[look[len(self._pinned) :]]] += 1
            looks.append(sorted(look, key=lambda item: WEARING_ORDER.index(self._catalogue.categories[item])))
        return looks

    def _best(self, plan: Plan) -> tuple[float, list[int]] | None:
        """The plan's best unseen look, and its merit: its score, less the cost of wearing its base again."""
        looks: Integers = np.array([self._pinned], np.intp)
        merits: Floats = np.zeros(1)
        # Extras come after the base, so a beam wider than the looks so far always holds an unseen base.
        width = BEAM + len(self._seen)
        defining = len(plan.base) or len(plan.usual)
        for step, pool in enumerate([*plan.base, *plan.usual], 1):
            slot = self._slot(pool)
            if looks.size:
                options = (merits[:, None] + slot.gains(looks) - self._cost(pool)).ravel()
                kept = best_first(options, width)
                looks, merits = np.column_stack([looks[kept // len(pool)], pool[kept % len(pool)]]), options[kept]
            else:
                ease = self._scorer.graph.connectedness(self._pieces.neighbours, pool) - self._cost(pool)
                openers = pool[best_first(ease, max(OPENERS, width))]
                looks, merits = openers[:, None], -self._cost(openers)
            if step == defining:
                unseen = [self._identity(look, plan) not in self._seen for look in looks.tolist()]
                looks, merits = looks[unseen], merits[unseen]
                if not len(looks):
                    return None
        look = looks[0].tolist()
        if self._identity(look, plan) in self._seen:
            return None
        score, look = self._with_extras(look, plan.occasional)
        base = np.array(look[len(self._pinned) :][: len(plan.base)], np.intp)
        return score - float(self._cost(base).mean() if len(base) else 0), look

    def _with_extras(self, look: list[int], pools: Sequence[Integers]) -> tuple[float, list[int]]:
        """Add an item from each pool where that raises the score."""
        first, second = np.array(list(combinations(look, 2))).T
        total, pairs = float(self._scorer.parts(self._pieces, first, second).sum()), len(first)
        for pool in pools:
            gains = self._slot(pool).gains(np.array([look]))[0]
            costs = self._cost(pool)
            best = int((gains - costs).argmax())
            if gains[best] / len(look) > total / pairs:
                total, pairs, look = total + float(gains[best]), pairs + len(look), [*look, int(pool[best])]
        return total / pairs, look

    def _identity(self, look: list[int], plan: Plan) -> frozenset[int]:
        """Two looks are the same unless their base differs, or, where that is all pinned, their usual extras."""
        return frozenset(self._designs[look[len(self._pinned) :][: len(plan.base) or len(plan.usual)]].tolist())

    def _cost(self, items: Integers) -> Floats:
        return WORN_AGAIN * self._wears[self._designs[items]].astype(np.float64)

    def _slot(self, pool: Integers) -> Slot:
        slot = Slot(pool, lambda rows, columns: self._scorer.affinity(self._pieces, rows, columns))
        return self._slots.setdefault(pool.tobytes(), slot)


def _designs(catalogue: Catalogue) -> Integers:
    """A number per item, shared by recolours of one style and by items that have the same photo."""
    numbers: dict[object, int] = {}
    keys = zip(catalogue.styles, catalogue.photos.tolist(), catalogue.categories.tolist(), strict=True)
    return np.array(
        [numbers.setdefault((style or photo, category), len(numbers)) for style, photo, category in keys], np.intp
    )
