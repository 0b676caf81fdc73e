"""Photos as cameras, scanners and editors save them, through `add`."""

import numpy as np
import pytest
from drawn import DYES, outline, overlap, product_photo, save_photo
from PIL import Image, ImageDraw

from modiste.errors import InputError, PhotoError
from modiste.vision import photos
from modiste.vision.palette import find_palette
from modiste.vision.worn import garment_on


def test_a_photo_is_known_by_its_content_and_litter_is_not_one(empty, tmp_path):
    folder = tmp_path / "tops"
    content = save_photo(folder / "plain.jpg").read_bytes()
    for name in ("bare", "wrong.png", "odd.dat", "._plain.jpg", ".DS_Store", "Thumbs.db"):
        (folder / name).write_bytes(content)
    (folder / "notes.txt").write_text("hello")
    report = empty.add(folder)
    assert ([item.id for item in empty.items()], report.encoded, report.skipped) == (
        ["bare", "odd", "plain", "wrong"],
        1,
        (),
    )
    assert empty.add(folder / "bare", prefix="again-").added == 1
    assert empty.add(folder.rename(tmp_path / "moved")).encoded == 0


@pytest.mark.parametrize(
    ("format", "mode"), [("PNG", "RGB"), ("PNG", "RGBA"), ("TIFF", "RGB"), ("TIFF", "L"), ("JPEG", "RGB")]
)
def test_a_streamed_scan_equals_a_small_one(tmp_path, monkeypatch, format, mode):
    picture, exif = product_photo("top", DYES["red"]).convert(mode), Image.Exif()
    if mode == "RGBA":
        picture.putalpha(outline("top"))
    exif[0x0112] = 6
    picture.save(path := tmp_path / "scan", format, exif=exif)
    small = photos.decode(path, 120)
    monkeypatch.setattr(photos, "STREAMED_FROM", 0)
    for source in (path, path.read_bytes()):
        large = photos.decode(source, 120)
        assert (large.image.size, large.cutout is None) == ((120, 90), mode != "RGBA")
        assert np.abs(np.asarray(large.image, int) - np.asarray(small.image)).mean() < 1.5


def test_plain_and_striped_swatches(empty, tmp_path):
    stripes = np.repeat(np.tile([0, 255], 10), 8).astype(np.uint8)[None].repeat(160, axis=0)
    Image.fromarray(stripes).save(tmp_path / "stripes.png")
    for name in ("white", "navy"):
        Image.new("RGB", (99, 99), name).save(tmp_path / f"{name}.png")
    assert empty.add(tmp_path, category="fabric").encoded == 3
    assert [{colour.name for colour in item.colours} for item in empty.items()] == [
        {"navy"},
        {"black", "white"},
        {"white"},
    ]
    assert all(np.asarray(empty.picture(item.id, "mask")).all() for item in empty.items())


@pytest.mark.parametrize("skin", [(236, 190, 160), (170, 115, 80), (92, 58, 40)])
@pytest.mark.parametrize(("region", "colour"), [("upper", "green"), ("lower", "blue")])
def test_on_a_person_the_region_follows_the_category(skin, region, colour):
    picture = Image.new("RGB", (200, 400), "white")
    draw = ImageDraw.Draw(picture)
    draw.ellipse((80, 10, 120, 66), skin)
    draw.rectangle((50, 64, 150, 200), skin)
    draw.rectangle((75, 270, 125, 390), skin)
    draw.rectangle((64, 64, 136, 170), DYES["green"])
    draw.rectangle((66, 171, 134, 280), DYES["blue"])
    pixels = np.asarray(picture)
    mask = garment_on(pixels, (pixels < 250).any(axis=2), region)
    first = find_palette(pixels, mask)[0]
    assert (first.name, first.share > 0.9) == (colour, True)


def test_a_drawn_mask_lasts_until_the_photo_changes(empty, tmp_path):
    empty.add(photo := save_photo(tmp_path / "tops" / "a.jpg"))
    backdrop = outline("top").point(lambda level: 255 - level).resize((360, 480))
    backdrop.save(tmp_path / "mask.png")
    (item,) = empty.edit("a", mask=tmp_path / "mask.png")
    assert (item.colours[0].name != "red", len(item.photos)) == (True, 1)
    empty.add(photo)
    empty.edit("a", category="bottom")
    assert overlap(empty.picture("a", "mask"), backdrop.resize((180, 240))) > 0.97
    assert empty.search("#c81e28").weak
    assert empty.edit("a", reset="mask")[0].colours[0].name == "red"
    empty.edit("a", mask=tmp_path / "mask.png")
    empty.add(save_photo(photo, colour=DYES["blue"]))
    assert empty.items("a")[0].colours[0].name == "blue"
    backdrop.resize((99, 99)).save(tmp_path / "square.png")
    with pytest.raises(PhotoError, match="not the shape of the photo"):
        empty.edit("a", mask=tmp_path / "square.png")


def test_a_chosen_main_photo_outlives_imports(empty, tmp_path):
    empty.add(photo := save_photo(tmp_path / "tops" / "a.jpg"))
    empty.add(save_photo(tmp_path / "back.jpg", colour=DYES["blue"]), to="a")
    (item,) = empty.edit("a", photo=2)
    assert (item.colours[0].name, len(item.photos), empty.add(photo).unchanged) == ("blue", 2, 1)
    assert empty.items("a") == [item]
    assert empty.edit("a", photo=save_photo(tmp_path / "new.jpg", colour=DYES["green"]))[0].colours[0].name == "green"
    assert empty.edit("a", reset="photo")[0].colours[0].name == "red"
    with pytest.raises(InputError, match="no photo 3"):
        empty.edit("a", photo=3)
