import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from modiste.errors import InputError
from modiste.measures.intervals import mean_by_group
from modiste.measures.ranks import area_under_curve, chance_in_top

SCORES = st.lists(st.integers(0, 4), min_size=1, max_size=20).map(np.array)


@given(SCORES, SCORES)
def test_the_area_agrees_with_scikit_learn(positive, negative):
    expected = roc_auc_score([1] * len(positive) + [0] * len(negative), [*positive, *negative])
    assert area_under_curve(positive, negative) == pytest.approx(expected)


@given(SCORES, st.integers(1, 25))
def test_ties_share_exactly_the_places_there_are(scores, top):
    assert sum(chance_in_top(scores, answer, top) for answer in range(len(scores))) == pytest.approx(
        min(top, len(scores))
    )


def test_related_questions_do_not_narrow_an_interval():
    values = np.repeat(np.random.default_rng(0).integers(0, 2, 50), 16).astype(float)
    grouped, apart = (mean_by_group(values, groups, 0) for groups in (np.arange(800) // 16, np.arange(800)))
    assert grouped.high - grouped.low > 3 * (apart.high - apart.low)


def test_held_out_outfits_rank_the_methods(learned):
    results = {result.method: result for result in learned.evaluate(seed=1)}
    accuracy = {name: result.measures["blank"].value for name, result in results.items()}
    assert list(results) == [
        "random",
        "popularity",
        "cosine",
        "autoencoder",
        "unpartitioned",
        "paper",
        "instinct",
        "default",
    ]
    assert (
        min(accuracy["default"], accuracy["paper"], accuracy["autoencoder"])
        > 0.5
        > max(accuracy["random"], accuracy["popularity"])
    )
    assert (results["default"].overlap, results["default"].unanswered, results["default"].seed) == (0, 0, 1)
    assert results["default"].measures["recall@30"].value == 1


def test_given_questions_report_ties_gaps_and_overlap(stocked, tmp_path):
    stocked.approve(["top/red0", "bag/red0"])
    choices = ["shoes/red0", "shoes/blue0", "shoes/green0", "shoes/black0"]
    lines = [
        {"task": "t", "given": ["top/red0"], "choices": choices, "answer": choices[0]},
        {"task": "t", "given": ["ghost"], "choices": choices, "answer": choices[0]},
        {"label": 1, "items": ["bag/red0", "top/red0"]},
        {"label": 0, "items": ["bag/blue0", "top/red0"]},
    ]
    (tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, lines)))
    popularity, paper = stocked.evaluate(tmp_path / "questions.jsonl", methods=["popularity", "paper"])
    assert (popularity.measures["t"].value, popularity.measures["auc"].value) == (0.25, 1)
    assert (popularity.questions, popularity.unanswered, popularity.overlap) == (4, 1, 1)
    assert (paper.measures, "learn --method paper" in paper.note) == ({}, True)


def test_a_malformed_question_names_its_line(stocked, tmp_path):
    (tmp_path / "q.jsonl").write_text('\n{"given": ["a"], "choices": ["b"], "answer": "c"}')
    with pytest.raises(InputError, match="line 2"):
        stocked.evaluate(tmp_path / "q.jsonl")
