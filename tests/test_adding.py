import os
import shutil

import numpy as np
import pytest
from drawn import DYES, save_photo
from PIL import Image

from modiste import Library
from modiste.errors import InputError, LibraryError, UnknownItemError


def table(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_a_folder_gives_ids_categories_and_colours(empty, tmp_path):
    save_photo(tmp_path / "in" / "Summer Dresses" / "new" / "a.b.JPG", "one-piece", DYES["blue"])
    (tmp_path / "in" / "._a.jpg").write_bytes(b"resource fork")
    (tmp_path / "in" / "Thumbs.db").write_bytes(b"x")
    assert empty.add(tmp_path / "in").skipped == ()
    (item,) = empty.items()
    assert (item.id, item.category, item.type, item.confidence) == (
        "Summer Dresses/new/a.b",
        "one-piece",
        "dress",
        None,
    )
    assert (item.colours[0].name, item.in_stock, item.price) == ("blue", True, None)
    assert max(empty.picture(item.id, "thumbnail").size) == 192
    assert empty.picture(item.id, "mask").size == empty.picture(item.id).size


def test_an_unreadable_photo_is_listed_and_shifts_nothing(empty, tmp_path):
    for name, dye in DYES.items():
        save_photo(tmp_path / "tops" / f"{name}.jpg", colour=dye)
    (tmp_path / "tops" / "broken.jpg").write_bytes(b"\xff\xd8\xff\xe0 cut short")
    (tmp_path / "tops" / "empty.png").touch()
    report = empty.add(tmp_path / "tops")
    assert [skipped.where.rpartition(os.sep)[2] for skipped in report.skipped] == ["broken.jpg", "empty.png"]
    assert {item.id: item.colours[0].name for item in empty.items()} == {name: name for name in DYES}
    for name in DYES:
        assert empty.search(like=tmp_path / "tops" / f"{name}.jpg").results[0].id == name


def test_adding_again_encodes_only_what_changed(empty, tmp_path):
    for name in ("red", "blue"):
        save_photo(tmp_path / "tops" / f"{name}.jpg", colour=DYES[name])
    assert empty.add(tmp_path / "tops").encoded == 2
    again = empty.add(tmp_path / "tops")
    assert (again.encoded, again.unchanged) == (0, 2)
    save_photo(tmp_path / "tops" / "red.jpg", colour=DYES["green"])
    changed = empty.add(tmp_path / "tops")
    assert (changed.encoded, changed.updated, changed.unchanged) == (1, 1, 1)
    assert empty.items("red")[0].colours[0].name == "green"
    moved = empty.add(shutil.move(tmp_path / "tops", tmp_path / "moved"))
    assert (moved.encoded, moved.added, moved.skipped) == (0, 0, ())


def test_the_same_id_from_another_source_needs_a_choice(empty, tmp_path):
    empty.add(save_photo(tmp_path / "one" / "a.jpg"), category="top")
    other = save_photo(tmp_path / "two" / "a.jpg", colour=DYES["blue"])
    assert "--prefix or --replace" in empty.add(other).skipped[0].reason
    empty.add(other, prefix="two-", category="top")
    assert [(item.id, item.colours[0].name) for item in empty.items()] == [("a", "red"), ("two-a", "blue")]
    empty.add(other, replace=True)
    assert empty.items("a")[0].colours[0].name == "blue"


def test_a_table_fills_the_whole_record(empty, tmp_path):
    save_photo(tmp_path / "img" / "k.jpg")
    rows = "id,image,category,title,price,stock,gender,product,style,mill\n"
    rows += "007,IMG\\K.JPG,Kaftan,Sol,49.9,0,female,p,s,Como\n"
    report = empty.add(
        table(tmp_path / "shop.csv", rows + "007,img/k.jpg\n8,img/none.jpg\n9,https://shop.invalid/a.jpg\n")
    )
    (item,) = empty.items()
    assert (item.id, item.category, item.type, item.title, item.price) == ("007", "one-piece", "Kaftan", "Sol", 49.9)
    assert (item.stock, item.in_stock, item.audience, item.product, item.style) == (0, False, "women", "p", "s")
    assert item.columns == {"mill": "Como"}
    assert [skipped.where for skipped in report.skipped] == [f"shop.csv, line {line}" for line in (3, 4, 5)]


def test_images_are_found_by_name_or_id(empty, tmp_path):
    save_photo(tmp_path / "pictures" / "deep" / "one 1.jpg")
    save_photo(tmp_path / "pictures" / "B.png", colour=DYES["blue"])
    rows = "id,image\na,https://shop.invalid/x/one%201.jpg?v=2\nb,\n"
    empty.add(table(tmp_path / "shop.csv", rows), images=tmp_path / "pictures", category="top")
    assert [item.colours[0].name for item in empty.items()] == ["red", "blue"]


def test_corrections_outlive_imports_but_stock_follows_the_source(empty, tmp_path):
    save_photo(tmp_path / "a.jpg")
    rows = "id,image,category,title,stock\na,a.jpg,shirt,{},{}\n"
    empty.add(table(tmp_path / "shop.csv", rows.format("Old", 5)))
    empty.edit("a", category="outerwear", title="Mine", in_stock=False)
    empty.add(tmp_path / "shop.csv")
    assert not empty.items("a")[0].in_stock
    assert empty.add(table(tmp_path / "shop.csv", rows.format("New", 9))).encoded == 0
    (item,) = empty.items()
    assert (item.category, item.title, item.stock, item.in_stock) == ("outerwear", "Mine", 9, True)
    assert item.type != "shirt"
    (item,) = empty.edit("a", reset=["title", "category"])
    assert (item.category, item.type, item.title) == ("top", "shirt", "New")


def test_a_stock_sheet_changes_stock_alone(stocked, tmp_path):
    before = stocked.items("top/red0")[0]
    stocked.add(table(tmp_path / "stock.csv", "sku,qty\ntop/red0,0\n"))
    after = stocked.items("top/red0")[0]
    assert not after.in_stock
    assert (after.category, after.photos, after.source) == (before.category, before.photos, before.source)


def test_a_removed_item_stays_removed_until_undone(stocked, shop):
    assert stocked.remove(["top/red0"]) == 1
    assert stocked.add(shop / "photos").still_removed == 1
    assert "top/red0" not in [match.id for match in stocked.search("red", top=100).results]
    with pytest.raises(UnknownItemError, match="--undo"):
        stocked.items("top/red0")
    stocked.remove("top/red0", undo=True)
    assert stocked.items("top/red0")[0].category == "top"


def test_an_edit_changes_all_or_nothing(stocked):
    with pytest.raises(UnknownItemError, match="Did you mean 'top/red"):
        stocked.edit(["top/red0", "top/redd1"], price=5)
    with pytest.raises(InputError, match="0 or more"):
        stocked.edit("top/red0", price=float("nan"))
    with pytest.raises(InputError, match="not a field"):
        stocked.edit("top/red0", colour="red")
    assert stocked.items("top/red0")[0].corrected == ()


def test_a_swatch_is_all_foreground_and_kept_larger(empty, tmp_path):
    Image.open(save_photo(tmp_path / "a.jpg")).resize((2400, 3200)).save(tmp_path / "a.jpg")
    empty.add(tmp_path / "a.jpg", category="top")
    assert empty.picture("a").size == (384, 512)
    assert not np.asarray(empty.picture("a", "mask")).all()
    empty.edit("a", category="fabric")
    assert empty.picture("a").size == (1536, 2048)
    assert np.asarray(empty.picture("a", "mask")).all()


def test_a_library_has_one_kind_of_vector(stocked, shop, tiny_clip):
    with pytest.raises(LibraryError, match="start another library"):
        Library(stocked.path, tiny_clip).add(shop / "photos")


def test_a_mistake_leaves_no_library_behind(empty, tmp_path):
    (tmp_path / "nothing").mkdir()
    with pytest.raises(InputError, match="holds no photos"):
        empty.add(tmp_path / "nothing")
    assert not empty.path.exists()
