import io

import numpy as np
import pillow_heif
import pytest
from drawn import outline, overlap, product_photo
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from modiste.errors import PhotoError
from modiste.vision import photos
from modiste.vision.photos import decode

PHOTO = product_photo("top", (200, 30, 40))


def saved(image, format, **options):
    content = io.BytesIO()
    image.save(content, format, **options)
    return content.getvalue()


def difference(photo, expected=PHOTO):
    return np.abs(np.asarray(photo.image, int) - np.asarray(expected.convert("RGB"))).mean()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF"])
def test_each_format_gives_the_same_pixels(format):
    assert difference(decode(saved(PHOTO, format))) < 3


def test_heic():
    content = io.BytesIO()
    pillow_heif.from_pillow(PHOTO).save(content, quality=90)
    assert difference(decode(content.getvalue())) < 3


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_rotated_photo_is_set_upright_and_loses_its_metadata(format):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = decode(saved(PHOTO.transpose(Image.Transpose.ROTATE_90), format, exif=exif))
    assert difference(photo) < 3
    assert not photo.image.info


def test_cmyk_and_sixteen_bits():
    assert difference(decode(saved(PHOTO.convert("CMYK"), "JPEG", quality=95))) < 3
    grey = PHOTO.convert("L")
    assert difference(decode(saved(Image.fromarray(np.asarray(grey, np.uint16) * 257), "PNG")), grey) == 0


def test_a_colour_profile_is_applied():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_is_green = profile.replace(b"rXYZ", b"----").replace(b"gXYZ", b"rXYZ").replace(b"----", b"gXYZ")
    photo = decode(saved(Image.new("RGB", (16, 16), (255, 0, 0)), "PNG", icc_profile=red_is_green))
    np.testing.assert_allclose(photo.image.getpixel((8, 8)), (0, 255, 0), atol=3)
    assert difference(decode(saved(PHOTO, "PNG", icc_profile=b"damaged"))) == 0


def test_transparency_is_white_and_is_the_mask():
    cut = Image.new("RGBA", PHOTO.size)
    cut.paste(PHOTO, mask=outline("top"))
    photo = decode(saved(cut, "PNG"))
    assert photo.image.getpixel((0, 0)) == (255, 255, 255)
    assert overlap(photo.cutout, outline("top")) == 1
    assert decode(saved(PHOTO.convert("RGBA"), "PNG")).cutout is None


def test_large_photos_shrink_and_small_ones_are_never_enlarged():
    assert decode(saved(PHOTO.resize((1500, 2000)), "JPEG")).image.size == (384, 512)
    assert decode(saved(PHOTO, "JPEG"), 2048).image.size == PHOTO.size


def test_too_many_pixels_are_refused_before_decoding(monkeypatch):
    monkeypatch.setattr(photos, "MAX_PIXELS", 1000)
    with pytest.raises(PhotoError, match="megapixels"):
        decode(saved(PHOTO, "PNG")[:100])


@given(st.sampled_from(["JPEG", "PNG", "WEBP"]), st.floats(0, 0.9))
def test_a_cut_off_file_is_a_photo_error(format, share):
    content = saved(PHOTO, format)
    with pytest.raises(PhotoError):
        decode(content[: int(share * len(content))])
