"""Starting studies and opening them; and scaling votes, which needs no library."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from modiste.errors import InputError
from modiste.library.styling import Styling
from modiste.library.views import StrPath, many
from modiste.progress import Progress, silent
from modiste.records import Category, Description, Preference, Scale, Skipped, StudySummary

if TYPE_CHECKING:
    from modiste.library.study import Study, Task

MAX_OBSERVATIONS = 10**12


class Studies(Styling):
    def studies(self) -> list[StudySummary]:
        from modiste.studies.roster import all_studies

        with self._folder.reading() as db:
            names = [study.name for study in all_studies(db)]
        return [self.study(name).summary() for name in names]

    def study(self, name: str) -> "Study":
        """A study, as its owner runs it."""
        from modiste.library.study import Study

        return Study(self._folder, name)

    def accepted_descriptions(self, studies: str | Sequence[str]) -> list[Description]:
        """Of some studies, for `tune` and `lexicon`."""
        found = [
            description for name in dict.fromkeys(many(studies)) for description in self.study(name).descriptions()
        ]
        if not found:
            raise InputError("No description has been accepted yet. Audit some first.", "studies")
        return found

    def task(self, token: str) -> "Task":
        """A participant's own part of a study, by the last part of their link."""
        from modiste.library.study import Task

        return Task(self._folder, token.rpartition("/")[2])

    def start_pairwise_study(
        self,
        name: str,
        *,
        methods: str | Sequence[str] = (),
        around: str | Sequence[str] = (),
        count: int = 20,
        seed: int = 0,
        progress: Progress = silent,
    ) -> "Study":
        """Compose each method's look around some items, or `count` of them picked at random, for people to compare."""
        from modiste.evaluation.study_arms import study_looks
        from modiste.studies import pairwise, roster

        with self._folder.reading() as db:
            roster.check_unused(db, name)
        tuned = self._tuned
        looks = study_looks(self._shelf_of(tuned.catalogue), tuned, many(methods), many(around), count, seed, progress)
        with self._folder.writing(revise=False) as db:
            pairwise.start(db, name, tuned.catalogue, looks, seed)
        return self.study(name)

    def start_description_study(
        self,
        name: str,
        *,
        category: str | Collection[str] = (),
        where: str | Sequence[str] = (),
        per_item: int = 5,
        qualification: int = 10,
        guidelines: StrPath | None = None,
        seed: int = 0,
    ) -> "Study":
        """Collect `per_item` descriptions of the library's fabrics, or of the items that pass the filters."""
        from modiste.studies import describing
        from modiste.studies.guidelines import read_guidelines

        catalogue, given = self._catalogue, read_guidelines(Path(guidelines).expanduser() if guidelines else None)
        usual = Category.FABRIC if Category.FABRIC in catalogue.categories and not where else ()
        items = self._chosen(catalogue, category or usual, where)
        with self._folder.writing(revise=False) as db:
            describing.start(db, name, catalogue, items, given, per_item, qualification, seed)
        return self.study(name)


def scale(
    votes: StrPath | Iterable[Preference],
    *,
    slope: float | None = None,
    observations: int | None = None,
    columns: Mapping[str, str] | None = None,
    out: StrPath | None = None,
) -> Scale:
    """Thurstone scores from votes, a table of them, or a percentage matrix with `observations` of each pair.

    `slope` turns logistic values into z-scores, and is fitted unless given. `out` is a picture to draw.
    """
    import numpy as np

    from modiste.sources.votes import Matrix, read_comparisons
    from modiste.studies.thurstone import case_five, tally

    read: Matrix | tuple[Iterable[Preference], Sequence[Skipped]]
    read = read_comparisons(Path(votes).expanduser(), columns) if isinstance(votes, str | os.PathLike) else (votes, ())
    if isinstance(read, Matrix):
        if observations is None or not 1 <= observations <= MAX_OBSERVATIONS:
            raise InputError(
                "This is a percentage matrix. Give --observations: how many each pair had.", "observations"
            )
        found = case_five(read.methods, np.nan_to_num(read.shares), observations * ~np.isnan(read.shares), slope)
    elif observations is not None:
        raise InputError("Votes count themselves. --observations is for a percentage matrix.", "observations")
    else:
        found = replace(case_five(*tally(read[0]), slope), skipped=tuple(read[1]))
    if out is not None:
        from modiste.reports.drawing import save_picture
        from modiste.reports.scale_plot import scale_plot

        save_picture(scale_plot(found), Path(out).expanduser())
    return found
