"""Parts of speech, from spaCy where it is installed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.util import find_spec

from modiste.language.lemmas import plain
from modiste.progress import Progress

MODEL = "en_core_web_sm"
INSTALL = f'pip install "modiste[spacy]", then python -m spacy download {MODEL}'


def can_tag() -> bool:
    return all(find_spec(name) for name in ("spacy", MODEL))


def tag(texts: Sequence[str], progress: Progress) -> dict[str, Counter[str]]:
    """How often each word is each part of speech, in its context."""
    import spacy

    tagger, repeats = spacy.load(MODEL, exclude=["parser", "ner", "lemmatizer", "senter"]), Counter(texts)
    found = defaultdict[str, Counter[str]](Counter)
    for done, (tagged, count) in enumerate(zip(tagger.pipe(repeats), repeats.values(), strict=True), 1):
        for token in tagged:
            found[plain(token.text)][token.pos_] += count
        progress("Tagging", done, len(repeats))
    return found
