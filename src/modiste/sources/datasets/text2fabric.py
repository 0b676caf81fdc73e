"""text2fabric (Deschaintre et al. 2023): `descriptions.csv`, and `renderings.zip` or its unpacked folder."""

import re
from collections import defaultdict
from pathlib import Path, PurePath
from urllib.parse import unquote

from modiste.errors import InputError
from modiste.records import Skipped
from modiste.sources.folders import Found, photos_under
from modiste.sources.listings import Listing, Source
from modiste.sources.tables import TableFile

NAMES = {"description": ("fabric description prod",), "item": ("image url",)}
_RENDERING = re.compile(r"(?:.*/)?([^/]+)/([^/]+)/([^/]+)_512\.png")
MAIN = ("plane", "baseline_illumination")


def is_descriptions(file: TableFile) -> bool:
    return file.has(NAMES, *NAMES)


def material_of(image_url: str) -> str:
    return unquote(image_url.rpartition("/")[2]).partition("_4096")[0]


def are_renderings(photos: Found) -> bool:
    return any((found := _RENDERING.fullmatch(path.as_posix())) and found.groups()[:2] == MAIN for path in photos)


def read_renderings(photos: Found) -> Source:
    """A material's first photo is its plane under the baseline light. The other views are its further photos."""
    views = defaultdict[str, list[tuple[bool, PurePath]]](list)
    for path in photos:
        if found := _RENDERING.fullmatch(path.as_posix()):
            views[found[3]].append((found.groups()[:2] != MAIN, path))
    ordered = {name: [photos[path] for _, path in sorted(own)] for name, own in views.items()}
    listings = [
        Listing(name, str(own[0]), own[0], {"category": "fabric"}, further=tuple(own[1:]))
        for name, own in ordered.items()
    ]
    return Source("text2fabric", listings, [])


def read_described(file: TableFile, images: Path | None) -> Source:
    """The materials that the table describes."""
    places = [images] if images else [file.path.with_name(name) for name in ("renderings.zip", "renderings")]
    if not (place := next((place for place in places if place.exists()), None)):
        raise InputError(f"{file.path} is text2fabric's. Put renderings.zip beside it, or give that with --images.")
    rendered = {listing.id: listing for listing in read_renderings(photos_under(place)[0]).listings}
    table = file.table(NAMES, list(NAMES))
    described = {material_of(row["item"]): row.where for row in reversed(table.rows)}
    missing = [Skipped(where, f"no rendering of {name!r}") for name, where in described.items() if name not in rendered]
    return Source("text2fabric", [rendered[name] for name in rendered if name in described], table.skipped + missing)
