"""Putting questions to a method."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from modiste.arrays import Floats, Integers
from modiste.measures.intervals import area_with_interval, mean_by_group
from modiste.measures.ranks import chance_in_top
from modiste.records import Estimate
from modiste.sources.questions import Blank, Claim, Questions
from modiste.store.catalogue import Catalogue

RECALLS = (10, 30, 50)
DIGITS = 5
"""Scores that agree this far are tied: closer than that, arithmetic has decided, not the method."""

Completer = Callable[[Sequence[int], Integers], Floats]
"""From some items and candidates to the score of the look that each candidate makes with them."""


@dataclass(frozen=True)
class Examination:
    catalogue: Catalogue
    blanks: list[Blank]
    claims: list[Claim]
    unanswered: int

    @classmethod
    def of(cls, questions: Questions, catalogue: Catalogue) -> Self:
        known = catalogue.positions.keys()
        blanks = [blank for blank in questions.blanks if {*blank.given, *blank.choices} <= known]
        claims = [claim for claim in questions.claims if {*claim.items} <= known]
        return cls(catalogue, blanks, claims, len(questions.blanks) + len(questions.claims) - len(blanks) - len(claims))

    def overlap(self, learned: set[frozenset[str]]) -> int:
        true = [
            *((*blank.given, blank.answer) for blank in self.blanks),
            *(claim.items for claim in self.claims if claim.real),
        ]
        return sum(frozenset(outfit) in learned for outfit in true)

    def measure(self, complete: Completer, seed: int) -> dict[str, Estimate]:
        """Accuracy per task of blanks, AUC, and the answer's recall among all of its category; each from 0 to 1."""
        categories, outfits = self.catalogue.categories, dict[frozenset[str], int]()
        members = {category: np.flatnonzero(categories == category) for category in np.unique(categories)}
        credits: dict[str, list[tuple[float, int]]] = defaultdict(list)
        for blank in self.blanks:
            given, choices, (answer,) = map(self._rows, (blank.given, dict.fromkeys(blank.choices), [blank.answer]))
            pool = members[categories[answer]]
            pool = pool[~np.isin(pool, given) | (pool == answer)]
            scores = complete(given, np.concatenate([choices, pool])).round(DIGITS)
            outfit = outfits.setdefault(frozenset((*blank.given, blank.answer)), len(outfits))
            credits[blank.task].append((chance_in_top(scores[: len(choices)], choices.index(answer), 1), outfit))
            for top in RECALLS:
                credits[f"recall@{top}"].append(
                    (chance_in_top(scores[len(choices) :], int(np.searchsorted(pool, answer)), top), outfit)
                )
        tables = {name: np.array(own) for name, own in credits.items()}
        estimates = {name: mean_by_group(table[:, 0], table[:, 1], seed) for name, table in tables.items()}
        measures = {task: estimates[task] for task in sorted({blank.task for blank in self.blanks})}

        real = np.array([claim.real for claim in self.claims], np.bool_)
        if real.any() and not real.all():
            looks = (self._rows(claim.items) for claim in self.claims)
            scores = np.array([complete(look[:-1], np.array(look[-1:]))[0] for look in looks]).round(DIGITS)
            measures["auc"] = area_with_interval(scores[real], scores[~real], seed)
        return measures | estimates

    def _rows(self, ids: Iterable[str]) -> list[int]:
        return [self.catalogue.positions[id] for id in ids]
