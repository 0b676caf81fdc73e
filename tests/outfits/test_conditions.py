import re
import shutil

import pytest
from drawn import DYES, save_photo
from hypothesis import given, settings
from hypothesis import strategies as st

from modiste import Library
from modiste.errors import InputError, NoLookError
from modiste.language.colours import find_colour
from modiste.vision.colour_names import _shades


@pytest.fixture(scope="module")
def priced(learned_original, tmp_path_factory):
    """Shade 0 costs 10, shade 1 costs 20 and shade 2 costs 90. Blue things are of another brand."""
    folder = tmp_path_factory.mktemp("priced")
    library = Library(
        shutil.copytree(learned_original.path, folder / "library", ignore=shutil.ignore_patterns("networks"))
    )
    rows = [f"{i.id},{(10, 20, 90)[int(i.id[-1])]},{'Azur' if 'blue' in i.id else 'Acme'}" for i in library.items()]
    (folder / "prices.csv").write_text("\n".join(["id,price,Brand", *rows]))
    library.add(folder / "prices.csv")
    return library


def worn(looks, slot=""):
    return [id for look in looks for id in look.items if id.startswith(slot)]


@pytest.mark.parametrize("wish", ["shoes: green", "Shoes: GREEN", "footwear: #238c46", "shoes: emerald suede"])
def test_a_colour_wish_beats_learned_taste(priced, method, wish):
    assert {id[:-1] for id in worn(priced.compose("top/red0", want=wish, method=method), "shoes")} == {"shoes/green"}


def test_a_wish_adds_its_slot_and_chooses_the_body(priced):
    looks = priced.compose(want=["outerwear: blue", "one-piece: black"])
    assert [id[:-1] for id in worn(looks, "o")] == ["outerwear/blue", "one-piece/black"] * 3


def test_a_shape_wish(learned, tmp_path):
    for name in DYES:
        learned.add(save_photo(tmp_path / f"boxy-{name}.jpg", "bag", DYES[name]), category="top")
    assert all(
        look.items[-4].startswith("boxy") for look in learned.compose("bottom/red0", want="top: shape of bag/blue0")
    )


def test_a_wish_for_the_whole_look_narrows_every_slot(priced):
    assert len(set(worn(priced.compose(want="cold day, office", count=12), "shoes"))) <= 4


def test_exclusions(priced):
    used = worn(priced.compose("top/red0", without=["bottom/red0", "red shoes", "bags", "blue"], count=8))
    assert not [id for id in used if id.startswith(("bottom/red0", "shoes/red", "bag")) or "blue" in id]


@pytest.mark.parametrize(
    ("where", "allowed"),
    [
        ("brand=AZUR", "blue"),
        ("Brand != acme", "blue"),
        ("id~green|black", "green|black"),
        ("price<15", "0$"),
        ("price=20", "1$"),
    ],
)
def test_filters(priced, where, allowed):
    assert all(re.search(allowed, id) for id in worn(priced.compose(where=where)))


@settings(max_examples=15)
@given(st.integers(20, 200))
def test_no_look_or_swap_passes_the_budget(priced, method, budget):
    for look in priced.compose(budget=budget, method=method):
        assert sum(item.price for item in priced.items(look.items)) <= budget
        if swap := look.explanation.swap:
            swapped = [swap.item if id == look.explanation.weakest else id for id in look.items]
            assert sum(item.price for item in priced.items(swapped)) <= budget


def test_chosen_slots_and_layering(priced, method):
    (look,) = priced.compose("top/red0", slots="top,top,bottom", count=1, method=method)
    assert [id.partition("/")[0] for id in look.items] == ["top", "top", "bottom"]
    assert len(set(look.items)) == 3
    assert look.partial
    assert {"one-piece/red0", "bottom/red0"} < set(
        priced.compose(["one-piece/red0", "bottom/red0"], layer=True)[0].items
    )


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"want": "shoes: yellow"}, "nothing available under shoes is 'yellow'"),
        ({"want": "hat: red"}, "the library has nothing under hat"),
        ({"budget": 19}, "budget of 19.00: the cheapest costs 20.00"),
        ({"where": "price>100"}, "fails price>100"),
        ({"without": "shoes"}, r"everything under shoes is excluded \(shoes\)"),
        ({"pinned": "shoes/red0", "want": "shoes: blue"}, "already filled"),
    ],
)
def test_when_no_look_fits_the_condition_is_named(priced, conditions, message):
    with pytest.raises(NoLookError, match=message):
        priced.compose(**conditions)


def test_an_unpriced_item_cannot_be_held_to_a_budget(learned_original):
    with pytest.raises(NoLookError, match="has no price"):
        learned_original.compose(budget=100)


@pytest.mark.parametrize(
    "conditions",
    [
        {"want": "widget: red"},
        {"without": "no such top"},
        {"where": "mill=x"},
        {"where": "brand<3"},
        {"where": "x"},
        {"slots": "zip"},
    ],
)
def test_a_condition_that_is_not_understood_is_never_ignored(priced, conditions):
    with pytest.raises(InputError):
        priced.compose(**conditions)


def test_every_palette_name_can_be_wished_for():
    names = set(_shades()[0]) - {"gold"}
    assert [find_colour(name).name for name in names] == list(names)
    assert all(find_colour(name).family <= names for name in names)
