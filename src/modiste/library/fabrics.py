"""Searching, describing, tuning and draping."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from modiste.encoders.spec import DEFAULT_GENERATOR
from modiste.errors import InputError, about
from modiste.library.stock import Stock
from modiste.library.views import StrPath, many
from modiste.progress import Progress, silent
from modiste.records import Aspect, Caption, Description, Drape, ImageStatistics, Item, Ranking, Skipped, TuneReport
from modiste.store.catalogue import Catalogue, items_at

if TYPE_CHECKING:
    from modiste.captions.describing import Outsider

Descriptions = StrPath | Iterable[StrPath | Description]
"""Tables with `item` and `description` columns, or records."""
DEFAULT_MINUTES = 10.0


class Fabrics(Stock):
    """The part of `Library` that deals in words and cloth."""

    def search(
        self,
        text: str | None = None,
        *,
        like: StrPath | bytes | None = None,
        by: str | None = None,
        top: int = 10,
        category: str | Collection[str] = (),
        where: str | Sequence[str] = (),
    ) -> Ranking:
        """Rank items by words, by likeness to an item or a photo (its path or its bytes), or by both.

        `by` says what likeness is: `colour`, `shape`, `pattern` or `both`. It is `both` unless the words name a colour.
        """
        if like is None:
            if by is not None:
                raise InputError("--by says how to match a photo. Give one with --like.", "by")
            if text is None:
                raise InputError("Give some words to search for, or an item or photo to search by.", "text")
            return self.search_many([text], top=top, category=category, where=where)[0]
        from modiste.search.ranking import Example
        from modiste.search.shortlists import Shortlister

        aspect, tuned = None if by is None else _aspect(by), self._tuned
        with about("like"):
            found = self._find(tuned.catalogue, like if isinstance(like, bytes) else os.fspath(like))
        example = Example(tuned.features_of(found), found if isinstance(found, int) else None, aspect)
        with about("text"):
            ranking = Shortlister(tuned).by_photo(example, text, self._chosen(tuned.catalogue, category, where), top)
        name = "photo" if isinstance(like, bytes) else os.fspath(like)
        return replace(ranking, query=f"{name}: {text}" if text else name)

    def search_many(
        self,
        texts: StrPath | Sequence[str],
        *,
        top: int = 10,
        category: str | Collection[str] = (),
        where: str | Sequence[str] = (),
    ) -> list[Ranking]:
        """A ranking for each of a list of texts, or for each line of a text file, in order."""
        from modiste.search.shortlists import Shortlister

        if isinstance(texts, str | os.PathLike):
            from modiste.sources.text import read_lines

            texts = [line for _, line in read_lines(Path(texts).expanduser())]
        tuned = self._tuned
        tuned.encoder.expect_words()
        with about("text"):
            return Shortlister(tuned).by_words(texts, self._chosen(tuned.catalogue, category, where), top)

    def describe(
        self,
        ids: StrPath | Sequence[StrPath] | None = None,
        *,
        category: str | Collection[str] = (),
        model: StrPath | bool = False,
    ) -> list[Caption]:
        """Caption these items or photos, or every item. One that the user has edited is given as it stands.

        `model` is a generative model's hub name or folder, or True for the default one.
        """
        return list(self.describe_each(ids, category=category, model=model))

    def describe_each(
        self,
        ids: StrPath | Sequence[StrPath] | None = None,
        *,
        category: str | Collection[str] = (),
        model: StrPath | bool = False,
    ) -> Iterator[Caption]:
        """As `describe`, giving each caption as soon as it is written."""
        from modiste.captions import describing

        tuned = self._tuned
        things: Sequence[Item | Outsider] = (
            items_at(self._folder, tuned.catalogue, self._chosen(tuned.catalogue, category, ()))
            if ids is None
            else self._things(tuned.catalogue, list(map(os.fspath, many(ids))))
        )
        return (
            describing.generated(tuned, things, generator_name(model)) if model else describing.measured(tuned, things)
        )

    def tune(
        self,
        descriptions: Descriptions,
        *,
        columns: Mapping[str, str] | None = None,
        deep: bool = False,
        model: StrPath | bool = False,
        minutes: float | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> TuneReport:
        """Fit search and captions to descriptions of some items. The result is kept only if it does better.

        `deep` fine-tunes the towers first. `model` fine-tunes a generative model instead, as `describe` names it.
        Either trains for at most `minutes`.
        """
        from modiste.tuning import tuner

        if deep and model:
            raise InputError("--deep tunes search, and --model a generative model. Run them one at a time.")
        if minutes is not None and not ((deep or model) and 0 < minutes < 1e6):
            raise InputError("--minutes is a time above 0, for --deep or --model.")
        (written, unread), minutes = gathered(descriptions, True, columns), minutes or DEFAULT_MINUTES
        _ = self._catalogue  # Refuses a missing library before a lock is made in its place.
        with tuner.tuning(self._folder):
            if model:
                from modiste.tuning.captioner import tune_captioner

                report = tune_captioner(self._tuned, written, generator_name(model), minutes, seed, progress)
            else:
                report = tuner.tune_search(self._tuned, written, minutes if deep else None, seed, progress)
        self._tuned.update_index(progress)
        return replace(report, skipped=(*unread, *report.skipped))

    def undo_tune(self) -> bool:
        """Go back to the model before the last `tune` that changed it. False if the library is untuned."""
        from modiste.tuning import tuner

        _ = self._catalogue
        return tuner.undo(self._folder)

    def drape(
        self,
        swatch: StrPath,
        *,
        geometry: str | Sequence[str] = (),
        light: str | Sequence[str] = (),
        size: int = 512,
        sheen: float = 0.0,
        out: StrPath | None = None,
    ) -> list[Drape]:
        """An item, or a photo that needs no library, on each geometry under each light.

        `out` is a `.png` or `.jpg` sheet to draw, or a folder for a picture of each.
        """
        from modiste.swatches import drapes

        name, chosen = os.fspath(swatch), drapes.stagings(many(geometry), many(light))
        is_file = not self.has(name) and self._is_file(name)
        views = drapes.previews(name, Path(name).expanduser() if is_file else self.picture(name), chosen, size, sheen)
        if out is None:
            return views
        from modiste.reports.drape_sheets import draw_drapes

        return draw_drapes(views, Path(out).expanduser())

    def statistics(
        self, *, category: str | Collection[str] = (), out: StrPath | None = None, progress: Progress = silent
    ) -> ImageStatistics:
        """Histograms of the luminance, gradients and GLCM entropy of the items' photos, drawn in the picture `out`."""
        from modiste.swatches.statistics import statistics

        catalogue = self._catalogue
        rows = catalogue.photos[self._chosen(catalogue, category, ())]
        found = statistics(self._folder, rows, progress)
        if out is not None:
            from modiste.reports.drape_sheets import draw_statistics

            draw_statistics(found, Path(out).expanduser())
        return found

    def _things(self, catalogue: Catalogue, names: Sequence[str]) -> list["Item | Outsider"]:
        from modiste.captions.describing import Outsider

        found = [self._find(catalogue, name) for name in names]
        items = iter(items_at(self._folder, catalogue, [own for own in found if isinstance(own, int)]))
        return [
            next(items) if isinstance(own, int) else Outsider(name, own) for name, own in zip(names, found, strict=True)
        ]


def gathered(
    sources: Descriptions, need_items: bool, columns: Mapping[str, str] | None = None
) -> tuple[list[Description], list[Skipped]]:
    from modiste.sources.descriptions import read_descriptions

    found, skipped = list[Description](), list[Skipped]()
    for source in many(sources):
        own, unread = (
            ([source], [])
            if isinstance(source, Description)
            else read_descriptions(Path(source).expanduser(), need_items, columns)
        )
        found += own
        skipped += unread
    return found, skipped


def generator_name(model: StrPath | bool) -> str:
    """A folder is named in full, so that its fine-tuning is found from anywhere."""
    if isinstance(model, bool):
        return DEFAULT_GENERATOR
    folder = Path(model).expanduser()
    return str(folder.resolve()) if folder.is_dir() else os.fspath(model)


def _aspect(word: str) -> Aspect:
    if (name := word.casefold().replace("color", "colour").replace("texture", "pattern")) not in tuple(Aspect):
        raise InputError(f"Cannot match by {word!r}. Choose from {', '.join(Aspect)}.", "by")
    return Aspect(name)
