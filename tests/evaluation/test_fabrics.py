from types import SimpleNamespace

import numpy as np
import pytest

from modiste import Caption, Description
from modiste.errors import InputError
from modiste.evaluation.captions import caption_scores
from modiste.evaluation.invariance import _measures
from modiste.evaluation.negation import negation_rates
from modiste.language.vocabulary import shipped
from modiste.measures.retrieval import Places
from modiste.tuning.examples import match


def examples(library, *texts):
    return match([Description(text, f"s{n:02}") for n, text in enumerate(texts)], library._catalogue, shipped())[0]


def test_a_tie_shares_its_credit():
    places = Places.of(np.array([[1.0, 1, 1, 1], [3, 2, 2, 0]]), np.array([0, 1]))
    assert (places.within(1).tolist(), places.within(2).tolist()) == ([0.25, 0], [0.5, 0.5])


def test_a_collapsed_space_does_not_look_good():
    same = np.ones((4, 1))
    found = _measures(SimpleNamespace(steady=None), same, same, np.arange(4))
    assert {name: values.mean() for name, values in found.items()} == {
        "recall@1": 0.25,
        "recall@5": 1,
        "within": 1,
        "between": 1,
    }


def test_negation_rates_count_the_top_ten(swatches_original):
    described = examples(swatches_original, *["red stripes"] * 4, *["red"] * 4, *["stripes, not red"] * 12)
    rates = negation_rates(lambda texts: -np.tile(np.arange(20.0), (len(texts), 1)), described, ["red", "stripe"])
    assert {name: own.tolist() for name, own in rates.items()} == {
        "unwanted": [0.6, 0.8],
        "wanted": [0.8, 0.6],
        "wanted alone": [0.8, 0.6],
    }


def test_caption_scores(swatches_original):
    described = examples(swatches_original, "reddish wool stripes", "navy", "soft")
    captions = [Caption("", text, tuple(text.split()), "") for text in ("red wool", "blue navy", "a b c d e soft")]
    found = caption_scores(captions, described, shipped())
    assert (found["first colour"].tolist(), found["keyword F1"].tolist()) == ([1, 0], pytest.approx([0.4, 2 / 3, 0]))


def test_an_untuned_library_says_so_and_a_wrong_request_is_refused(swatches, mill):
    untuned, tuned = swatches.evaluate(mill / "descriptions.csv", tasks="recall", methods=["untuned", "tuned"])
    assert (list(untuned.measures), tuned.note) == (["recall@1", "recall@5", "recall@10"], "Run `modiste tune` first.")
    for arguments in ({"tasks": "recall"}, {"tasks": "taste"}, {"tasks": "invariance", "methods": "paper"}):
        with pytest.raises(InputError):
            swatches.evaluate(**arguments)
