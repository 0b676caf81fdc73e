import itertools
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from test_cli import lines, modiste

from modiste import scale
from modiste.errors import InputError
from modiste.records import Preference

METHODS = ["Autoencoder", "Li", "Ours", "Ours (score)", "Original"]
TABLE_2 = dict(
    zip(
        itertools.combinations(range(5), 2),
        [0.6003, 0.6301, 0.6734, 0.7224, 0.5672, 0.5735, 0.6008, 0.5334, 0.5543, 0.5442],
        strict=True,
    )
)
SCORES = [-0.2849, -0.0619, 0.0491, 0.1062, 0.1915]


def matrix(
    tmp_path, cell="{:.4f}".format, separator=",", diagonal="", lower=True, rows=range(5), corner=("",), above=""
):
    def entry(row, column):
        if row < column:
            return cell(TABLE_2[row, column])
        return diagonal if row == column else cell(1 - TABLE_2[column, row]) if lower else ""

    table = [[*corner, *METHODS], *([METHODS[r].upper(), *(entry(r, c) for c in range(5))] for r in rows)]
    (tmp_path / "matrix.csv").write_text(above + "\n".join(map(separator.join, table)))
    return tmp_path / "matrix.csv"


def test_table_2_gives_the_scores_that_the_papers_text_describes(tmp_path):
    run = modiste(
        "study",
        "scale",
        matrix(tmp_path),
        "--observations",
        3000,
        "--slope",
        0.5441,
        "--json",
        "--out",
        tmp_path / "plot.png",
    )
    assert [line["method"] for line in lines(run)] == METHODS
    assert [line["score"] for line in lines(run)] == pytest.approx(SCORES, abs=1e-4)
    assert [line["high"] - line["score"] for line in lines(run)] == pytest.approx([0.0253] * 5, abs=1e-4)
    assert Image.open(tmp_path / "plot.png").width > 1000


def test_the_slope_is_fitted_unless_given(tmp_path):
    assert scale(matrix(tmp_path), observations=3000).slope == pytest.approx(0.621, abs=5e-4)


@pytest.mark.parametrize(
    "style",
    [
        {"cell": "{:.2%}".format, "diagonal": "-"},
        {"cell": lambda share: f"{100 * share:.2f}", "diagonal": "50", "corner": ("method",)},
        {"cell": lambda share: f"{share:.4f}".replace(".", ","), "separator": ";", "diagonal": "*"},
        {"lower": False},
        {"rows": [3, 0, 4, 2, 1], "above": "Table 2, percentages\n\n"},
        {"corner": (), "separator": "\t"},
    ],
)
def test_a_matrix_reads_the_same_however_it_is_typed(tmp_path, style):
    found = scale(matrix(tmp_path, **style), observations=3000, slope=0.5441)
    assert [own.score for own in found.scores] == pytest.approx(SCORES, abs=1e-4)


def test_totals_and_notes_around_a_matrix_are_passed_over_but_no_method_is(tmp_path):
    (path := tmp_path / "m.csv").write_text("B,who,A,notes,Mean\n0.7,A,,fine,0.7\n,B,0.3,,0.3\n0.7,Total,0.3,,\n")
    assert [own.preferred_to for own in scale(path, observations=10).scores] == [{"A": 0.7}, {"B": 0.3}]
    path.write_text(",A,B,C\nA,,0.7,0.6\nB,0.3,,0.5\nSee,0.4,0.5,\n")
    with pytest.raises(InputError, match="line 4: 'See' is not both"):
        scale(path, observations=10)


def test_a_matrix_that_cannot_be_scaled_says_why(tmp_path):
    with pytest.raises(InputError, match="--observations"):
        scale(matrix(tmp_path))
    with pytest.raises(InputError, match="add up to 1"):
        scale(matrix(tmp_path, cell=lambda share: f"{share * 0.9:.4f}"), observations=10)
    with pytest.raises(InputError, match="line 2: 'lots' is not a number"):
        scale(matrix(tmp_path, cell=lambda share: "lots" if share == 0.6003 else str(share)), observations=10)


def test_votes_count_ties_as_halves_and_list_the_rows_that_are_wrong(tmp_path):
    rows = [
        "Left;Right;Winner",
        "Old;new;NEW",
        "new;old;new",
        "old;new;Tie",
        "old;new;left",
        "old;new;other",
        "old;old;old",
    ]
    (tmp_path / "votes.csv").write_text("\n".join(rows))
    found = scale(tmp_path / "votes.csv", slope=1)
    old, new = found.scores
    assert (old.method, new.preferred_to, found.observations) == ("Old", {"Old": 0.625}, 4)
    assert (new.score, new.high - new.score) == pytest.approx((math.log(3 / 2) / 2, 1.96 / math.sqrt(8)), abs=1e-5)
    assert [entry.where for entry in found.skipped] == ["votes.csv, line 6", "votes.csv, line 7"]
    assert modiste("study", "scale", tmp_path / "votes.csv").returncode == 1


def test_two_showings_are_one_observation():
    votes = [Preference("a", "b", "a", "1"), Preference("b", "a", "b", "1"), Preference("a", "b", "b", "2")]
    found = scale(votes)
    assert (found.observations, found.scores[1].preferred_to) == (2, {"a": 0.75})


def test_pairs_that_were_never_compared_are_not_taken_for_ties():
    chain = [Preference(a, b, b) for a, b in ("ab", "bc") for _ in range(9)] + [
        Preference(*pair, pair[0]) for pair in ("ab", "bc")
    ]
    a, b, c = scale(chain, slope=1).scores
    assert (c.score - a.score, b.score) == pytest.approx((2 * math.log(9.5 / 1.5), 0), abs=1e-5)
    assert c.high - c.low > b.high - b.low
    with pytest.raises(InputError, match="share no scale"):
        scale([Preference("a", "b", "a"), Preference("c", "d", "tie")])


@given(st.integers(0, 10**6), st.integers(2, 6), st.integers(1, 12))
def test_scores_are_finite_sum_to_zero_and_ignore_order_and_sides(seed, size, repeats):
    chance, names = random.Random(seed), [f"m{n}" for n in range(size)]
    votes = [
        Preference(a, b, chance.choice([a, a, b, "tie"])) for a, b in [*itertools.combinations(names, 2)] * repeats
    ]
    turned = [Preference(vote.b, vote.a, vote.winner) for vote in chance.sample(votes, len(votes))]
    first, second = ({own.method: own.score for own in scale(some).scores} for some in (votes, turned))
    assert sum(first.values()) == pytest.approx(0, abs=1e-5)
    assert first == pytest.approx(second, abs=1e-5)
