"""Sorting lemmas into attributes (Deschaintre et al., section S4).

The most prominent are clustered by affinity propagation. The vocabulary does the part that the authors did by
hand: it names and merges the clusters, and overrules them for the words that it has. The rest go by the vote of
their neighbours among all of those.
"""

import warnings
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.cluster import AffinityPropagation

from modiste.arrays import Floats, best_first
from modiste.language.vocabulary import Vocabulary
from modiste.records import Vote, WordCluster

CLUSTERED = 250
NUMBERBATCH_THRESHOLD = 0.8
THRESHOLDS = [step / 20 for step in range(20)]
NEIGHBOURS = 7


class Sorted(NamedTuple):
    attributes: list[str | None]
    sources: list[str | None]
    clusters: tuple[WordCluster, ...]
    vote: Vote


def sort_lemmas(
    lemmas: Sequence[str],
    vector_of: Mapping[str, Floats],
    lexicon: int,
    vocabulary: Vocabulary,
    threshold: float | None,
    seed: int,
) -> Sorted:
    """`lemmas` are in order of prominence, and `lexicon` counts those in it. With no `threshold`, one is calibrated."""
    top = [lemma for lemma in lemmas[:CLUSTERED] if lemma in vector_of]
    clusters = _clusters(top, np.array([vector_of[lemma] for lemma in top]), vocabulary, seed)
    labels = {lemma: cluster.attribute for cluster in clusters for lemma in cluster.lemmas} | dict(
        vocabulary.attributes
    )
    voters = [lemma for lemma in labels if lemma in vector_of]
    ballot = np.array([vector_of[lemma] for lemma in voters])

    @cache
    def neighbours(lemma: str) -> list[tuple[str, float]]:
        """The nearest voters' attributes and cosines. A lemma never votes on itself."""
        if lemma not in vector_of or not voters:
            return []
        alike = ballot @ vector_of[lemma]
        nearest = best_first(alike, NEIGHBOURS + 1).tolist()
        return [(labels[voters[n]], float(alike[n])) for n in nearest if voters[n] != lemma][:NEIGHBOURS]

    def margin(least: float) -> int:
        """Right votes less wrong ones, on the clustered lemmas."""
        cast = ((labels[lemma], _votes(neighbours(lemma), least)) for lemma in top if lemma in vocabulary)
        return sum(1 if votes[0] == label else -1 for label, votes in cast if votes)

    least = max(reversed(THRESHOLDS), key=margin) if threshold is None else threshold
    checked = [lemma for lemma in lemmas[CLUSTERED:lexicon] if lemma in vocabulary and lemma in vector_of]
    right = [[labels[lemma] in _votes(neighbours(lemma), least)[:within] for lemma in checked] for within in (1, 3)]
    attributes = [labels.get(lemma) or next(iter(_votes(neighbours(lemma), least)), None) for lemma in lemmas]
    sources = [
        "vocabulary" if lemma in vocabulary else "cluster" if lemma in labels else attribute and "vote"
        for lemma, attribute in zip(lemmas, attributes, strict=True)
    ]
    top_1, top_3 = (round(sum(own) / len(own), 4) if own else None for own in right)
    return Sorted(attributes, sources, clusters, Vote(least, len(checked), top_1, top_3))


def _clusters(lemmas: Sequence[str], vectors: Floats, vocabulary: Vocabulary, seed: int) -> tuple[WordCluster, ...]:
    """Each is named for the attribute of most of its words, or for its exemplar if the vocabulary has none of them."""
    if not lemmas:
        return ()
    with warnings.catch_warnings(action="ignore"):  # A few words need not converge: then each stands alone.
        fit = AffinityPropagation(affinity="precomputed", damping=0.8, max_iter=1000, random_state=seed)
        fit.fit((vectors @ vectors.T).astype(float))
    exemplars = (
        np.asarray(fit.cluster_centers_indices_)[fit.labels_] if fit.labels_.min() >= 0 else np.arange(len(lemmas))
    )
    clusters = []
    for exemplar in dict.fromkeys(exemplars.tolist()):
        members = tuple(lemmas[n] for n in np.flatnonzero(exemplars == exemplar).tolist())
        names = Counter(vocabulary.attributes[lemma] for lemma in members if lemma in vocabulary)
        clusters.append(
            WordCluster(lemmas[exemplar], names.most_common(1)[0][0] if names else lemmas[exemplar], members)
        )
    return tuple(clusters)


def _votes(neighbours: Sequence[tuple[str, float]], threshold: float) -> list[str]:
    """Attributes, the winner first. A near neighbour counts for much more than a far one."""
    totals = defaultdict[str, float](float)
    for attribute, cosine in neighbours:
        if cosine >= threshold:
            totals[attribute] += cosine**3
    return sorted(totals, key=lambda attribute: -totals[attribute])


def layout(vectors: Floats, seed: int) -> Floats:
    """(lemmas, 2) by t-SNE, for Figure 7."""
    from sklearn.manifold import TSNE

    if len(vectors) < 4:
        return np.c_[np.arange(len(vectors)), np.zeros(len(vectors))]
    return TSNE(
        perplexity=min(20, (len(vectors) - 1) / 3), metric="cosine", init="random", random_state=seed
    ).fit_transform(vectors)
