"""Figures 6 to 8 of Deschaintre et al.'s supplement, and the coverage curve, for any corpus."""

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from modiste.arrays import Floats
from modiste.records import Lexicon
from modiste.reports.figures import figure
from modiste.reports.style import MUTED, PART_COLOURS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INKS = (
    "#c2543a", "#33506e", "#5f7f5b", "#c99a2e", "#7b4b8a", "#2f8f96",
    "#b5487c", "#7a5230", "#5a6fd0", "#8a8f2a", "#26231f", "#d9823b",
)  # fmt: skip


def inks(lexicon: Lexicon) -> dict[str, str]:
    """A colour for each attribute, the plainest for the largest."""
    names = [use.attribute for use in sorted(lexicon.attributes, key=lambda use: -use.lemmas)]
    return dict(zip(names, cycle(INKS)))


def prominence_plot(lexicon: Lexicon) -> Image.Image:
    def plot(sheet: "Figure") -> None:
        from matplotlib.ticker import PercentFormatter, ScalarFormatter

        first, second, third = sheet.subplots(1, 3)
        frequencies, reduced = ([getattr(lemma, name) for lemma in lexicon.lemmas] for name in ("frequency", "arf"))
        edges = np.unique(np.geomspace(1, max(frequencies) + 1, 26).round())
        for axes, values, title in ((first, frequencies, "Frequency"), (second, reduced, "Average reduced frequency")):
            axes.hist(values, edges, color=PART_COLOURS["graph"], log=True, rwidth=0.9)
            axes.set(title=title, ylabel="lemmas", xscale="log")
            axes.yaxis.set_major_formatter(ScalarFormatter())
        size, curve = lexicon.counts.lexicon, [lemma.coverage for lemma in lexicon.lemmas]
        third.plot(np.arange(1, len(curve) + 1), curve, color=PART_COLOURS["colour"], linewidth=2)
        third.axvline(size, color=MUTED, linewidth=1, linestyle=":")
        third.set(
            title=f"Coverage: {curve[size - 1]:.0%} at {size:,} lemmas", xlabel="lemmas", xscale="log", ylim=(0, 1.02)
        )
        third.yaxis.set_major_formatter(PercentFormatter(1))
        for axes in (first, second, third):
            axes.xaxis.set_major_formatter(ScalarFormatter())
            axes.minorticks_off()
            axes.grid(axis="y")

    return figure((10, 2.9), plot, dpi=160)


def attribute_map(lexicon: Lexicon) -> Image.Image:
    def plot(sheet: "Figure") -> None:
        axes, colours = sheet.subplots(), inks(lexicon)
        shown = [lemma for lemma in lexicon.lemmas if lemma.place]
        places = _apart(
            np.array([lemma.place for lemma in shown]).reshape(-1, 2), [len(lemma.lemma) for lemma in shown]
        )
        for rank, (lemma, place) in enumerate(zip(shown, places, strict=True)):
            ink, weight = colours.get(lemma.attribute or "", MUTED), "bold" if rank < 40 else "normal"
            axes.annotate(lemma.lemma[:24], place, ha="center", va="center", size=7.5, color=ink, weight=weight)
        for name, colour in colours.items():
            axes.plot([], [], "s", color=colour, label=name[:24])
        if colours:
            sheet.legend(loc="outside lower center", ncols=min(len(colours), 11), frameon=False, handletextpad=0.1)
        axes.set(xlim=(-0.05, 1.05), ylim=(-0.04, 1.04), xticks=[], yticks=[])

    return figure((10, 7), plot, dpi=160)


def rank_plot(lexicon: Lexicon) -> Image.Image:
    across = min(6, len(lexicon.attributes))
    down = -(-len(lexicon.attributes) // across)

    def plot(sheet: "Figure") -> None:
        from matplotlib.ticker import PercentFormatter

        panels, colours = sheet.subplots(down, across, sharey=True, squeeze=False).ravel(), inks(lexicon)
        for axes, use in zip(panels, lexicon.attributes, strict=False):
            ranks = range(1, len(use.ranks) + 1)
            axes.bar(ranks, np.divide(use.ranks, sum(use.ranks)), color=colours[use.attribute])
            axes.set(title=f"{use.attribute[:16]}: {use.rank_product:.2f}", xticks=ranks, xlabel="rank")
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            axes.grid(axis="y")
        for axes in panels[len(lexicon.attributes) :]:
            axes.set_visible(False)

    return figure((10, 2.0 * down), plot, dpi=160)


def _apart(places: Floats, letters: list[int]) -> Floats:
    """Scaled to the unit square, with labels that would overlap nudged up or down."""
    if not len(places):
        return places
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    reach, line = 0.0036 * np.add.outer(letters, letters) + 0.004, 0.02
    beside = (np.abs(np.subtract.outer(places[:, 0], places[:, 0])) < reach) & ~np.eye(len(places), dtype=bool)
    places[:, 1] += 1e-6 * np.arange(len(places))
    for _ in range(200):
        gaps = np.subtract.outer(places[:, 1], places[:, 1])
        places[:, 1] += 0.4 * (beside * np.sign(gaps) * np.maximum(line - np.abs(gaps), 0)).sum(axis=1)
        places[:, 1] = places[:, 1].clip(-0.02, 1.02)
    return places
