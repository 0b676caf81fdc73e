import numpy as np
import pytest
from drawn import save_photo
from hypothesis import given
from hypothesis import strategies as st

from modiste import Library
from modiste.arrays import best_first
from modiste.errors import InputError


def test_like_an_item_leaves_that_item_out(stocked):
    results = stocked.search(like="top/red0", top=2).results
    assert {match.id for match in results} == {"top/red1", "top/red2"}
    assert results[0].score >= results[1].score


def test_the_filter_comes_before_the_cut(stocked):
    assert [match.id[:4] for match in stocked.search(like="top/red0", top=50, category="Bags").results] == ["bag/"] * 12
    assert stocked.search("red", category="hat").results == ()


def test_many_queries_answer_as_single_ones_do(stocked):
    many = stocked.search_many(["red", "blue silk"], top=3)
    assert [ranking.query for ranking in many] == ["red", "blue silk"]
    assert [m.id for m in many[1].results] == [m.id for m in stocked.search("blue silk", top=3).results]


@pytest.mark.parametrize(
    "arguments", [{}, {"text": " ?! "}, {"text": "a" * 20_000}, {"text": "red", "top": 0}, {"like": "x"}]
)
def test_a_bad_search_is_an_input_error(stocked, arguments):
    with pytest.raises(InputError):
        stocked.search(**arguments)


def test_another_handles_change_shows_at_once(stocked):
    best = stocked.search("red").results[0].id
    Library(stocked.path).remove(best)
    assert stocked.search("red").results[0].id != best


@given(st.lists(st.integers(0, 5), max_size=30), st.integers(1, 35))
def test_best_first_is_a_stable_sort(scores, count):
    assert (
        best_first(np.array(scores, float), count).tolist()
        == sorted(range(len(scores)), key=lambda n: -scores[n])[:count]
    )


def test_a_library_with_no_items_answers_with_nothing(empty, tmp_path):
    (tmp_path / "broken.jpg").write_bytes(b"no")
    assert empty.add(tmp_path / "broken.jpg").skipped
    assert empty.search("red, not shiny, #fff").results == ()
    assert empty.search(like=save_photo(tmp_path / "a.jpg"), by="colour").results == ()
    assert empty.describe() == []
