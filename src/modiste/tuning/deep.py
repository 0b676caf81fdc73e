"""Fine-tuning both towers on draped views and their descriptions, as Deschaintre et al. did, with LoRA."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from modiste.arrays import Floats, Integers, Pixels, chunks
from modiste.encoders import checkpoints
from modiste.encoders.encoder import cores
from modiste.encoders.export import export_loaded
from modiste.encoders.patches import squared
from modiste.encoders.runtimes import best_device
from modiste.errors import InputError
from modiste.progress import Progress
from modiste.records import Category
from modiste.search.tuned import Tuned
from modiste.store.tunings import new_part, part_path
from modiste.swatches.drapes import FOR_TUNING
from modiste.tuning.examples import Examples
from modiste.tuning.low_rank import Budget, batches, train, with_lora
from modiste.tuning.views import View, picture_of

MOST_ON_A_CPU = 5000
"""Photos in the library, all of which must be encoded again."""
BATCH = {"cpu": 24, "cuda": 256}
TUNED_LAYERS = {"cpu": 4, "cuda": 12}
"""The last of each tower. Gradients need go no further back, which on a CPU is most of the cost."""
VALIDATED = {"cpu": 64, "cuda": 200}
RATE, EPOCHS = 3e-4, 12
SHARPNESS = 30.0
FLAT_SHARE = 0.3
"""How often a swatch is shown as it was photographed."""
STRANGERS = 2048


def tune_towers(
    tuned: Tuned, training: Examples, validation: Examples, minutes: float, seed: int, progress: Progress
) -> str:
    """Starting from the library's checkpoint. Returns the name of the part that holds the export."""
    device, photos = best_device(), len(tuned.catalogue.features.vectors)
    if device == "cpu" and photos > MOST_ON_A_CPU:
        raise InputError(
            f"Without a GPU, --deep takes libraries of up to {MOST_ON_A_CPU:,} photos, and this has {photos:,}. "
            "Tune without --deep, or on a machine with CUDA."
        )
    loaded = checkpoints.load(tuned.base().spec.checkpoint)
    towers = (loaded.model.vision_model, loaded.model.text_model)
    last = {
        module
        for tower in towers
        for layer in tower.encoder.layers[-TUNED_LAYERS[device] :]
        for module in layer.modules()
    }
    layers = [
        name for name, module in loaded.model.named_modules() if module in last and isinstance(module, torch.nn.Linear)
    ]
    model = with_lora(loaded.model, layers, seed).to(device)
    lessons, random = _Lessons(tuned, model, loaded.preprocessing, device), np.random.default_rng(seed)
    turns = batches(len(training.items), BATCH[device], random)
    checked = validation.of(validation.items[: VALIDATED[device]])

    preparing = ThreadPoolExecutor(1)

    def prepare() -> Future[_Batch]:
        return preparing.submit(lambda: lessons.batch(training, training.items[next(turns)], random))

    coming, checks = [prepare()], lessons.batch(checked, checked.items, np.random.default_rng(seed), each=3)

    def loss() -> Tensor:
        """The next batch is draped while this one trains."""
        coming.append(prepare())
        return lessons.loss(coming.pop(0).result())

    def merit() -> float:
        return -float(lessons.loss(checks))

    budget = Budget(RATE, minutes, EPOCHS * max(2, len(training.items) // BATCH[device]))
    task = f"{loaded.checkpoint} {seed} {training.signature}"
    with preparing:
        train(model, loss, merit, budget, task, part_path(tuned.folder, "towers-training.safetensors"), progress)
    part = new_part(tuned.folder, "towers")
    export_loaded(replace(loaded, model=model.merge_and_unload().cpu().eval().requires_grad_(False)), part)
    return part.name


class _Batch(NamedTuple):
    owners: list[int]
    """Of each text, among the views."""
    tokens: list[list[int]]
    views: Pixels
    stored: Floats
    """The views' items' vectors, and then other items'."""


class _Lessons:
    def __init__(self, tuned: Tuned, model: Any, preprocessing: dict[str, Any], device: str) -> None:
        self._tuned, self._model, self._device, self._encoder = tuned, model, device, tuned.base()
        self._mean, self._spread = (
            torch.tensor(preprocessing[key], device=device) for key in ("image_mean", "image_std")
        )

    def batch(self, examples: Examples, items: Integers, random: np.random.Generator, each: int = 2) -> _Batch:
        catalogue = self._tuned.catalogue
        picked = [random.permutation(np.flatnonzero(examples.owners == item))[:each] for item in items]
        views = self._pixels([self._view(int(item), random) for item in items])
        others = random.permutation(np.setdiff1d(examples.items, items))[:STRANGERS]
        return _Batch(
            [n for n, rows in enumerate(picked) for _ in rows],
            [self._encoder.tokens(examples.texts[row]) for rows in picked for row in rows],
            views,
            catalogue.features.vectors[catalogue.photos[np.r_[items, others]]],
        )

    def loss(self, batch: _Batch) -> Tensor:
        """A description must pick its item's view, and a view its descriptions and its item's stored vector.

        A small batch has few wrong answers, so other items' stored vectors stand among them. Being fixed, these
        also hold the towers near where they began, and tie every view of a swatch to one point.
        """
        owners, tokens, pixels, stored = (torch.tensor(own, device=self._device) for own in batch)
        texts = self._embedded(self._model.get_text_features, tokens)
        pixels = ((pixels / 255 - self._mean) / self._spread).permute(0, 3, 1, 2)
        views = self._embedded(self._model.get_image_features, pixels)
        with torch.autocast(self._device, enabled=False):
            scale, own = self._encoder.spec.logit_scale / 2, torch.arange(len(views), device=self._device)
            live = scale * texts @ views.T
            to_texts = -live.log_softmax(dim=0)[torch.arange(len(owners)), owners].mean()
            to_photos = cross_entropy(live, owners) + cross_entropy(scale * texts @ stored.T, owners)
            return to_texts + to_photos + cross_entropy(SHARPNESS * views @ stored.T, own)

    def _view(self, item: int, random: np.random.Generator) -> View:
        catalogue = self._tuned.catalogue
        photo = random.choice([catalogue.photos[item], *catalogue.further[catalogue.further[:, 0] == item, 1]])
        is_draped = catalogue.categories[item] == Category.FABRIC and random.random() > FLAT_SHARE
        return View(int(photo), FOR_TUNING[random.integers(len(FOR_TUNING))] if is_draped else None)

    def _pixels(self, views: Sequence[View]) -> Pixels:
        spec = self._encoder.spec

        def square(view: View) -> Pixels:
            return np.asarray(squared(Image.fromarray(picture_of(self._tuned.folder, view, spec.image_size)), spec))

        with ThreadPoolExecutor(cores()) as pool:
            return np.stack(list(pool.map(square, views)))

    def _embedded(self, tower: Any, inputs: Tensor) -> Tensor:
        parts = chunks(np.arange(len(inputs)), 2 * BATCH[self._device])
        return normalize(torch.cat([tower(inputs[part]).pooler_output for part in parts]).float())
