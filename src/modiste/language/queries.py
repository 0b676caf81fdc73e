"""Reading a query: what it asks for, what it rules out, and the hex colours in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from modiste.errors import InputError
from modiste.language.colours import find_colour
from modiste.language.garments import recognise
from modiste.language.lemmas import lemma_among, plain, stop_words, words_of
from modiste.language.vocabulary import Vocabulary

MAX_LENGTH = 10_000
MAX_NEGATIONS = 50
PROSE = 30
"""Words and marks, beyond which a text is a brief and not a list of qualities."""
WHOLE_ATTRIBUTES = {
    "pattern": "pattern",
    "print": "pattern",
    "design": "pattern",
    "motif": "pattern",
    "colour": "colour",
}
"""Words that stand for every term of an attribute, as in "without any pattern"."""

HEX = re.compile(r"#(?:[0-9a-f]{6}|[0-9a-f]{3})\b")
_TOKEN = re.compile(rf"{HEX.pattern}|\w+(?:[-'.]\w+)*|\S")
_LIKE_THIS = re.compile(
    r"^\W*(?:(?:something|one|more)\s+)?(?:like|same as|similar to)\s+(?:this|that|it)(?: one)?\b\W*(?:but\b)?"
    r"|^\W*(?:(?:the\s+)?same\W*)?but\b"
)
_NOT_NEGATIONS = re.compile(
    r"\b(?:not (?:only|just|unlike|without|necessarily)|nothing but|no (?:matter|doubt|(?:more|less) than)"
    r"|more or less)\b|\bno(?=\.?\s*\d)"
)
_OF_A_QUALITY = re.compile(r"(?:not|never|less|nothing|neither|nor) ")
_OF_A_THING = re.compile(
    r"(?:(?:any|every)(?:thing| \w+) but|all but|(?:anything |everything )?(?:except(?: for)?|other than|apart from)"
    r"|rather than|instead of|free (?:of|from)|devoid of|(?:do|does|should|must|will|can|would) not "
    r"(?:want|have|need|like|show|contain|include)|without|w / o|with out|no|sans|minus"
    r"|avoid(?:ing)?|exclud(?:e|ing)|lack(?:s|ing)) "
)
_PADDING = frozenset(
    "a all an any anything as at be been being even from have having in kind look looking looks made much of on one "  # noqa: SIM905
    "overly particularly quite really so some sort that the too very visible with".split()
)
_ENDS = frozenset(
    "although as at because but for from has however in instead is it just like on only please preferably rather since "  # noqa: SIM905
    "so that though to where which while whatsoever with yet".split()
)
_LINKS = (",", "/", "or", "nor", "and", "&")
_CLOSING_NOUNS = ("pattern", "print", "shine", "sheen")


@dataclass(frozen=True)
class Query:
    wanted: str
    """The text without its negations and hex colours; '' if nothing is left."""
    unwanted: tuple[str, ...] = ()
    """Phrases, or hex colours."""
    hexes: tuple[str, ...] = ()


def parse_query(text: str, vocabulary: Vocabulary) -> Query:
    if not any(map(str.isalnum, text)):
        raise InputError(f"There are no words to search for in {text!r}.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"A query may have up to {MAX_LENGTH:,} characters, and one has {len(text):,}.")
    query = parse(text, vocabulary)
    if len(query.unwanted) > MAX_NEGATIONS:
        raise InputError(f"A query may rule out up to {MAX_NEGATIONS} things, and one has {len(query.unwanted)}.")
    return query


def parse(text: str, vocabulary: Vocabulary) -> Query:
    """A text with nothing to take out is kept as it was written."""
    written = plain(text)
    tokens = _TOKEN.findall(_NOT_NEGATIONS.sub(" ", _LIKE_THIS.sub(" ", written)).replace("\n", "; "))
    kept, unwanted, place = list[str](), list[str](), 0
    while place < len(tokens):
        ahead = " ".join(tokens[place : place + 4]) + " "
        if cue := _OF_A_THING.match(ahead) or _OF_A_QUALITY.match(ahead):
            phrases, place = _ruled_out(tokens, place + cue[0].count(" "), cue.re is _OF_A_QUALITY, vocabulary)
            # In prose, "not" comes before verbs too: "we will not be ordering".
            is_prose = cue.re is _OF_A_QUALITY and len(tokens) > PROSE
            unwanted += [phrase for phrase in phrases if not is_prose or _is_about_cloth(phrase, vocabulary)]
        elif tokens[place] == "non" and tokens[place + 1 :]:
            start = place + 1 + (tokens[place + 1] == "-")
            unwanted, place = [*unwanted, *tokens[start : start + 1]], start + 1
        else:
            negated = _negated_within(tokens[place], vocabulary)
            (unwanted if negated else kept).append(negated or tokens[place])
            place += 1
    hexes = [token for token in kept if HEX.fullmatch(token)]
    if not unwanted and not hexes and not _LIKE_THIS.match(written):
        return Query(text.strip())
    return Query(_tidied([token for token in kept if token not in hexes]), tuple(dict.fromkeys(unwanted)), tuple(hexes))


def named_terms(text: str, vocabulary: Vocabulary) -> tuple[list[str], list[str]]:
    """The terms and palette colours that a text names, and its other content words."""
    names, rest = [], " ".join(words_of(text))
    while colour := find_colour(rest):
        names.append(colour.name)
        rest = colour.rest
    others = []
    for word in rest.split():
        if lemma := lemma_among(word, vocabulary.meanings):
            names.append(vocabulary.meanings[lemma].lemma)
        elif word not in stop_words() and len(word) > 1:
            others.append(word)
    return list(dict.fromkeys(names)), others


def _ruled_out(tokens: list[str], place: int, quality: bool, vocabulary: Vocabulary) -> tuple[list[str], int]:
    """The phrases that a negation covers, and the place after them.

    "Or" carries it on. "And", and the commas of a list, carry it on only to more of the same attribute:
    "no stripes and dots" and "no stripes, dots or checks", but not "no stripes and soft".
    """
    first, end = _phrase(tokens, place, quality, vocabulary)
    phrases, pending = [first], list[str]()
    for link, phrase, after in _list_after(tokens, end, quality, vocabulary):
        pending.append(phrase)
        if link != ",":
            listed = pending[:-1] if link in ("or", "nor", "/") else pending
            if any(_attribute(other, vocabulary) != _attribute(first, vocabulary) for other in listed):
                break
            phrases, pending, end = phrases + pending, [], after
    return [phrase for phrase in phrases if phrase], end


def _list_after(tokens: list[str], place: int, quality: bool, vocabulary: Vocabulary) -> Iterator[tuple[str, str, int]]:
    for _ in range(MAX_NEGATIONS):
        while place + 1 < len(tokens) and tokens[place] == "," and tokens[place + 1] in _LINKS:
            place += 1
        if place >= len(tokens) or tokens[place] not in _LINKS:
            return
        link, (phrase, place) = tokens[place], _phrase(tokens, place + 1, quality, vocabulary)
        if not phrase:
            return
        yield link, phrase, place


def _phrase(tokens: list[str], place: int, quality: bool, vocabulary: Vocabulary) -> tuple[str, int]:
    """A quality ends at its adjective ("not shiny | red silk"), and a thing at its noun ("no red stripes | cotton")."""
    while place < len(tokens) and tokens[place] in _PADDING:
        place += 1
    start = place
    while place < len(tokens) and _is_content(tokens, place):
        word, place = tokens[place], place + 1
        closes = word in _CLOSING_NOUNS or HEX.fullmatch(word) or (word.endswith("s") and not word.endswith("ss"))
        closes = closes or (quality and (word.endswith("ed") or _attribute(word, vocabulary) is not None))
        if closes and not _is_compound(tokens[place - 1 : place + 1], vocabulary):
            break
    return " ".join(tokens[start:place]), place


def _is_content(tokens: list[str], place: int) -> bool:
    word, ahead = tokens[place], " ".join(tokens[place : place + 4]) + " "
    starts_another = word.startswith("non-") or word == "non" or _OF_A_THING.match(ahead) or _OF_A_QUALITY.match(ahead)
    return word[-1].isalnum() and word not in _ENDS and word not in _LINKS and not starts_another


def _is_compound(pair: list[str], vocabulary: Vocabulary) -> bool:
    """Such as "light blue", "polka dot" or "animal print"."""
    if len(pair) < 2:
        return False
    first, second = (_attribute(word, vocabulary) for word in pair)
    return (
        (second == "colour" and first in ("colour", "lightness"))
        or (second == "pattern" and first in ("colour", "pattern"))
        or (second == first == "sewing")
    )


def _negated_within(word: str, vocabulary: Vocabulary) -> str | None:
    """Of "non-floral", "stripe-free", "unstriped" and "patternless". "Sleeveless" is a thing to ask for."""
    if found := re.fullmatch(r"no[nt]?-(.+)|(.+)-free", word):
        return found[1] or found[2]
    stem = re.sub(r"^(?:non|un-?)|-?less$", "", word)
    known = lemma_among(stem, vocabulary.meanings) or lemma_among(stem, WHOLE_ATTRIBUTES)
    return stem if stem != word and known and stem not in ("lined", "washed") else None


def _attribute(phrase: str, vocabulary: Vocabulary) -> str | None:
    lemmas = (lemma_among(word, vocabulary) for word in reversed(words_of(phrase)))
    return next((vocabulary.attributes[lemma] for lemma in lemmas if lemma), None)


def _is_about_cloth(phrase: str, vocabulary: Vocabulary) -> bool:
    return bool(_attribute(phrase, vocabulary) or HEX.fullmatch(phrase) or recognise(phrase))


def _tidied(tokens: list[str]) -> str:
    """Without the links and marks that a negation leaves hanging: "blue and, but" is "blue"."""
    loose = _PADDING | _ENDS | {*_LINKS, "something", "everything", "i", "want", "should", "must", "does", "do", "are"}
    clauses = []
    for clause in re.split(r"(?<=[,;.!?()]) ", " ".join(tokens)):
        words = clause.split()
        mark = words.pop() if words and words[-1] in ",;.!?()" else ""
        while words and (words[-1] in loose or not words[-1][-1].isalnum()):
            words.pop()
        while words and words[0] in (*_LINKS, "but"):
            words.pop(0)
        if words:
            clauses.append(" ".join(words) + mark.strip("()"))
    return " ".join(clauses).strip(",; ")
