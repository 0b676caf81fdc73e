import pytest
from drawn import DYES, save_photo
from shops import NEW, OLD, product, stock_room, write_export

from modiste.errors import InputError
from modiste.sources.listings import Link
from modiste.sources.recognition import read_source


def listings(path):
    return {listing.id: listing for listing in read_source(path).listings}


def picked(listing, *names):
    return tuple(listing.fields.get(name) for name in names)


@pytest.mark.parametrize("headings", [OLD, NEW])
def test_sizes_merge_and_colours_do_not(tmp_path, headings):
    colours = [("Navy Blue", "navy.jpg", (2, 5)), ("Écru/Red", "", (0, -1))]
    found = listings(
        write_export(tmp_path / "a.csv", [product("lio", "Lio Shirt", "men's", colours, Tags="newman")], headings)
    )
    navy, ecru = found["lio/navy-blue"], found["lio/ecru-red"]
    assert picked(navy, "stock", "in_stock", "price", "audience", "type", "borrowed_photo") == (
        7,
        True,
        20,
        "men",
        None,
        None,
    )
    assert picked(ecru, "stock", "in_stock", "borrowed_photo") == (0, False, True)
    assert (navy.photo, ecru.photo) == (
        Link("https://cdn.example/navy.jpg?v=1"),
        Link("https://cdn.example/lio.jpg?v=1"),
    )
    assert "7.77" not in repr(navy)


@pytest.mark.parametrize(
    ("cells", "fields"),
    [
        ({"Variant_Inventory_Policy": "continue"}, (True, True)),
        ({"Variant_Inventory_Tracker": ""}, (True, True)),
        ({"Variant_Inventory_Qty": ""}, (True, True)),
        ({"Status": "draft"}, (False, False)),
        ({"Published": "false"}, (False, False)),
        ({"Gift_Card": "true"}, (False, False)),
        ({"price": "0.00"}, (False, False)),
        ({}, (False, True)),
    ],
)
def test_what_is_sold_out_and_what_is_published(tmp_path, cells, fields):
    rows = product("a", "A", colours=[("", "", (0, 0))], **cells)
    assert picked(listings(write_export(tmp_path / "a.csv", [rows]))["a"], "in_stock", "published") == fields


def test_a_bad_cell_leaves_out_its_product_by_row(tmp_path):
    bad = product("b", "B", colours=[("", "", (1, "many"))])
    source = read_source(write_export(tmp_path / "a.csv", [product("a", "A"), bad]))
    assert ([listing.id for listing in source.listings], source.skipped[0].where) == (["a"], "a.csv, line 5")


@pytest.fixture
def shop_of(empty, tmp_path):
    products = stock_room(tmp_path / "photos")

    def add(name="export.csv", **options):
        return empty.add(write_export(tmp_path / name, products.values()), images=tmp_path / "photos", **options)

    assert add().added == 16
    return products, add


def test_category_falls_from_type_to_title(empty, shop_of, tmp_path):
    products, add = shop_of
    products["red-tote"] = product("red-tote", "Camp Cap in Red", "Accessories")
    products["blue-tote"] = product("blue-tote", "Camp Cap in Blue", "Home Accessories")
    add()
    found = empty.items(["red-tee", "red-jeans", "red-boots", "red-tote", "blue-tote"])
    assert [(item.category, item.confidence) for item in found] == [
        (c, None) for c in ("top", "bottom", "shoes", "hat", "other")
    ]
    assert found[3].type == "cap"
    assert found[3].style == found[4].style == "acme-camp-cap"


def test_a_colourway_with_no_photo_takes_its_names_colour(empty, shop_of):
    products, add = shop_of
    products["red-tee"] = product(
        "red-tee", "Tee", colours=[("Red", "red-tee.jpg", (1,)), ("Marine", "", (1,)), ("Mare", "", (1,))]
    )
    add()
    found = empty.items(["red-tee/red", "red-tee/marine", "red-tee/mare"])
    assert [(item.colours[0].name, item.borrowed_photo) for item in found] == [
        ("red", False),
        ("navy", True),
        ("red", True),
    ]


def test_next_weeks_export_updates_and_keeps_corrections(empty, shop_of):
    products, add = shop_of
    empty.edit("red-tee", category="outerwear", price=1)
    empty.remove("blue-tee")
    products["red-tee"] = product("red-tee", "Red tee", "Tops", [("", "", (0, 0))], price="25")
    products["green-tee"][0]["Status"] = "draft"
    preview = add("week2.csv", dry_run=True)
    assert "price 20.0 to 25.0" in next(change.detail for change in preview.changes if change.id == "red-tee")
    assert empty.items("red-tee")[0].in_stock
    report = add("week2.csv")
    assert (report.updated, report.still_removed, report.encoded) == (preview.updated, 1, 0) == (2, 1, 0)
    (item,) = empty.items("red-tee")
    assert (item.category, item.price, item.in_stock) == ("outerwear", 25, False)
    assert {id for look in empty.compose(count=9) for id in look.items if "tee" in id} == {"black-tee"}


def test_a_renamed_handle_keeps_its_history(empty, shop_of):
    products, add = shop_of
    empty.edit("red-tee", caption="Mine.")
    empty.approve(["red-tee", "red-jeans", "red-boots"])
    for row in products["red-tee"]:
        row["Handle"] = "scarlet-tee"
    assert (add(dry_run=True).renamed, empty.has("red-tee")) == (1, True)
    assert (add(retire=True).renamed, empty.has("red-tee"), empty.items("scarlet-tee")[0].caption) == (
        1,
        False,
        "Mine.",
    )
    assert empty.learn().items == 3
    assert empty.check().rebuilt == ()


def test_another_product_with_the_same_photo_is_no_renaming(empty, shop_of):
    products, add = shop_of
    products["red-tee"] = product("other", "Other", Image_Src="red-tee.jpg")
    assert (add().renamed, empty.has("red-tee")) == (0, True)


def test_retiring_is_asked_for_refused_of_a_partial_file_and_undone_by_a_return(empty, shop_of):
    products, add = shop_of
    gone = products.pop("red-tee")
    assert (add().retired, empty.items("red-tee")[0].in_stock) == (0, True)
    assert (add(retire=True).retired, empty.items("red-tee")[0].in_stock) == (1, False)
    products.clear()
    products["red-tee"] = gone
    with pytest.raises(InputError, match="looks partial"):
        add(retire=True)
    assert (add().updated, empty.items("red-tee")[0].retired) == (1, False)


@pytest.mark.parametrize(
    "text",
    [
        "Handle,Option1 Name,Option1 Value,Location,Available (not editable),On hand (current)\n"
        "red-tee,Size,S,Shop,2,9\nred-tee,Size,S,Depot,3,9\n"
        "red-tee,Size,M,Shop,-4,9\nblue-tee,Size,S,Shop,not stocked,\n",
        "Handle,Option1 Name,Option1 Value,SKU,HS Code,COO,Shop,Depot\n"
        "red-tee,Size,S,,,,2,3\nred-tee,,M,,,,-4,not stocked\nblue-tee,Size,S,,,,0,0\n",
    ],
)
def test_an_inventory_file_sums_sizes_and_locations(empty, shop_of, tmp_path, text):
    (tmp_path / "stock.csv").write_text(text)
    assert empty.add(tmp_path / "stock.csv").updated == 2
    assert [(item.stock, item.in_stock) for item in empty.items(["red-tee", "blue-tee"])] == [(5, True), (0, False)]


def test_a_product_that_sells_on_is_sold_out_by_a_sheet_but_not_by_a_count(empty, shop_of, tmp_path):
    products, add = shop_of
    products["red-tee"][0]["Variant Inventory Policy"] = "continue"
    add()
    states = []
    for text in ("Handle,Option1 Value,Location,Available\nred-tee,S,Shop,0\n", "id,in stock\nred-tee,no\n"):
        (tmp_path / "stock.csv").write_text(text)
        empty.add(tmp_path / "stock.csv")
        states.append(empty.items("red-tee")[0].in_stock)
    assert states == [True, False]


OFFERS = [
    ("1", "Ada dress - S", "g1", "Red", "in_stock", "1.299,00 EUR", "r.jpg"),
    ("2", "Ada dress - M", "g1", "Red", "out of stock", "1.299,00 EUR", "r.jpg"),
    ("3", "Ada dress - S", "g1", "Blue", "out_of_stock", "99,50 EUR", "b.jpg"),
    ("04", "Belt", "", "Tan", "preorder", "15,00 EUR", "t.jpg"),
]
TAGS = ("id", "title", "item_group_id", "color", "availability", "price", "image_link")


@pytest.mark.parametrize("kind", ["tsv", "rss", "atom"])
def test_a_merchant_feed(tmp_path, kind):
    offers = [(*offer[:-1], f"https://cdn.example/{offer[-1]}") for offer in OFFERS]
    cells = ["".join(f"<g:{tag}>{cell}</g:{tag}>" for tag, cell in zip(TAGS, offer, strict=True)) for offer in offers]
    space = 'xmlns:g="http://base.google.com/ns/1.0"'
    texts = {
        "tsv": "\n".join("\t".join(row) for row in (TAGS, *offers)),
        "rss": f"<?xml version='1.0'?><rss {space}><channel><item>{'</item><item>'.join(cells)}</item></channel></rss>",
        "atom": f"<feed xmlns='urn:atom' {space}><entry>{'</entry><entry>'.join(cells)}</entry></feed>",
    }
    (path := tmp_path / "feed").write_text(texts[kind])
    assert {id: picked(listing, "title", "price", "in_stock") for id, listing in listings(path).items()} == {
        "g1/red": ("Ada dress", 1299, True),
        "g1/blue": ("Ada dress", 99.5, False),
        "04": ("Belt", 15, True),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<?xml version="1.0"?><!DOCTYPE r [<!ENTITY a "aa">]><rss><item><id>&a;</id></item></rss>', "entities"),
        ("<rss>" + "<a>" * 50, "nests more than"),
        ("<rss><item><id>1</id>", "cannot be read as a product feed"),
        ("<rss></rss>", "no <item>"),
    ],
)
def test_bad_xml_is_refused(tmp_path, text, message):
    (path := tmp_path / "feed.xml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_source(path)


def test_a_woocommerce_export(empty, tmp_path):
    for name in ("red", "blue"):
        save_photo(tmp_path / f"{name}.jpg", colour=DYES[name])
    (path := tmp_path / "wc.csv").write_text(
        "ID,Type,SKU,Name,Published,In stock?,Stock,Sale price,Regular price,Categories,Images,Parent,"
        "Attribute 1 name,Attribute 1 value(s)\n"
        '7,variable,,Hoodie,1,1,,,,"Sale, Men > Hoodies","red.jpg, blue.jpg",,Color,"Red, Blue"\n'
        "8,variation,h-r,Hoodie - Red,1,1,4,40,45,,red.jpg,id:7,Color,Red\n"
        "9,variation,h-b,Hoodie - Blue,1,0,0,,45,,blue.jpg,id:7,Color,Blue\n"
        "10,simple,cap-1,Cap,'-1,backorder,,,18,Accessories,red.jpg,,,\n"
        "11,grouped,set,Set,1,1,,,,,red.jpg,,,\n12,variation,x,Lost,1,1,,,5,,,gone,,\n"
    )
    assert [entry.where for entry in empty.add(path).skipped] == ["wc.csv, line 7"]
    assert [(i.id, i.category, i.price, i.in_stock, i.published, i.audience) for i in empty.items()] == [
        ("7/blue", "top", 45, False, True, "men"),
        ("7/red", "top", 40, True, True, "men"),
        ("cap-1", "hat", 18, True, False, None),
    ]
