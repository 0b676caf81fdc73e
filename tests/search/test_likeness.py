import numpy as np
import pytest
from drawn import save_swatch
from hypothesis import given
from hypothesis import strategies as st

from modiste.arrays import unit
from modiste.errors import InputError
from modiste.search.adapters import Metric
from modiste.search.long_texts import _pieces


def dyes(ranking):
    return {int(match.id[1:]) % 5 for match in ranking.results}


def test_a_hex_colour_is_searched_by_distance(swatches):
    ranking = swatches.search("#28c", top=2)
    assert dyes(ranking) == {1}
    assert [swatches.search(code, top=3).weak for code in ("#285ac8", "#8a4fb0")] == [False, True]
    assert 0 not in dyes(swatches.search("not #c81e28", top=15))


def test_by_colour_ignores_the_pattern(swatches):
    assert dyes(swatches.search(like="s00", by="Color", top=3)) == {0}


@pytest.mark.parametrize("arguments", [{"text": "red", "by": "colour"}, {"like": "s00", "by": "smell"}])
def test_by_needs_a_photo_and_an_aspect(swatches, arguments):
    with pytest.raises(InputError):
        swatches.search(**arguments)


@given(st.integers(0, 1000))
def test_a_metric_is_the_cosine_after_its_map(seed):
    random = np.random.default_rng(seed)
    directions, removed = np.linalg.qr(random.normal(size=(6, 3)))[0].T, random.uniform(0, 1, 3)
    centre, a, b = random.normal(size=6), random.normal(size=(2, 6)), random.normal(size=(4, 6))
    bend = np.eye(6) - directions.T * (1 - np.sqrt(1 - removed)) @ directions
    expected = unit((a - centre) @ bend) @ unit((b - centre) @ bend).T
    assert Metric(centre, directions, removed).cosines(a, b) == pytest.approx(expected)


@given(st.lists(st.sampled_from(["red", "wool,", "twill.", "a", "ok;\n"]), max_size=60))
def test_a_long_text_is_cut_into_pieces_that_fit_and_lose_nothing(swatches_original, words):
    encoder = swatches_original._encoder
    pieces = list(_pieces(encoder, " ".join(words), "{}"))
    assert " ".join(pieces).split() == " ".join(words).split()
    assert all(map(encoder.fits, pieces))


def test_an_item_is_found_by_any_of_its_photos(swatches, tmp_path):
    back = save_swatch(tmp_path / "back.png", "dotted", "#8a4fb0")
    assert [swatches.add(back, to="s07").updated for _ in range(2)] == [1, 0]
    assert len(swatches.items("s07")[0].photos) == 2
    assert swatches.search(like=back).results[0].id == swatches.search("#8a4fb0").results[0].id == "s07"
    swatches.edit("s07", reset="photos")
    assert len(swatches.items("s07")[0].photos) == 1


def test_a_table_gives_further_photos_and_leaves_the_users_alone(empty, tmp_path):
    for name, dye in zip("abcd", ("#c00000", "#00c000", "#0000c0", "#c0c000"), strict=True):
        save_swatch(tmp_path / f"{name}.png", "striped", dye)
    (table := tmp_path / "shop.csv").write_text('id,image,Image 2,more photos\nx,a.png,b.png,"c.png, gone.png"\n')
    report = empty.add(table)
    assert (report.added, report.encoded, len(report.skipped)) == (1, 3, 1)
    assert (empty.add(table).unchanged, empty.add(tmp_path / "d.png", to="x").encoded) == (1, 1)
    empty.edit("x", title="Kept")
    a, _, c, d = empty.items("x")[0].photos
    table.write_text("id,image,image 2\nx,a.png,c.png\n")
    assert (empty.add(table).updated, empty.items("x")[0].photos) == (1, (a, c, d))
