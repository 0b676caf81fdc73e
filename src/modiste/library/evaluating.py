"""Measuring the library's methods beside their rivals."""

from collections.abc import Sequence
from pathlib import Path

from modiste.errors import InputError
from modiste.library.fabrics import gathered
from modiste.library.styling import Styling
from modiste.library.views import StrPath, many
from modiste.progress import Progress, silent
from modiste.records import Evaluation

TASKS = ("outfits", "recall", "negation", "captions", "invariance")


class Evaluating(Styling):
    def evaluate(
        self,
        questions: StrPath | Sequence[StrPath] = (),
        *,
        tasks: str | Sequence[str] = (),
        methods: str | Sequence[str] = (),
        holdout: float = 0.2,
        seed: int = 0,
        progress: Progress = silent,
    ) -> list[Evaluation]:
        """Each method and rival, on outfit questions in JSON Lines or on tables of descriptions.

        With no file, it asks about a `holdout` share of the stored outfits. `tasks` picks from `outfits`, `recall`,
        `negation`, `captions` and `invariance`; the last needs no file.
        """
        from modiste.sources.questions import are_questions

        paths, chosen = [Path(path).expanduser() for path in many(questions)], [task.casefold() for task in many(tasks)]
        if unknown := [task for task in chosen if task not in TASKS]:
            raise InputError(f"{unknown[0]!r} is not a task. Choose from {', '.join(TASKS)}.")
        tables = [path for path in paths if not are_questions(path)]
        chosen = list(dict.fromkeys(chosen or (TASKS[1:] if tables else TASKS[:1])))
        if chosen == ["outfits"]:
            from modiste.evaluation.comparison import compare

            return compare(self._shelf, paths, many(methods), holdout, seed, progress)
        if "outfits" in chosen or (tables and tables != paths):
            raise InputError("Outfit questions and descriptions are measured apart. Run `evaluate` once for each.")
        from modiste.evaluation.fabrics import FabricExamination

        written, unread = gathered(paths, need_items=True)
        found = FabricExamination(self._tuned, written, len(unread), seed, progress)
        return list(found.run(chosen, many(methods)))
