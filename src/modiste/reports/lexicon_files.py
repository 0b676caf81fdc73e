"""A lexicon as tables, a page, and a vocabulary that the user can edit."""

import json
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

from modiste.records import Lexicon
from modiste.reports import lexicon_plots, pages
from modiste.reports.drawing import save
from modiste.reports.spreadsheets import as_csv

EDITABLE = "attributes.toml"


def write_lexicon(lexicon: Lexicon, folder: Path) -> None:
    lemmas = [
        (
            rank,
            e.lemma,
            e.frequency,
            e.arf,
            e.coverage,
            e.in_lexicon,
            e.attribute,
            e.sorted_by,
            e.part_of_speech,
            " ".join(e.types),
        )
        for rank, e in enumerate(lexicon.lemmas, 1)
    ]
    uses = [
        (
            u.attribute,
            u.lemmas,
            u.share,
            u.rank_product,
            *(u.agreement.as_dict().values() if u.agreement else ("", "")),
            *u.ranks,
        )
        for u in lexicon.attributes
    ]
    ranks = "".join(f" rank_{n + 1}" for n in range(max((len(use.ranks) for use in lexicon.attributes), default=0)))
    files = {
        "lemmas.csv": _table(
            "rank lemma frequency arf coverage in_lexicon attribute sorted_by part_of_speech types", lemmas
        ),
        "attributes.csv": _table(f"attribute lemmas share rank_product within between{ranks}", uses),
        "clusters.csv": _table(
            "exemplar attribute lemmas", [(c.exemplar, c.attribute, " ".join(c.lemmas)) for c in lexicon.clusters]
        ),
        "summary.json": json.dumps(
            {k: v for k, v in lexicon.as_dict().items() if k not in ("lemmas", "clusters")}, indent=1
        ).encode(),
        "lexicon.html": pages.render("lexicon.html", None, lexicon=lexicon, plots=lexicon_plots),
    }
    if not (folder / EDITABLE).exists():
        files[EDITABLE] = _editable(lexicon).encode()
    for name, content in files.items():
        save(content, folder / name)


def _table(headings: str, rows: Iterable[Sequence[object]]) -> bytes:
    return as_csv(headings.split(), [dict(zip(headings.split(), row, strict=True)) for row in rows])


def _editable(lexicon: Lexicon) -> str:
    attribute_of = {entry.lemma: entry.attribute for entry in lexicon.lemmas}
    clustered = [lemma for cluster in lexicon.clusters for lemma in cluster.lemmas]
    text = "# The most prominent lemmas, by attribute. Move words, or rename or merge sections, and run again with\n"
    text += f"# --vocabulary {EDITABLE}. This file is never written over: delete it to have a fresh one.\n"
    for name in sorted(set(filter(None, map(attribute_of.get, clustered)))):
        exemplars = ", ".join(cluster.exemplar for cluster in lexicon.clusters if cluster.attribute == name)
        words = textwrap.fill(
            " ".join(lemma for lemma in clustered if attribute_of[lemma] == name), 110, break_long_words=False
        )
        text += f"\n[{json.dumps(name, ensure_ascii=False)}]\n" + (f"# Clusters: {exemplars}\n" if exemplars else "")
        text += f'words = """\n{words}\n"""\n'
    return text
