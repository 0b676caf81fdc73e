"""Items that show the same thing: one photo twice, or a photo and a resized or recompressed copy."""

from collections.abc import Iterator

import numpy as np

from modiste.arrays import Integers, chunks, unit
from modiste.records import Duplicate
from modiste.search.palettes import palette_likeness
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder

SAME_VECTOR, SAME_PALETTE = 0.97, 0.9
"""Colourways of one style pass the first, and fail the second."""
GROUP = 2048
"""Up to this many photos are all compared with each other."""
ROUNDS = 3
"""More are halved, and halved again, along random directions. Each round parts a few pairs, and seldom the same."""
NEAREST = 3
"""The most partners that a photo is given in a group, so that a thousand plain white tops are not a million pairs."""


def find_duplicates(folder: Folder, catalogue: Catalogue) -> list[Duplicate]:
    """The likeliest first. A colourway that has borrowed another's photo is no duplicate of it."""
    with folder.reading() as db:
        settled = set(map(tuple, db.execute("SELECT * FROM kept_apart")))
        if "duplicates" not in catalogue.worked_out:
            borrowers = db.execute("SELECT id FROM items WHERE json_extract(imported, '$.borrowed_photo')").fetchall()
    if "duplicates" not in catalogue.worked_out:
        own = np.delete(
            np.arange(len(catalogue)), [catalogue.positions[id] for (id,) in borrowers if id in catalogue.positions]
        )
        catalogue.worked_out["duplicates"] = _among(catalogue, own)
    return [pair for pair in catalogue.worked_out["duplicates"] if pair.items not in settled]


def keep_apart(folder: Folder, first: str, second: str) -> None:
    with folder.writing(revise=False) as db:
        db.executemany("INSERT OR IGNORE INTO kept_apart VALUES (?, ?)", [(first, second), (second, first)])


def _among(catalogue: Catalogue, items: Integers) -> list[Duplicate]:
    rows, firsts, places = np.unique(catalogue.photos[items], return_index=True, return_inverse=True)
    owners, ids = items[firsts], catalogue.ids
    found = {(ids[owner], ids[item]): 1.0 for owner, item in zip(owners[places], items, strict=True) if owner != item}
    vectors, palettes, _ = catalogue.features
    for group in _groups(catalogue, rows):
        cosines = np.triu((own := vectors[rows[group]]) @ own.T, 1)
        for a in np.flatnonzero(cosines.max(axis=1) >= SAME_VECTOR):
            near = np.flatnonzero(cosines[a] >= SAME_VECTOR)
            near = near[palette_likeness(palettes[rows[group[[a]]]], palettes[rows[group[near]]]) >= SAME_PALETTE]
            for b in near[np.argsort(-cosines[a, near])[:NEAREST]]:
                first, second = sorted(ids[owners[group[[a, b]]]])
                found[first, second] = round(float(cosines[a, b]), 4)
    return [Duplicate(pair, found[pair]) for pair in sorted(found, key=lambda pair: (-found[pair], pair))]


def _groups(catalogue: Catalogue, rows: Integers) -> Iterator[Integers]:
    """Places in `rows`."""
    if len(rows) <= GROUP:
        yield from [np.arange(len(rows))] if len(rows) else []
        return
    vectors, random = catalogue.features.vectors, np.random.default_rng(0)
    depth = int(np.ceil(np.log2(len(rows) / GROUP)))
    ends = vectors[random.choice(rows, (2, ROUNDS * depth))]
    directions = unit(ends[0] - ends[1]).T  # Between two photos, and so along what varies here.
    heights = np.concatenate([vectors[some] @ directions for some in chunks(rows, 8192)])
    for start in range(0, ROUNDS * depth, depth):
        groups = [np.arange(len(rows))]
        for level in range(start, start + depth):
            groups = [half for own in groups for half in np.array_split(own[heights[own, level].argsort()], 2)]
        yield from groups
