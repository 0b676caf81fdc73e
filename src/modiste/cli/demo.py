"""The demo command."""

import json
from pathlib import Path
from typing import Annotated

import typer

from modiste.cli.options import JsonOption, ModelOption
from modiste.cli.progress_bar import progress_bar


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put it.")] = Path("modiste-demo"),
    model: ModelOption = None,
    library: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: library, in the --out folder.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Draw a sample wardrobe, learn from it, and write a lookbook."""
    from modiste.demo.lookbook import run_demo

    with progress_bar() as progress:
        page = run_demo(out, library=library, model=model, progress=progress)
    library = library or out / "library"
    if as_json:
        print(json.dumps({"lookbook": str(page.absolute()), "library": str(library.absolute())}))
    else:
        print(f"Open {page} in a browser. Then try:\n  modiste compose --library {library} --with tan-boots")
