import json
import zipfile
from datetime import datetime

import openpyxl
import pytest
from drawn import DYES, save_photo, save_swatch

from modiste import Outfit
from modiste.errors import InputError
from modiste.sources import archives
from modiste.sources.descriptions import read_descriptions
from modiste.sources.outfits import read_outfit_file
from modiste.sources.questions import Blank, Claim, read_questions
from modiste.sources.recognition import read_source


def said(path, **options):
    return [(own.id, own.fields["price"], own.fields["stock"]) for own in read_source(path, **options).listings]


def test_a_workbook_under_any_name_with_a_cover_sheet_a_title_and_zeros(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["Spring list"], [], ["SKU", "Price", "Qty"], [7, 1.234, 3.0], [], ["008", "19,90", 0]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(path := tmp_path / "list.csv")
    assert said(path) == [("007", 1.234, 3), ("008", 19.9, 0)]


def test_json_lines_and_arrays_are_tables(tmp_path):
    records = [{"SKU": "007", "price": 1.234, "qty": 3}, {"sku": 8, "Price": None, "qty": 0, "tags": ["a", "b"]}]
    for text in ("\n\n".join(map(json.dumps, records)), json.dumps(records, indent=1)):
        (path := tmp_path / "items.txt").write_text(text)
        assert said(path) == [("007", 1.234, 3), ("8", None, 0)]
    path.write_text('{"id": 1}\n{"id": \n')
    with pytest.raises(InputError, match="line 2"):
        read_source(path)


def test_columns_can_be_named(tmp_path):
    (path := tmp_path / "a.csv").write_text("ID;Artikelnummer;Preis;Menge\n1;0042;1.299,50;3\n")
    assert said(path, columns={"ID": "artikelnummer", "price": "Preis", "stock": "Menge"}) == [("0042", 1299.5, 3)]
    for columns, message in (({"price": "Prize"}, "no column for price"), ({"cost": "Preis"}, "cannot set 'cost'")):
        with pytest.raises(InputError, match=message):
            read_source(path, columns=columns)


def test_whole_numbers_from_a_data_frame_lose_their_points(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,price,qty\n12.0,\uff15.5,3.0\n13.0,7.0,\n")
    assert said(path) == [("12", 5.5, 3), ("13", 7, None)]


def test_an_id_that_a_spreadsheet_rounded_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,price\n4.00638E+12,1\n")
    assert "rounded" in read_source(path).skipped[0].reason


@pytest.mark.parametrize(
    "text",
    [
        "outfit,item\nx,a\nx,b\nx,c\n",
        'Look,Items\nx,"a, b, c"\n',
        "id,items\nx,a b c\n",
        "look;Item 1;Item 2;item_3;Item 4\nx;a;b;c;\n",
        "Outfit,Top,Bottom,Dress,Shoes\nx,a,b,-,c\n",
        '{"outfit": "x", "items": ["a", "b", "c"]}',
        "".join(f'{{"outfit": "x", "item": "{id}"}}\n' for id in "abc"),
    ],
)
def test_outfits_in_any_layout(tmp_path, text):
    (path := tmp_path / "outfits").write_text(text)
    placed, skipped = read_outfit_file(path)
    assert ([own.outfit for own in placed], skipped) == ([Outfit(("a", "b", "c"), "x")], [])


def test_a_workbooks_dates_and_a_repeated_item(tmp_path):
    book = openpyxl.Workbook()
    for row in (["outfit", "item", "date"], *([1, id, datetime(2024, 2, 1)] for id in "aba")):
        book.active.append(row)
    book.save(path := tmp_path / "o.xlsx")
    placed, skipped = read_outfit_file(path)
    assert (placed[0].outfit, skipped[0].where) == (Outfit(("a", "b"), "1", "2024-02-01"), "o.xlsx, row 4")


def test_a_folder_for_each_outfit(stocked, shop, tmp_path):
    for colour in DYES:
        (look := tmp_path / "looks" / colour).mkdir(parents=True)
        for number, slot in enumerate(("top", "bottom")):
            (look / f"IMG_{number}.jpg").write_bytes((shop / "photos" / slot / f"{colour}0.jpg").read_bytes())
    save_photo(tmp_path / "looks" / "red" / "new.jpg", colour=(9, 9, 99))
    report = stocked.learn(tmp_path / "looks")
    assert (report.added, report.items, ["new.jpg" in entry.where for entry in report.skipped]) == (4, 8, [True])


def _sets(item):
    return [
        {"set_id": str(n), "likes": 5 * n, "date": age, "items": [item(n, 1), item(n, 2)]}
        for n, age in enumerate(("Two days", "4 months", "One year"), 1)
    ]


def test_maryland_polyvore(empty, tmp_path):
    looks = _sets(
        lambda n, i: {
            "index": i,
            "name": "",
            "price": -1,
            "likes": 0,
            "image": f"http://dead.example/?tid={n}{i}",
            "categoryid": 8 + i,
        }
    )
    (tmp_path / "train_no_dup.json").write_text(json.dumps(looks))
    (tmp_path / "category_id.txt").write_text("9 Knee Length Skirts\n10 Blouses\n")
    blanks = [{"question": ["1_1"], "answers": ["1_2", other], "blank_position": 2} for other in ("2_2", "9_9")]
    (tmp_path / "fill_in_blank_test.json").write_text(json.dumps(blanks))
    (tmp_path / "fashion_compatibility_prediction.txt").write_text("1 1_1 1_2\n0 1_1 2_2")
    for name in ("1/1", "1/2", "2/1", "2/2", "3/1"):
        save_photo(tmp_path / "images" / f"{name}.jpg")
    report = empty.add(tmp_path)
    assert (report.added, len(report.skipped), empty.items("1_1")[0].category) == (5, 1, "bottom")
    assert [(own.outfit.date, own.outfit.likes) for own in read_outfit_file(tmp_path / "train_no_dup.json")[0]] == [
        ("2017-02", 5),
        ("2016-10", 10),
        ("2016", 15),
    ]
    assert empty.learn(tmp_path).added == 2
    (result,) = empty.evaluate(tmp_path, methods="cosine")
    # The photos are all the same, and being listed first earns the answer nothing.
    assert (result.measures["blank"].value, result.unanswered, result.subset) == (0.5, 1, True)


def test_polyvore_outfits(empty, tmp_path):
    (split := tmp_path / "disjoint").mkdir()
    (split / "valid.json").write_text(
        json.dumps(
            [
                {"items": s["items"], "set_id": s["set_id"]}
                for s in _sets(lambda n, i: {"item_id": f"{n}0{i}", "index": i})
            ]
        )
    )
    known = {"101": {"url_name": "cgi", "title": "Untitled", "catgeories": "", "semantic_category": "all-body"}}
    (tmp_path / "polyvore_item_metadata.json").write_text(json.dumps(known))
    (split / "fill_in_blank_valid.json").write_text(
        '[{"question": ["1_1"], "blank_position": 2, "answers": ["2_2", "1_2"]}]'
    )
    (split / "compatibility_valid.txt").write_text("0 1_1 3_2\n")
    for id in ("101", "102"):
        save_photo(tmp_path / "images" / f"{id}.jpg")
    assert (empty.add(split / "valid.json").added, empty.items("101")[0].category) == (2, "one-piece")
    questions = read_questions([split])
    assert (questions.blanks, questions.claims) == (
        [Blank("blank", ("101",), ("202", "102"), "102")],
        [Claim(("101", "302"), False)],
    )
    with pytest.raises(InputError, match="no training outfits"):
        empty.learn(split)


def test_text2fabric(empty, tmp_path):
    with zipfile.ZipFile(tmp_path / "renderings.zip", "w") as archive:
        for name, view, dye in (
            ("a_b", "drape/studio", "#c00000"),
            ("a_b", "plane/baseline_illumination", "#0000c0"),
            ("c", "plane/baseline_illumination", "#00c000"),
        ):
            archive.write(save_swatch(tmp_path / "t.png", "knitted", dye), f"renderings/{view}/{name}_512.png")
    (table := tmp_path / "descriptions.csv").write_text(
        "fabric_description_prod,image_url\nBlue.,https://dead.example/a_b_4096.png\nGone.,z_4096.png\n"
    )
    report, (item,) = empty.add(table), empty.items()
    assert (item.id, item.category, item.colours[0].name, len(item.photos), len(report.skipped)) == (
        "a_b",
        "fabric",
        "blue",
        2,
        1,
    )
    assert read_descriptions(table, need_items=True)[0][0].item == "a_b"
    assert empty.add(tmp_path / "renderings.zip").encoded == 1


def test_a_zip_is_read_in_place_and_within_limits(empty, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBER_BYTES", 100_000)
    with zipfile.ZipFile(path := tmp_path / "photos.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        photo = save_photo(tmp_path / "a.jpg").read_bytes()
        for name in ("tops/a.jpg", "../../escape.jpg", "__MACOSX/tops/._a.jpg"):
            archive.writestr(name, photo)
        archive.writestr("bomb.png", bytes(10**6))
    report = empty.add(path)
    assert ([item.id for item in empty.items()], "larger than" in report.skipped[0].reason) == (["tops/a"], True)
    assert not list(tmp_path.parent.glob("**/escape.jpg"))
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="unfinished zip"):
        empty.add(path)


def test_a_table_cannot_make_another_file_be_read(empty, tmp_path):
    (tmp_path / "secret.jpg").write_text("not a photo")
    (tmp_path / "shop.csv").write_text("id,image\na,secret.jpg\nb,.\nc,\\\\host\\share\\a.jpg\n")
    assert len(empty.add(tmp_path / "shop.csv").skipped) == 3
    with empty._folder.reading() as db:
        assert db.execute("SELECT count(*) FROM files").fetchone()[0] == 0
