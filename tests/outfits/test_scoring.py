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
def test_a_score_is_the_sum_of_its_parts_and_of_its_pairs_in_any_order(learned_original, method, data):
    ids = data.draw(
        st.lists(st.sampled_from([i.id for i in learned_original.items()]), min_size=2, max_size=7, unique=True)
    )
    look = learned_original.score(ids, method=method)
    assert look.items == tuple(ids)
    assert look.score == pytest.approx(sum(look.parts.as_dict().values()), abs=1e-5)
    assert look.score == pytest.approx(sum(pair.score for pair in look.pairs), abs=1e-4)
    assert 0 <= look.percentile <= 100
    shuffled = learned_original.score(data.draw(st.permutations(ids)), method=method)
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


def test_an_item_added_after_learning_is_scored(learned, method, tmp_path):
    learned.add(save_photo(tmp_path / "late.jpg", "top", (205, 32, 38)), category="top")
    matched, clashing = learned.score_many([["late", *MATCHED[1:]], ["late", *CLASHING[1:]]], method=method)
    assert matched.score > clashing.score


def test_the_path_of_a_known_photo_scores_as_its_item(learned_original, shop):
    by_path = learned_original.score([shop / "photos" / "top" / "red0.jpg", *MATCHED[1:]])
    assert by_path.score == pytest.approx(learned_original.score(MATCHED).score, abs=1e-3)


def test_a_list_with_nothing_to_score(learned_original, method):
    assert learned_original.score_many([], method=method) == []
    assert learned_original.score_many([["a", "b"]], method=method)[0].score is None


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


def test_an_explanation_names_the_odd_piece_its_best_swap_and_the_outfits_behind_it(learned_original):
    look = learned_original.score(["top/red0", "bottom/red1", "bag/red2", "shoes/green0"])
    swap = look.explanation.swap
    assert look.explanation.weakest == "shoes/green0"
    every = learned_original.score_many(
        [[*look.items[:3], item.id] for item in learned_original.items(category="shoes")]
    )
    assert swap.item.startswith("shoes/red")
    assert swap.score == pytest.approx(max(other.score for other in every), abs=1e-3)
    assert f"({swap.item}) in its place would score {swap.score:+.2f}" in look.explanation.sentence
    assert look.explanation.backing
    assert all("red" in id for outfit in look.explanation.backing for id in outfit.items)


def test_with_no_history_colours_that_echo_beat_colours_that_clash(stocked_original):
    matched, clashing = stocked_original.score(MATCHED), stocked_original.score(CLASHING)
    assert matched.parts.colour > 0 > clashing.parts.colour
    assert (matched.parts.graph, matched.parts.shape, matched.explanation.backing) == (0, 0, ())
    with pytest.raises(NotLearnedError, match="learn --method paper"):
        stocked_original.score(MATCHED, method="paper")
