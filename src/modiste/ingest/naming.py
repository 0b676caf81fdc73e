"""Which item a person's table means, when it does not give the id to the letter."""

from collections import defaultdict
from pathlib import Path

from modiste.errors import InputError
from modiste.sources.photo_files import is_photo_name
from modiste.store.catalogue import Catalogue


def id_meant(catalogue: Catalogue, name: str) -> str:
    """From an id in any letter case, or a photo's file name, with or without its folders and extension."""
    if name in catalogue.positions:
        return name
    if (stem := name.rpartition(".")[0] if is_photo_name(Path(name)) else name) in catalogue.positions:
        return stem
    ids = catalogue.kept("endings", None, lambda: _by_ending(catalogue)).get(stem.replace("\\", "/").casefold(), [])
    if len(ids) != 1:
        raise InputError(f"{name!r} could be {ids[0]!r} or {ids[1]!r}" if ids else f"no item has the id {name!r}")
    return ids[0]


def _by_ending(catalogue: Catalogue) -> dict[str, list[str]]:
    found = defaultdict(list)
    for id in catalogue.positions:
        parts = id.casefold().split("/")
        for start in range(len(parts)):
            found["/".join(parts[start:])].append(id)
    return found
