"""Vectors for single words, from a sentence model such as MiniLM."""

from collections.abc import Sequence

import numpy as np

from modiste.arrays import Floats, chunks, unit
from modiste.encoders.checkpoints import fetch, quiet_transformers
from modiste.encoders.spec import Checkpoint
from modiste.errors import ModelError
from modiste.progress import Progress

CONTEXT = "the fabric is {}"
"""Alone, "felt" and "check" are verbs."""
ORDINARY = ("blue", "dark", "shiny", "striped", "cotton", "woven", "soft", "heavy", "shirt", "old", "army", "water")
"""Their mean is taken from every vector, which leaves a word's own meaning without the context's."""


def embed_words(name: str, words: Sequence[str], progress: Progress) -> Floats:
    """(words, width), of unit length."""
    import torch

    transformers, folder = quiet_transformers(), fetch(Checkpoint(name), "*.txt")[0]
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32, use_safetensors=True).eval()
    except (OSError, ValueError) as error:
        raise ModelError(f"{name} cannot be loaded as a model of words: {str(error).splitlines()[0][:160]}") from error
    texts, parts = [CONTEXT.format(word) for word in (*ORDINARY, *words)], []
    for some in chunks(np.arange(len(texts)), 256):
        inputs = tokenizer([texts[n] for n in some], padding=True, truncation=True, max_length=16, return_tensors="pt")
        with torch.inference_mode():
            parts.append((model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(dim=1).numpy())
        progress("Reading words", int(some[-1]) + 1, len(texts))
    vectors = unit(np.concatenate(parts))
    return unit(vectors[len(ORDINARY) :] - vectors[: len(ORDINARY)].mean(axis=0))
