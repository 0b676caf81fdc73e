"""A text file of word vectors, as ConceptNet Numberbatch publishes them: a word and its numbers on each line."""

import gzip
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from modiste.arrays import Floats
from modiste.errors import InputError

ENGLISH = "/c/en/"
"""The multilingual file's prefix. The English one has bare words."""


class WordVectors(NamedTuple):
    vectors: dict[str, Floats]
    is_numberbatch: bool


def read_word_vectors(path: Path, wanted: Collection[str]) -> WordVectors:
    """Only the wanted words are parsed and kept, since the whole file is gigabytes."""
    found, is_numberbatch = dict[str, Floats](), "numberbatch" in path.name.casefold()
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            for line in file:
                term = (line[:200].split(None, 1) or [""])[0]
                is_numberbatch = is_numberbatch or term.startswith(ENGLISH)
                if (word := term.removeprefix(ENGLISH)) in wanted:
                    found[word] = np.array(line.split()[1:], np.float32)
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"{path} cannot be read as word vectors: {error}.") from error
    if len({len(vector) for vector in found.values()}) != 1 or not np.isfinite(list(found.values())).all():
        cause = "its vectors are not all finite and of one length" if found else "it has none of the corpus's words"
        raise InputError(f"{path} cannot be used as word vectors: {cause}.")
    return WordVectors(found, is_numberbatch)
