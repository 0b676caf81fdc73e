"""Analysing a corpus of descriptions, which needs no library."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from modiste.encoders.spec import DEFAULT_WORD_MODEL
from modiste.errors import InputError
from modiste.library.fabrics import Descriptions, gathered
from modiste.library.views import StrPath
from modiste.progress import Progress, silent
from modiste.records import Lexicon


def lexicon(
    descriptions: Descriptions,
    *,
    columns: Mapping[str, str] | None = None,
    out: StrPath | None = None,
    vectors: StrPath = DEFAULT_WORD_MODEL,
    vocabulary: StrPath | None = None,
    threshold: float | None = None,
    parts_of_speech: bool = True,
    seed: int = 0,
    progress: Progress = silent,
) -> Lexicon:
    """The words of some descriptions, with tables and a page in the folder `out`.

    `vectors` is a sentence model's hub name or folder, or a text file such as Numberbatch. `vocabulary` is laid over
    the shipped one. `threshold` is the cosine from which a neighbour may vote; by default it is calibrated.
    """
    from modiste.language.vocabulary import read_vocabulary

    if threshold is not None and not -1 <= threshold <= 1:
        raise InputError(f"The threshold is a cosine, from -1 to 1, not {threshold}.")
    words = read_vocabulary(Path(vocabulary).expanduser() if vocabulary else None)
    written, skipped = gathered(descriptions, False, columns)
    path = Path(vectors).expanduser()
    source = path if path.exists() or path.suffix.lower() in (".txt", ".gz", ".vec") else os.fspath(vectors)

    from modiste.corpus.analysis import analyse

    found = replace(analyse(written, words, source, threshold, parts_of_speech, seed, progress), skipped=tuple(skipped))
    if out is not None:
        from modiste.reports.lexicon_files import write_lexicon

        write_lexicon(found, Path(out).expanduser())
    return found
