"""A text as the text tower's input."""

import re
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer

from modiste.arrays import Floats, Integers
from modiste.encoders.spec import Spec

# SigLIP's tokenizer deletes punctuation, which would read "pink/gold" as one word. Angle brackets go
# too, so that no text can spell a control token.
_JOINERS = re.compile(r"[/\\<>|_+&]|(?<=[,;:])(?=[^\s\d])")


class Words:
    def __init__(self, folder: Path, spec: Spec) -> None:
        self._spec = spec
        self._table = np.load(folder / "words.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(spec.text_length)
        self._tokenizer.enable_padding(length=spec.text_length, pad_id=spec.pad_id)

    def embed(self, text: str) -> tuple[Floats, Integers]:
        """The (length, width) word embeddings, and the place of the token that sums the text up."""
        encoding = self._encode(text)
        length = sum(encoding.attention_mask) if self._spec.causal_text else len(encoding.ids)
        return self._table[encoding.ids].astype(np.float32), np.array([length - 1], np.int64)

    def fits(self, text: str) -> bool:
        return not self._encode(text).overflowing

    def tokens(self, text: str) -> list[int]:
        return self._encode(text).ids

    def _encode(self, text: str) -> Encoding:
        readable = text.encode(errors="replace").decode()
        return self._tokenizer.encode(" ".join(_JOINERS.sub(" ", readable).lower().split()))
