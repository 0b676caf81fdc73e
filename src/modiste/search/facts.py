"""What codes, titles and the user's captions add to a search."""

import re
from collections.abc import Iterator
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from modiste.arrays import Flags, Floats, Integers
from modiste.language.garments import recognise
from modiste.language.lemmas import lemma_among, spellings_of, stop_words, words_of
from modiste.language.queries import Query, parse
from modiste.search.tuned import Tuned
from modiste.store import facts

EXACT_CODE, PARTIAL_CODE = 200.0, 100.0
"""More than any photo can score."""
VISIBLE, UNSEEN = 1.5, 12.0
"""A word in a title counts for little if the photo can speak for itself, and for up to the second if it cannot."""
IN_A_CAPTION = 10.0
"""The user has looked, and their word stands above the photo's evidence."""
RULED_OUT, DENIED = 12.0, 4.0
"""What it costs to state a thing that a query rules out, and to deny one that it asks for."""
OF_THE_KIND = 2.5
"""For being in the category that the query names."""
MOST_WORDS = 60
_PURPOSE = re.compile(r"\b(?:for|with|to|in|like)\b")
"""What follows is not the thing sought: "silk for a blouse"."""


class Known(NamedTuple):
    scores: Floats
    """(items,)"""
    answered: Flags
    """(items,) whether the facts alone meet the query."""
    named: Flags
    """By a code."""
    ruled_out: Flags

    @classmethod
    def nothing(cls, items: int) -> "Known":
        return cls(np.zeros(items, np.float32), *np.zeros((3, items), np.bool_))


class Facts:
    def __init__(self, tuned: Tuned) -> None:
        self._tuned, self._catalogue = tuned, tuned.catalogue
        self._is_public = tuned.catalogue.public is not None
        self._mentions: dict[str, Floats] = {}

    def of(self, text: str, query: Query) -> Known:
        scores = np.zeros(len(self._catalogue), np.float32)
        with self._tuned.folder.reading() as db:
            for code, partly in self._codes(text, query):
                found = self._positions(facts.items_with_code(db, code, partly, self._is_public))
                scores[found] = np.maximum(scores[found], PARTIAL_CODE if partly else EXACT_CODE)
            worth = self._worth(db, query.wanted)
        answered = named = scores > 0
        if len(worth):
            held = (worth > 0).mean(axis=0)
            scores += worth.sum(axis=0) / np.sqrt(len(worth)) * (0.5 + 0.5 * held)
            answered = named | (held == 1)
        if kind := recognise(_PURPOSE.split(query.wanted.casefold())[0]):
            scores += OF_THE_KIND * (self._catalogue.categories == kind.category)
        ruled_out = np.zeros(len(scores), np.bool_)
        for stance in map(self.stance, query.unwanted):
            scores -= np.where(stance > 0, RULED_OUT, DENIED * stance)
            ruled_out |= stance > 0
        return Known(scores, answered, named, ruled_out)

    def stance(self, phrase: str) -> Integers:
        """(items,) 1 where the facts hold all of a phrase's words, -1 where they deny them all, and else 0."""
        with self._tuned.folder.reading() as db:
            worth = self._worth(db, phrase)
        return np.trunc(np.sign(worth).sum(axis=0) / max(len(worth), 1)).astype(np.intp)

    def _codes(self, text: str, query: Query) -> Iterator[tuple[str, bool]]:
        """The whole query may be any id. Within a longer one, a code must look like one: "100% wool" has none."""
        yield facts.code_of(text), False
        pieces = [facts.code_of(piece) for piece in query.wanted.split()[:MOST_WORDS]]
        for code in {"".join(pieces[start : start + count]) for start in range(len(pieces)) for count in (1, 2, 3)}:
            if len(code) >= (5 if code.isdigit() and len(pieces) > 1 else 4) and any(map(str.isdigit, code)):
                yield from ((code, False), (code, True))

    def _worth(self, db: Connection, text: str) -> Floats:
        """(content words, items): what each word's mention is worth: 0 for none, and less for a denial."""
        words = [word for word in dict.fromkeys(words_of(text)) if word not in stop_words() and len(word) > 1]
        rows = [self._mentioned(db, word) for word in words[:MOST_WORDS]]
        return np.array(rows, np.float32).reshape(len(rows), len(self._catalogue))

    def _mentioned(self, db: Connection, word: str) -> Floats:
        if word not in self._mentions:
            positions, worth = self._catalogue.positions, np.zeros(len(self._catalogue), np.float32)
            found = [
                mention
                for mention in facts.mentions(db, spellings_of(word), self._is_public)
                if mention.item in positions
            ]
            visible = lemma_among(word, self._tuned.vocabulary) not in (
                None,
                *self._tuned.vocabulary.fibres,
            ) or recognise(word)
            rarity = min(1, 0.2 + np.log(1 + len(positions) / max(len({m.item for m in found}), 1)) / 4)
            worth[[positions[m.item] for m in found]] = VISIBLE if visible else UNSEEN * rarity
            captioned = [positions[m.item] for m in found if m.in_caption]
            worth[captioned] = np.maximum(worth[captioned], IN_A_CAPTION)
            worth[[positions[m.item] for m in found if self._denies(m.doubtful, word)]] = -DENIED
            if len(self._mentions) > MOST_WORDS:
                self._mentions.clear()
            self._mentions[word] = worth
        return self._mentions[word]

    def _denies(self, text: str | None, word: str) -> bool:
        """Whether a title or caption has the word only to say that it is not so."""
        if text is None:
            return False
        said, stem = parse(text, self._tuned.vocabulary), word[: max(4, len(word) - 3)]
        return any(stem in phrase for phrase in said.unwanted) and stem not in said.wanted

    def _positions(self, ids: list[str]) -> list[int]:
        return [self._catalogue.positions[id] for id in ids if id in self._catalogue.positions]
