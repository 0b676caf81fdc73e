import pytest

from modiste import Category
from modiste.errors import InputError
from modiste.language.garments import garment_types, parse_category, recognise


@pytest.mark.parametrize(
    ("phrase", "category"),
    [
        ("Dresses", "one-piece"),
        ("dress shoes", "shoes"),
        ("Shirt dresses", "one-piece"),
        ("T-Shirts", "top"),
        ("tshirts", "top"),
        ("Jewelry", "jewellery"),
        ("ACCESSORIES", "accessory"),
        ("Women > Tops > New in", "top"),
        ("Coats & Jackets", "outerwear"),
        ("summer_skirts_2024", "bottom"),
        ("kaftan", "one-piece"),
        ("Scarves", "accessory"),
        ("one piece", "one-piece"),
        ("bikini top", "other"),
        ("swatches", "fabric"),
        ("hoodies", "top"),
    ],
)
def test_a_shops_words(phrase, category):
    assert parse_category(phrase) == category


@pytest.mark.parametrize(
    "phrase", ["Shoes & Bags", "top picks", "Desktop", "short list", "photos", "clothes", "flat", "2024", "", "es"]
)
def test_words_that_say_nothing(phrase):
    assert recognise(phrase) is None


def test_no_word_belongs_to_two_types():
    for kind in garment_types():
        assert [recognise(word) for word in kind.words] == [kind] * len(kind.words)
    assert [parse_category(category) for category in Category] == list(Category)


def test_an_unknown_category_lists_the_choices():
    with pytest.raises(InputError, match="top, bottom, one-piece"):
        parse_category("widgets")
