"""Commands that put cloth into words, and learn from words: describe, tune and lexicon."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from modiste.cli.options import (
    CategoriesOption,
    ColumnsOption,
    JsonOption,
    LibraryOption,
    SeedOption,
    columns_of,
    open_library,
)
from modiste.cli.output import count, finish, note, plain, print_json, print_table
from modiste.cli.progress_bar import progress_bar
from modiste.encoders.spec import DEFAULT_GENERATOR, DEFAULT_WORD_MODEL
from modiste.errors import InputError
from modiste.records import TuneReport

Tables = Annotated[list[Path] | None, typer.Argument(metavar="DESCRIPTIONS", help="Tables with a description a row.")]
StudiesOption = Annotated[
    list[str] | None, typer.Option("--study", metavar="NAME", help="A study's accepted descriptions. May be repeated.")
]


class WithBareModel(TyperCommand):
    """Lets `--model` stand with no value. What follows it is a model only if it is a hub name or a folder."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if "--model" in args:
            place = args.index("--model")
            value = "".join(args[place + 1 : place + 2])
            if value.startswith("-") or Path(value).is_file() or not ("/" in value or (value and Path(value).is_dir())):
                args = [*args[: place + 1], DEFAULT_GENERATOR, *args[place + 1 :]]
        return super().parse_args(ctx, args)


def describe(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID_OR_PHOTO", help="Default: every item.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="[NAME]", help=f"Write with a generative model; default {DEFAULT_GENERATOR}.")
    ] = None,
    category: CategoriesOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Caption items. Correct one with `edit ID --caption TEXT`."""
    opened = open_library(context, library)
    if model and "/" in model and opened.has(model):  # An id such as tops/red, after a bare --model.
        ids, model = [model, *(ids or ())], DEFAULT_GENERATOR
    for caption in opened.describe_each(ids or None, category=category or (), model=model or False):
        if as_json:
            print_json([caption])
        else:
            print(plain(f"{caption.id}: {caption.caption}"), plain(f"  {', '.join(caption.keywords)}"), sep="\n")


def tune(
    context: typer.Context,
    descriptions: Tables = None,
    studies: StudiesOption = None,
    deep: Annotated[bool, typer.Option("--deep", help="Fine-tune the towers too, on draped views.")] = False,
    model: Annotated[
        str | None, typer.Option(metavar="[NAME]", help="Fine-tune the generative model of `describe` instead.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(metavar="M", help="The most training for those two; 10.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the model before the last change.")] = False,
    column: ColumnsOption = None,
    seed: SeedOption = 0,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit search and captions to your descriptions. A table needs item and description columns."""
    opened = open_library(context, library)
    if undo == bool(descriptions or studies):
        raise InputError("Give tables of descriptions or a --study to tune on, or --undo alone.")
    if undo:
        if not opened.undo_tune():
            raise InputError("This library is not tuned, so there is nothing to undo.")
        note("The last tuning is undone.")
        return
    with progress_bar() as progress:
        report = opened.tune(
            [*(descriptions or ()), *(opened.accepted_descriptions(studies) if studies else ())],
            columns=columns_of(column),
            deep=deep,
            model=model or False,
            minutes=minutes,
            seed=seed,
            progress=progress,
        )
    if as_json:
        print_json([report])
    else:
        _show(report)
    finish(report.skipped)


def lexicon(
    context: typer.Context,
    descriptions: Tables = None,
    studies: StudiesOption = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the tables and the page.")] = Path(
        "modiste-lexicon"
    ),
    vectors: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="A sentence model, or a text file such as Numberbatch.")
    ] = DEFAULT_WORD_MODEL,
    vocabulary: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own sorting of words, in TOML.")] = None,
    threshold: Annotated[float | None, typer.Option(metavar="COSINE", help="From which a neighbour votes.")] = None,
    tags: Annotated[bool, typer.Option("--tags/--no-tags", help="Parts of speech, if spaCy is installed.")] = True,
    column: ColumnsOption = None,
    seed: SeedOption = 0,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Analyse the words of a corpus of descriptions. Only a --study needs a library."""
    import modiste

    if not (descriptions or studies):
        raise InputError("Give tables with a description column, or a --study.")
    accepted = open_library(context, library).accepted_descriptions(studies) if studies else []
    with progress_bar() as progress:
        found = modiste.lexicon(
            [*(descriptions or ()), *accepted],
            columns=columns_of(column),
            out=out,
            vectors=vectors,
            vocabulary=vocabulary,
            threshold=threshold,
            parts_of_speech=tags,
            seed=seed,
            progress=progress,
        )
    if as_json:
        print_json(found.lemmas)
    else:
        counts = found.counts
        print(
            f"{count(counts.descriptions, 'description')}: {count(counts.tokens, 'token')}, "
            f"{count(counts.types, 'type')} and {count(counts.lemmas, 'lemma')} after cleaning. "
            f"The lexicon has {counts.lexicon:,}."
        )
        rows = [
            (
                use.attribute,
                f"{use.share:.0%}",
                f"{use.rank_product:.2f}",
                ", ".join([e.lemma for e in found.lemmas if e.attribute == use.attribute][:6]),
            )
            for use in found.attributes
        ]
        print_table([("attribute", "mentioned", "rank", "most prominent"), *rows])
    note(f"Wrote {out / 'lexicon.html'}, with its tables.")
    finish(found.skipped)


def _show(report: TuneReport) -> None:
    print(
        f"{count(report.descriptions, 'description')} of {count(report.items, 'item')}. "
        f"On {report.validation_items:,} of them, held out:"
    )
    rows = [
        (name, *(f"{value:.3f}" if key == "loss" else f"{100 * value:.1f}" for key, value in figures.items()))
        for name, figures in (("before", report.before), ("after", report.after))
    ]
    print_table([("", *report.before), *rows], indent="  ")
    names = {"words": "search by words and captions", "photos": "search by photo", "captioner": "the generative model"}
    if report.improved:
        print(f"Improved {', and '.join(names[part] for part in report.improved)}. `modiste tune --undo` goes back.")
    else:
        print("The new model is not clearly better, so the library keeps the one that it had.")
