"""A caption for each item or photo. The user's own comes before any other."""

import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from modiste.captions.fibres import stated_fibre
from modiste.captions.generated import captioner_of, finished
from modiste.captions.measured import Subject, write
from modiste.language.lemmas import content_lemmas
from modiste.language.queries import parse
from modiste.records import Caption, Item
from modiste.search.findings import findings
from modiste.search.lens import Lens
from modiste.search.tuned import Tuned
from modiste.store.photos import Analysis, read_picture

AT_ONCE = 4096


class Outsider(NamedTuple):
    name: str
    photo: Analysis


def measured(tuned: Tuned, things: Sequence[Item | Outsider]) -> Iterator[Caption]:
    for start in range(0, len(things), AT_ONCE):
        batch = things[start : start + AT_ONCE]
        items = [thing for thing in batch if isinstance(thing, Item) and not thing.caption]
        positions = [tuned.catalogue.positions[item.id] for item in items]
        found = dict(zip((item.id for item in items), tuned.findings(np.array(positions, np.intp)), strict=True))
        for thing in batch:
            if isinstance(thing, Outsider):
                yield _of_outsider(tuned, thing)
            elif thing.caption:
                yield _edited(tuned, thing.id, thing.caption)
            else:
                subject = Subject(thing.category, thing.type, thing.colours, stated_fibre(thing, tuned.vocabulary))
                palette = tuned.photos.palettes[tuned.catalogue.photos[tuned.catalogue.positions[thing.id]]]
                yield Caption(thing.id, *write(subject, found[thing.id], palette, tuned.vocabulary), "measured")


def generated(tuned: Tuned, things: Sequence[Item | Outsider], model: str) -> Iterator[Caption]:
    from modiste.encoders.generator import Generator

    generator = Generator(model, captioner_of(tuned, model))
    for thing in things:
        if isinstance(thing, Outsider):
            name, picture, fibre = thing.name, thing.photo.pictures["working"], None
        elif thing.caption:
            yield _edited(tuned, thing.id, thing.caption)
            continue
        else:
            with tuned.folder.reading() as db:
                picture = read_picture(db, int(tuned.catalogue.photos[tuned.catalogue.positions[thing.id]]), "working")
            name, fibre = thing.id, stated_fibre(thing, tuned.vocabulary)
        text = finished(generator.write(Image.open(io.BytesIO(picture)).convert("RGB")), fibre, tuned.vocabulary)
        yield Caption(name, text, _keywords(tuned, text), model)


def _of_outsider(tuned: Tuned, outsider: Outsider) -> Caption:
    photo, features = outsider.photo, tuned.features_of(outsider.photo)
    wording = tuned.lens.wording
    lens = Lens(tuned.probes, features, wording.unsized() if wording and wording.covers([photo.category]) else None)
    found = next(findings(lens, [photo.category]))
    subject = Subject(photo.category, photo.guesses[photo.category][0], photo.colours, None)
    return Caption(outsider.name, *write(subject, found, features.palettes[0], tuned.vocabulary), "measured")


def _edited(tuned: Tuned, id: str, text: str) -> Caption:
    return Caption(id, text, _keywords(tuned, text), "edited")


def _keywords(tuned: Tuned, text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(content_lemmas(parse(text, tuned.vocabulary).wanted, tuned.vocabulary)))
