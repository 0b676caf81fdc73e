import random

import numpy as np
import pytest
from drawn import DYES, save_photo
from hypothesis import given
from hypothesis import strategies as st

from modiste import Outfit
from modiste.errors import InputError, NotLearnedError

MATCHED = ["top/red0", "bottom/red1", "shoes/red2"]
CLASHING = ["top/red0", "bottom/blue1", "shoes/green2"]


@given(st.data())
def test_a_score_is_the_sum_of_its_parts_and_of_its_pairs_in_any_order(learned_original, data):
    ids = data.draw(
        st.lists(st.sampled_from([i.id for i in learned_original.items()]), min_size=2, max_size=7, unique=True)
    )
    look = learned_original.score(ids)
    assert look.items == tuple(ids)
    assert look.score == pytest.approx(sum(look.parts.as_dict().values()), abs=1e-5)
    assert look.score == pytest.approx(sum(pair.score for pair in look.pairs), abs=1e-4)
    assert 0 <= look.percentile <= 100
    shuffled = learned_original.score(data.draw(st.permutations(ids)))
    assert (shuffled.score, shuffled.percentile) == (look.score, look.percentile)


def test_a_taste_for_one_colour_is_learned_as_colour(learned_original):
    matched, clashing = learned_original.score(MATCHED), learned_original.score(CLASHING)
    assert matched.percentile > 90 > 60 > clashing.percentile
    assert matched.parts.colour - clashing.parts.colour > 5 * abs(matched.parts.shape - clashing.parts.shape)


def test_percentiles_of_random_looks_are_even(learned_original):
    chance = random.Random(1)
    ids = {
        slot: [item.id for item in learned_original.items(category=slot)] for slot in ("top", "bottom", "shoes", "bag")
    }
    looks = learned_original.score_many([[chance.choice(pool) for pool in ids.values()] for _ in range(600)])
    np.testing.assert_allclose(np.percentile([look.percentile for look in looks], [10, 50, 90]), [10, 50, 90], atol=6)


def test_an_item_added_after_learning_is_scored(learned, tmp_path):
    learned.add(save_photo(tmp_path / "late.jpg", "top", (205, 32, 38)), category="top")
    assert learned.score(["late", *MATCHED[1:]]).score > learned.score(["late", *CLASHING[1:]]).score


def test_the_path_of_a_known_photo_scores_as_its_item(learned_original, shop):
    by_path = learned_original.score([shop / "photos" / "top" / "red0.jpg", *MATCHED[1:]])
    assert by_path.score == pytest.approx(learned_original.score(MATCHED).score, abs=1e-3)


def test_the_same_outfits_twice_change_nothing(learned, shop):
    before = learned.score(MATCHED)
    report = learned.learn(shop / "outfits.csv")
    assert (report.added, report.outfits, report.trained) == (0, 120, False)
    assert learned.score(MATCHED) == before


def test_unknown_ids_are_reported_and_the_rest_is_learned(stocked):
    outfits = [Outfit((f"top/{name}0", f"bag/{name}0", "ghost")) for name in DYES] + [Outfit(("top/red0", "ghost"))]
    report = stocked.learn(outfits)
    assert (report.added, report.items) == (4, 8)
    assert report.skipped[0].reason == "no item has the id 'ghost'"


def test_a_damaged_model_is_rebuilt_by_learn(learned):
    before = learned.score(MATCHED)
    (learned.path / "learned" / "default.safetensors").write_bytes(b"damaged")
    with pytest.raises(NotLearnedError, match="modiste learn"):
        learned.score(MATCHED)
    learned.learn()
    assert learned.score(MATCHED).score == pytest.approx(before.score, abs=1e-3)


@pytest.mark.parametrize("items", [["top/red0"], ["top/red0", "top/red0"], "top/red0"])
def test_a_look_needs_two_items(learned_original, items):
    with pytest.raises(InputError, match="2 to 30 items"):
        learned_original.score(items)
