"""What is found in a corpus of descriptions."""

from dataclasses import dataclass

from modiste.records.common import Record, Skipped


@dataclass(frozen=True)
class Counts(Record):
    descriptions: int
    items: int
    describers: int
    written_tokens: int
    written_types: int
    tokens: int
    """After cleaning, as are the rest."""
    types: int
    lemmas: int
    lexicon: int
    """The fewest lemmas, in order of prominence, that cover 95% of the average description."""


@dataclass(frozen=True)
class Lemma(Record):
    lemma: str
    frequency: int
    arf: float
    """Average reduced frequency."""
    attribute: str | None
    sorted_by: str | None
    """`vocabulary`, `cluster` or `vote`. None if no neighbour was near enough to vote."""
    coverage: float
    """Of the average description, by this lemma and all more prominent ones."""
    in_lexicon: bool
    types: tuple[str, ...]
    part_of_speech: str | None
    """Its commonest, as a Universal Dependencies tag."""
    place: tuple[float, ...] | None
    """On the map of the most prominent."""


@dataclass(frozen=True)
class WordCluster(Record):
    exemplar: str
    attribute: str
    lemmas: tuple[str, ...]


@dataclass(frozen=True)
class Vote(Record):
    """How the neighbours' vote fared on the lexicon's unclustered lemmas that the vocabulary also sorts."""

    threshold: float
    checked: int
    top_1: float | None
    top_3: float | None


@dataclass(frozen=True)
class Agreement(Record):
    """Mean cosines between descriptions of one item, and of two."""

    within: float
    between: float


@dataclass(frozen=True)
class AttributeUse(Record):
    attribute: str
    lemmas: int
    """In the lexicon."""
    share: float
    """Of descriptions that mention it."""
    rank_product: float
    ranks: tuple[int, ...]
    """How many descriptions mention it first, second, and so on."""
    agreement: Agreement | None


@dataclass(frozen=True)
class RankTest(Record):
    """Kruskal-Wallis, over the attributes' ranks."""

    statistic: float
    degrees: int
    p: float


@dataclass(frozen=True)
class Lexicon(Record):
    counts: Counts
    lemmas: tuple[Lemma, ...]
    """All of them, the most prominent first."""
    clusters: tuple[WordCluster, ...]
    vote: Vote
    attributes: tuple[AttributeUse, ...]
    """The earliest mentioned first."""
    rank_test: RankTest | None
    agreement: Agreement | None
    vectors: str
    skipped: tuple[Skipped, ...] = ()
