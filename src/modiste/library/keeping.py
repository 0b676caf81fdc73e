"""Giving results back, and keeping a library whole."""

import logging
import os
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from modiste.errors import InputError
from modiste.library.styling import Styling, ids_in
from modiste.library.views import StrPath, many
from modiste.outfits.briefs import Brief
from modiste.progress import Progress, silent
from modiste.records import CheckReport, ExportReport, Look, Ruling, Skipped
from modiste.store.snapshots import drop_snapshot, save_snapshot
from modiste.store.verdicts import judged_looks

log = logging.getLogger(__name__)

IN_A_LOOKBOOK = 48


class Keeping(Styling):
    def export(
        self,
        out: StrPath | None = None,
        *,
        what: str = "looks",
        looks: StrPath | Sequence[Look] | None = None,
        approved: bool = False,
        count: int = 1,
        top: int | None = None,
        fields: str | Collection[str] = (),
        title: str = "Lookbook",
        everything: bool = False,
        taste: StrPath | None = None,
        progress: Progress = silent,
    ) -> ExportReport:
        """Write `looks` or `items` to a table, `looks` to a page, or `shopify` to a CSV for its product import.

        The looks are those given, or else the approved ones and, unless `approved`, `count` more around each item.
        `top` keeps only the first. `fields` are the items' to show. For Shopify, `everything` includes products that
        have not changed. `taste` writes what was learned instead, for another library's `learn`.
        """
        from modiste.exports import lookbook, tables
        from modiste.reports.drawing import PAGES, save
        from modiste.reports.spreadsheets import TABLES, as_table

        if (out is None) == (taste is None):
            raise InputError("Name one file to write: a table or a page, or --taste FILE.")
        path = Path(out or taste or "").expanduser()
        if taste is not None:
            from modiste.outfits.learning import export_taste

            export_taste(self._shelf, path)
            return ExportReport(str(path), 1, "taste")
        formats = {"looks": TABLES + PAGES, "items": TABLES, "shopify": (".csv",)}
        if what not in formats:
            raise InputError(f"Cannot export {what!r}. Choose from {', '.join(formats)}.")
        if (suffix := path.suffix.lower()) not in formats[what]:
            raise InputError(f"Cannot write {what} to {path}. End its name with {', '.join(formats[what])}.")
        items = {item.id: item for item in self.items()}
        usual = () if what == "items" else lookbook.FIELDS if suffix in PAGES else tables.PIECE_FIELDS
        shown = tables.chosen_fields(list(items.values()), many(fields) or usual)
        if what == "items":
            save(as_table(suffix, list(map(tables.item_row, items.values())), shown), path)
            return ExportReport(str(path), len(items), what)

        own, composed, skipped = self._looks_to_export(looks, approved, count, progress)
        items |= {
            item.id: item
            for item in self.items(list({id for look in (*own, *composed) for id in look.items} - items.keys()))
        }
        if what == "shopify":
            return self._export_to_shopify(path, own, composed, count, everything, skipped)
        if suffix in PAGES and looks is None:
            composed, top = sorted(composed, key=lambda look: -look.score), top or IN_A_LOOKBOOK
            composed = lookbook.varied(composed, beside=own)
        if not (chosen := [*own, *composed][:top]):
            raise InputError("There are no looks to export." + "".join(f" {entry.reason}" for entry in skipped[:1]))
        if suffix in PAGES:
            save(lookbook.lookbook(chosen, items, shown, title, self.card), path)
        else:
            rows = tables.look_rows(chosen, items, shown, nested=suffix == ".jsonl")
            save(as_table(suffix, rows, list(rows[0])), path)
        return ExportReport(str(path), len(chosen), what, tuple(skipped))

    def check(self, *, model: StrPath | None = None, progress: Progress = silent) -> CheckReport:
        """Verify the library, and make again whatever is damaged and can be. With `model`, switch it to that one."""
        from modiste.encoders.encoder import Encoder
        from modiste.encoders.spec import Checkpoint
        from modiste.upkeep import checking
        from modiste.upkeep.arrays import repair_arrays
        from modiste.upkeep.switching import switch_model

        folder, encoder = self._folder, lambda: self._encoder
        checking.verify_database(folder)
        with folder.job("add"):
            rebuilt, lost = checking.repair_pictures(folder, encoder, progress)
            rebuilt += checking.repair_facts(folder) + repair_arrays(folder, encoder, progress)
            with folder.job("learn"), folder.job("tune"):
                if model is not None:
                    made, dropped = switch_model(folder, Encoder(Checkpoint(os.fspath(model))), progress)
                    rebuilt, lost, self.model = rebuilt + made, lost + dropped, None
                checking.clear_leftovers(folder)
        drop_snapshot(folder)
        self._forget()
        save_snapshot(folder, self._catalogue)
        lost += checking.repair_tuning(self._tuned, progress)
        self._tuned.update_index(progress, afresh=True)
        made, dropped = checking.repair_lessons(self._shelf, progress)
        sizes = len(self._catalogue), len(self._catalogue.features.vectors)
        return CheckReport(*sizes, folder.setting("model")["name"], (*rebuilt, *made), (*lost, *dropped))

    def crowded(self) -> AbstractContextManager[None]:
        """A context in which many threads may read without pause and still let writers in, as a server's do."""
        return self._folder.crowded()

    def _looks_to_export(
        self, given: StrPath | Sequence[Look] | None, approved_only: bool, count: int, progress: Progress
    ) -> tuple[list[Look], list[Look], list[Skipped]]:
        """The user's own, with sold-out pieces replaced; the composed ones; and why any of the first is left out."""
        from modiste.sources.outfits import read_item_lists

        lists: Sequence[Sequence[str] | InputError]
        if given is None:
            with self._folder.reading() as db:
                lists = judged_looks(db, Ruling.APPROVED)
        else:
            lists = (
                read_item_lists(Path(given).expanduser())
                if isinstance(given, str | os.PathLike)
                else [look.items for look in given]
            )
        with self._atelier("default") as atelier:
            answers = atelier.stylist(ids_in(lists), Brief()).restocked(lists)
        skipped = [
            Skipped(" + ".join(answer.items) or "a look", answer.error)
            for answer in answers
            if not isinstance(answer, Look)
        ]
        composed = [] if approved_only or given is not None else self.compose_all(count=count, progress=progress)
        if unstyled := [answer for answer in composed if not isinstance(answer, Look)]:
            log.warning("No look fits %s items, such as %s: %s", len(unstyled), unstyled[0].items[0], unstyled[0].error)
        own, others = ([look for look in some if isinstance(look, Look)] for some in (answers, composed))
        return own, others, skipped

    def _export_to_shopify(
        self, path: Path, own: list[Look], composed: list[Look], count: int, everything: bool, skipped: list[Skipped]
    ) -> ExportReport:
        from modiste.exports.shopify import Styled, shopify_update
        from modiste.reports.drawing import save
        from modiste.store.complements import save_basis, save_complements

        shelf = self._shelf
        taste = f"{count} {shelf.signature()}" if composed else ""
        with self._folder.reading() as db:
            styled = Styled(own, composed, judged_looks(db, Ruling.REJECTED, Ruling.HIDDEN), taste)
            update = shopify_update(db, shelf.catalogue, styled, everything)
        save(update.content, path)
        with self._folder.writing(revise=False) as db:
            save_complements(db, update.lists, suggested=True)
            save_basis(db, update.basis)
        return ExportReport(str(path), len(update.lists), "products", (*skipped, *update.skipped))
