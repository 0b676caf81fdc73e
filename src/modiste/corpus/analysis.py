"""From descriptions to their `Lexicon`."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from modiste.arrays import Floats, Integers, unit
from modiste.corpus import attributes, structure
from modiste.corpus.reduced_frequency import average_reduced_frequency, coverage, lexicon_size
from modiste.encoders.word_vectors import embed_words
from modiste.errors import InputError
from modiste.language import parts_of_speech
from modiste.language.cleaning import clean
from modiste.language.lemmas import spellings_of, words_of
from modiste.language.vocabulary import Vocabulary
from modiste.progress import Progress
from modiste.records import AttributeUse, Counts, Description, Lemma, Lexicon
from modiste.sources.word_vectors import read_word_vectors

log = logging.getLogger(__name__)


def analyse(
    descriptions: Sequence[Description],
    vocabulary: Vocabulary,
    vectors_from: str | Path,
    threshold: float | None,
    tagged: bool,
    seed: int,
    progress: Progress,
) -> Lexicon:
    """`vectors_from` is a model's name or folder, or a text file."""
    descriptions = sorted(descriptions, key=lambda description: (description.describer or "").casefold())
    texts = [description.text for description in descriptions]
    cleaned = clean(texts, vocabulary)
    if not (flat := [token for own in cleaned for token in own]):
        raise InputError("Nothing is left of these descriptions once their stop words are gone.")
    owners = np.repeat(np.arange(len(cleaned)), [len(own) for own in cleaned])
    names = sorted({token.lemma for token in flat})
    tokens = _numbered([token.lemma for token in flat], names)
    reduced, frequencies = average_reduced_frequency(tokens), np.bincount(tokens)
    order = np.lexsort((-frequencies, -reduced.round(9)))
    lemmas, tokens = [names[n] for n in order], np.argsort(order)[tokens]
    curve = coverage(tokens, owners)
    size = lexicon_size(curve)

    vector_of, fixed = _vectors(vectors_from, sorted({*lemmas, *vocabulary.attributes}), progress)
    nothing = 0 * next(iter(vector_of.values()))
    vectors = np.stack([vector_of.get(lemma, nothing) for lemma in lemmas])
    found = attributes.sort_lemmas(lemmas, vector_of, size, vocabulary, fixed if threshold is None else threshold, seed)
    mapped = np.flatnonzero(vectors[: attributes.CLUSTERED].any(axis=1))
    places = dict(
        zip(mapped.tolist(), attributes.layout(vectors[mapped], seed).astype(float).round(2).tolist(), strict=True)
    )
    types = defaultdict[str, Counter[str]](Counter)
    for token in flat:
        types[token.lemma][token.type] += 1
    tags = _tags(texts, progress) if tagged else {}

    def entry(rank: int, lemma: str) -> Lemma:
        parts = sum((tags.get(word, Counter()) for word in types[lemma]), Counter[str]())
        return Lemma(
            lemma=lemma,
            frequency=int(frequencies[order[rank]]),
            arf=round(float(reduced[order[rank]]), 3),
            attribute=found.attributes[rank],
            sorted_by=found.sources[rank],
            coverage=round(float(curve[rank]), 5),
            in_lexicon=rank < size,
            types=tuple(word for word, _ in types[lemma].most_common()),
            part_of_speech=parts.most_common(1)[0][0] if parts else None,
            place=tuple(places[rank]) if rank in places else None,
        )

    items = [description.item for description in descriptions]
    whose = _numbered(items, sorted(set(filter(None, items))))
    counts = sparse.csr_array((np.ones(len(tokens), np.float32), (owners, tokens)), shape=(len(texts), len(lemmas)))
    # As in the paper, an attribute is mentioned by a lemma of the lexicon.
    kinds = sorted(set(filter(None, found.attributes[:size])))
    kind_of = _numbered([*found.attributes[:size], *[None] * (len(lemmas) - size)], kinds)
    mentioned, ranks = structure.first_mentions(owners, kind_of[tokens])
    groups = [ranks[mentioned == kind] for kind in range(len(kinds))]
    uses = [
        AttributeUse(
            attribute=name,
            lemmas=int((own := kind_of == kind).sum()),
            share=round(len(groups[kind]) / len(texts), 4),
            rank_product=round(structure.rank_product(groups[kind]), 3),
            ranks=tuple(np.bincount(groups[kind], minlength=ranks.max() + 1)[1:].tolist()),
            agreement=structure.agreement(counts[:, own], vectors[own], whose),
        )
        for kind, name in enumerate(kinds)
    ]
    written = Counter(word for text in texts for word in words_of(text))
    return Lexicon(
        counts=Counts(
            descriptions=len(texts),
            items=int(whose.max()) + 1,
            describers=len({description.describer.casefold() for description in descriptions if description.describer}),
            written_tokens=written.total(),
            written_types=len(written),
            tokens=len(flat),
            types=len({token.type for token in flat}),
            lemmas=len(lemmas),
            lexicon=size,
        ),
        lemmas=tuple(entry(rank, lemma) for rank, lemma in enumerate(lemmas)),
        clusters=found.clusters,
        vote=found.vote,
        attributes=tuple(sorted(uses, key=lambda use: use.rank_product)),
        rank_test=structure.rank_test(groups),
        agreement=structure.agreement(counts, vectors, whose),
        vectors=vectors_from.name if isinstance(vectors_from, Path) else vectors_from,
    )


def _numbered(values: Sequence[str | None], names: Sequence[str]) -> Integers:
    """Each value's place among the names, or -1."""
    places: dict[str | None, int] = {name: place for place, name in enumerate(names)}
    return np.array([places.get(value, -1) for value in values], np.intp)


def _vectors(source: str | Path, lemmas: Sequence[str], progress: Progress) -> tuple[dict[str, Floats], float | None]:
    """For those that the source has; and the vote's threshold, if the source has a known one."""
    if isinstance(source, str) or source.is_dir():
        return dict(zip(lemmas, embed_words(str(source), lemmas, progress), strict=True)), None
    found, is_numberbatch = read_word_vectors(source, {word for lemma in lemmas for word in spellings_of(lemma)})
    own = {lemma: [found[word] for word in spellings_of(lemma) if word in found] for lemma in lemmas}
    vectors = {lemma: unit(np.sum(spelled, axis=0)) for lemma, spelled in own.items() if spelled}
    return vectors, attributes.NUMBERBATCH_THRESHOLD if is_numberbatch else None


def _tags(texts: Sequence[str], progress: Progress) -> dict[str, Counter[str]]:
    if parts_of_speech.can_tag():
        return parts_of_speech.tag(texts, progress)
    log.info("Parts of speech are left out. To have them: %s", parts_of_speech.INSTALL)
    return {}
