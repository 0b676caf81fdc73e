"""A text of any length as one vector."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from modiste.arrays import Floats, unit
from modiste.encoders.encoder import Encoder
from modiste.language.lemmas import lemma_among, words_of
from modiste.language.vocabulary import Vocabulary

SMALL_TALK = 0.05
"""The weight of a sentence with no fabric word, beside 1 for each such word."""
_BREAKS = (re.compile(r"(?<=[.!?;\n])\s+"), re.compile(r"(?<=[,:])\s*"), re.compile(r"\s+"))


def read_whole(encoder: Encoder, texts: Sequence[str], vocabulary: Vocabulary, frame: str = "{}") -> Floats:
    """(texts, width). One too long for the model is read a sentence at a time, and those about cloth count most."""
    parts = [list(_pieces(encoder, text, frame)) or [""] for text in texts]
    distinct = list(dict.fromkeys(piece for pieces in parts for piece in pieces))
    vectors = dict(zip(distinct, encoder.read([frame.format(piece) for piece in distinct]), strict=True))
    whole = np.zeros((len(texts), encoder.spec.width), np.float32)
    for row, pieces in zip(whole, parts, strict=True):
        for piece in pieces:
            row += vectors[piece] * (_weight(piece, vocabulary) if len(pieces) > 1 else 1)
    return unit(whole)


def _pieces(encoder: Encoder, text: str, frame: str, depth: int = 0) -> Iterator[str]:
    if depth == len(_BREAKS) or encoder.fits(frame.format(text)):
        yield from [text] if text.strip() else []
        return
    parts = _BREAKS[depth].split(text)
    if depth and len(parts) > 1:  # Below a sentence, halves keep more words together than single clauses do.
        halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        for half in halves:
            yield from _pieces(encoder, " ".join(half).strip(), frame, depth + (len(half) == 1))
    else:
        for part in parts:
            yield from _pieces(encoder, part, frame, depth + 1)


def _weight(piece: str, vocabulary: Vocabulary) -> float:
    """Words that a photo can show count in full, and other fabric words for a third."""
    lemmas = [lemma for word in words_of(piece) if (lemma := lemma_among(word, vocabulary))]
    return SMALL_TALK + sum(1 if lemma in vocabulary.meanings else 1 / 3 for lemma in lemmas)
