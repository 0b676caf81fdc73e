"""The `modiste` command: a thin shell over `Library`."""

import gc
import logging
import sys
from collections.abc import Callable

import typer

from modiste.cli import (
    catalogue,
    demo,
    describing,
    draping,
    evaluating,
    finding,
    keeping,
    learning,
    looking,
    reviewing,
    serving,
    studying,
    styling,
)
from modiste.cli.options import remember_library
from modiste.errors import ModisteError

app = typer.Typer(
    help="Compose outfits from garment photos, see why they work, and search cloth in plain words.",
    callback=remember_library,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    demo.demo,
    catalogue.add,
    catalogue.items,
    catalogue.edit,
    catalogue.remove,
    catalogue.duplicates,
    learning.learn,
    learning.batches,
    styling.score,
    styling.compose,
    styling.swap,
    reviewing.approve,
    reviewing.reject,
    reviewing.hide,
    reviewing.verdicts,
    reviewing.review,
    finding.search,
    describing.describe,
    describing.tune,
    describing.lexicon,
    draping.drape,
    looking.trends,
    looking.clusters,
    evaluating.evaluate,
    keeping.export,
    keeping.check,
    serving.serve,
):
    app.command(cls=describing.WithBareModel if command in (describing.describe, describing.tune) else None)(command)
app.add_typer(studying.app, name="study")


def main() -> None:
    """A user's mistake exits with 2, and a run that skipped some inputs with 1."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    log = logging.getLogger("modiste")
    log.setLevel(logging.INFO)
    log.addHandler(handler := logging.StreamHandler())
    handler.addFilter(_once())
    gc.set_threshold(100_000)  # Imports and tables make many objects and little garbage.
    try:
        app(prog_name="modiste")
    except (ModisteError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # Or leaving would walk through them all once more.


def _once() -> Callable[[logging.LogRecord], bool]:
    """A warning may arise for every look that is tried."""
    said = set[str]()

    def is_new(record: logging.LogRecord) -> bool:
        known = len(said)
        said.add(record.getMessage())
        return len(said) > known

    return is_new
