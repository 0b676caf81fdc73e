"""The serve command."""

import json
from typing import Annotated

import typer

from modiste.cli.options import JsonOption, LibraryOption, ModelOption, open_library


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8765,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Beyond this computer, callers need a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option("--token", metavar="SECRET", help="The owner's; else $MODISTE_TOKEN, else made up if needed."),
    ] = None,
    read_token: Annotated[
        str | None, typer.Option(metavar="SECRET", help="A read-only one for a storefront; else $MODISTE_READ_TOKEN.")
    ] = None,
    public_column: Annotated[
        list[str] | None, typer.Option(metavar="HEADING", help="A column for the read-only token. May be repeated.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name that the server goes by. May be repeated.")
    ] = None,
    browse: Annotated[bool, typer.Option("--open", help="Open the studio in your browser.")] = False,
    model: ModelOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the studio and the HTTP API."""
    from modiste.web import serving

    def ready(link: str) -> None:
        print(
            json.dumps({"url": link}) if as_json else f"The studio is at {link}\nPress Ctrl+C to stop it.", flush=True
        )
        if browse:
            typer.launch(link)

    serving.serve(
        open_library(context, library, model),
        host=host,
        port=port,
        token=token,
        read_token=read_token,
        allow_hosts=allow_host or (),
        public_columns=public_column or (),
        ready=ready,
    )
