"""Every method on the same questions, in one table."""

from collections.abc import Sequence
from pathlib import Path

from modiste.errors import InputError, NotLearnedError
from modiste.evaluation.contenders import METHODS, Contenders
from modiste.evaluation.holdout import hold_out
from modiste.evaluation.protocol import Examination
from modiste.outfits.history import History
from modiste.outfits.lessons import Shelf
from modiste.progress import Progress
from modiste.records import Evaluation
from modiste.sources.questions import read_questions
from modiste.store.outfits import read_outfits


def compare(
    shelf: Shelf, paths: Sequence[Path], methods: Sequence[str], share: float, seed: int, progress: Progress
) -> list[Evaluation]:
    """On the questions in `paths`, as the library has learned; with none, on a held-out share of its outfits."""
    if unknown := [name for name in methods if name not in METHODS]:
        raise InputError(f"{unknown[0]!r} is not a method. Choose from {', '.join(METHODS)}.")
    with shelf.folder.reading() as db:
        stored = read_outfits(db)
    stored, questions = (stored, read_questions(paths)) if paths else hold_out(stored, shelf.catalogue, share, seed)
    history, examination = History.of(stored, shelf.catalogue), Examination.of(questions, shelf.catalogue)
    asked = len(questions.blanks) + len(questions.claims)
    if examination.unanswered == asked:
        raise InputError(
            f"None of the {asked:,} questions can be answered: each names an item that this library lacks."
        )
    overlap = examination.overlap({frozenset(entry.outfit.items) for entry in stored})

    contenders = Contenders(shelf, history, not paths, seed, progress)
    chosen = [name for name in METHODS if name in methods or not methods]
    model = shelf.folder.setting("model")["name"]
    results = []
    for done, name in enumerate(chosen):
        progress("Evaluating", done, len(chosen))
        try:
            measures = examination.measure(contenders.completer(name), seed)
            note = None if measures else "No blank can be answered, and AUC needs both real and made-up outfits."
        except NotLearnedError as error:
            measures, note = {}, str(error)
        results.append(
            Evaluation(
                name,
                measures,
                asked,
                examination.unanswered,
                overlap,
                seed,
                model,
                note,
                subset=examination.unanswered > 0,
            )
        )
    progress("Evaluating", len(chosen), len(chosen))
    return results
