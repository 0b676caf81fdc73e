"""Learning, scoring and composing outfits, and looking into what was learned."""

import logging
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from modiste.errors import InputError
from modiste.language.garments import parse_category
from modiste.library.stock import Stock
from modiste.library.views import StrPath, many
from modiste.outfits.briefs import Brief
from modiste.progress import Progress, silent
from modiste.records import Batch, Cluster, LearnReport, Look, Method, Outfit, Swap, Trend, Unscored
from modiste.store import outfits as stored
from modiste.store.catalogue import Catalogue, items_at

if TYPE_CHECKING:
    from modiste.outfits.atelier import Atelier
    from modiste.outfits.lessons import Shelf

log = logging.getLogger(__name__)


class Conditions(TypedDict, total=False):
    """What a composed look must meet. `docs/outfits.md` has the forms that each takes."""

    want: str | Sequence[str]
    """Such as `"shoes: red suede"`, or for the whole look, `"cold day, office"`."""
    without: str | Sequence[str]
    """Ids, colours, categories, types or fabric words."""
    where: str | Sequence[str]
    """Filters on any column, such as `"season=2024"` or `"price<80"`."""
    slots: str | Sequence[str]
    """Exactly these, such as `"top,bottom,boots"`."""
    budget: float | None
    layer: bool
    """Allow two pieces in one slot."""


class Styling(Stock):
    """The part of `Library` that deals in outfits. `method` is `default` or `paper` throughout."""

    def learn(
        self,
        outfits: StrPath | Iterable[Outfit] | None = None,
        *,
        method: str = "default",
        update: bool = False,
        columns: Mapping[str, str] | None = None,
        minutes: float | None = None,
        taste: StrPath | None = None,
        name: str | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> LearnReport:
        """Store outfits, from a table, Polyvore's files or a folder of folders, and learn from all stored.

        With `update` they are a new period, and older ones fade. `minutes` is all the training that the paper's
        networks are to have had. `taste` takes up what another library wrote with `export`. `name` stands
        for the batch's source in place of its path.
        """
        from modiste.outfits import learning
        from modiste.outfits.importing import import_outfits

        chosen = _method(method)
        if minutes is not None and not (chosen is Method.PAPER and 0 < minutes < 1e6):
            raise InputError("--minutes is a time above 0, for --method paper alone.")
        if update and outfits is None:
            raise InputError("--update needs the new period's outfits.")
        if taste is not None:
            if chosen is Method.PAPER:
                raise InputError("A taste belongs to the default method.")
            borrowed = learning.borrow_taste(self._shelf, Path(taste).expanduser())
            if outfits is None:
                return borrowed
        source = Path(outfits).expanduser() if isinstance(outfits, str | os.PathLike) else outfits
        added, skipped = (
            (0, []) if source is None else import_outfits(self._folder, self._catalogue, source, update, columns, name)
        )
        return replace(
            learning.learn(self._shelf, chosen, seed, minutes, progress), added=added, skipped=tuple(skipped)
        )

    def batches(self, *, remove: int | None = None, progress: Progress = silent) -> list[Batch]:
        """The imports of outfits. Removing one learns again from the rest."""
        if remove is not None:
            from modiste.outfits.learning import unlearn

            with self._folder.writing() as db:
                stored.remove_batch(db, remove)
            unlearn(self._shelf, progress)
        with self._folder.reading() as db:
            return stored.read_batches(db)

    def score(self, items: Sequence[StrPath], *, method: str = "default") -> Look:
        """Score and explain two or more items as one look. A photo's path may stand for an id."""
        (look,) = self.score_many([items], method=method, explain=True)
        if isinstance(look, Unscored):
            raise InputError(look.error, "items")
        return look

    def score_many(
        self, outfits: StrPath | Iterable[Sequence[StrPath]], *, method: str = "default", explain: bool = False
    ) -> list[Look | Unscored]:
        """Score lists of items, or the `items` of each line of a JSON Lines file. Answers keep their order."""
        named: Sequence[Sequence[str] | InputError]
        if isinstance(outfits, str | os.PathLike):
            from modiste.sources.outfits import read_item_lists

            named = read_item_lists(Path(outfits).expanduser())
        else:
            named = [[os.fspath(item) for item in many(outfit)] for outfit in outfits]
        with self._atelier(method) as atelier:
            stylist = atelier.stylist(ids_in(named), Brief() if explain else None)
            return stylist.score(named, partial(self._find, stylist.catalogue), explain)

    def compose(
        self,
        pinned: str | Sequence[str] = (),
        *,
        count: int = 3,
        method: str = "default",
        **conditions: Unpack[Conditions],
    ) -> list[Look]:
        """The best distinct looks that hold the `pinned` items, best first and explained."""
        pins, brief = many(pinned), _brief(conditions)
        if brief.want:
            self._tuned.encoder.expect_words()
        with self._atelier(method) as atelier:
            return atelier.stylist(pins, brief, " ".join(sorted(pins))).compose(pins, count, brief)

    def swap(
        self,
        items: Sequence[str],
        piece: str,
        *,
        count: int = 10,
        method: str = "default",
        **conditions: Unpack[Conditions],
    ) -> list[Swap]:
        """What could take the place of one piece of a look, best first, each with the score that it gives the look."""
        look, brief = many(items), _brief(conditions)
        with self._atelier(method) as atelier:
            return atelier.stylist(look, brief, piece).alternatives(look, piece, count, brief)

    def compose_all(
        self,
        *,
        count: int = 1,
        method: str = "default",
        explain: bool = False,
        progress: Progress = silent,
        **conditions: Unpack[Conditions],
    ) -> list[Look | Unscored]:
        """`count` looks around every available item, with the choices spread over the catalogue."""
        with self._atelier(method) as atelier:
            return list(atelier.compose_all(count, _brief(conditions), explain, progress))

    def trends(self, *, by: str | None = None, top: int = 3, method: str = "default") -> list[Trend]:
        """Each period's top looks and shifts, by `year`, `half`, `month` or `update`; else the first that varies."""
        from modiste.outfits.trends import trends

        with self._folder.reading() as db:
            outfits = stored.read_outfits(db)
        with self._atelier(method) as atelier:
            stylist = atelier.stylist(ids_in([entry.outfit.items for entry in outfits]), None)
            items = items_at(self._folder, stylist.catalogue, range(len(stylist.catalogue)))
            found, left_out = trends(outfits, stylist.catalogue, items, stylist.judge.looks, by, top)
        if left_out:
            log.warning(
                "%s of the outfits are in no period: their dates do not say, or their items are gone.", left_out
            )
        return found

    def clusters(
        self,
        *,
        method: str | None = None,
        category: str | Collection[str] = (),
        count: int = 8,
        seed: int = 0,
        out: StrPath | None = None,
    ) -> list[Cluster]:
        """Items grouped by colour, by shape and by texture, and drawn as sheets in the folder `out`.

        `method` is `paper` where that has been learned, and then each category's shape decoder is drawn too.
        """
        from modiste.outfits import grouping

        shelf = self._shelf
        chosen = _method(method or ("paper" if shelf.path("paper").exists() else "default"))
        found = grouping.clusters(shelf, chosen, [parse_category(word) for word in many(category)], count, seed)
        if out is not None:
            from modiste.reports.cluster_sheets import draw_clusters

            categories = dict.fromkeys(cluster.category for cluster in found if chosen is Method.PAPER)
            grids = {
                category: grid for category in categories if (grid := grouping.shape_grid(shelf, category)) is not None
            }
            draw_clusters(found, grids, self.card, Path(out).expanduser())
        return found

    @property
    def _shelf(self) -> "Shelf":
        return self._shelf_of(self._catalogue)

    def _shelf_of(self, catalogue: Catalogue) -> "Shelf":
        from modiste.outfits.lessons import Shelf

        return Shelf(self._folder, catalogue, lambda: self._encoder, self._lessons)

    @contextmanager
    def _atelier(self, method: str) -> Iterator["Atelier"]:
        """One thread at a time has it, since it keeps what it works out."""
        from modiste.outfits.atelier import Atelier
        from modiste.outfits.lessons import stamp

        chosen = _method(method)
        with self._styling:
            tuned = self._tuned
            state = tuned, stamp(self._folder)
            if chosen not in self._ateliers or self._ateliers[chosen][0] != state:
                self._ateliers[chosen] = state, Atelier(tuned, self._shelf_of, chosen)
            yield self._ateliers[chosen][1]


def ids_in(looks: Sequence[Sequence[str] | InputError]) -> set[str]:
    return {id for look in looks if not isinstance(look, InputError) for id in look}


def _method(name: str) -> Method:
    if name not in tuple(Method):
        raise InputError(f"{name!r} is not a method. Choose from {', '.join(Method)}.", "method")
    return Method(name)


def _brief(conditions: Conditions) -> Brief:
    lists = {name: many(conditions.get(name, ())) for name in ("want", "without", "where", "slots")}
    return Brief(**{**conditions, **lists})  # type: ignore[arg-type]
