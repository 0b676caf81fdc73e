"""Items and looks as rows."""

import hashlib
from collections.abc import Mapping, Sequence

from modiste.errors import InputError
from modiste.ingest.fields import EDITABLE
from modiste.records import Item, Look

FIELDS = ("id", *EDITABLE)
PIECE_FIELDS = ("title", "category", "price")


def item_row(item: Item) -> dict[str, object]:
    own = {name: getattr(item, name) for name in FIELDS}
    own |= {"colours": ", ".join(c.name for c in item.colours), "hexes": " ".join(c.hex for c in item.colours)}
    return own | {name: cell for name, cell in item.columns.items() if name.casefold() not in own}


def chosen_fields(items: Sequence[Item], wanted: Sequence[str]) -> list[str]:
    """As the rows spell them. None means all."""
    known = {name.casefold(): name for item in items for name in item_row(item)} or {name: name for name in FIELDS}
    if unknown := [name for name in wanted if name.casefold() not in known]:
        raise InputError(f"No item has a field named {unknown[0]!r}. There are: {', '.join(known.values())}.")
    return list(dict.fromkeys(known[name.casefold()] for name in wanted)) or list(known.values())


def look_rows(
    looks: Sequence[Look], items: Mapping[str, Item], fields: Sequence[str], nested: bool
) -> list[dict[str, object]]:
    """A row for each piece, which `learn` reads back; or if `nested`, a row for each look."""
    rows: list[dict[str, object]] = []
    for look in looks:
        name = (
            f"look-{hashlib.sha256(repr((look.around, sorted(look.items))).encode(errors='replace')).hexdigest()[:10]}"
        )
        own: dict[str, object] = {
            "outfit": name,
            "around": look.around,
            "score": look.score,
            "percentile": look.percentile,
        }
        pieces = [{field: item_row(items[id]).get(field) for field in fields} for id in look.items]
        if nested:
            rows.append(own | {"items": look.items, "parts": look.parts.as_dict(), "pieces": pieces})
        else:
            parts = {f"{part} part": value for part, value in look.parts.as_dict().items()}
            rows += [
                {"outfit": name, "item": id} | piece | own | parts for id, piece in zip(look.items, pieces, strict=True)
            ]
    return rows
