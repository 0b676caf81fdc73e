"""Items that show the same thing: one photo twice, a resized or recompressed copy, or another shot of it.

The image model's vector moves further under recompression than between two plain black tops, so copies are found by
their pixels.
"""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from modiste.arrays import Floats, Integers, chunks, unit
from modiste.records import Duplicate
from modiste.search.palettes import palette_likeness
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder
from modiste.store.growing_array import caught_up, gather
from modiste.store.photos import read_picture

SKETCH = 16
SAME_SKETCH, SAME_VECTOR, SAME_PALETTE = 0.9985, 0.97, 0.8
"""Colourways of one style may pass either of the first two, and fail the third."""
GROUP = 2048
"""Up to this many photos are all compared with each other."""
ROUNDS = 3
"""More are halved, and halved again, along random directions. Each round parts a few pairs, and seldom the same."""
NEAREST = 3
"""The most partners that a photo is given in a group, so that a thousand plain white tops are not a million pairs."""


def find_duplicates(folder: Folder, catalogue: Catalogue) -> list[Duplicate]:
    """The likeliest first. A colourway that has borrowed another's photo is no duplicate of it."""

    def find() -> list[Duplicate]:
        with folder.reading() as db:
            borrowers = db.execute("SELECT id FROM items WHERE json_extract(imported, '$.borrowed_photo')").fetchall()
        borrowed = [catalogue.positions[id] for (id,) in borrowers if id in catalogue.positions]
        own = np.delete(np.arange(len(catalogue)), borrowed)
        return _among(folder, catalogue, own) if len(own) else []

    with folder.reading() as db:
        settled = set(map(tuple, db.execute("SELECT * FROM kept_apart")))
    return [pair for pair in catalogue.kept("duplicates", None, find) if pair.items not in settled]


def keep_apart(folder: Folder, first: str, second: str) -> None:
    with folder.writing(revise=False) as db:
        db.executemany("INSERT OR IGNORE INTO kept_apart VALUES (?, ?)", [(first, second), (second, first)])


def _among(folder: Folder, catalogue: Catalogue, items: Integers) -> list[Duplicate]:
    rows, firsts, places = np.unique(catalogue.photos[items], return_index=True, return_inverse=True)
    owners, ids, (vectors, palettes, _) = items[firsts], catalogue.ids, catalogue.features
    found = {(ids[owner], ids[item]): 1.0 for owner, item in zip(owners[places], items, strict=True) if owner != item}
    for points, least in ((_sketches(folder, len(vectors)), SAME_SKETCH), (vectors, SAME_VECTOR)):
        for group in _groups(points, rows):
            own = _directions(gather(points, rows[group]))
            cosines = np.triu(own @ own.T, 1)
            for a in np.flatnonzero(cosines.max(axis=1) >= least):
                near = np.flatnonzero(cosines[a] >= least)
                near = near[palette_likeness(palettes[rows[group[[a]]]], palettes[rows[group[near]]]) >= SAME_PALETTE]
                for b in near[np.argsort(-cosines[a, near])[:NEAREST]]:
                    first, second = sorted(ids[owners[group[[a, b]]]])
                    found.setdefault((first, second), min(round(float(cosines[a, b]), 4), 0.9999))
    return [Duplicate(pair, found[pair]) for pair in sorted(found, key=lambda pair: (-found[pair], pair))]


def _sketches(folder: Folder, count: int) -> NDArray[Any]:
    """(photos, SKETCH * SKETCH * 3), made when they are first wanted and then kept."""

    def make(rows: list[int]) -> NDArray[Any]:
        with folder.reading() as db:
            images = [Image.open(io.BytesIO(read_picture(db, row, "thumbnail"))) for row in rows]
        sketches = [image.convert("RGB").resize((SKETCH, SKETCH), Image.Resampling.BILINEAR) for image in images]
        return np.stack([np.asarray(sketch).ravel() for sketch in sketches])

    return caught_up(folder.path / "arrays" / "sketches.npy", count, make, 1024)


def _directions(points: NDArray[Any]) -> Floats:
    """Such that a dot product is a correlation. A blank picture is like no other."""
    return unit((own := points.astype(np.float32)) - own.mean(axis=1, keepdims=True))


def _groups(points: NDArray[Any], rows: Integers) -> Iterator[Integers]:
    """Places in `rows`."""
    if len(rows) <= GROUP:
        yield np.arange(len(rows))
        return
    depth = int(np.ceil(np.log2(len(rows) / GROUP)))
    starts, ends = (
        _directions(gather(points, some)) for some in np.random.default_rng(0).choice(rows, (2, ROUNDS * depth))
    )
    # Between two photos, and so along what varies here.
    heights = np.concatenate([_directions(gather(points, some)) @ (ends - starts).T for some in chunks(rows, 8192)])
    for start in range(0, ROUNDS * depth, depth):
        groups = [np.arange(len(rows))]
        for level in range(start, start + depth):
            groups = [half for own in groups for half in np.array_split(own[heights[own, level].argsort()], 2)]
        yield from groups
