import io

import numpy as np
import pytest
from drawn import SIZE, outline, overlap, product_photo
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from modiste import Category
from modiste.vision.masks import find_mask
from modiste.vision.silhouette import silhouette

NO_HINT = np.ones((14, 14, 4), np.float32)


def mask_of(photo, category, regions=NO_HINT):
    content = io.BytesIO()
    photo.save(content, "JPEG", quality=88)
    return find_mask(np.asarray(Image.open(content)), regions, Category(category))


@pytest.mark.parametrize("category", ["top", "bottom", "one-piece", "shoes", "bag"])
@pytest.mark.parametrize("colour", [(20, 20, 22), (200, 30, 40), (250, 250, 250), (243, 236, 218)])
def test_dark_white_and_cream_items_on_a_pale_backdrop(category, colour):
    assert overlap(mask_of(product_photo(category, colour), category), outline(category)) > 0.88


def test_a_thin_strap_stays_and_the_backdrop_within_it_goes():
    shape = outline("bag")
    ImageDraw.Draw(shape).arc((55, 30, 125, 170), 180, 360, 255, width=2)
    mask = mask_of(product_photo("bag", (30, 25, 25), mask=shape), "bag")
    assert mask[30:33, 90].any()
    assert not mask[45:92, 75:105].any()


def test_white_stripes_belong_to_the_garment():
    photo = product_photo("top", (20, 30, 70))
    stripes = np.asarray(outline("top")) * (np.arange(SIZE[1]) % 12 < 7)[:, None]
    photo.paste((238, 236, 232), mask=Image.fromarray(stripes.astype(np.uint8)))
    assert overlap(mask_of(photo, "top"), outline("top")) > 0.88


def test_a_garment_on_a_patterned_floor():
    random = np.random.default_rng(0)
    boards = random.integers(-35, 35, (24, 6, 1)) + np.array([150, 110, 70])
    photo = Image.fromarray(boards.astype(np.uint8)).resize(SIZE, Image.Resampling.NEAREST)
    photo.paste((40, 70, 160), mask=outline("top"))
    cover = np.asarray(outline("top").resize((14, 14), Image.Resampling.BOX))[..., None] / 255
    regions = (
        cover * random.normal(size=16) + (1 - cover) * random.normal(size=16) + random.normal(0, 0.5, (14, 14, 16))
    )
    assert overlap(mask_of(photo, "top", regions), outline("top")) > 0.92


@given(st.integers(8, 400), st.integers(8, 400), st.sampled_from([1, 6, 256]), st.sampled_from(list(Category)))
def test_any_picture_has_a_mask_and_a_silhouette(height, width, levels, category):
    random = np.random.default_rng(height * width)
    mask = find_mask(random.integers(0, levels, (height, width, 3), np.uint8), random.random((14, 14, 4)), category)
    assert mask.shape == (height, width)
    assert mask.any()
    assert silhouette(mask).shape == (32, 32)


def test_a_silhouette_ignores_framing():
    shape = np.asarray(outline("top")) > 0
    np.testing.assert_array_equal(silhouette(shape), silhouette(np.pad(shape, ((70, 3), (0, 41)))))


@pytest.mark.parametrize("wall", [(150, 152, 168), (176, 190, 186), (120, 135, 150)])
@pytest.mark.parametrize("colour", [(150, 90, 50), (20, 20, 22)])
def test_a_plinth_and_a_mottled_wall_are_not_the_item(wall, colour):
    mottle = Image.fromarray(np.random.default_rng(0).integers(0, 9, (30, 22), np.uint8)).resize(SIZE)
    scene = np.asarray(mottle)[..., None] + np.array(wall, float)
    scene[158:172, 6:174] += 24
    scene[172:, 6:174] -= 12
    photo, shape = Image.fromarray(scene.astype(np.uint8)), Image.new("L", SIZE)
    ImageDraw.Draw(shape).rectangle((66, 120, 114, 165), 255)
    photo.paste(colour, mask=shape)
    assert overlap(mask_of(photo, "bag"), shape) > 0.88
