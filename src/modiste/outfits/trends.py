"""What each period wore most, and what rose and fell (Feng et al., section 4.5)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from modiste.arrays import Flags
from modiste.errors import InputError
from modiste.language.garments import recognise
from modiste.outfits.history import half_year
from modiste.outfits.slots import is_whole, wearing_place
from modiste.records import Category, Item, Look, Shift, Trend, Verdict
from modiste.store.catalogue import Catalogue
from modiste.store.outfits import StoredOutfit

PERIODS: dict[str, Callable[[StoredOutfit], str | None]] = {
    "year": lambda stored: stored.outfit.date and stored.outfit.date[:4],
    "half": lambda stored: half_year(stored.outfit.date) if len(stored.outfit.date or "") >= 7 else None,
    "month": lambda stored: (stored.outfit.date or "")[:7] if len(stored.outfit.date or "") >= 7 else None,
    "update": lambda stored: f"update {stored.period:02}",
}
"""An outfit's period, or None where its date is not precise enough to say."""
SURE = 2.5
"""A shift is reported when it is this many standard errors."""
SHIFTS = 5
"""Of each kind, each way."""
LENGTHS = {"skirt": (1.0, 1.55), "dress": (2.1, 2.8), "trousers": (2.0, 3.0), "coat": (1.2, 1.7), "boots": (1.0, 1.5)}
"""For types that come in several cuts: the ratios of height to width that part them."""
CUTS = {"trousers": ("wide", "straight", "slim"), "boots": ("ankle", "calf", "tall")}

Feature = tuple[str, str]


def trends(
    stored: Sequence[StoredOutfit],
    catalogue: Catalogue,
    items: Sequence[Item],
    judge: Callable[[list[list[int]]], list[Look]],
    by: str | None,
    top: int,
) -> tuple[list[Trend], int]:
    """Each period in order, and how many outfits are in none."""
    worn = [entry for entry in stored if entry.outfit.verdict is not Verdict.REJECTED]
    if not worn:
        raise InputError("There are no outfits to find trends in. Store some with `modiste learn OUTFITS`.")
    if by is not None and by not in PERIODS:
        raise InputError(f"Periods go by {', '.join(PERIODS)}, not by {by!r}.")
    period_of = PERIODS[
        by or next((name for name, of in PERIODS.items() if len(set(map(of, worn)) - {None}) > 1), "update")
    ]
    groups = defaultdict(list)
    for entry in worn:
        rows = [catalogue.positions[id] for id in entry.outfit.items if id in catalogue.positions]
        if (period := period_of(entry)) and len(rows) > 1:
            groups[period].append(
                (entry.outfit.likes or 0, sorted(rows, key=lambda row: wearing_place(items[row].category)))
            )
    if not groups:
        raise InputError(f"No outfit has a date precise enough to give its {by}.")

    names = [
        _names(item, catalogue.features.silhouettes[photo] > 127)
        for item, photo in zip(items, catalogue.photos, strict=True)
    ]
    found, before = [], None
    for period, outfits in sorted(groups.items()):
        counts = Counter(feature for _, rows in outfits for feature in _features(rows, names, items))
        rising, falling = _shifts(*before, counts, len(outfits)) if before else ((), ())
        looks = judge([rows for _, rows in outfits])
        # A set of matching purses outscores any outfit, but is no look.
        merits = [
            (likes, is_whole({items[row].category for row in rows}), look.score)
            for (likes, rows), look in zip(outfits, looks, strict=True)
        ]
        ranked = [looks[place] for place in sorted(range(len(looks)), key=merits.__getitem__, reverse=True)]
        found.append(Trend(period, len(outfits), _unlike(ranked, top), rising, falling))
        before = counts, len(outfits)
    return found, len(worn) - sum(trend.outfits for trend in found)


def _unlike(ranked: list[Look], top: int) -> tuple[Look, ...]:
    """The first looks that share less than half their pieces with any before them."""
    kept: list[Look] = []
    for look in ranked:
        if len(kept) < top and all(2 * len({*look.items} & {*other.items}) < len(look.items) for other in kept):
            kept.append(look)
    return tuple(kept)


def _names(item: Item, outline: Flags) -> tuple[str, str, str]:
    """An item's colour, its type, and its shape: the type, with its cut where the outline tells."""
    kind = recognise(item.type)
    type = kind.name if kind else item.type.casefold()
    if type not in LENGTHS or not outline.any():
        return item.colours[0].name, type, type
    cut = int(np.searchsorted(LENGTHS[type], outline.any(axis=1).sum() / outline.any(axis=0).sum()))
    return item.colours[0].name, type, f"{CUTS.get(type, ('short', 'mid-length', 'long'))[cut]} {type}"


def _features(rows: list[int], names: Sequence[tuple[str, str, str]], items: Sequence[Item]) -> set[Feature]:
    # Jewellery is too small for its colour to be the look's, and goes with everything.
    main = [names[row] for row in rows if items[row].category is not Category.JEWELLERY]
    features = {("colour", colour) for colour, _, _ in main} | {("shape", names[row][2]) for row in rows}
    for a, b in combinations(main, 2):
        features |= {
            ("pairing", " with ".join(sorted((a[place], b[place])))) for place in (0, 1) if a[place] != b[place]
        }
    return features


def _shifts(
    old: Counter[Feature], old_total: int, new: Counter[Feature], new_total: int
) -> tuple[tuple[Shift, ...], ...]:
    """Rising, then falling: the largest changes in share that chance does not explain."""
    shifts = []
    for feature in sorted(old | new):
        pooled = (old[feature] + new[feature]) / (old_total + new_total)
        error = (pooled * (1 - pooled) * (1 / old_total + 1 / new_total)) ** 0.5
        before, after = old[feature] / old_total, new[feature] / new_total
        if abs(after - before) > SURE * error:
            shifts.append(Shift(*feature, round(before, 4), round(after, 4)))
    shifts.sort(key=lambda shift: -abs(shift.after - shift.before))
    return tuple(
        tuple(
            s
            for kind in ("colour", "shape", "pairing")
            for s in [s for s in shifts if s.kind == kind and (s.after > s.before) == up][:SHIFTS]
        )
        for up in (True, False)
    )
