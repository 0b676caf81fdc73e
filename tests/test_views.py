"""A server outlives many views of its library. Each must go as the next comes, and not wait for the collector."""

import gc
from collections import Counter

import pytest
from drawn import save_photo

from modiste import Library


@pytest.fixture
def no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("public", [False, True])
def test_old_views_are_let_go_at_once(learned, tmp_path, no_collector, public):
    reader, counts = Library(learned.path).storefront() if public else Library(learned.path), []
    for number in range(4):
        learned.add(save_photo(tmp_path / f"new{number}.jpg", "top", (40 * number, 90, 120)), category="top")
        reader.search("red, not striped")
        reader.search(like="top/red0", by="shape")
        reader.compose("top/red0", want="shoes: blue", without="stripes")
        reader.swap(["top/red0", "bottom/red0"], "top/red0")
        reader.score(["top/red0", "bottom/red0"])
        reader.describe("top/red0")
        reader.browse(order="cheapest")
        reader.review()
        kinds = Counter(map(type, gc.get_objects()))
        counts.append({kind: n for kind, n in kinds.items() if str(kind.__module__).startswith("modiste.")})
    assert counts[3] == counts[1]
