import pytest
from hypothesis import given
from hypothesis import strategies as st

from modiste.errors import InputError
from modiste.sources.values import date_reader, number_reader, read_audience


@given(
    st.integers(0, 10**9),
    st.sampled_from([",.", ".,", " ,", "'.", "\N{NO-BREAK SPACE},"]),
    st.sampled_from(["{}", "€ {}", "{} EUR", "${}"]),
)
def test_a_price_in_any_locale(cents, marks, unit):
    cell = unit.format(f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks)))
    assert number_reader([cell])(cell) == cents / 100


def test_the_column_settles_a_lone_separator():
    assert number_reader(["1.234", "9,50"])("1.234") == 1234
    assert number_reader(["1.234", "9.50"])("1.234") == 1.234
    assert number_reader(["1,200"], whole=True)("1,200") == 1200
    assert number_reader(["1.2495E+03"])("1.2495E+03") == 1249.5
    with pytest.raises(InputError, match=r"could be 1\.234 or 1234"):
        number_reader(["1.234", "20"])("1.234")


@pytest.mark.parametrize("cell", ["12-15", "1.2.3", "inf", "9" * 400, "12k", "1e5"])
def test_what_is_not_a_number(cell):
    with pytest.raises(InputError, match="not a number"):
        number_reader([cell])(cell)


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        ("2023", "2023"),
        ("2023.0", "2023"),
        ("2023-05", "2023-05"),
        ("May 2023", "2023-05"),
        ("17 May 2023", "2023-05-17"),
        ("2023-05-07T10:00:00Z", "2023-05-07"),
        ("17.05.2023", "2023-05-17"),
        ("5/17/2023", "2023-05-17"),
        ("45063", "2023-05-17"),
    ],
)
def test_dates_keep_their_precision(cell, date):
    assert date_reader([cell])(cell) == date


def test_the_column_settles_day_and_month():
    assert date_reader(["01/02/2024", "25/02/2024"])("01/02/2024") == "2024-02-01"
    assert date_reader(["01/02/2024", "02/25/2024"])("01/02/2024") == "2024-01-02"
    with pytest.raises(InputError, match="day or its month first"):
        date_reader(["01/02/2024"])("01/02/2024")


@pytest.mark.parametrize(
    ("cell", "who"),
    [("Women", "women"), ("MENS", "men"), ("Girls", "children"), ("men & women", "unisex"), ("newman", None)],
)
def test_audiences(cell, who):
    assert read_audience(cell) == who
