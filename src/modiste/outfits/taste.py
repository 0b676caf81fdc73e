"""What `learn` leaves in the library: the scorer, the usual make-up of a look, and every item ready to score."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from modiste.arrays import Floats, Integers
from modiste.errors import LibraryError, NotLearnedError
from modiste.files import write_atomically
from modiste.outfits.attributes import ATTRIBUTES, CATEGORIES, category_codes
from modiste.outfits.composition_graph import CompositionGraph
from modiste.outfits.matching_map import AttributeMap
from modiste.outfits.scorer import Pieces, Scorer
from modiste.store.catalogue import Catalogue

FILE = Path("learned", "default.safetensors")
ITEMS_AT_ONCE = 8192


@dataclass(frozen=True)
class Taste:
    kind: str
    """The fingerprint of the model whose vectors it was learned on."""
    signature: str
    """Of all that it was learned from."""
    scorer: Scorer
    habits: Floats
    """(categories,) the share of outfits that hold each category."""
    keys: Integers
    """Sorted: the `piece_keys` of `pieces`."""
    pieces: Pieces

    def pieces_of(self, catalogue: Catalogue) -> Pieces:
        """A row per item. Those added or recategorised since `learn` are worked out now."""
        keys = piece_keys(catalogue)
        unseen = np.setdiff1d(keys, self.keys)
        batches = [unseen[start : start + ITEMS_AT_ONCE] for start in range(0, len(unseen), ITEMS_AT_ONCE)]
        fresh = [
            self.scorer.pieces(catalogue.features.take(photos), kinds) for photos, kinds in map(split_keys, batches)
        ]
        every = np.concatenate([self.keys, unseen])
        order = every.argsort()
        return (Pieces.join([self.pieces, *fresh]) if fresh else self.pieces).take(
            order[np.searchsorted(every[order], keys)]
        )

    def covering(self, catalogue: Catalogue) -> Self:
        keys, rows = np.unique(piece_keys(catalogue), return_index=True)
        return replace(self, keys=keys, pieces=self.pieces_of(catalogue).take(rows))

    def save(self, library: Path) -> None:
        groups = {"graph": self.scorer.graph, **self.scorer.maps}
        arrays = {f"{group}.{f.name}": getattr(owner, f.name) for group, owner in groups.items() for f in fields(owner)}  # type: ignore[arg-type]
        arrays |= {f"pieces.{name}": column for name, column in self.pieces._asdict().items()}
        arrays |= {"waves": self.scorer.waves, "habits": self.habits, "keys": self.keys}
        contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        try:
            write_atomically(
                library / FILE, safetensors.numpy.save(contiguous, {"kind": self.kind, "signature": self.signature})
            )
        except OSError as error:
            raise LibraryError(f"Cannot write to the library at {library}: {error.strerror}.") from error

    @classmethod
    def load(cls, library: Path, kind: str) -> Self:
        if not (library / FILE).exists():
            raise NotLearnedError("This library has learned no outfits yet. Show it some with `modiste learn OUTFITS`.")
        try:
            with safetensors.safe_open(library / FILE, "numpy") as file:
                notes, arrays = file.metadata(), {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118

            def group(name: str) -> dict[str, NDArray[Any]]:
                return {key.partition(".")[2]: array for key, array in arrays.items() if key.startswith(f"{name}.")}

            maps = {name: AttributeMap(**group(name)) for name in ATTRIBUTES}
            scorer = Scorer(CompositionGraph(**group("graph")), maps, arrays["waves"])
            taste = cls(
                notes["kind"], notes["signature"], scorer, arrays["habits"], arrays["keys"], Pieces(**group("pieces"))
            )
        except (safetensors.SafetensorError, KeyError, TypeError) as error:
            raise NotLearnedError(
                "What this library learned cannot be read. Rebuild it with `modiste learn`."
            ) from error
        if taste.kind != kind:
            raise NotLearnedError("What this library learned is from another model. Rebuild it with `modiste learn`.")
        return taste


def piece_keys(catalogue: Catalogue) -> Integers:
    """One number per item for its photo and category, which are all that the scorer knows of it."""
    return catalogue.photos * len(CATEGORIES) + category_codes(catalogue.categories)


def split_keys(keys: Integers) -> tuple[Integers, Integers]:
    """Photo rows and category codes."""
    return np.divmod(keys, len(CATEGORIES))


def stamp(library: Path) -> tuple[int, int] | None:
    """Changes whenever `learn` writes."""
    try:
        status = (library / FILE).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ino
