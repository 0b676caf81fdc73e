import pytest
from hypothesis import given
from hypothesis import strategies as st

from modiste.errors import InputError
from modiste.language.queries import Query, named_terms, parse, parse_query
from modiste.language.vocabulary import shipped

READINGS = {
    "not shiny": ("", "shiny"),
    "without any pattern": ("", "pattern"),
    "No Stripes": ("", "stripes"),
    "non-floral": ("", "floral"),
    "anything but red": ("", "red"),
    "any color but red": ("", "red"),
    "nonfloral cotton": ("cotton", "floral"),
    "stripe-free linen": ("linen", "stripe"),
    "patternless silk": ("silk", "pattern"),
    "a not too shiny red dress": ("a red dress", "shiny"),
    "silk with no stripes, dots or checks": ("silk", "stripes", "dots", "checks"),
    "not red, blue": ("blue", "red"),
    "no stripes and soft": ("soft", "stripes"),
    "no stripes and dots": ("", "stripes", "dots"),
    "red, no shine, soft or warm": ("red, soft or warm", "shine"),
    "neither red nor blue": ("", "red", "blue"),
    "stripes, but not light blue": ("stripes", "light blue"),
    "not polka dot": ("", "polka dot"),
    "wool that isn\u2019t itchy": ("wool", "itchy"),
    "soft wool (no checks)": ("soft wool", "checks"),
    "green except yellow": ("green", "yellow"),
    "velvet instead of satin": ("velvet", "satin"),
    "no stripes\nblue": ("blue", "stripes"),
    "like this, but navy": ("navy",),
    "like this but without the flowers": ("", "flowers"),
}


@pytest.mark.parametrize(("text", "reading"), READINGS.items())
def test_negations_are_read(text, reading):
    assert parse(text, shipped()) == Query(reading[0], reading[1:])


@pytest.mark.parametrize(
    "text",
    ["sleeveless dress", "not only soft but also warm", "nothing but stripes", "Art. No. 1234", "knot", "unlined coat"],
)
def test_what_only_looks_like_a_negation_is_left_alone(text):
    assert parse(text, shipped()) == Query(text)


def test_in_a_long_brief_only_cloth_is_ruled_out():
    brief = "We will not be ordering before May, as she is away. " * 3 + "It must not be shiny, and no pockets."
    assert parse(brief, shipped()).unwanted == ("shiny", "pockets")


def test_hex_colours_are_taken_out():
    assert parse("#AA3344 velvet, not #fff", shipped()) == Query("velvet", ("#fff",), ("#aa3344",))


def test_terms_are_found_under_their_other_names():
    assert named_terms("a navy blue plaid, glossy, for kilts", shipped()) == (["navy", "tartan", "shiny"], ["kilts"])


def test_too_many_negations_are_refused():
    with pytest.raises(InputError, match="up to 50 things"):
        parse_query("; ".join(f"no thing{n}" for n in range(60)), shipped())


WORDS = "no not non - without any but or and , . ( red stripes silk anything #fff with like this".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(WORDS), max_size=12))
def test_parsing_invents_no_word(words):
    query = parse(" ".join(words), shipped())
    assert set(
        " ".join((query.wanted, *query.unwanted, *query.hexes)).replace(",", " ").replace(".", " ").split()
    ) <= set(words)
    assert all(query.unwanted)
