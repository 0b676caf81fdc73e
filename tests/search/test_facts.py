from unittest.mock import ANY

import pytest

from modiste.records import Match

SHEET = """id,title,Mill ref,Composition,Cost
s03,Aberdeen Gray,AB-1234/07,100% wool,1875
s11,Lismore,AB-1234/09,55% linen 45% cotton,20
s22,Lismore stripe,Q 77,,20
"""


@pytest.fixture
def known(swatches, tmp_path):
    (tmp_path / "sheet.csv").write_text(SHEET)
    swatches.add(tmp_path / "sheet.csv")
    return swatches


def ids(library, text, top=1):
    return [match.id for match in library.search(text, top=top).results]


@pytest.mark.parametrize("text", ["s03", "S03", "AB-1234/07", "ab 1234 07", "the ab123407 one", "aberdeen", "wool"])
def test_codes_titles_and_fibres_find_their_item(known, text):
    ranking = known.search(text, top=1)
    assert (ranking.results[0].id, ranking.weak) == ("s03", False)


def test_part_of_a_code_finds_its_colourways(known):
    assert sorted(ids(known, "AB-1234", 2)) == ["s03", "s11"]


def test_an_id_that_reads_as_a_negation_is_still_an_id(known, mill):
    known.add(mill / "fabrics" / "s00.png", prefix="no-red-")
    assert known.search("no-red-s00", top=1).results[0] == Match("no-red-s00", ANY, weak=False)


def test_a_cost_is_not_a_code(known):
    assert known.search("1875").results[0].score < 50


def test_a_caption_is_matched_for_what_it_says_and_not_what_it_denies(known):
    known.edit("s30", caption="Our Hebridean cloth. It is not shiny.")
    assert ids(known, "hebridean") == ["s30"]
    assert ids(known, "shiny", 40)[-1] == ids(known, "not shiny")[0] == "s30"
    known.edit("s30", reset="caption")
    assert known.search("hebridean").results[0].score < 5


def test_a_stated_fact_is_ruled_out(known):
    assert ids(known, "no linen", 40)[-1] == "s11"
    assert ids(known, "lismore without stripes") == ["s11"]


@pytest.mark.parametrize("text", ['"red" OR *', "caption: x NEAR(", "a'; DROP TABLE items; --", "\ud800 red"])
def test_a_query_is_only_text(known, text):
    assert len(ids(known, text, 3)) == 3
