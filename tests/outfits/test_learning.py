import shutil

import numpy as np
import pytest
from drawn import DYES

from modiste import Library, Outfit
from modiste.errors import InputError
from modiste.outfits.edges import count_periods, wearing

RED_TOP = ["top/red0", "bottom/blue0", "shoes/black0"]
GREEN_TOP = ["top/green0", "bottom/blue0", "shoes/black0"]


def shades(items, **fields):
    return [Outfit(tuple(f"{id[:-1]}{(n + k) % 3}" for k, id in enumerate(items)), str(n), **fields) for n in range(30)]


def test_an_edge_starts_at_one_and_repeats_add_their_weight():
    worn = wearing([np.array([0, 1]), np.array([0, 1, 2]), np.array([2, 2])], 3)
    counts, _ = count_periods(worn, np.array([0.2, 0.5, 3.0]), np.zeros(3, int), start_at_one=True)
    np.testing.assert_allclose(counts.toarray(), [[0, 1.5, 1], [1.5, 0, 1], [1, 1, 1]])


def test_a_new_period_divides_by_the_root_of_the_largest_and_adds_more_than_one():
    worn = wearing([np.array([0, 1])] * 9 + [np.array([1, 2])] * 3 + [np.array([1, 2])], 3)
    counts, left = count_periods(worn, np.ones(13), np.array([0] * 12 + [1]))
    np.testing.assert_allclose([counts[0, 1], counts[1, 2]], [9 / 3, 3 / 3 + 2])
    np.testing.assert_allclose(left[[0, -1]], [1 / 3, 2])


def test_likes_weigh_outfits(stocked):
    stocked.learn([*shades(RED_TOP, likes=900), *shades(GREEN_TOP, likes=0)])
    assert stocked.score(RED_TOP).parts.graph > stocked.score(GREEN_TOP).parts.graph


def test_an_update_takes_up_the_new_and_keeps_the_old(learned):
    before = learned.score(RED_TOP)
    learned.learn(shades(RED_TOP, date="2025-03"), update=True)
    assert learned.score(RED_TOP).percentile > 50 > before.percentile
    assert learned.score(["top/green0", "bottom/green1", "shoes/green2"]).percentile > 90
    assert [(batch.outfits, batch.period) for batch in learned.batches()] == [(120, 0), (30, 1)]
    assert not learned.learn(shades(RED_TOP, date="2025-03"), update=True).trained


def test_removing_a_batch_undoes_it_but_keeps_what_another_also_holds(stocked):
    untaught = stocked.score(RED_TOP)
    stocked.learn(shades(RED_TOP))
    stocked.learn([*shades(RED_TOP), *shades(GREEN_TOP)])
    first, second = stocked.batches()
    stocked.batches(remove=first.id)
    assert stocked.learn().outfits == 60
    assert stocked.batches(remove=second.id) == []
    assert stocked.score(RED_TOP).score == pytest.approx(untaught.score, abs=1e-4)
    with pytest.raises(InputError, match="no batch"):
        stocked.batches(remove=first.id)


def test_a_rejected_look_never_returns_and_is_learned_against(learned):
    (best,) = learned.compose("top/red0", count=1)
    learned.reject(best.items)
    assert not any(set(look.items) == set(best.items) for look in learned.compose("top/red0", count=30))
    learned.approve(RED_TOP)
    before = learned.score(RED_TOP)
    assert learned.learn().outfits == 121
    assert learned.score(best.items).parts.graph < best.parts.graph
    assert learned.score(RED_TOP).parts.graph > before.parts.graph
    learned.approve(best.items)
    assert learned.learn().outfits == 122


def test_taste_moves_to_another_library(stocked, empty, shop, tmp_path):
    stocked.learn([*shades(RED_TOP), *shades(["top/green0", "bottom/black0", "shoes/red0"])])
    stocked.export(taste=tmp_path / "taste.safetensors")
    assert b"top/red" not in (tmp_path / "taste.safetensors").read_bytes()
    empty.add(shop / "photos", prefix="x-")
    look = [f"x-{id}" for id in RED_TOP]
    before = empty.score(look)
    empty.learn(taste=tmp_path / "taste.safetensors")
    assert empty.score(look).score == pytest.approx(stocked.score(RED_TOP).score, abs=1e-3)
    assert empty.score(look).percentile > before.percentile
    assert empty.score(look).explanation.backing == ()
    with pytest.raises(InputError, match="not a taste"):
        empty.learn(taste=shop / "outfits.csv")


def test_the_papers_networks_resume_and_stay_put_when_their_budget_is_spent(learned_original, tmp_path):
    library = Library(shutil.copytree(learned_original.path, tmp_path / "library"))
    spent = library.learn(method="paper")
    assert not spent.trained
    assert set(spent.losses["top"]) == {"picture", "colour", "shape", "dependence", "critic", "steps", "seconds"}
    more = library.learn(method="paper", minutes=(6 * spent.losses["top"]["seconds"] + 1) / 60)
    assert more.trained
    assert more.losses["top"]["steps"] > spent.losses["top"]["steps"]


def test_the_papers_score_is_equation_nine(learned_original):
    items = ["top/red0", "bottom/red1", "shoes/red2", "bag/blue0"]
    look = learned_original.score(items, method="paper")
    # A look of two has one weight and no spread, so its parts are the raw counts.
    counts = np.array([learned_original.score(pair.items, method="paper").parts.colour for pair in look.pairs])
    assert counts.std() > 0
    assert look.parts.colour == pytest.approx(counts.mean() / (counts.std() + 1), abs=1e-4)


def test_trends(stocked, tmp_path):
    stocked.learn(
        [
            *shades(RED_TOP, date="2023-02"),
            *shades(GREEN_TOP, date="2024-09-01"),
            Outfit(("top/black0", "bag/black0"), "hit", "2024", 9),
        ]
    )
    early, late = stocked.trends()
    assert [(trend.period, trend.outfits) for trend in (early, late)] == [("2023", 30), ("2024", 31)]
    assert late.top_looks[0].items == ("top/black0", "bag/black0")
    assert [(s.name, s.before) for s in late.rising if s.kind == "colour"] == [("green", 0)]
    assert {"red", "blue with red"} <= {shift.name for shift in late.falling}
    assert [trend.period for trend in stocked.trends(by="month")] == ["2023-02", "2024-09"]
    for name in ("trends.png", "trends.html"):
        stocked.draw([early, late], tmp_path / name)
    assert "Rising: green" in (tmp_path / "trends.html").read_text(encoding="utf-8")


def test_colour_clusters_are_the_four_dyes(learned_original, method, tmp_path):
    found = learned_original.clusters(method=method, category="top", count=4, out=tmp_path)
    dyes = [{id[4:-1] for id in cluster.items} for cluster in found if cluster.attribute == "colour"]
    assert sorted(map(list, dyes)) == sorted([name] for name in DYES)
    drawn = {"top-colour.png", "top-shape.png", "top-texture.png", *["top-decoder.png"] * (method == "paper")}
    assert {path.name for path in tmp_path.iterdir()} == drawn
