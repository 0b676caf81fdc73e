import pytest
from drawn import save_photo

from modiste import Outfit
from modiste.errors import InputError
from modiste.ingest.naming import id_meant


@pytest.fixture
def filed(empty, tmp_path):
    for number, name in enumerate(("AW26/top/Café", "AW26/top/plain", "AW26/bottom/plain", "SS27/bottom/wide.v2")):
        save_photo(tmp_path / "photos" / f"{name}.jpg", name.split("/")[1], (50 * number, 90, 120))
    empty.add(tmp_path / "photos")
    return empty


def test_an_item_is_named_by_any_ending_that_only_it_has(filed):
    names = {
        "café": "AW26/top/Café",
        "CAFÉ.JPG": "AW26/top/Café",
        "top\\plain.jpg": "AW26/top/plain",
        "aw26/bottom/plain": "AW26/bottom/plain",
        "wide.v2": "SS27/bottom/wide.v2",
    }
    assert {name: id_meant(filed._catalogue, name) for name in names} == names


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("plain.jpg", "could be 'AW26/bottom/plain' or 'AW26/top/plain'"),
        ("bottom/café", "no item has the id"),
        ("afé", "no item has the id"),
    ],
)
def test_a_name_that_fits_two_items_or_none_is_refused(filed, name, message):
    with pytest.raises(InputError, match=message):
        id_meant(filed._catalogue, name)


def test_outfits_are_stored_under_the_ids_meant(filed):
    report = filed.learn([Outfit(("Café.jpg", "wide.v2", "café")), Outfit(("AW26/top/Café", "SS27/bottom/wide.v2"))])
    assert (report.items, report.skipped) == (2, ())


def test_a_typed_name_without_its_folders_gets_the_id_as_a_hint(filed):
    with pytest.raises(InputError, match="Did you mean 'AW26/top/Café'"):
        filed.describe("Café")
