from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from modiste.arrays import unit
from modiste.corpus import structure
from modiste.corpus.attributes import sort_lemmas
from modiste.corpus.reduced_frequency import average_reduced_frequency, coverage, lexicon_size
from modiste.language.vocabulary import Vocabulary


@given(st.lists(st.integers(0, 4), min_size=1, max_size=40))
def test_reduced_frequency_is_its_definition(tokens):
    tokens = np.unique(tokens, return_inverse=True)[1]
    for lemma, found in enumerate(average_reduced_frequency(tokens)):
        places = np.flatnonzero(tokens == lemma)
        span, gaps = len(tokens) / len(places), np.diff([*places, places[0] + len(tokens)])
        assert found == pytest.approx(np.minimum(gaps, span).sum() / span)


def test_coverage_is_a_mean_over_descriptions():
    curve = coverage(np.array([0, 0, 0, 1, 0, 2]), np.array([0, 0, 0, 0, 2, 2]))
    assert curve == pytest.approx([(3 / 4 + 1 / 2) / 2, (1 + 1 / 2) / 2, 1])
    assert (lexicon_size(curve), lexicon_size(np.array([0.5, 0.95, 1]))) == (3, 2)


def test_ranks_count_first_mentions_only():
    kinds, ranks = structure.first_mentions(np.array([0, 0, 0, 0, 0, 1, 1]), np.array([2, -1, 2, 0, 1, 0, 2]))
    assert list(zip(kinds, ranks, strict=True)) == [(2, 1), (0, 2), (1, 3), (0, 1), (2, 2)]
    assert structure.rank_product(np.array([1, 4])) == pytest.approx(2)


@given(st.integers(0, 1000))
def test_agreement_is_the_mean_over_pairs(seed):
    random = np.random.default_rng(seed)
    counts, vectors, items = random.integers(0, 2, (12, 4)), random.normal(size=(4, 3)), np.arange(12) % 4 - 1
    described, cosines = unit(counts @ vectors), {True: [], False: []}
    for a, b in combinations(np.flatnonzero((items >= 0) & counts.any(axis=1)), 2):
        cosines[bool(items[a] == items[b])].append(described[a] @ described[b])
    found = structure.agreement(sparse.csr_array(counts), vectors, items)
    assert (found.within, found.between) == pytest.approx((np.mean(cosines[True]), np.mean(cosines[False])), abs=1e-3)


def test_clusters_are_named_by_the_vocabulary_and_the_rest_go_by_vote():
    random, lemmas = np.random.default_rng(0), [f"w{n}" for n in range(300)]
    vectors = dict(zip(lemmas, unit(np.eye(8)[np.arange(300) % 3] + 0.03 * random.normal(size=(300, 8))), strict=True))
    vectors["w299"] = np.eye(8)[7]
    labels = {f"w{n}": ("colour", "touch", "use")[n % 3] for n in (*range(150), *range(260, 272))} | {"w0": "weight"}
    found = sort_lemmas(lemmas, vectors, 300, Vocabulary(labels, (), frozenset()), None, seed=0)
    assert found.attributes == ["weight", *[("colour", "touch", "use")[n % 3] for n in range(1, 299)], None]
    assert [found.sources[n] for n in (0, 200, 280, 299)] == ["vocabulary", "cluster", "vote", None]
    assert (found.vote.checked, found.vote.top_1) == (12, 1)
