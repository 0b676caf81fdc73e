from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from drawn import outline, product_photo
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from modiste.arrays import unit
from modiste.encoders import checkpoints
from modiste.encoders.batching import BatchedTower
from modiste.encoders.patches import tokenise
from modiste.encoders.spec import Checkpoint, Spec
from modiste.encoders.token_merging import merge
from modiste.encoders.towers import ImageTower

SPEC = Spec(Checkpoint("test"), 8, 1.0, 224, 16, 3, False, [0, 25, 170], 64, 1, False)


def test_a_plain_backdrop_is_thinned_and_the_outline_is_not():
    tokens = tokenise(product_photo("shoes", (20, 20, 20)), SPEC)
    assert len(tokens.positions) < 120
    assert tokens.sizes.sum() == 196
    assert tokens.positions[:3].tolist() == [0, 25, 170]
    assert tokens.sizes[:3].tolist() == [1, 1, 1]
    cover = np.asarray(outline("shoes").resize((14, 14), Image.Resampling.BOX)).ravel()
    assert set(np.flatnonzero((cover > 20) & (cover < 235))) <= set(tokens.positions)


def test_a_texture_keeps_every_patch():
    pixels = np.random.default_rng(0).integers(0, 255, (224, 224, 3), np.uint8)
    assert sorted(tokenise(Image.fromarray(pixels), SPEC).positions) == list(range(196))


@given(st.integers(0, 1000), st.integers(1, 20))
def test_merging_keeps_anchors_and_the_weighted_sum(seed, keep):
    random = torch.Generator().manual_seed(seed)
    tokens, sizes = torch.randn(22, 6, generator=random), torch.randint(1, 5, (22,), generator=random).float()
    merged, merged_sizes = merge(tokens, sizes, anchors=2, keep=keep)
    assert merged.shape == (keep + 2, 6)
    assert torch.equal(merged[:2], tokens[:2])
    assert torch.allclose(merged_sizes @ merged, sizes @ tokens, atol=1e-4)


def test_identical_tokens_stay_finite():
    merged, sizes = merge(torch.ones(10, 4), torch.ones(10), anchors=0, keep=5)
    assert torch.isfinite(merged).all()
    assert torch.isfinite(sizes.log()).all()


def test_photos_batched_for_a_gpu_get_the_vectors_that_they_get_alone(tiny_siglip):
    loaded = checkpoints.load(Checkpoint(str(tiny_siglip)))
    tower = ImageTower(loaded.model, [0.5] * 3, [0.5] * 3, anchors=[0, 1])
    random, batched, places = np.random.default_rng(0), BatchedTower(tower, "cpu"), len(tower.places)
    photos = [
        (
            random.integers(0, 256, (count, tower.project.in_features), np.uint8),
            np.arange(count),
            random.integers(1, 4, count),
        )
        for count in random.integers(places // 2, places + 1, 24)
    ]
    with ThreadPoolExecutor(24) as pool:
        together = list(pool.map(lambda photo: batched(*photo), photos))
    for photo, (vector, regions) in zip(photos, together, strict=True):
        alone = tower(*map(torch.from_numpy, photo))[0].numpy()
        np.testing.assert_allclose(vector, batched(*photo)[0], atol=1e-4)
        assert (len(regions), unit(vector) @ unit(alone) > 0.99) == (len(photo[0]), True)
