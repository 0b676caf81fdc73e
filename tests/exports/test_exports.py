import base64
import csv
import io
import json
import re

import openpyxl
import pytest
from PIL import Image
from shops import product, stock_room, write_export
from test_cli import lines, modiste

from modiste.errors import InputError
from modiste.exports.shopify import HEADER

HOSTILE = ("=1+1", "<script>alert(1)</script>")


@pytest.fixture
def priced(stocked, tmp_path):
    (tmp_path / "p.csv").write_text(
        f"id,title,price,Cost,Supplier\ntop/red0,{HOSTILE[0]},30,7.77,Secret Mill\nbottom/red0,{HOSTILE[1]},,,\n"
    )
    stocked.add(tmp_path / "p.csv")
    stocked.approve(["top/red0", "bottom/red0", "shoes/red0"])
    return stocked


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl"])
def test_exported_items_read_back_as_they_were(priced, tmp_path, suffix):
    before = priced.items()
    assert (
        priced.export(path := tmp_path / f"items.{suffix}", what="items", fields=["id", "Title", "price"]).count == 72
    )
    assert priced.add(path).unchanged == 72
    assert priced.items() == before


def test_a_formula_stays_text(priced, tmp_path):
    for suffix in ("csv", "xlsx"):
        priced.export(tmp_path / f"items.{suffix}", what="items")
    assert {row["id"]: row["title"] for row in rows_of(tmp_path / "items.csv")}["top/red0"] == "'=1+1"
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "items.xlsx").active for cell in row]
    assert [cell.data_type for cell in cells if cell.value == "=1+1"] == ["s"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_exported_looks_can_be_learned(priced, tmp_path, suffix):
    assert priced.export(path := tmp_path / f"looks.{suffix}", top=5).count == 5
    assert priced.learn(path).added == 5


def test_an_approved_look_comes_first_with_its_sold_out_piece_replaced(priced, tmp_path):
    priced.edit("shoes/red0", in_stock=False)
    priced.export(path := tmp_path / "looks.jsonl")
    first = json.loads(path.read_text().splitlines()[0])["items"]
    assert sorted(id.partition("/")[0] for id in first) == ["bottom", "shoes", "top"]
    assert {"top/red0", "bottom/red0"} < set(first)
    assert "shoes/red0" not in path.read_text()


def test_the_lookbook_shows_only_what_was_chosen(priced, tmp_path):
    priced.export(path := tmp_path / "book.html", top=3, title=HOSTILE[1])
    page = path.read_text(encoding="utf-8")
    text = re.sub(r"data:image/jpeg;base64,[^\"]+", "", page)
    assert [word in text for word in ("=1+1", "30.00", "&lt;script&gt;")] == [True] * 3
    assert [word in text for word in ("<script", "7.77", "Secret", "top/red0", str(tmp_path), "://")] == [False] * 6
    assert all(
        not Image.open(io.BytesIO(base64.b64decode(data))).getexif() for data in re.findall(r"base64,([^\"]+)", page)
    )
    with pytest.raises(InputError, match="never shows 'Cost'"):
        priced.export(path, fields=["title", "cost"])


@pytest.mark.parametrize(
    "options",
    [
        {"out": "a.pdf"},
        {"out": "a.html", "what": "items"},
        {"out": "a.csv", "what": "shopify"},
        {"out": "a.csv", "fields": "x"},
        {},
    ],
)
def test_a_bad_export_is_refused(stocked_original, options):
    with pytest.raises(InputError):
        stocked_original.export(**options)


@pytest.fixture
def live(empty, tmp_path):
    """The shop's products and lists, and a function that takes them in, exports, and uploads the result."""
    products, lists = stock_room(tmp_path / "photos"), {"red-tee": "gift-wrap; blue-tote"}

    def cycle(**options):
        empty.add(write_export(tmp_path / "in.csv", products.values(), complements=lists), images=tmp_path / "photos")
        report = empty.export(tmp_path / "out.csv", what="shopify", **options)
        rows = rows_of(tmp_path / "out.csv")
        lists.update({row["Handle"]: row[HEADER[2]] for row in rows})
        return report, rows

    return products, lists, cycle


def test_shopify_gets_three_columns_and_only_what_changed(empty, live):
    products, lists, cycle = live
    cycle(approved=True)
    empty.edit("red-tee", title="My own title")
    empty.approve(["red-tee", "green-jeans", "black-boots"])
    _, rows = cycle(count=9)
    assert ({tuple(row) for row in rows}, len(rows)) == ({HEADER}, 16)
    assert next(row["Title"] for row in rows if row["Handle"] == "red-tee") == "Red tee"
    assert lists["red-tee"].split("; ")[:4] == ["gift-wrap", "blue-tote", "black-boots", "green-jeans"]
    for handle, cell in lists.items():
        assert handle not in cell.split("; ")
        assert len(cell.split("; ")) == len(set(cell.split("; "))) <= 10
    assert cycle(count=9)[1] == []
    assert len(cycle(count=9, everything=True)[1]) == 16

    for handle in ("black-boots", "blue-tote"):
        products[handle] = product(handle, handle, colours=[("", "", (0, 0))])
    cycle(count=9)
    assert not any("black-boots" in cell for cell in lists.values())
    assert [handle for handle, cell in lists.items() if "blue-tote" in cell] == ["red-tee"]
    assert "boots" in "".join(lists["red-tee"].split("; ")[2:4])


def test_a_weeks_changes_leave_the_other_lists_alone(empty, live):
    products, lists, cycle = live
    cycle()
    before = {handle: cell.split("; ") for handle, cell in lists.items()}
    products["black-boots"] = product("black-boots", "Boots", colours=[("", "", (0, 0))])
    empty.hide(["green-tee", *before["green-tee"]])
    touched = {handle for handle, own in before.items() if "black-boots" in own or "green-tee" in (handle, *own)}
    changed = {row["Handle"] for row in cycle()[1]}
    assert "green-tee" in changed <= touched < set(before)


def test_colourways_merge_and_a_formula_title_is_left_out(live):
    products, lists, cycle = live
    products["red-tee"] = product(
        "red-tee", "Tee", "Tops", [("Red", "red-tee.jpg", (1,)), ("Blue", "blue-tee.jpg", (1,))]
    )
    products["red-boots"][0] |= {"Title": "=1+1", "Type": "Boots"}
    report, rows = cycle()
    assert ([row["Handle"] for row in rows].count("red-tee"), "/" in "".join(lists.values())) == (1, False)
    assert [entry.where for entry in report.skipped] == ["red-boots"]


def test_the_command(priced, tmp_path):
    (report,) = lines(modiste("export", tmp_path / "a.csv", "--approved", "--json", "--library", priced.path))
    assert (report["count"], [row["item"] for row in rows_of(tmp_path / "a.csv")]) == (
        1,
        ["bottom/red0", "shoes/red0", "top/red0"],
    )
