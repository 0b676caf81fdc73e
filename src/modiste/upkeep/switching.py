"""Changing a library's model. The new vectors are made beside the old, which serve until the last is done."""

from contextlib import suppress
from dataclasses import asdict

import numpy as np

from modiste.encoders.encoder import Encoder
from modiste.progress import Progress
from modiste.store.folder import Folder, change_setting
from modiste.store.growing_array import held_rows
from modiste.store.photos import array_path, photo_count
from modiste.upkeep.arrays import fill, vector_maker


def switch_model(folder: Folder, encoder: Encoder, progress: Progress) -> tuple[list[str], list[str]]:
    """What was made again, and what was lost. Run again after a kill, it carries on."""
    checkpoint = encoder.spec.checkpoint
    if checkpoint.fingerprint == folder.setting("model")["fingerprint"]:
        return [], []
    with folder.reading() as db:
        old = array_path(folder, db, "vectors")
    new, make = old.with_stem(f"vectors-{checkpoint.fingerprint}"), vector_maker(folder, encoder)
    while True:
        with folder.writing() as db:  # An edit may have stored a photo meanwhile.
            if (held := held_rows(new)) >= (count := photo_count(db)):
                change_setting(db, "model", asdict(checkpoint))
                change_setting(db, "vectors", new.stem)
                was_tuned = db.execute("DELETE FROM tunings").rowcount
                break
        fill(new, np.arange(held, count), make, progress)
    with suppress(PermissionError):  # On Windows, while a reader has it open.
        old.unlink(missing_ok=True)
    return [f"every vector, with {checkpoint.name}"], ["the old model's tuning: run `modiste tune` again"] * bool(
        was_tuned
    )
