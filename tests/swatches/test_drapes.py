import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from test_cli import lines, modiste

from modiste import Library
from modiste.errors import InputError
from modiste.swatches.drapes import Staging, drape, stagings
from modiste.swatches.statistics import glcm_entropy


def test_fifteen_views_differ_and_keep_the_cloths_colour():
    views = [drape(np.full((50, 80, 3), (200, 30, 40), np.uint8), staging, 96) for staging in stagings()]
    assert len({view.tobytes() for view in views}) == 15
    assert all(view[48, 48, 0] > 2.5 * int(view[48, 48, 1:].max()) for view in views)


def test_a_plane_indoors_is_the_swatch_the_right_way_up():
    swatch = np.zeros((64, 64, 3), np.uint8)
    swatch[:32, :32] = (200, 120, 40)
    view = drape(swatch, Staging("plane", "interior"), 128).astype(int)
    assert np.abs(view[30, 30] - (200, 120, 40)).max() <= 2
    assert view[[30, 90, 90], [90, 30, 90]].max() <= 2


@given(st.integers(8, 300), st.integers(8, 300), st.sampled_from(stagings()), st.sampled_from([64, 97]))
def test_any_swatch_drapes_to_a_square(height, width, staging, size):
    view = drape(np.full((height, width, 3), 128, np.uint8), staging, size, sheen=1)
    assert view.shape == (size, size, 3)
    assert view[size // 2, size // 2].min() > 0


def test_a_photo_needs_no_library(mill, tmp_path):
    library = Library(tmp_path / "none")
    views = library.drape(mill / "fabrics" / "s00.png", geometry="Draped sphere", size=64, out=tmp_path / "views")
    assert [Image.open(view.path).size for view in views] == [(64, 64)] * 3
    assert not library.path.exists()


@pytest.mark.parametrize(
    "options", [{"geometry": "cube"}, {"light": "moon"}, {"size": 9000}, {"sheen": 2}, {"out": "a.pdf"}]
)
def test_a_bad_drape_is_refused(swatches_original, options):
    with pytest.raises(InputError):
        swatches_original.drape("s00", **{"size": 64} | options)


def test_entropy_of_flat_and_chequered():
    assert glcm_entropy(np.zeros((8, 8), np.uint8)) == 0
    assert glcm_entropy((np.indices((8, 8)).sum(axis=0) % 2 * 255).astype(np.uint8)) == pytest.approx(1)


def test_statistics_of_known_photos(empty, tmp_path):
    for level in (51, 153):
        Image.new("L", (40 * level // 51, 40), level).save(tmp_path / f"{level}.png")
        empty.add(tmp_path / f"{level}.png", category="fabric")
    found = empty.statistics()
    assert (found.photos, found.luminance.mean, found.gradients.mean, found.entropy.mean) == (2, 0.4, 0, 0)


def test_the_command(swatches_original, tmp_path):
    common = ["--json", "--library", swatches_original.path, "--out"]
    views = lines(modiste("drape", "s00", "--size", 64, *common, tmp_path / "sheet.png"))
    assert len({(view["geometry"], view["light"]) for view in views}) == 15
    (found,) = lines(modiste("drape", "--statistics", *common, tmp_path / "plot.png"))
    assert (found["photos"], sum(found["entropy"]["shares"])) == (40, pytest.approx(1))
    assert Image.open(tmp_path / "sheet.png").width < Image.open(tmp_path / "plot.png").width
