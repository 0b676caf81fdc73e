"""A table with a row per description."""

from pathlib import Path

from modiste.errors import InputError
from modiste.records import Description, Skipped
from modiste.sources.datasets import text2fabric
from modiste.sources.tables import Columns, TableFile

NAMES = {
    "description": ("description", "text", "caption", "query", "descriptions"),
    "item": ("item", "id", "item id", "sku", "swatch", "fabric", "fabric id", "image", "photo"),
    "describer": ("describer", "describer id", "author", "worker", "worker id", "participant", "user", "user id"),
}
MAX_LENGTH = 10_000


def read_descriptions(
    path: Path, need_items: bool, columns: Columns | None = None
) -> tuple[list[Description], list[Skipped]]:
    file = TableFile.open(path, columns)
    names, item_of = (
        (NAMES | text2fabric.NAMES, text2fabric.material_of) if text2fabric.is_descriptions(file) else (NAMES, str)
    )
    table = file.table(names, required=["description", "item"] if need_items else ["description"])
    written = (
        Description(row["description"], item_of(row["item"]) or None, row["describer"] or None, row.where)
        for row in table.rows
    )
    found, skipped = [], list(table.skipped)
    for description in written:
        if fault := fault_of(description, need_items):
            skipped.append(Skipped(description.where, fault))
        else:
            found.append(description)
    if not found:
        raise InputError(f"{path} holds no descriptions." + "".join(f" {s.where}: {s.reason}." for s in skipped[:1]))
    return found, skipped


def fault_of(description: Description, need_item: bool) -> str | None:
    if not any(map(str.isalnum, description.text)):
        return "no description"
    if len(description.text) > MAX_LENGTH:
        return f"longer than {MAX_LENGTH:,} characters"
    return "no item" if need_item and not description.item else None
