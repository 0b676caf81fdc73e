"""Checking outfits against the catalogue, and storing them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from modiste.errors import InputError
from modiste.records import Outfit, Skipped, Verdict
from modiste.sources.folders import readable
from modiste.sources.outfits import Placed, read_outfit_file
from modiste.sources.values import date_reader
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder
from modiste.store.outfits import store_outfits

MAX_PIECES = 30


def import_outfits(
    folder: Folder, catalogue: Catalogue, source: Path | Iterable[Outfit], new_period: bool
) -> tuple[int, list[Skipped]]:
    """How many outfits were new, and what was left out. Unknown ids are kept, and count once they are added."""
    if isinstance(source, Path):
        (placed, skipped), name = read_outfit_file(source), readable(source.resolve())
    else:
        placed, skipped, name = [_placed(outfit, number) for number, outfit in enumerate(source, 1)], [], "Python"
    kept = []
    for outfit, places in placed:
        known = {id for id in outfit.items if id in catalogue.positions}
        unknown = [(id, where) for id, where in zip(outfit.items, places, strict=True) if id not in known]
        skipped += [Skipped(where, f"no item has the id {id!r}") for id, where in unknown]
        if len(known) >= 2 and len(outfit.items) <= MAX_PIECES:
            kept.append(outfit)
        else:
            reason = f"an outfit needs 2 to {MAX_PIECES} known items, and this has {len(known)} of {len(outfit.items)}"
            skipped.append(Skipped(places[0] if places else name, reason))
    if not kept:
        cause = f" ({skipped[0].where}: {skipped[0].reason})" if skipped else ""
        raise InputError(f"None of the outfits given holds two of this library's items{cause}.")
    with folder.writing() as db:
        return store_outfits(db, kept, name, new_period), skipped


def _placed(outfit: Outfit, number: int) -> Placed:
    date = outfit.date and date_reader([outfit.date])(outfit.date)
    verdict = outfit.verdict and Verdict(outfit.verdict)
    return Placed(replace(outfit, date=date, verdict=verdict), (f"outfit {number}",) * len(outfit.items))
