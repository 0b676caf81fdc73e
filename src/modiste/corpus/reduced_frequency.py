"""How prominent each lemma is, and how few of them cover the corpus (Deschaintre et al., section S5.1)."""

import numpy as np

from modiste.arrays import Floats, Integers

COVERED = 0.95


def average_reduced_frequency(tokens: Integers) -> Floats:
    """For lemmas numbered from 0. With v = tokens / f and d the cyclic gaps of a lemma: sum(min(d, v)) / v."""
    frequencies, places = np.bincount(tokens), np.argsort(tokens, kind="stable")
    starts = np.cumsum(frequencies) - frequencies
    gaps = np.diff(places, prepend=0)
    gaps[starts] = places[starts] + len(tokens) - places[starts + frequencies - 1]
    spans = len(tokens) / frequencies
    return np.add.reduceat(np.minimum(gaps, np.repeat(spans, frequencies)), starts) / spans


def coverage(ranks: Integers, descriptions: Integers) -> Floats:
    """At k, the mean share of a description's words that the first k + 1 lemmas cover. Both inputs are by token."""
    lengths = np.bincount(descriptions)
    return np.cumsum(np.bincount(ranks, 1 / lengths[descriptions])) / np.count_nonzero(lengths)


def lexicon_size(curve: Floats) -> int:
    return int(np.searchsorted(curve, COVERED - 1e-9)) + 1
