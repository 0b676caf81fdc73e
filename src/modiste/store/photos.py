"""What the library keeps of each photo."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from modiste.arrays import Floats, Integers, Pixels
from modiste.errors import LibraryError
from modiste.records import Category, Colour, Guess
from modiste.store.folder import Folder, setting
from modiste.store.growing_array import gather, read_rows, write_rows

Picture = Literal["thumbnail", "mask", "working"]
MAIN_SHARE = 0.35
"""An item is of a colour if that is its first, or covers this much of it."""
SWATCH, FLAT = "swatch", "flat"
REGIONS: dict[str, str] = dict.fromkeys(Category, "figure") | {
    Category.FABRIC: SWATCH,
    Category.TOP: "upper",
    Category.OUTERWEAR: "upper",
    Category.BOTTOM: "lower",
    Category.ONE_PIECE: "body",
    Category.SHOES: "feet",
}
"""For each category, the part of a photo that is the item, when someone is wearing it."""


class Features(NamedTuple):
    """The arrays that search and scoring read, a row per photo. Each is the file `arrays/NAME.npy`."""

    vectors: Floats
    """(photos, width), of unit length."""
    palettes: Floats
    """(photos, 5, 4): perceptual lightness, two axes of tint, and share. Unused rows have no share."""
    silhouettes: Pixels
    """(photos, side, side): the mask, cropped to the item and centred."""

    def take(self, rows: Integers, outlines: bool = True) -> "Features":
        """Without `outlines`, there are no silhouettes."""
        return Features(
            gather(self.vectors, rows), self.palettes[rows], gather(self.silhouettes, rows if outlines else rows[:0])
        )

    @staticmethod
    def join(parts: Sequence["Features"]) -> "Features":
        return Features(*map(np.concatenate, zip(*parts, strict=True)))


class Treatment(NamedTuple):
    """A photo, and what is to be made of it."""

    digest: str
    region: str | None
    """One of `REGIONS`; None for whichever it looks like; `FLAT` once it is seen to show nobody; or `mask-…`."""
    dyes: str = ""
    """Palette names, joined by commas, that stand in for the photo's own colours."""


class KnownFile(NamedTuple):
    """As it was when it was last read."""

    stamp: str
    digest: str
    is_held: bool
    """Whether the library has its photo."""


@dataclass(frozen=True)
class Analysis:
    """All that one pass makes of one photo."""

    treatment: Treatment
    kind: str | None
    """The fingerprint of the model that saw it."""
    guesses: Mapping[Category, tuple[str, float]]
    """Likeliest category first."""
    colours: tuple[Colour, ...]
    features: Features
    pictures: Mapping[Picture, bytes]

    @property
    def category(self) -> Category:
        return next(iter(self.guesses))


def known_photos(db: Connection, digests: Iterable[str]) -> dict[Treatment, int]:
    """The row of each treatment of these photos that needs no second pass."""
    known: dict[Treatment, int] = {}
    garments = set(REGIONS.values()) - {SWATCH}
    query = """SELECT row, digest, region, dyes, category FROM photos
        WHERE digest IN (SELECT value FROM json_each(?)) ORDER BY row"""
    for row, digest, region, dyes, category in db.execute(query, [json.dumps(list(digests))]):
        served = garments if region == FLAT else {region}
        known |= {Treatment(digest, own, dyes): row for own in (*served, *[None] * (REGIONS[category] in served))}
    return known


def store_photos(folder: Folder, db: Connection, analyses: Iterable[Analysis]) -> list[int]:
    """Each photo's row. The arrays reach the disk before `db` commits the rows that point into them."""
    start, fresh, rows, kind = photo_count(db), list[Features](), [], setting(db, "model")["fingerprint"]
    for photo in analyses:
        if photo.kind != kind:
            raise LibraryError("The library's model was changed meanwhile. Run the command again.")
        found = db.execute(
            "SELECT row FROM photos WHERE (digest, region, dyes) = (?, ?, ?)", photo.treatment
        ).fetchone()
        rows.append(start + len(fresh) if found is None else found[0])
        if found is None:
            fresh.append(photo.features)
            guesses, colours = json.dumps(photo.guesses), json.dumps([astuple(colour) for colour in photo.colours])
            db.execute(
                "INSERT INTO photos VALUES (?, ?, ?, ?, ?, ?, ?)",
                [rows[-1], *photo.treatment, photo.category, guesses, colours],
            )
            db.execute(
                "INSERT INTO pictures VALUES (?, ?, ?, ?)",
                [rows[-1], *(photo.pictures[kind] for kind in get_args(Picture))],
            )
    if fresh:
        for name, array in Features.join(fresh)._asdict().items():
            write_rows(array_path(folder, db, name), start, array)
    return rows


def photo_count(db: Connection) -> int:
    return db.execute("SELECT coalesce(max(row) + 1, 0) FROM photos").fetchone()[0]


def read_features(folder: Folder, db: Connection) -> Features:
    count = photo_count(db)
    arrays: list[NDArray[Any]] = [
        read_rows(array_path(folder, db, name), count) if count else np.empty(0) for name in Features._fields
    ]
    return Features(*arrays)


def read_picture(db: Connection, row: int, kind: Picture) -> bytes:
    return db.execute("SELECT * FROM pictures WHERE photo = ?", [row]).fetchone()[kind]


def working_copy(db: Connection, digest: str) -> bytes:
    """The largest that the library has of a photo. Empty if damage has taken it."""
    query = "SELECT working FROM pictures JOIN photos ON row = photo WHERE digest = ? ORDER BY length(working) DESC"
    return (db.execute(query, [digest]).fetchone() or [b""])[0]


def digest_of(db: Connection, row: int) -> str:
    return db.execute("SELECT digest FROM photos WHERE row = ?", [row]).fetchone()[0]


def guessed_category(db: Connection, row: int) -> str:
    return db.execute("SELECT category FROM photos WHERE row = ?", [row]).fetchone()[0]


def guesses_for(db: Connection, row: int) -> list[Guess]:
    guesses = json.loads(db.execute("SELECT guesses FROM photos WHERE row = ?", [row]).fetchone()[0])
    return [Guess(Category(category), *guess) for category, guess in guesses.items()]


def known_files(db: Connection, names: Iterable[str]) -> dict[str, KnownFile]:
    """Those of these that have been read before."""
    query = "SELECT stamp, digest, digest IN (SELECT digest FROM photos) FROM files WHERE path = ?"
    return {name: KnownFile(*row) for name in names for row in db.execute(query, [os.fsencode(name)])}


def files_with(db: Connection, digest: str) -> list[Path]:
    return [Path(os.fsdecode(path)) for (path,) in db.execute("SELECT path FROM files WHERE digest = ?", [digest])]


def remember_files(db: Connection, files: Mapping[str, tuple[str, str]]) -> None:
    db.executemany("REPLACE INTO files VALUES (?, ?, ?)", [(os.fsencode(path), *seen) for path, seen in files.items()])


def array_path(folder: Folder, db: Connection, name: str) -> Path:
    return folder.path / "arrays" / f"{setting(db, name) if name == 'vectors' else name}.npy"
