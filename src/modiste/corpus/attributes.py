"""Sorting lemmas into attributes (Deschaintre et al., section S4).

The most prominent are clustered by affinity propagation. The vocabulary does the part that the authors did by
hand: it names and merges the clusters, and overrules them for the words that it has. The rest go by their
neighbours' vote.
"""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.cluster import AffinityPropagation

from modiste.arrays import Floats
from modiste.language.vocabulary import Vocabulary
from modiste.records import Vote, WordCluster

CLUSTERED = 250
NUMBERBATCH_THRESHOLD = 0.8
THRESHOLDS = np.arange(0, 0.96, 0.05).round(2)
NEIGHBOURS = 7


class Sorted(NamedTuple):
    attributes: list[str | None]
    sources: list[str | None]
    clusters: tuple[WordCluster, ...]
    vote: Vote


def sort_lemmas(
    lemmas: Sequence[str], vectors: Floats, lexicon: int, vocabulary: Vocabulary, threshold: float | None, seed: int
) -> Sorted:
    """`lemmas` are in order of prominence, and one with no vector has zeros. No `threshold` means calibrate it."""
    known, has_vector = [vocabulary.attributes.get(lemma) for lemma in lemmas], np.linalg.norm(vectors, axis=1) > 0
    top = np.flatnonzero(has_vector[:CLUSTERED]).tolist()
    clusters = _clusters([lemmas[n] for n in top], vectors[top], vocabulary, seed)
    clustered = {lemma: cluster.attribute for cluster in clusters for lemma in cluster.lemmas}
    voters = [known[n] or clustered[lemmas[n]] for n in top]
    likeness = np.where(has_vector[:, None], vectors @ vectors[top].T, -np.inf)
    likeness[top, np.arange(len(top))] = -np.inf

    def right(places: Sequence[int], least: float, within: int) -> float:
        return float(np.mean([known[n] in _votes(likeness[n], voters, least)[:within] for n in places]))

    if threshold is None:  # The strictest that is as right as any on the clustered lemmas, each left out in turn.
        labelled = [n for n in top if known[n]]
        threshold = float(max(THRESHOLDS, key=lambda t: (right(labelled, t, 1), t))) if labelled else 0.5
    checked = [n for n in range(CLUSTERED, lexicon) if known[n] and has_vector[n]]
    accuracies = [round(right(checked, threshold, within), 4) if checked else None for within in (1, 3)]

    found: list[tuple[str | None, str | None]] = []
    for lemma, label, alike in zip(lemmas, known, likeness, strict=True):
        if label or lemma in clustered:
            found.append((label, "vocabulary") if label else (clustered[lemma], "cluster"))
        else:
            found.append(next(((winner, "vote") for winner in _votes(alike, voters, threshold)), (None, None)))
    return Sorted(
        [name for name, _ in found], [how for _, how in found], clusters, Vote(threshold, len(checked), *accuracies)
    )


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


def _votes(likeness: Floats, voters: Sequence[str], threshold: float) -> list[str]:
    """The attributes of the nearest neighbours, the commonest first. A tie goes to the nearer."""
    nearest = np.argsort(-likeness, kind="stable")[:NEIGHBOURS]
    return [name for name, _ in Counter(voters[n] for n in nearest if likeness[n] >= threshold).most_common()]


def layout(vectors: Floats, seed: int) -> Floats:
    """(lemmas, 2) by t-SNE, for Figure 7."""
    from sklearn.manifold import TSNE

    if len(vectors) < 4:
        return np.c_[np.arange(len(vectors)), np.zeros(len(vectors))]
    return TSNE(
        perplexity=min(20, (len(vectors) - 1) / 3), metric="cosine", init="random", random_state=seed
    ).fit_transform(vectors)
