from dataclasses import replace

import numpy as np
import pytest
from drawn import DYES
from PIL import Image

from modiste.errors import InputError
from modiste.reports.flat_lay import flat_lay
from modiste.reports.pictures import tile

HOSTILE = '<script>alert("x")</script> {{ 7 * 7 }}'


def test_a_page_keeps_text_as_text_and_fetches_nothing(learned, tmp_path):
    learned.edit("top/red0", title=HOSTILE)
    for results in (learned.compose("top/red0"), [learned.search(HOSTILE, top=100)]):
        learned.draw(results, tmp_path / "page.html")
        page = (tmp_path / "page.html").read_text(encoding="utf-8")
        assert "&lt;script&gt;alert(&#34;x&#34;)&lt;/script&gt; {{ 7 * 7 }}" in page
        assert "<script" not in page
        assert page.count("src=") == page.count('src="data:image/jpeg') > 0


def test_a_board_shows_the_looks_pieces(learned, tmp_path):
    learned.draw([learned.score(["top/green0", "bottom/blue0"])], tmp_path / "new" / "look.PNG")
    pixels = np.asarray(Image.open(tmp_path / "new" / "look.PNG"), int)
    top, bottom = (np.nonzero(np.abs(pixels - DYES[name]).max(axis=2) < 10)[0] for name in ("green", "blue"))
    assert min(len(top), len(bottom)) > 10_000
    assert np.median(top) < np.median(bottom)


@pytest.mark.parametrize("count", [1, 2, 5, 12, 30])
def test_any_number_of_pieces_fit_on_the_table(stocked, count):
    table = flat_lay([stocked.card(item.id) for item in stocked.items()[::2][:count]], 200)
    assert len({table.getpixel(corner) for corner in ((0, 0), (199, 0), (0, 199), (199, 199))}) == 1


def test_an_unknown_kind_of_file_is_refused(learned, tmp_path):
    with pytest.raises(InputError, match=r"\.png, \.jpg or \.html"):
        learned.draw(learned.compose(), tmp_path / "looks.pdf")


def test_a_tile_cuts_a_long_id_at_its_folders_and_not_its_name(stocked):
    card = stocked.card("top/red0")
    names = (("Archive", "ticking"), ("Samples", "ticking"), ("Archive", "tartans"))
    first, other_folder, other_name = (
        tile(replace(card, id=f"{folder}/autumn and winter mill scans/{name}")).tobytes() for folder, name in names
    )
    assert (first == other_folder, first == other_name) == (True, False)
