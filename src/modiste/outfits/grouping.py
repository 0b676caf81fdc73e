"""Items grouped by each part of their embedding (Feng et al., Figure 7), and the shape decoder's grid (Figure 3)."""

from collections.abc import Sequence

import numpy as np

from modiste.arrays import Pixels, nearest
from modiste.errors import InputError, NotLearnedError
from modiste.outfits.lessons import LearnedLesson, PaperLesson, Shelf
from modiste.outfits.scorer import Pieces
from modiste.outfits.slots import WEARING_ORDER
from modiste.partition.attributes import ATTRIBUTES
from modiste.partition.clusters import k_means
from modiste.records import Category, Cluster, Method

GRID = 9


def clusters(shelf: Shelf, method: Method, categories: Sequence[Category], count: int, seed: int) -> list[Cluster]:
    """For each category and attribute, up to `count` clusters, largest first."""
    if not 1 <= count <= 100:
        raise InputError(f"Ask for 1 to 100 clusters, not {count}.")
    pieces, found = _embedding(shelf, method), []
    for category in categories or WEARING_ORDER:
        rows = np.flatnonzero(shelf.catalogue.categories == category)
        for attribute in ATTRIBUTES if len(rows) else ():
            points = pieces[attribute][rows]
            centres = k_means(points, count, seed)
            homes = nearest(points, centres)
            order = np.linalg.norm(points - centres[homes], axis=1).argsort(kind="stable")
            groups = [tuple(shelf.catalogue.ids[rows[order[homes[order] == home]]]) for home in np.unique(homes)]
            found += [Cluster(category, attribute, group) for group in sorted(groups, key=len, reverse=True)]
    return found


def shape_grid(shelf: Shelf, category: Category) -> Pixels | None:
    """(GRID, GRID, height, width), or None if the category has no trained network."""
    from modiste.partition.pixel_training import Trainee

    trainee, codes = Trainee.open(shelf.path(f"networks/{category}")), _embedding(shelf, Method.PAPER)["shape"]
    return trainee.shape_grid(codes[shelf.catalogue.categories == category], GRID) if trainee.snapshot.steps else None


def _embedding(shelf: Shelf, method: Method) -> Pieces:
    lesson = shelf.load("paper", PaperLesson) if method is Method.PAPER else shelf.load("default", LearnedLesson)
    if lesson is None:
        raise NotLearnedError(f"Clusters come from a learned embedding. Run `modiste learn --method {method}` first.")
    return lesson.pieces_for(shelf.keys, shelf.shots)
