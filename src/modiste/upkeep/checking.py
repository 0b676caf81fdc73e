"""`check`: what users entered is verified, and all that follows from it is made again where it is damaged."""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from PIL import Image

from modiste.encoders.encoder import Encoder
from modiste.errors import InputError, LibraryError, NotLearnedError, PhotoError
from modiste.ingest.analysis import Analyser
from modiste.ingest.contents import original_or_copy
from modiste.outfits import learning
from modiste.outfits.lessons import InstinctLesson, LearnedLesson, PaperLesson, Shelf
from modiste.progress import Progress
from modiste.records import Method
from modiste.search.tuned import Tuned
from modiste.store import photos
from modiste.store.bundles import DamagedBundleError, load_bundle, save_bundle
from modiste.store.facts import index_all
from modiste.store.folder import Folder
from modiste.store.tunings import current_tuning, pop_tuning, sweep

Findings = tuple[list[str], list[str]]
"""What was made again, and what could not be."""


def verify_database(folder: Folder) -> None:
    with folder.reading() as db:
        faults = [
            text for (text,) in db.execute("PRAGMA integrity_check(5)") if text != "ok" and "fts5" not in text.lower()
        ]
        faults += [
            f"a row of {row[0]} names nothing in {row[2]}"
            for row in db.execute("PRAGMA foreign_key_check")
            if row[0] not in ("codes", "worded")
        ]
    if faults:
        raise LibraryError(
            f"The database at {folder.path} is damaged ({faults[0]}). Restore library.sqlite from a backup."
        )


def repair_facts(folder: Folder) -> list[str]:
    with folder.reading() as db:
        sizes = {db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("items", "worded", "words")}
        uncoded = db.execute(
            "SELECT 1 FROM items WHERE id GLOB '*[0-9A-Za-z]*' AND id NOT IN (SELECT item FROM codes)"
        ).fetchone()
        is_sound = db.execute("PRAGMA integrity_check(words)").fetchone()[0] == "ok"
    if len(sizes) == 1 and not uncoded and is_sound:
        return []
    with folder.writing() as db:
        db.execute("INSERT INTO words (words) VALUES ('rebuild')")
        index_all(db)
    return ["the index of codes, titles and captions"]


def repair_pictures(folder: Folder, encoder: Callable[[], Encoder], progress: Progress) -> Findings:
    """From the original photo where that can be found, and else from a sound working copy."""
    with folder.reading() as db:
        rows = db.execute("SELECT row, digest, region, dyes FROM photos").fetchall()
    rebuilt, lost = 0, []
    for row, digest, region, dyes in rows:
        progress("Checking pictures", row + 1, len(rows))
        with folder.reading() as db:
            held = db.execute("SELECT thumbnail, mask, working FROM pictures WHERE photo = ?", [row]).fetchone()
        if not (damaged := [kind for kind in ("thumbnail", "mask", "working") if not (held and _opens(held[kind]))]):
            continue
        try:
            fresh = Analyser(encoder()).analyse(
                original_or_copy(folder, digest), photos.Treatment(digest, region, dyes)
            )
        except PhotoError:
            with folder.reading() as db:
                owners = [id for (id,) in db.execute("SELECT item FROM item_photos WHERE photo = ?", [row])]
            lost += [f"the picture of {id}: add its photo again, and then run `check`" for id in owners]
            continue
        pictures = [
            fresh.pictures[kind] if kind in damaged else held[kind] for kind in ("thumbnail", "mask", "working")
        ]
        with folder.writing() as db:
            db.execute("REPLACE INTO pictures VALUES (?, ?, ?, ?)", [row, *pictures])
        rebuilt += 1
    return [f"the pictures of {rebuilt:,} photos"] * bool(rebuilt), lost


def repair_lessons(shelf: Shelf, progress: Progress) -> Findings:
    rebuilt, lost = [], []
    with suppress(DamagedBundleError):  # The paper's method reads pixels, so it serves any model.
        if (paper := load_bundle(shelf.path("paper"), PaperLesson)).kind != shelf.kind:
            save_bundle(shelf.path("paper"), replace(paper, kind=shelf.kind))
    kinds = {"borrowed": LearnedLesson, "instinct": InstinctLesson, "default": LearnedLesson, "paper": PaperLesson}
    for name, kind in kinds.items():
        try:
            shelf.load(name, kind)
        except NotLearnedError:
            if name == "borrowed":
                shelf.path(name).replace(shelf.path(f"{name}-set-aside"))
                lost.append("the borrowed taste: take it up again with `modiste learn --taste`")
                continue
            try:
                learning.learn(shelf, Method.PAPER if name == "paper" else Method.DEFAULT, 0, None, progress)
            except InputError:  # Its outfits are gone.
                shelf.path(name).unlink()
            rebuilt.append(f"what was learned ({name})")
    return rebuilt, lost


def repair_tuning(tuned: Tuned, progress: Progress) -> list[str]:
    """Descriptions are not stored, so a damaged tuning is undone and not made again. Returns what was lost."""
    lost = []
    with tuned.folder.job("tune"):
        while any(tuning := current_tuning(tuned.folder)) and not _works(replace(tuned, tuning=tuning), progress):
            pop_tuning(tuned.folder)
            lost.append("a tuning: run `modiste tune` again")
        sweep(tuned.folder)
    return lost


def clear_leftovers(folder: Folder) -> None:
    """Of writes that were cut short. The caller holds every lock."""
    with folder.reading() as db:
        current = photos.array_path(folder, db, "vectors")
    for path in [
        *folder.path.rglob(".*.part"),
        current.with_name("sketches.npy"),  # Nothing could verify it, and it is made again when it is wanted.
        *(path for path in [current.with_name("vectors.npy")] if path != current),
    ]:
        path.unlink(missing_ok=True)


def _works(tuned: Tuned, progress: Progress) -> bool:
    from modiste.captions.generated import tuned_generator

    _ = tuned.vocabulary, tuned.base()  # Faults in these are not the tuning's.
    try:
        if tuned.tuning.towers:
            tuned.catch_up(progress)
            tuned.encoder.read(["cloth"])
            tuned.encoder.prepare(1)
        _ = tuned.lens, tuned.steady, replace(tuned, trial=True).lens, tuned.tuning.captioner and tuned_generator(tuned)
    except (MemoryError, PermissionError):
        raise
    except Exception:  # ONNX Runtime's errors share no base class.
        return False
    return True


def _opens(picture: bytes) -> bool:
    try:
        image = Image.open(io.BytesIO(picture))
        image.draft(None, (1, 1))
        image.load()
    except (OSError, ValueError, SyntaxError):
        return False
    return True
