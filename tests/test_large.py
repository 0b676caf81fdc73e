"""What a large library switches on, with its thresholds lowered."""

import gc
import shutil

import numpy as np
import pytest
from drawn import OUTLINES, save_photo

from modiste import Library
from modiste.errors import NoLookError
from modiste.outfits.stylist import Stylist
from modiste.store import growing_array


@pytest.fixture(scope="module")
def original(tmp_path_factory, learned_original):
    folder, random = tmp_path_factory.mktemp("large"), np.random.default_rng(0)
    library = Library(
        shutil.copytree(learned_original.path, folder / "library", ignore=shutil.ignore_patterns("networks"))
    )
    rows = ["id,image,category,price,title"]
    for number in range(600):
        category = list(OUTLINES)[number % 6]
        save_photo(folder / f"{number}.jpg", category, tuple(random.integers(0, 230, 3).tolist()))
        rows.append(
            f"x{number:04},{number}.jpg,{category},{10 + number % 90},{'Aberdeen' if number % 5 == 0 else 'Plain'}"
        )
    (folder / "shop.csv").write_text("\n".join(rows))
    library.add(folder / "shop.csv")
    return library


@pytest.fixture
def small(original, tmp_path):
    return Library(shutil.copytree(original.path, tmp_path / "library"))


@pytest.fixture
def enlarge(monkeypatch):
    def enlarged(library):
        settings = {"search.index.INDEXED_FROM": 100, "search.index.SAMPLE": 200, "search.shortlists.LEAST": 40}
        settings |= {
            "outfits.shortlists.SHORTLISTED_FROM": 100,
            "outfits.shortlists.EACH": 40,
            "outfits.shortlists.RACK": 200,
        }
        settings |= {
            "outfits.shortlists.WISHED": 20,
            "store.growing_array.READ_FROM": 0,
            "store.bundles.MAPPED_FROM": 20_000,
        }
        for name, value in settings.items():
            monkeypatch.setattr(f"modiste.{name}", value)
        library._tuned.update_index(lambda *_: None)
        large = Library(library.path)
        assert large._tuned.index_file.read() is not None
        return large

    return enlarged


SEARCHES = [
    {"text": "wool coat"},
    {"text": "silk", "where": "price<60"},
    {"text": "stripes", "category": ["top", "bag"]},
    {"text": "soft, not shiny"},
    {"text": "#aa3344"},
    {"text": "Aberdeen"},
    {"text": "x0417"},
    {"text": "wool", "where": "price=11"},
    {"like": "x0003"},
    {"like": "x0003", "by": "pattern"},
    {"like": "x0003", "by": "shape", "category": "outerwear"},
    {"like": "x0003", "by": "shape", "text": "wool"},
]


def test_the_index_finds_what_scoring_everything_finds(small, enlarge):
    exact = [small.search(**asked) for asked in SEARCHES]
    large = enlarge(small)
    for asked, expected in zip(SEARCHES, exact, strict=True):
        found = large.search(**asked).results
        assert found[0].id == expected.results[0].id, asked
        assert len({match.id for match in found} & {match.id for match in expected.results}) >= 0.9 * len(found), asked


def test_new_removed_and_hidden_items_are_right_before_the_index_catches_up(small, enlarge, tmp_path):
    large, photo = enlarge(small), save_photo(tmp_path / "late.jpg", "bag", (250, 250, 0))
    large.add(photo)
    assert large.search(like=photo, top=1).results[0].id == "late"
    first, second = (match.id for match in large.search("wool", top=2).results)
    large.remove(first)
    large.edit(second, published=False)
    assert large.search("wool").results[0].id == second
    assert not {first, second} & {match.id for match in large.storefront().search("wool").results}


def test_a_damaged_index_or_snapshot_costs_speed_alone_and_check_mends_it(small, enlarge):
    expected = enlarge(small).search("wool", top=3)
    for path in [*small.path.glob("arrays/*.faiss"), *small.path.glob("arrays/catalogue-*")]:
        path.write_bytes(b"damage")
    damaged = Library(small.path)
    assert (damaged._tuned.index_file.read(), [m.id for m in damaged.search("wool", top=3).results]) == (
        None,
        [m.id for m in expected.results],
    )
    damaged.check()
    assert Library(small.path)._tuned.index_file.read() is not None


def test_a_restored_database_is_not_read_through_a_later_snapshot(small, tmp_path):
    backup = (small.path / "library.sqlite").read_bytes()
    small.add(save_photo(tmp_path / "late.jpg", colour=(250, 250, 0)))
    (small.path / "library.sqlite").write_bytes(backup)
    assert Library(small.path).overview().items == 672


def test_shortlisted_looks_keep_their_scores_and_conditions(small, enlarge, method):
    look = ["x0000", "x0001", "x0004"]
    exact, large = small.score(look, method=method), enlarge(small)
    assert large.score(look, method=method).parts.as_dict() == pytest.approx(exact.parts.as_dict(), abs=1e-4)
    looks = large.compose("x0000", want="shoes: red", where="price<70", without="x0001", budget=200, method=method)
    for own in looks:
        items = large.items(own.items)
        again = large.score(own.items, method=method)
        assert (again.score, again.percentile) == pytest.approx((own.score, own.percentile), abs=1e-3)
        assert max(item.price for item in items) < 70
        assert [item.colours[0].name for item in items if item.category == "shoes"] == ["red"]
    assert all(swap.item != "x0004" for swap in large.swap(look, "x0004", method=method))
    with pytest.raises(NoLookError, match="fails price>500"):
        large.compose("x0000", where="price>500")


def test_every_item_of_a_large_library_is_styled_and_reviewed(small, enlarge):
    large = enlarge(small)
    assert [look.around for look in large.compose_all(where="price>=0")] == [f"x{number:04}" for number in range(600)]
    assert (large.review().item, large.review().total, len(large.trends())) == ("outerwear/black0", 672, 2)


def test_rows_read_from_the_file_equal_rows_that_are_mapped(small, monkeypatch):
    monkeypatch.setattr(growing_array, "READ_FROM", 0)
    for array in small._catalogue.features:
        np.testing.assert_array_equal(growing_array.gather(array, rows := np.array([671, 0, 5, 5])), array[rows])


def test_learning_from_more_items_than_are_held_or_made_nodes(stocked, shop, monkeypatch):
    monkeypatch.setattr("modiste.outfits.learned_taste.MOST_HELD", 40)
    monkeypatch.setattr("modiste.outfits.composition_graph.MOST_NODES", 8)
    stocked.learn(shop / "outfits.csv")
    matched, mixed = (stocked.score(["top/red0", f"bottom/{dye}1", f"shoes/{dye}2"]) for dye in ("red", "green"))
    assert (matched.parts.colour > mixed.parts.colour + 1, len(matched.explanation.backing)) == (True, 3)


def test_a_shortlists_stylist_goes_as_soon_as_it_has_answered(small, enlarge):
    large = enlarge(small)
    large.compose(count=1)
    gc.collect()
    gc.disable()
    try:
        before = sum(type(thing) is Stylist for thing in gc.get_objects())
        for item in large.items(category="top")[:5]:
            large.compose(item.id, want="shoes: red")
        assert sum(type(thing) is Stylist for thing in gc.get_objects()) == before
    finally:
        gc.enable()
