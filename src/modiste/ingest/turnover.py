"""What a fresh export says of the items that it no longer lists: renamed, or gone."""

from collections import Counter
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any

from modiste.errors import InputError
from modiste.sources.listings import Listing, Source
from modiste.store.items import Stored, items_from


def absentees(db: Connection, source: Source, stored: Mapping[str, Stored]) -> list[Stored]:
    """Items of this source that it does not list. A table saved under a new name is known by the items that it has."""
    names = {source.name} | (set() if source.is_shop else {item.source for item in stored.values()})
    listed = {listing.id for listing in source.listings}
    return [item for item in items_from(db, names) if item.id not in listed]


def renamings(absent: list[Stored], newcomers: list[tuple[Listing, str]], shared: Counter[str]) -> dict[str, Stored]:
    """From a shop's new ids to the items that they were. `shared` counts the listings that have each digest.

    The photo and the colour must be the same. Two products can share a placeholder, so the title or a SKU must be
    too, unless there were no SKUs and nothing else has that photo.
    """
    by_photo: dict[tuple[str, str], list[Stored]] = {}
    for item in absent:
        by_photo.setdefault((item.digest, _colour(item.imported)), []).append(item)
    found = {}
    for listing, digest in newcomers:
        match by_photo.get((digest, _colour(listing.fields)), []):
            case [item] if _marks(item.imported) & _marks(listing.fields) or not (
                shared[digest] > 1 or _skus(item.imported)
            ):
                found[listing.id] = item
    uses = Counter(item.id for item in found.values())
    return {id: item for id, item in found.items() if uses[item.id] == 1}


def to_retire(absent: list[Stored], source: Source) -> list[Stored]:
    """Refused whenever the file may not be the whole catalogue."""
    gone = [item for item in absent if not item.removed and not item.imported.get("retired")]
    if not any(listing.photo for listing in source.listings):
        raise InputError("--retire needs a whole export. This file names no photos, like a stock sheet.")
    if gone and source.skipped:
        first = source.skipped[0]
        raise InputError(f"--retire needs every row to be readable ({first.where}: {first.reason}).")
    if len(gone) > len(source.listings):
        raise InputError(
            f"This file lists {len(source.listings):,} items and would retire {len(gone):,}, so it looks partial. "
            "Add it without --retire, and use `modiste remove` for any that are gone."
        )
    return gone


def _colour(fields: Mapping[str, Any]) -> str:
    return (fields.get("colour") or "").casefold()


def _skus(fields: Mapping[str, Any]) -> set[str]:
    return set((fields.get("columns", {}).get("SKU") or "").split("; ")) - {""}


def _marks(fields: Mapping[str, Any]) -> set[str]:
    return _skus(fields) | ({fields.get("title") or ""} - {""})
