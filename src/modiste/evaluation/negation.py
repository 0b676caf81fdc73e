"""Negative queries, judged by what people wrote of each item (Deschaintre et al., section S6)."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from itertools import permutations

import numpy as np

from modiste.arrays import Floats, best_first
from modiste.tuning.examples import Examples

WORDINGS = ("{} without {}", "{}, not {}", "{} with no {}", "{}, non-{}", "{}, anything but {}", "{} without any {}")
LEMMAS, TOP = 20, 10

Scores = Callable[[Sequence[str]], Floats]
"""From texts to a (texts, items) array, for the items of some examples."""


def commonest(examples: Examples, among: Container[str], count: int) -> list[str]:
    uses = Counter(token.lemma for tokens in examples.tokens for token in tokens if token.lemma in among)
    return [lemma for lemma, _ in uses.most_common(count)]


def negation_rates(
    scores: Scores, examples: Examples, lemmas: Sequence[str], wordings: Sequence[str] = WORDINGS
) -> dict[str, Floats]:
    """For each "Y without X", the share of the top ten that hold X, that hold Y, and that hold Y for plain "Y".

    The wordings take turns.
    """
    held = examples.lemmas_by_item().values()
    holds = {lemma: np.array([lemma in own for own in held]) for lemma in lemmas}
    pairs = list(permutations(lemmas, 2))
    plain = {lemma: best_first(row, TOP) for lemma, row in zip(lemmas, scores(lemmas), strict=True)}
    texts = [wordings[turn % len(wordings)].format(*pair) for turn, pair in enumerate(pairs)]
    rates = [
        (
            holds[unwanted][top := best_first(row, TOP)].mean(),
            holds[wanted][top].mean(),
            holds[wanted][plain[wanted]].mean(),
        )
        for (wanted, unwanted), row in zip(pairs, scores(texts), strict=True)
    ]
    return dict(zip(("unwanted", "wanted", "wanted alone"), np.array(rates).T, strict=True))
