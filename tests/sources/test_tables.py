import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modiste.errors import InputError
from modiste.sources.outfits import read_item_lists, read_outfit_file
from modiste.sources.recognition import read_source
from modiste.sources.tables import TableFile

NAMES = {"id": ["id", "sku"], "title": ["title"]}
ROWS = [["007", "Robe d'été, à pois"], ["008", "Größe 38; weiß"]]


def read_table(path, names, required):
    return TableFile.open(path).table(names, required)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    def write(content, name="table.csv"):
        path = tmp_path_factory.mktemp("table") / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@given(
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([["id", "title"], ["SKU", " Title "]]),
    st.sampled_from([[], [["Spring range, 2024"], []]]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_table_reads_the_same_however_it_was_saved(file, separator, encoding, newline, header, title, quoting):
    text = io.StringIO()
    rows = [*title, header, ROWS[0], ["", ""], [], ROWS[1]]
    csv.writer(text, delimiter=separator, lineterminator=newline, quoting=quoting).writerows(rows)
    table = read_table(file(text.getvalue().encode(encoding)), NAMES, ["id"])
    assert [[row.fields["id"], row.fields["title"]] for row in table.rows] == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,colour\nx,red\n", "no column for id"),
        ("", "no column for id"),
        ('id,title\n1,"open\n2,b\n', "line 2: a quotation mark is never closed"),
        ("id,title,Title\n1,a,b\n", "more than one column named 'title'"),
        (bytes(range(256)) * 4, "not a text file"),
    ],
)
def test_a_bad_table_names_its_fault(file, content, message):
    with pytest.raises(InputError, match=message):
        read_table(file(content), NAMES, ["id"])


def test_a_row_with_a_stray_separator_is_listed_not_shifted(file):
    table = read_table(file("id,title\n1,red, wool\n2,blue\n"), NAMES, ["id"])
    assert [row.fields["id"] for row in table.rows] == ["2"]
    assert table.skipped[0].where == "table.csv, line 2"


def test_a_catalogue_row_becomes_fields(file):
    source = read_source(file("ID;Price;Qty;Gender;Mill\na;1.299,50 €;0;Women's;Como\nb;;;;\nc;dear;1;;\n"), None)
    first, second = (listing.fields for listing in source.listings)
    assert first == {"price": 1299.5, "stock": 0, "in_stock": False, "audience": "women", "columns": {"Mill": "Como"}}
    assert second["in_stock"] is None
    assert [(s.where, s.reason) for s in source.skipped] == [("table.csv, line 4", "price 'dear' is not a number")]


def test_outfits_are_gathered_from_rows_in_any_order(file):
    placed, _ = read_outfit_file(file("outfit,item,date,likes\nx,a,May 2023,3\ny,b,2019,\nx,c,,\ny,a,2019,\n"))
    assert [(p.outfit.items, p.outfit.date, p.outfit.likes) for p in placed] == [
        (("a", "c"), "2023-05", 3),
        (("b", "a"), "2019", None),
    ]


def test_one_name_for_two_outfits_is_not_merged_in_silence(file):
    with pytest.raises(InputError, match="line 3: outfit 'x' has two values for date"):
        read_outfit_file(file("outfit,item,date\nx,a,2022\nx,b,2023\n"))


def test_bad_json_lines_keep_their_places(file):
    lists = read_item_lists(file('{"items": ["a", 7]}\n\nnonsense\n{"items": "a"}\n' + "[" * 100_000, "looks.jsonl"))
    assert lists[0] == ("a", "7")
    assert [str(error)[:7] for error in lists[1:]] == ["Line 3:", "Line 4:", "Line 5:"]
