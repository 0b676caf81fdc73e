"""What codes, titles and the user's captions add to a search."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from modiste.arrays import Flags, Floats, Integers, places_in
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


class Said(NamedTuple):
    """Where a word stands, each as sorted rows of the index of facts."""

    anywhere: Integers
    captioned: Integers
    denied: Integers


class Facts:
    def __init__(self, tuned: Tuned) -> None:
        self._tuned, self._catalogue, self._is_public = tuned, tuned.catalogue, tuned.catalogue.public is not None
        self._whole = tuned.catalogue.whole

    def of(self, text: str, query: Query) -> Known:
        scores = np.zeros(len(self._catalogue), np.float32)
        for found, partly in self._coded(text, query):
            scores[found] = np.maximum(scores[found], PARTIAL_CODE if partly else EXACT_CODE)
        answered = named = scores > 0
        if len(worth := self._worth(query.wanted)):
            held = (worth > 0).mean(axis=0)
            scores += worth.sum(axis=0) / np.sqrt(len(worth)) * (0.5 + 0.5 * held)
            answered = named | (held == 1)
        if kind := recognise(_PURPOSE.split(query.wanted.casefold())[0]):
            scores += OF_THE_KIND * self._catalogue.having("categories", [kind.category])
        ruled_out = np.zeros(len(scores), np.bool_)
        for stance in map(self.stance, query.unwanted):
            scores -= np.where(stance > 0, RULED_OUT, DENIED * stance)
            ruled_out |= stance > 0
        return Known(scores, answered, named, ruled_out)

    def stance(self, phrase: str) -> Integers:
        """(items,) 1 where the facts hold all of a phrase's words, -1 where they deny them all, and else 0."""
        worth = self._worth(phrase)
        return np.trunc(np.sign(worth).sum(axis=0) / max(len(worth), 1)).astype(np.intp)

    def leads(self, text: str, query: Query) -> Iterator[Integers]:
        """Groups of items, each in rising order, that the facts could put first whatever their photos show."""
        yield from (np.unique(found) for found, _ in self._coded(text, query) if len(found))
        said = {word: self._said(word) for word in _content_words(query.wanted)}
        groups = [own.captioned if self._is_visible(word) else own.anywhere for word, own in said.items()]
        groups += [self._said(word).denied for phrase in query.unwanted for word in _content_words(phrase)]
        if rows := [group for group in groups if len(group)]:
            distinct, counts = np.unique(np.concatenate(rows), return_counts=True)
            for group in (distinct[counts == counts.max()], *[min(rows, key=len)] * (len(rows) > 1)):
                yield np.flatnonzero(np.isin(self._catalogue.columns["worded"], group, kind="table"))

    def _coded(self, text: str, query: Query) -> list[tuple[Integers, bool]]:
        """The whole query may be any id. Within a longer one, a code must look like one: "100% wool" has none."""
        codes, positions = [(facts.code_of(text), False)], self._catalogue.positions
        pieces = [facts.code_of(piece) for piece in query.wanted.split()[:MOST_WORDS]]
        for code in {"".join(pieces[start : start + count]) for start in range(len(pieces)) for count in (1, 2, 3)}:
            if len(code) >= (5 if code.isdigit() and len(pieces) > 1 else 4) and any(map(str.isdigit, code)):
                codes += [(code, False), (code, True)]

        def read() -> list[list[str]]:
            with self._tuned.folder.reading() as db:
                return [facts.items_with_code(db, code, partly, self._is_public) for code, partly in codes]

        found = zip(self._whole.kept("codes", tuple(codes), read), codes, strict=True)
        return [
            (np.array([positions[id] for id in ids if id in positions], np.intp), partly) for ids, (_, partly) in found
        ]

    def _worth(self, text: str) -> Floats:
        """(content words, items): what each word's mention is worth: 0 for none, and less for a denial."""
        words, own = _content_words(text), self._catalogue.columns["worded"]
        worth = np.zeros((len(words), len(own)), np.float32)
        for row, word in zip(worth, words, strict=True):
            if len((said := self._said(word)).anywhere):
                anywhere, captioned, denied = (places_in(rows, own)[1] for rows in said)
                uses = anywhere.sum() if self._whole is self._catalogue else len(said.anywhere)
                rarity = min(1, 0.2 + np.log(1 + len(self._whole) / max(uses, 1)) / 4)
                row[anywhere] = VISIBLE if self._is_visible(word) else UNSEEN * rarity
                row[captioned] = np.maximum(row[captioned], IN_A_CAPTION)
                row[denied] = -DENIED
        return worth

    def _said(self, word: str) -> Said:
        def read() -> Said:
            with self._tuned.folder.reading() as db:
                found = facts.mentions(db, spellings_of(word), self._is_public)
            denials = {text for text in {text for _, text in found.doubtful} if self._denies(text, word)}
            denied = sorted({row for row, text in found.doubtful if text in denials})
            return Said(found.anywhere, found.captioned, np.array(denied, np.int64))

        return self._whole.kept("words", (word, id(self._tuned.vocabulary)), read, 4 * MOST_WORDS)

    def _is_visible(self, word: str) -> bool:
        vocabulary = self._tuned.vocabulary
        return lemma_among(word, vocabulary) not in (None, *vocabulary.fibres) or recognise(word) is not None

    def _denies(self, text: str, word: str) -> bool:
        """Whether a title or caption has the word only to say that it is not so."""
        said, stem = parse(text, self._tuned.vocabulary), word[: max(4, len(word) - 3)]
        return any(stem in phrase for phrase in said.unwanted) and stem not in said.wanted


def _content_words(text: str) -> list[str]:
    return [word for word in dict.fromkeys(words_of(text)) if word not in stop_words() and len(word) > 1][:MOST_WORDS]
