import numpy as np
import pytest
from drawn import outline, product_photo
from hypothesis import given
from hypothesis import strategies as st

from modiste.vision.colour_names import name_colours
from modiste.vision.colour_space import from_hex
from modiste.vision.palette import find_palette


def palette(pixels):
    return find_palette(pixels.astype(np.uint8), np.ones(pixels.shape[:2], bool))


def test_the_backdrop_is_not_in_the_palette():
    (only,) = find_palette(np.asarray(product_photo("top", (22, 22, 24))), np.asarray(outline("top")) > 0)
    assert (only.hex, only.name, only.share) == ("#161618", "black", 1)


def test_stripes_have_two_colours_and_plain_white_has_one():
    stripes = np.where((np.arange(200) % 10 < 6)[:, None, None], 255, np.zeros((200, 200, 3)))
    assert [(c.name, round(c.share, 1)) for c in palette(stripes)] == [("white", 0.6), ("black", 0.4)]
    assert [c.hex for c in palette(np.full((50, 50, 3), 255))] == ["#ffffff"]


def test_a_fine_blurred_check_is_black_and_white_not_grey():
    light = np.outer(*[np.sin(np.arange(200) * np.pi / 4)] * 2)[..., None] * np.ones(3) / 2 + 0.5
    assert {colour.name for colour in palette(255 * light ** (1 / 2.2))} == {"black", "white"}


def test_a_small_vivid_accent_survives_among_many_greys():
    pixels = np.linspace(10, 240, 200)[:, None, None] * np.ones((200, 200, 3))
    pixels[90:110, 90:110] = (220, 20, 40)
    assert "red" in [colour.name for colour in palette(pixels)]


def test_folds_do_not_split_a_colour_until_a_smaller_one_leads():
    pixels = np.linspace(0.65, 1, 200)[:, None, None] * np.ones((200, 200, 1)) * (205, 30, 40)
    pixels[:, :70] = 250
    assert [colour.name for colour in palette(pixels)] == ["red", "white"]


@given(st.integers(0, 10_000), st.integers(1, 12))
def test_up_to_five_colours_ranked_and_summing_to_one(seed, count):
    random = np.random.default_rng(seed)
    shares = [c.share for c in palette(random.integers(0, 256, (count, 3))[random.integers(count, size=(30, 30))])]
    assert 1 <= len(shares) <= 5
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("#1e1e21", "black"),
        ("#000080", "navy"),
        ("#808080", "grey"),
        ("#fffdd0", "cream"),
        ("#ffa500", "orange"),
        ("#800020", "burgundy"),
        ("#008000", "green"),
        ("#ffc0cb", "pink"),
        ("#800080", "purple"),
        ("#964b00", "rust"),
    ],
)
def test_everyday_names(code, name):
    assert name_colours(from_hex(code)[None]) == [name]
