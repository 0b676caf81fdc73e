"""Choosing looks one after another, each as good as it can be while unlike those before."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from modiste.arrays import Flags, Floats, Integers
from modiste.errors import NoLookError
from modiste.language.garments import recognise
from modiste.outfits.scorer import Scorer
from modiste.outfits.searching import ENUMERATED, Problem, beam, exhaustive
from modiste.outfits.slots import BY_TYPE, EXTRAS, WEARING_ORDER, Plan
from modiste.records import Category
from modiste.store.catalogue import Catalogue

WORN_AGAIN = 1e4
"""Far above any score: an item returns in a later look only when its slot has run out of others."""
FEW, WORN_AGAIN_OF_FEW = 4, 2.0
"""With so few coats, shoes or bags to choose from, wearing one again beats wearing the wrong one."""
ANOTHER_TURN = 200.0
"""Dresses and separates take turns: a look with fewer pairs finds a high mean more easily."""
LOYALTY = 2.0
"""When looks are shared out, a piece's pair with the styled item counts this many more times. Otherwise a set of
pieces that match each other would be the best look around anything."""
MOST_PASSED = 500
"""The beam is widened by as many looks as have been rejected, up to this."""


@dataclass(frozen=True)
class Effort:
    beam: int
    revised: int
    enumerated: int


THOROUGH, BRISK = Effort(128, 64, ENUMERATED), Effort(8, 0, 4000)

Cost = Callable[[Integers], Floats]
"""What it costs a look's merit to use each item of a pool."""


class Composer:
    def __init__(
        self, scorer: Scorer, catalogue: Catalogue, rejected: Iterable[Sequence[int]], budget: float | None, layer: bool
    ) -> None:
        self._scorer, self._catalogue, self._budget = scorer, catalogue, budget
        self.designs, by_type = catalogue.kept("designs", None, lambda: _designs(catalogue))
        """A number per item, shared by recolours of one style and by items that have the same photo."""
        self._twins = self.designs if layer else by_type
        self._is_extra = catalogue.having("categories", EXTRAS)
        self._is_body = ~self._is_extra & ~catalogue.having("categories", [Category.SHOES])
        self._rejected = {frozenset(look) for look in rejected}
        self._refused = set[int]()
        """The marks of the rejected looks, and 1 more than those of their bases."""
        for look in (np.array([list(own)]) for own in self._rejected):
            self._refused |= {int(_marks(look)[0]), int((_marks(look, ~self._is_extra[look]) + 1)[0])}
        self._turns = Counter[Plan]()

    def compose(
        self,
        pinned: list[int],
        plans: Sequence[Plan],
        count: int,
        effort: Effort = THOROUGH,
        spread: Cost | None = None,
        tried: Iterable[int] = (),
    ) -> list[list[int]]:
        """Up to `count` looks, each in wearing order; fewer if no more are distinct. Items `tried` come last."""
        self._check_budget(pinned, plans)
        wears, seen, looks = np.zeros(len(self.designs)), set[int](), list[list[int]]()
        wears[self.designs[list(tried)]] = 1

        def cost(pool: Integers) -> Floats:
            is_scarce = len(pool) <= FEW and not self._is_body[pool[0]]
            costs = (WORN_AGAIN_OF_FEW if is_scarce else WORN_AGAIN) * wears[self.designs[pool]] + (
                spread(pool) if spread else 0
            )
            if spread and not self._scorer.by_spread:
                costs -= LOYALTY * self._scorer.affinity(np.array(pinned), pool).sum(axis=0)
            return costs

        while len(looks) < count:
            found = {plan: best for plan in plans if (best := self._best(pinned, plan, cost, seen, effort))}
            if not found:
                break
            fewest = min(self._turns[plan] for plan in found)
            plan = max(found, key=lambda plan: found[plan][0] - ANOTHER_TURN * (self._turns[plan] > fewest))
            look = found[plan][1]
            self._turns[plan] += 1
            seen.update(self._identities(np.array([look[len(pinned) :]], np.intp), plan).tolist())
            wears[self.designs[look[len(pinned) :]]] += 1
            looks.append(sorted(look, key=lambda item: WEARING_ORDER.index(self._catalogue.categories[item])))
        if not looks:
            raise NoLookError("No look fits: each that could be made has been rejected, or holds two of one slot.")
        return looks

    def replacements(self, rest: list[int], pool: Integers) -> Integers:
        """Those of a pool that may join the rest of a look: no twin of it, and none that makes a look ruled out."""
        pool, given = pool[~np.isin(self._twins[pool], self._twins[rest])], frozenset(rest)
        refused = [item for look in self._rejected if len(look - given) == 1 and given < look for item in look - given]
        return pool[~np.isin(pool, refused)]

    def _best(
        self, pinned: list[int], plan: Plan, cost: Cost, seen: set[int], effort: Effort
    ) -> tuple[float, list[int]] | None:
        """The plan's best new look, and its merit: its score, less the cost of the pieces that it needs."""

        def are_new(looks: Integers) -> Flags:
            is_base = ~self._is_extra[looks]
            base_is_open = is_base[:, len(pinned) :].sum(axis=1) > 0
            refused = _among(_marks(looks, is_base | ~base_is_open[:, None]) + base_is_open, self._refused)
            return ~refused & ~_among(self._identities(looks[:, len(pinned) :], plan), seen)

        def search(pools: Sequence[Integers]) -> list[int] | None:
            if len(pinned) + len(pools) < 2 or not pools:
                return pinned if len(pinned) > 1 and are_new(np.array([pinned]))[0] else None
            costs, defining = [cost(pool) for pool in pools], len(plan.needed) or len(pools)
            problem = Problem(
                pinned, pools, costs, self._twins, self._catalogue.prices, self._budget, defining, are_new
            )
            if self._scorer.by_spread:
                return exhaustive(self._scorer, problem, effort.enumerated)
            # Wider than the looks that are ruled out, so that it always holds a new one if there is any.
            return beam(
                self._scorer, problem, effort.beam + len(seen) + min(len(self._rejected), MOST_PASSED), effort.revised
            )

        look, optional = search([*plan.needed, *plan.usual]), plan.occasional
        if look is None and self._budget is not None and plan.usual:  # The budget comes before habit.
            look, optional = search(plan.needed), [*plan.usual, *plan.occasional]
        if look is None:
            return None
        filled = zip(plan.needed, look[len(pinned) :], strict=False)
        dues = sum(float(cost(pool)[np.searchsorted(pool, item)]) for pool, item in filled) / max(1, len(plan.needed))
        score, look = self._with_extras(look, optional, cost)
        return score - dues, look

    def _with_extras(self, look: list[int], pools: Sequence[Integers], cost: Cost) -> tuple[float, list[int]]:
        """Add an item from each pool where that raises the score."""
        score = self._scorer.score(look)
        for pool in pools:
            scores = self._scorer.extensions(look, score, pool)
            if self._budget is not None:
                scores[
                    self._catalogue.prices[pool] > self._budget + 1e-6 - self._catalogue.prices[look].sum()
                ] = -np.inf
            best = int((scores - cost(pool) / len(look)).argmax())
            if scores[best] > score and frozenset([*look, int(pool[best])]) not in self._rejected:
                score, look = float(scores[best]), [*look, int(pool[best])]
        return score, look

    def _identities(self, chosen: Integers, plan: Plan) -> Integers:
        """Looks differ by the pieces that they need or, where all of those are pinned, by their usual extras."""
        return _marks(self.designs[chosen[:, : len(plan.needed) or len(plan.usual)]])

    def _check_budget(self, pinned: list[int], plans: Sequence[Plan]) -> None:
        if self._budget is None:
            return
        prices = self._catalogue.prices
        if unpriced := [self._catalogue.ids[item] for item in pinned if np.isnan(prices[item])]:
            raise NoLookError(f"{unpriced[0]} has no price, so no look with it can be held to a budget.")
        cheapest = prices[pinned].sum() + min(sum(prices[pool].min() for pool in plan.needed) for plan in plans)
        if cheapest > self._budget + 1e-6:
            raise NoLookError(f"No look fits the budget of {self._budget:.2f}: the cheapest costs {cheapest:.2f}.")


class Spread:
    """Shares a catalogue's looks out among its items, so that one shoe is not in all of them."""

    GENTLY = 3.0
    """The merit that an item has lost by the time it reaches its cap."""

    def __init__(self, designs: Integers, styled: Integers, looks_each: int, others: int = 0) -> None:
        """`others` are looks beyond those around the `styled` items."""
        self._designs, self._total = designs, len(styled) * looks_each + others
        self._uses = np.bincount(designs[styled], minlength=len(designs)) * float(looks_each)  # Its own looks count.

    def cost(self, pool: Integers) -> Floats:
        """The cap is 2.5% of the looks for a pool of 500, 17% for one of 10, and never under 1.5 fair shares."""
        choices = len(np.unique(self._designs[pool]))
        filled = self._uses[self._designs[pool]] / max(1, int(self._total * max(0.55 / choices**0.5, 1.5 / choices)))
        return filled * np.where(filled >= 1, WORN_AGAIN, self.GENTLY)

    def record(self, chosen: Sequence[int]) -> None:
        self._uses[self._designs[list(chosen)]] += 1


def _marks(sets: Integers, counted: Flags | bool = True) -> Integers:
    """One 64-bit number for each row's members, whatever their order. The mixing is SplitMix64's."""
    mixed = (sets.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return ((mixed ^ (mixed >> np.uint64(31))) * counted).sum(axis=1)


def _among(marks: Integers, known: set[int]) -> Flags:
    return np.fromiter(map(known.__contains__, marks.tolist()), np.bool_, len(marks))


def _designs(catalogue: Catalogue) -> tuple[Integers, Integers]:
    """Each item's design; and the same, but with one number for each type of jewellery and accessory."""
    styles, kinds = catalogue.columns["styles"], dict[object, int]()
    keys = np.where(styles < 0, styles, catalogue.photos) * len(Category) + catalogue.columns["categories"]
    designs = np.unique(keys, return_inverse=True)[1]
    types = catalogue.mapped("types", lambda word: kinds.setdefault(recognise(word) or word, len(kinds)), np.int64)
    return designs, np.where(catalogue.having("categories", BY_TYPE), -1 - types, designs)
