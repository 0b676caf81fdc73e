"""The default checkpoints, on swatches whose ids say nothing."""

import pytest
from drawn import CLOTHS, SWATCH_DYES

import modiste
from modiste import Description, Library

pytestmark = pytest.mark.real_model

SMALL_TALK = (
    "We spoke to the client on Tuesday about the spring range, and she would like to see some options before the end "
    "of the month. The budget has been agreed with her finance team, and delivery is to the warehouse as last time. "
    "Please remember that she is travelling for the whole of next week and will not be reading her messages, so "
    "anything urgent should go to her assistant, who has the keys to the showroom. "
)


@pytest.fixture(scope="module")
def library(tmp_path_factory, mill):
    library = Library(tmp_path_factory.mktemp("real") / "library")
    library.add(mill / "fabrics")
    return library


def kinds(ranking):
    numbers = [int(match.id[1:]) for match in ranking.results]
    return {list(SWATCH_DYES)[n % 5] for n in numbers}, {list(CLOTHS)[n // 5 % 4] for n in numbers}


@pytest.mark.parametrize("form", ["{} without {}", "{}, no {}", "{}, anything but {}", "{} that doesn't have {}"])
def test_negation_needs_no_tuning(library, form):
    dyes, patterns = kinds(library.search(form.format("blue", "stripes"), top=4))
    assert (dyes, "striped" in patterns) == ({"blue"}, False)
    dyes, patterns = kinds(library.search(form.format("stripes", "red"), top=6))
    assert ("red" in dyes, patterns) == (False, {"striped"})


def test_without_any_pattern(library):
    assert kinds(library.search("without any pattern", top=6))[1] == {"knitted"}


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_long_brief_is_read_to_its_end(library, place):
    parts = [SMALL_TALK, SMALL_TALK]
    parts.insert(place, "She wants green with polka dots. ")
    assert kinds(library.search("".join(parts), top=2)) == ({"green"}, {"dotted"})


def test_like_this_but_another_colour(library):
    assert kinds(library.search("like this, but blue", like="s05", top=2)) == ({"blue"}, {"checked"})


def test_by_pattern_crosses_colours(library):
    dyes, patterns = kinds(library.search(like="s10", by="pattern", top=6))
    assert (len(dyes) > 2, patterns) == (True, {"dotted"})


@pytest.mark.parametrize(
    ("text", "weak"),
    [
        ("gingham", False),
        ("red dots", False),
        ("cable knit", False),
        ("paisley", True),
        ("purple", True),
        ("a bicycle", True),
    ],
)
def test_nothing_fits(library, text, weak):
    assert library.search(text).weak == weak


def test_captions_say_colour_and_pattern(library):
    stripes, dots = (caption.caption for caption in library.describe(["s21", "s32"]))
    assert ("blue" in stripes, "stripes" in stripes, "green" in dots, "dots" in dots) == (True,) * 4


def test_a_librarys_own_vocabulary_is_used(library):
    (own := library.path / "vocabulary.toml").write_text(
        '[pattern.terms]\ndot = { says = "pois", looks = "polka dot", unlike = ["spot"] }'
    )
    try:
        assert "It has pois." in library.describe("s32")[0].caption
    finally:
        own.unlink()


def test_the_lexicon_sorts_a_new_word_with_its_like():
    found = modiste.lexicon(
        [Description(f"{word} cloth") for word in ("trousers", "shirt", "jacket", "waistcoat", "red", "blue", "green")],
        parts_of_speech=False,
    )
    assert {lemma.lemma: lemma.attribute for lemma in found.lemmas}["waistcoat"] == "use"
