"""Encoding photos into the library, a batch to a transaction."""

from collections.abc import Callable, Mapping
from sqlite3 import Connection

from modiste.encoders.encoder import Encoder
from modiste.errors import PhotoError
from modiste.ingest.contents import Content
from modiste.progress import Progress
from modiste.store.folder import Folder
from modiste.store.photos import Analysis, Treatment, store_photos

Outcomes = dict[Treatment, int | PhotoError]
"""Each photo's row, or why it has none."""


def encode(
    folder: Folder,
    encoder: Callable[[], Encoder],
    jobs: Mapping[Treatment, Content],
    progress: Progress,
    settle: Callable[[Connection, Outcomes], None] | None = None,
) -> Outcomes:
    """`settle` runs in the transaction that stores each batch."""
    if not jobs:
        return {}
    from modiste.ingest.analysis import Analyser
    from modiste.ingest.batches import analyse_all

    analyser, outcomes = Analyser(own := encoder()), Outcomes()
    own.prepare(len(jobs))
    progress("Encoding photos", 0, len(jobs))
    for batch in analyse_all(analyser, jobs.items()):
        analysed = {treatment: found for treatment, found in batch.items() if isinstance(found, Analysis)}
        done: Outcomes = {treatment: found for treatment, found in batch.items() if isinstance(found, PhotoError)}
        with folder.writing() as db:
            done |= dict(zip(analysed, store_photos(folder, db, analysed.values()), strict=True))
            if settle:
                settle(db, done)
        outcomes |= done
        progress("Encoding photos", len(outcomes), len(jobs))
    return outcomes


def encoded(outcomes: Outcomes) -> int:
    return sum(isinstance(outcome, int) for outcome in outcomes.values())
