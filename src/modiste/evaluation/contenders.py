"""Every method and rival, as something that completes a look."""

from dataclasses import dataclass, replace

import numpy as np

from modiste.errors import NotLearnedError
from modiste.evaluation import rivals
from modiste.evaluation.protocol import Completer
from modiste.outfits.history import History
from modiste.outfits.learning import fit_default, recount_paper
from modiste.outfits.lessons import PaperLesson, Shelf
from modiste.outfits.scorer import Scorer
from modiste.progress import Progress
from modiste.records import Method

UNTAUGHT = {"random": rivals.at_random, "cosine": rivals.by_cosine}
TAUGHT = {
    "popularity": rivals.by_popularity,
    "autoencoder": rivals.by_autoencoder,
    "unpartitioned": rivals.unpartitioned,
}
METHODS = ("random", "popularity", "cosine", "autoencoder", "unpartitioned", "paper", "instinct", "default")
WITHOUT_LIKES = "paper-without-likes"


@dataclass(frozen=True)
class Contenders:
    shelf: Shelf
    history: History | None
    afresh: bool
    """Whether the library's own methods learn from `history` too, which then leaves out some of what they know."""
    seed: int
    progress: Progress

    def completer(self, name: str) -> Completer:
        shelf, history, seed = self.shelf, self.history, self.seed
        if name in UNTAUGHT:
            return UNTAUGHT[name](shelf, history, seed)
        if name == "instinct":
            return shelf.blend(None).scorer.completions
        if not self.afresh and name in tuple(Method):
            return shelf.schooling(Method(name)).scorer.completions
        if history is None:
            raise NotLearnedError("It needs outfits to learn from.")
        if name in TAUGHT:
            return TAUGHT[name](shelf, history, seed)
        if name == Method.DEFAULT:
            return shelf.blend(fit_default(shelf, history, seed, self.progress)).scorer.completions
        if (paper := shelf.load("paper", PaperLesson)) is None:
            raise NotLearnedError("Its network is not trained. Run `modiste learn --method paper`.")
        if name == WITHOUT_LIKES:
            history = replace(history, weights=np.ones_like(history.weights))
        return Scorer([shelf.voice(1, recount_paper(shelf, paper, history, seed))], by_spread=True).completions
