"""Captions from a generative model, held to what is known."""

import re
from pathlib import Path

from modiste.captions.fibres import hedged
from modiste.language.vocabulary import Vocabulary
from modiste.search.tuned import Tuned
from modiste.store.tunings import part_path


def tuned_generator(tuned: Tuned) -> str | None:
    """The name of the model that the library has fine-tuned."""
    from modiste.encoders.generator import BASE_FILE

    if (name := tuned.tuning.captioner) is None:
        return None
    if not (path := part_path(tuned.folder, name) / BASE_FILE).exists():
        raise tuned.damaged(name)
    return path.read_text(encoding="utf-8")


def captioner_of(tuned: Tuned, name: str) -> Path | None:
    """The library's fine-tuning of this model, if it has one."""
    return part_path(tuned.folder, tuned.tuning.captioner or "") if tuned_generator(tuned) == name else None


def finished(text: str, fibre: str | None, vocabulary: Vocabulary) -> str:
    """Whole sentences, with no claim of a fibre but the catalogue's."""
    text = " ".join(text.split())
    whole = re.fullmatch(r"(.*[.!?])(?: [^.!?]*)?", text)
    text = hedged(whole[1] if whole else text.rstrip(" ,;:") + "." * bool(text), fibre, vocabulary)
    return (text[:1].upper() + text[1:] + (f" It is made of {fibre}." if fibre else "")).strip()
