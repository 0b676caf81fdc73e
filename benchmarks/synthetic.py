"""Large libraries made of Mango's items: its real vectors, perturbed, under ids and titles that say so."""

import csv
import json
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
from harness import Bench

from modiste import Library
from modiste.arrays import unit
from modiste.progress import silent
from modiste.store import photos
from modiste.store.facts import index_item
from modiste.store.growing_array import write_rows
from modiste.store.snapshots import drop_snapshot, save_snapshot

NOISE = 0.5
"""A copy moves by this times the difference between two photos of its category, and a little in every direction."""
WITH_PICTURES = 100_000
"""A larger library has none for its copies, which would take 10 GB."""


def library(bench: Bench, size: int) -> Library:
    """Of `size` items, with Mango's outfits learned. Only the first run makes it."""
    if not (path := bench.work / f"synthetic-{size}").exists():
        shutil.rmtree(draft := bench.work / "synthetic-draft", ignore_errors=True)
        made = Library(shutil.copytree(bench.taught().path, draft, ignore=shutil.ignore_patterns("networks", "paper*")))
        _multiply(made, size)
        drop_snapshot(made._folder)
        save_snapshot((made := Library(draft))._folder, made._catalogue)
        made._tuned.get_ready(silent)
        made.learn()
        draft.rename(path)
    return Library(path)


def outfits(bench: Bench, count: int, copies: int) -> Path:
    """A table of Mango's outfits again and again, each time of other copies of their pieces."""
    real, random = defaultdict(list), np.random.default_rng(0)
    for row in bench.rows("mango/outfits.csv"):
        real[row["outfit"], row["date"]].append(row["item"])
    originals = list(real.items())
    with (path := bench.work / f"outfits-{count}.csv").open("w", newline="") as file:
        (table := csv.writer(file)).writerow(["outfit", "item", "date"])
        for number in range(count):
            (_, date), items = originals[number % len(originals)]
            rounds = random.integers(min(copies, count // len(originals)), size=len(items))
            table.writerows(
                [f"synthetic-{number}", _id(id, copy), date] for id, copy in zip(items, rounds, strict=True)
            )
    return path


def _id(id: str, copy: int) -> str:
    return f"{id}-synthetic-{copy}" if copy else id


def _multiply(library: Library, size: int) -> None:
    catalogue, items, random = library._catalogue, library.items(), np.random.default_rng(0)
    real, folder = catalogue.features.take(catalogue.photos), library._folder
    with folder.writing() as db:
        for copy, made in enumerate(range(len(items), size, len(items)), 1):
            start, count = photos.photo_count(db), min(len(items), size - made)
            drift = np.zeros_like(real.vectors)
            for own in (np.flatnonzero(catalogue.categories == name) for name in np.unique(catalogue.categories)):
                drift[own] = real.vectors[random.permutation(own)] - real.vectors[random.permutation(own)]
            noise = random.standard_normal(drift.shape, np.float32) / drift.shape[1] ** 0.5
            vectors = unit(real.vectors + NOISE * drift + 0.15 * noise)
            for name, array in real._replace(vectors=vectors)._asdict().items():
                write_rows(photos.array_path(folder, db, name), start, array[:count])
            for row, (item, source) in enumerate(zip(items[:count], catalogue.photos.tolist(), strict=False), start):
                fields = {"category": item.category, "title": f"Synthetic {item.label.lower()}"}
                fields |= {"price": 10 + row * 7919 % 190, "in_stock": row % 10 > 0}
                db.execute(
                    "INSERT INTO photos SELECT ?1, ?1, region, dyes, category, guesses, colours "
                    "FROM photos WHERE row = ?2",
                    [row, source],
                )
                db.execute(
                    "INSERT INTO items VALUES (?, 'synthetic', ?, '{}', 0)",
                    [id := _id(item.id, copy), json.dumps(fields)],
                )
                db.execute("INSERT INTO item_photos VALUES (?, 0, ?)", [id, row])
                index_item(db, id, fields)
                if size <= WITH_PICTURES:
                    db.execute(
                        "INSERT INTO pictures SELECT ?, thumbnail, mask, thumbnail FROM pictures WHERE photo = ?",
                        [row, source],
                    )
