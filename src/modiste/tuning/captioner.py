"""Fine-tuning a generative model to write as a library's describers do."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from modiste.arrays import Integers, chunks
from modiste.captions.generated import captioner_of
from modiste.encoders.generator import PHOTO_SIZE, Generator
from modiste.progress import Progress
from modiste.records import Description, TuneReport
from modiste.search.tuned import Tuned
from modiste.store.tunings import new_part, part_path, push_tuning
from modiste.tuning.examples import Examples, match, split
from modiste.tuning.low_rank import Budget, batches, mixed_precision, train, with_lora
from modiste.tuning.tuner import items_seen
from modiste.tuning.views import View, picture_of

BATCH = {"cpu": 4, "cuda": 16}
VALIDATED = {"cpu": 24, "cuda": 200}
RATE, EPOCHS = 4e-4, 8
MARGIN = 0.01


def tune_captioner(
    tuned: Tuned, descriptions: Sequence[Description], name: str, minutes: float, seed: int, progress: Progress
) -> TuneReport:
    """Judged by how likely it finds the validation items' descriptions."""
    everything, skipped = match(descriptions, tuned.catalogue, tuned.vocabulary)
    training, validation = split(everything, tuned.catalogue, set(items_seen(tuned)["trial"]), seed)
    generator = Generator(name, captioner_of(tuned, name))
    size, checked = BATCH[generator.device], validation.items[: VALIDATED[generator.device]]

    def loss(examples: Examples, items: Integers, random: np.random.Generator) -> Tensor:
        views = (View(int(photo), None) for photo in tuned.catalogue.photos[items])
        photos = [Image.fromarray(picture_of(tuned.folder, view, PHOTO_SIZE // 2)) for view in views]
        return generator.loss(
            photos, [examples.written[random.choice(np.flatnonzero(examples.owners == i))] for i in items]
        )

    def merit() -> float:
        random = np.random.default_rng(seed)
        return -float(np.mean([float(loss(validation, part, random)) for part in chunks(checked, size)]))

    with torch.no_grad(), mixed_precision(generator.device):
        before = merit()
    generator = Generator(name)
    generator.model = with_lora(generator.model, generator.writing_layers(), seed)
    random = np.random.default_rng(seed)
    turns, steps = batches(len(training.items), size, random), EPOCHS * max(2, len(training.items) // size)
    task, path = f"{name} {seed} {training.signature}", part_path(tuned.folder, "captioner-training.safetensors")

    def next_loss() -> Tensor:
        return loss(training, training.items[next(turns)], random)

    after = train(generator.model, next_loss, merit, Budget(RATE, minutes, steps), task, path, progress)
    if improved := after > before + MARGIN:
        part = new_part(tuned.folder, "captioner")
        generator.save(part)
        push_tuning(tuned.folder, tuned.tuning._replace(captioner=part.name))
    return TuneReport(
        descriptions=len(everything.texts),
        items=len(everything.items),
        validation_items=len(checked),
        before={"loss": round(-before, 4)},
        after={"loss": round(-after, 4)},
        improved=("captioner",) if improved else (),
        skipped=tuple(skipped),
    )
