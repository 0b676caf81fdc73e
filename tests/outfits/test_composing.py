from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modiste.errors import NoLookError


def slots(look):
    return Counter(id.partition("/")[0] for id in look.items)


def ids(library, category):
    return [item.id for item in library.items(category=category)]


@settings(max_examples=25)
@given(st.data(), st.integers(1, 8))
def test_looks_are_whole_distinct_ranked_and_hold_the_pin(learned_original, method, data, count):
    pins = data.draw(st.lists(st.sampled_from([item.id for item in learned_original.items()]), max_size=1))
    looks = learned_original.compose(pins, count=count, method=method)
    assert len(looks) == count
    assert [look.score for look in looks] == sorted((look.score for look in looks), reverse=True)
    for look in looks:
        assert set(pins) <= set(look.items)
        assert set(slots(look).values()) == {1}
        assert set(slots(look)) - {"bag", "outerwear"} in ({"top", "bottom", "shoes"}, {"one-piece", "shoes"})
    for a, b in combinations(looks, 2):
        assert set(a.items) & set(b.items) == set(pins)


def test_the_best_look_is_the_one_that_enumeration_finds(learned, method):
    learned.remove(ids(learned, "outerwear"))
    every = product(["top/blue1"], *(ids(learned, slot) for slot in ("bottom", "shoes", "bag")))
    best = max(look.score for look in learned.score_many(every, method=method))
    assert learned.compose("top/blue1", count=1, method=method)[0].score == pytest.approx(best, abs=1e-4)


def test_sold_out_items_and_swatches_never_appear(learned):
    learned.edit(["shoes/red0", "shoes/red1"], stock=0)
    learned.edit("shoes/red2", category="fabric")
    assert not any(id.startswith("shoes/red") for look in learned.compose("top/red0", count=20) for id in look.items)


def test_audiences_do_not_mix(learned):
    learned.edit([item.id for item in learned.items() if item.id.endswith("0")], audience="men")
    learned.edit([item.id for item in learned.items() if item.id.endswith("1")], audience="women")
    for look in learned.compose(count=10):
        assert not {"0", "1"} <= {id[-1] for id in look.items}
    with pytest.raises(NoLookError, match="different people"):
        learned.compose(["top/red0", "bottom/red1"])


def test_a_small_wardrobe_gives_each_distinct_look_once(learned, method):
    kept = {"top/red0", "top/red1", "top/blue0", "bottom/red0", "shoes/red0", "shoes/black0"}
    learned.remove([item.id for item in learned.items() if item.id not in kept])
    assert (
        len({look.items for look in learned.compose(count=50, method=method)})
        == len(learned.compose(count=50, method=method))
        == 6
    )
    learned.edit(["top/red0", "top/red1"], style="one design")
    assert len(learned.compose(count=50, method=method)) == 4


@pytest.mark.parametrize(
    ("pins", "message"),
    [(["top/red0", "top/red1"], "both fill the top slot"), (["one-piece/red0", "bottom/red0"], "but not both")],
)
def test_impossible_pins_say_why(learned_original, pins, message):
    with pytest.raises(NoLookError, match=message):
        learned_original.compose(pins)


def test_an_empty_slot_says_why(learned):
    learned.edit(ids(learned, "bottom"), in_stock=False)
    with pytest.raises(NoLookError, match="everything under bottom is out of stock"):
        learned.compose("top/red0")
    with pytest.raises(NoLookError, match="bottom/red0 is out of stock"):
        learned.compose("bottom/red0")


def test_a_catalogue_with_no_shoes_gets_partial_looks(stocked):
    assert not any(look.partial for look in stocked.compose())
    stocked.remove(ids(stocked, "shoes"))
    assert [look.partial for look in stocked.compose()] == [True] * 3


def test_underwear_filed_as_a_top_is_never_suggested(learned):
    learned.edit(["top/red0", "top/red1", "top/red2"], category="top", type="bra")
    assert not any(id.startswith("top/red") for look in learned.compose("bottom/red0", count=12) for id in look.items)


def test_jewellery_has_a_slot_per_type(learned, method):
    for type, colour in (("earrings", "red"), ("necklace", "blue")):
        learned.edit([f"outerwear/{colour}{shade}" for shade in range(3)], type=type)
    with pytest.raises(NoLookError, match="earrings slot"):
        learned.compose(["outerwear/red0", "outerwear/red1"])
    (look,) = learned.compose(slots="one-piece,jewellery,jewellery", count=1, method=method)
    assert sorted(item.type for item in learned.items(look.items, category="jewellery")) == ["earrings", "necklace"]


def test_styling_everything_spreads_the_choices(learned, method):
    learned.edit("top/red0", in_stock=False)
    looks = learned.compose_all(method=method)
    assert [look.around for look in looks] == [item.id for item in learned.items() if item.in_stock]
    assert all(look.around in look.items and not look.partial for look in looks)
    assert max(Counter(id for look in looks for id in look.items if id.startswith("shoes")).values()) <= 0.16 * len(
        looks
    )
