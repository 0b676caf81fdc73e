"""Checking outfits against the catalogue, and storing them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from modiste.errors import InputError, PhotoError
from modiste.ingest.contents import PhotoReader
from modiste.ingest.naming import id_meant
from modiste.records import Outfit, Skipped, Verdict
from modiste.sources.datasets import polyvore
from modiste.sources.folders import photos_under, readable, without_extension
from modiste.sources.outfits import Placed, read_outfit_file
from modiste.sources.tables import Columns
from modiste.sources.values import date_reader
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder
from modiste.store.items import stored_items
from modiste.store.outfits import store_outfits

MAX_PIECES = 30


def check_look(items: Sequence[str]) -> Sequence[str]:
    if not 2 <= len(set(items)) == len(items) <= MAX_PIECES:
        raise InputError(f"A look holds 2 to {MAX_PIECES} items, each named once.", "items")
    return items


def import_outfits(
    folder: Folder,
    catalogue: Catalogue,
    source: Path | Iterable[Outfit],
    new_period: bool,
    columns: Columns | None = None,
    known_as: str | None = None,
) -> tuple[int, list[Skipped]]:
    """How many outfits were new, and what was left out. Unknown ids are kept, and count once they are added."""
    if isinstance(source, Path):
        (placed, skipped), name = _read(folder, catalogue, source, columns), readable(source.resolve())
    else:
        placed, skipped, name = [_placed(outfit, number) for number, outfit in enumerate(source, 1)], [], "Python"
    kept = []
    for outfit, places in placed:
        ids = []
        for id, where in zip(outfit.items, places, strict=True):
            try:
                ids.append(id_meant(catalogue, id))
            except InputError as error:
                ids.append(id)
                skipped.append(Skipped(where, str(error)))
        known = {id for id in ids if id in catalogue.positions}
        if len(known) >= 2 and len(ids) <= MAX_PIECES:
            kept.append(outfit if tuple(ids) == outfit.items else replace(outfit, items=tuple(dict.fromkeys(ids))))
        else:
            reason = f"an outfit needs 2 to {MAX_PIECES} known items, and this has {len(known)} of {len(outfit.items)}"
            skipped.append(Skipped(places[0] if places else name, reason))
    if not kept:
        cause = f" ({skipped[0].where}: {skipped[0].reason})" if skipped else ""
        raise InputError(f"None of the outfits given holds two of this library's items{cause}.")
    with folder.writing() as db:
        return store_outfits(db, kept, known_as or name, new_period), skipped


def _read(
    folder: Folder, catalogue: Catalogue, path: Path, columns: Columns | None
) -> tuple[list[Placed], list[Skipped]]:
    if not path.is_dir():
        return read_outfit_file(path, columns)
    if not (splits := polyvore.split_files(path)):
        return _from_folders(folder, catalogue, path)
    if not splits[0].name.startswith("train"):
        raise InputError(
            f"{path} has no training outfits. To learn from another split, name its file: {splits[0].name}."
        )
    return read_outfit_file(splits[0])


def _from_folders(folder: Folder, catalogue: Catalogue, path: Path) -> tuple[list[Placed], list[Skipped]]:
    """Each subfolder is an outfit. A photo stands for the item that has its path, its name or its content."""
    found, skipped = photos_under(path)
    reader, looks = PhotoReader(folder, found.values()), defaultdict[str, dict[str, str]](dict)
    with folder.reading() as db:
        owners = {item.digest: item.id for item in reversed(stored_items(db, catalogue.ids.tolist()).values())}
    for relative, photo in found.items():
        names = [without_extension(relative), without_extension(PurePath(relative.name))]
        try:
            id = next((name for name in names if name in catalogue.positions), None) or owners.get(reader.digest(photo))
            if id is None or len(relative.parts) == 1:
                raise PhotoError(
                    "in no outfit's folder" if id else "not in the library; `modiste add` this folder first"
                )
            looks[readable(relative.parent.as_posix())].setdefault(id, readable(photo))
        except PhotoError as error:
            skipped.append(Skipped(readable(photo), str(error)))
    return [Placed(Outfit(tuple(places), name), tuple(places.values())) for name, places in looks.items()], skipped


def _placed(outfit: Outfit, number: int) -> Placed:
    date = outfit.date and date_reader([outfit.date])(outfit.date)
    verdict = outfit.verdict and Verdict(outfit.verdict)
    return Placed(replace(outfit, date=date, verdict=verdict), (f"outfit {number}",) * len(outfit.items))
