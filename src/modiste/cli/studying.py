"""`modiste study`: starting a study, inviting people to it, and reading its results."""

from pathlib import Path
from typing import Annotated

import typer

from modiste.cli.options import (
    CategoriesOption,
    ColumnsOption,
    JsonOption,
    LibraryOption,
    SeedOption,
    WhereOption,
    columns_of,
    open_library,
)
from modiste.cli.output import count, finish, note, plain, print_json, print_table
from modiste.cli.progress_bar import progress_bar
from modiste.errors import InputError, NoLibraryError
from modiste.records import AuditVerdict, Participant, Scale, StudySummary

app = typer.Typer(help="Ask people to compare looks or describe fabrics.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="STUDY")]
Who = Annotated[str, typer.Argument(metavar="PARTICIPANT")]
AddressOption = Annotated[str, typer.Option(metavar="URL", help="Where participants reach `modiste serve`.")]
LOCAL = "http://127.0.0.1:8765"


@app.command()
def pairs(
    context: typer.Context,
    name: Name,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="ARM", help="One of `evaluate`'s, paper-without-likes or original. May be repeated."),
    ] = None,
    around: Annotated[
        list[str] | None, typer.Option("--with", metavar="ID", help="An item to style. May be repeated.")
    ] = None,
    number: Annotated[int, typer.Option("--count", metavar="N", help="Or this many items, at random.")] = 20,
    seed: SeedOption = 0,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Start a blind comparison of several methods' looks."""
    with progress_bar() as progress:
        study = open_library(context, library).start_pairwise_study(
            name, methods=method or (), around=around or (), count=number, seed=seed, progress=progress
        )
    _show_studies([study.summary()], as_json)


@app.command()
def descriptions(
    context: typer.Context,
    name: Name,
    category: CategoriesOption = None,
    where: WhereOption = None,
    per_item: Annotated[int, typer.Option(metavar="N", help="Descriptions to collect of each.")] = 5,
    qualification: Annotated[int, typer.Option(metavar="N", help="Fabrics in each describer's test.")] = 10,
    guidelines: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own, in TOML.")] = None,
    seed: SeedOption = 0,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Start collecting descriptions of the library's fabrics."""
    study = open_library(context, library).start_description_study(
        name,
        category=category or (),
        where=where or (),
        per_item=per_item,
        qualification=qualification,
        guidelines=guidelines,
        seed=seed,
    )
    _show_studies([study.summary()], as_json)


@app.command("list")
def list_studies(context: typer.Context, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the studies."""
    _show_studies(open_library(context, library).studies(), as_json)


@app.command()
def invite(
    context: typer.Context,
    name: Name,
    people: Annotated[list[str], typer.Argument(metavar="PARTICIPANT", help="A name or a code for each.")],
    address: AddressOption = LOCAL,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give people their private links."""
    _show_people(open_library(context, library).study(name).invite(people), address, as_json)


@app.command()
def status(
    context: typer.Context,
    name: Name,
    address: AddressOption = LOCAL,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show everyone's progress, and who needs more auditing."""
    _show_people(open_library(context, library).study(name).participants(), address, as_json)


@app.command()
def revoke(
    context: typer.Context, name: Name, who: Who, library: LibraryOption = None, as_json: JsonOption = False
) -> None:
    """End someone's link, and keep their answers."""
    (study := open_library(context, library).study(name)).revoke(who)
    _show_people(study.participants(), LOCAL, as_json)


@app.command()
def audit(
    context: typer.Context,
    name: Name,
    id: Annotated[int | None, typer.Argument(metavar="ID", help="The description to judge.")] = None,
    verdict: Annotated[AuditVerdict | None, typer.Argument(metavar="VERDICT", case_sensitive=False)] = None,
    rating: Annotated[int | None, typer.Argument(metavar="RATING", help="From 1 to 5.")] = None,
    participant: Annotated[str | None, typer.Option(metavar="NAME", help="Draw only from this describer.")] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Judge a description, and draw the next at random. With none given, just draw one."""
    study = open_library(context, library).study(name)
    if id is not None:
        if verdict is None or rating is None:
            raise InputError(f"Give a verdict and a rating too, as in: {id} accepted 4")
        study.audit(id, verdict, rating)
    if (entry := study.next_audit(participant)) is None:
        note("Nothing needs auditing.")
    elif as_json:
        print_json([entry])
    else:
        print(
            plain(f"{entry.id}: {entry.item}{' (qualification)' * entry.qualifying}"),
            plain(entry.description),
            sep="\n",
        )


@app.command()
def qualify(
    context: typer.Context,
    name: Name,
    who: Who,
    passed: Annotated[bool, typer.Option("--pass/--fail")] = True,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Pass or fail a describer. This overrules the audits of their qualification."""
    (study := open_library(context, library).study(name)).qualify(who, passed)
    _show_people(study.participants(), LOCAL, as_json)


@app.command()
def scale(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(metavar="FILE_OR_STUDY", help="A table of a,b,winner, a percentage matrix, or a study.")
    ],
    slope: Annotated[
        float | None, typer.Option(metavar="S", help="From logistic values to z-scores; else fitted.")
    ] = None,
    observations: Annotated[int | None, typer.Option(metavar="N", help="Of each pair in a percentage matrix.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the plot as a .png or .jpg file.")] = None,
    column: ColumnsOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Turn votes into Thurstone scores. Also prints their intervals and the percentage matrix."""
    import modiste

    if Path(source).expanduser().exists() or observations is not None or column:
        found = modiste.scale(source, slope=slope, observations=observations, columns=columns_of(column), out=out)
    else:
        try:
            study = open_library(context, library).study(source)
        except (NoLibraryError, InputError) as error:
            raise InputError(f"{source} is neither a file nor a study of this library.") from error
        found = study.scale(slope=slope, out=out)
    if as_json:
        print_json(found.scores)
    else:
        _show_scale(found)
    finish(found.skipped)


@app.command()
def export(
    context: typer.Context,
    name: Name,
    out: Annotated[Path, typer.Argument(metavar="FILE", help="A .csv, .tsv, .xlsx or .jsonl file.")],
    everything: Annotated[bool, typer.Option("--all", help="Rejected and pending descriptions too.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the votes, or the accepted descriptions."""
    report = open_library(context, library).study(name).export(out, everything=everything)
    if as_json:
        print_json([report])
    else:
        print(plain(f"Wrote {count(report.count, report.kind.removesuffix('s'))} to {report.path}."))


@app.command()
def close(
    context: typer.Context,
    name: Name,
    undo: Annotated[bool, typer.Option("--undo", help="Open it again.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take no more answers."""
    (study := open_library(context, library).study(name)).close(undo=undo)
    _show_studies([study.summary()], as_json)


@app.command()
def delete(
    context: typer.Context,
    name: Name,
    answers: Annotated[bool, typer.Option("--answers", help="Even if it has been answered.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Delete a study for good."""
    (opened := open_library(context, library)).study(name).delete(answers=answers)
    _show_studies(opened.studies(), as_json)


def _show_studies(found: list[StudySummary], as_json: bool) -> None:
    if as_json:
        print_json(found)
    elif found:
        rows = [
            (
                s.name,
                s.kind,
                "open" if s.open else "closed",
                *(f"{n:,}" for n in (s.items, s.participants, s.answers)),
                ", ".join(s.methods),
            )
            for s in found
        ]
        print_table([("study", "of", "state", "items", "participants", "answers", "methods"), *rows])
    else:
        note("No studies.")


def _show_people(found: list[Participant], address: str, as_json: bool) -> None:
    def row(person: Participant) -> tuple[str, ...]:
        answered = f"{person.answered:,}" + (f" of {person.total:,}" if person.total else "")
        audits = f"{person.audited}: {person.rejected} rejected, rated {person.rating:.2f}" if person.audited else ""
        link = address.rstrip("/") + person.link if person.link else "revoked"
        return person.name, answered, person.standing or "", audits, str(person.to_audit or ""), link

    if as_json:
        print_json(found)
    elif found:
        print_table([("participant", "answered", "standing", "random audits", "to audit", "link"), *map(row, found)])
    else:
        note("Nobody is invited yet.")


def _show_scale(found: Scale) -> None:
    methods = [own.method for own in found.scores]
    rows = [
        (name, *(f"{own.preferred_to[name]:.2%}" if name in own.preferred_to else "-" for own in found.scores))
        for name in methods
    ]
    print("How often the column was preferred to the row:")
    print_table([("", *methods), *rows], indent="  ")
    fewest = count(found.observations, "observation")
    print(f"Thurstone scores, with a slope of {found.slope:.4f} and at least {fewest} a pair:")
    scores = [(own.method, *(f"{value:+.4f}" for value in (own.score, own.low, own.high))) for own in found.scores]
    print_table([("method", "score", "low", "high"), *scores], indent="  ")
