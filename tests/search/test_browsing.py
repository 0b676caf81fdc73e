import random
import threading

import numpy as np
import pytest
from drawn import product_photo, save_photo
from PIL import Image

from modiste import Library
from modiste.errors import InputError


def ids(found):
    return [item.id for item in getattr(found, "items", found)]


def test_pages_filters_and_orders(stocked):
    for id, price in (("top/red0", 30), ("top/red1", 10), ("bag/blue0", 20)):
        stocked.edit(id, price=price)
    stocked.edit("top/red1", in_stock=False)
    assert [id for start in range(0, 72, 25) for id in ids(stocked.browse(offset=start, limit=25))] == ids(
        stocked.items()
    )
    assert ids(stocked.browse(order="cheapest", limit=3)) == ["top/red1", "bag/blue0", "top/red0"]
    assert ids(stocked.browse(order="dearest", category="top", limit=2)) == ["top/red0", "top/red1"]
    assert ids(stocked.items(where=["palette=Red", "in_stock=yes"], category="top")) == ["top/red0", "top/red2"]
    assert {match.id for match in stocked.search("wool", where="price<25").results} == {"top/red1", "bag/blue0"}
    assert (stocked.overview().categories["top"], stocked.browse(where="palette!=red|blue").total) == (12, 36)
    with pytest.raises(InputError, match="'plaid' is not a colour") as raised:
        stocked.browse(where="palette=plaid")
    assert raised.value.field == "where"


def test_guessed_categories_come_least_certain_first_until_they_are_settled(stocked, tmp_path):
    for number, shape in enumerate(("top", "bag", "shoes")):
        save_photo(tmp_path / "loose" / f"x{number}.jpg", shape, (90, 60 * number, 120))
    stocked.add(tmp_path / "loose")
    doubts = stocked.browse(order="doubtful").items
    assert [item.confidence for item in doubts] == sorted(stocked.guesses(f"x{n}")[0].confidence for n in range(3))
    stocked.edit(doubts[0].id, category=doubts[0].category)
    assert ids(stocked.browse(order="doubtful")) == ids(doubts[1:])


def test_neighbours_by_shape_ignore_colour(stocked):
    assert {match.id.split("/")[0] for match in stocked.search(like="bag/red0", by="shape", top=11).results} == {"bag"}


def test_copies_are_duplicates_and_colourways_are_not(empty, tmp_path, monkeypatch):
    monkeypatch.setattr("modiste.search.duplicates.SAME_VECTOR", 2)  # The tiny model sees everything alike.
    for name, shape, colour in (
        ("red", "top", (200, 30, 40)),
        ("same", "top", (200, 30, 40)),
        ("blue", "top", (40, 90, 200)),
        ("bag", "bag", (30, 30, 30)),
    ):
        save_photo(tmp_path / "p" / f"{name}.jpg", shape, colour)
    product_photo("bag", (30, 30, 30)).resize((360, 480), Image.Resampling.BICUBIC).save(
        tmp_path / "p" / "copy.webp", quality=70
    )
    empty.add(tmp_path / "p", category="top")
    assert [(pair.items, pair.likeness == 1) for pair in empty.duplicates()] == [
        (("red", "same"), True),
        (("bag", "copy"), False),
    ]
    empty.keep_apart(["same", "red"])
    empty.remove("copy")
    assert Library(empty.path).duplicates() == empty.duplicates() == []


@pytest.mark.parametrize("seed", range(3))
def test_a_view_that_follows_changes_equals_a_fresh_one(stocked, tmp_path, seed):
    chance, shopfront = random.Random(seed), stocked.storefront()
    for step in range(12):
        id = chance.choice(ids(stocked.items()))
        chance.choice(
            [
                lambda id, n: stocked.edit(id, price=n, category="accessory", audience="children"),
                lambda id, n: stocked.edit(id, published=False),
                lambda id, n: stocked.remove(id),
                lambda id, n: stocked.edit(id, photo=save_photo(tmp_path / f"m{n}.jpg", colour=(9 * n, 90, 9))),
                lambda id, n: stocked.add(save_photo(tmp_path / f"{'azé'[n % 3]}{n}.jpg", colour=(9, 9 * n, 99))),
                lambda id, n: stocked.add(save_photo(tmp_path / f"f{n}.jpg", colour=(99, 9, 9 * n)), to=id),
            ]
        )(id, step)
        for kept, fresh in ((stocked, Library(stocked.path)), (shopfront, Library(stocked.path).storefront())):
            for name, column in vars(fresh._catalogue).items():
                if isinstance(column, np.ndarray):
                    np.testing.assert_array_equal(getattr(kept._catalogue, name), column)


def test_threads_get_right_answers_while_items_come_and_go(learned):
    expected, failures, stop = learned.score(["top/red0", "shoes/red0"]).score, [], threading.Event()

    def ask():
        while not stop.is_set():
            try:
                assert learned.score(["top/red0", "shoes/red0"]).score == expected
                assert learned.search(like="top/red0", by="colour", category="top").results[0].id.startswith("top/red")
                assert learned.describe("shoes/blue1")[0].id == "shoes/blue1"
                assert "top/red0" in learned.compose("top/red0", count=1)[0].items
            except Exception as error:
                failures.append(error)

    threads = [threading.Thread(target=ask) for _ in range(3)]
    with learned.crowded():
        for thread in threads:
            thread.start()
        for step in range(60):
            Library(learned.path).remove([f"bag/{dye}{n}" for dye in ("black", "red") for n in range(3)], undo=step % 2)
        stop.set()
        for thread in threads:
            thread.join()
    assert failures == []
    assert not list(learned.path.glob("*-wal"))
