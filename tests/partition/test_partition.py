import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from modiste.evaluation.probes import predictability
from modiste.partition.clusters import assign_nested, fit_nested
from modiste.partition.erasure import TOLERANCE, Recoloured, colour_eraser
from modiste.partition.independence import Predictors, normalised
from modiste.partition.layers import seeded
from modiste.partition.pixel_network import PixelNetwork


def test_the_eraser_takes_out_what_recolouring_moves_and_keeps_the_rest():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(400, 6))
    copies = np.column_stack([random.normal(size=(400, 2)), vectors[:, 2:]])
    kept = np.diag(colour_eraser(vectors, Recoloured(np.arange(400), copies)))
    # A fresh draw moves an item by twice the variance.
    np.testing.assert_allclose(kept[:2], 1 / (1 + (2 / TOLERANCE) ** 2), atol=0.03)
    assert kept[2:].min() > 0.95


def test_growing_does_not_win_the_independence_loss():
    with seeded(0):
        parts, predictors = [torch.randn(64, 5) for _ in range(3)], Predictors([5] * 3)
    small, large = (predictors.errors([normalised(scale * part) for part in parts]) for scale in (1, 1000))
    assert torch.allclose(small, large, atol=1e-4)


def test_the_contest_drives_shared_knowledge_out_of_a_part():
    with seeded(0):
        mixing, predictors = torch.nn.Parameter(torch.tensor([[1.0], [0.2]])), Predictors([1, 1])
        adversary, optimiser = torch.optim.Adam(predictors.parameters(), 3e-3), torch.optim.Adam([mixing], 1e-2)
        for _ in range(300):
            sources = torch.randn(128, 2)
            optimiser.zero_grad()
            predictors.contest([normalised(sources[:, :1]), normalised(sources @ mixing)], adversary).backward()
            optimiser.step()
    assert mixing[0].abs() < 0.3 * mixing[1].abs()


def test_a_probe_tells_dependence_from_independence():
    colour, shape = np.random.default_rng(0).normal(size=(2, 500, 4)).astype(np.float32)
    found = predictability(
        {"categories": np.zeros(500, int), "colour": colour, "shape": shape, "texture": colour[:, ::-1].copy()}
    )
    assert found["shape"] < 0.05
    assert min(found["colour"], found["texture"]) > 0.9


@pytest.mark.parametrize("part", ["colour", "shape", "texture"])
def test_numpy_runs_the_papers_encoders_as_torch_does(part):
    pictures = np.random.default_rng(0).integers(0, 256, (4, 128, 128, 4), np.uint8)
    with seeded(0):
        network = PixelNetwork()
        network.step(torch.from_numpy(pictures), torch.zeros(4, 15), network.optimisers(), 0.7)
    encoder = getattr(network, part).eval()
    expected = encoder(torch.from_numpy(pictures[..., :3]).permute(0, 3, 1, 2) / 127.5 - 1)[:, :100]
    np.testing.assert_allclose(encoder.export().encode(pictures), expected.detach(), atol=1e-3)


@settings(max_examples=10)
@given(st.integers(0, 100), st.integers(1, 80))
def test_nested_clusters_never_cross_their_parents(seed, count):
    random = np.random.default_rng(seed)
    levels, categories = list(random.integers(0, 4, (3, count, 2)).astype(float)), random.integers(0, 3, count)
    nested = fit_nested(levels, categories, 0.8, seed)
    ancestors = assign_nested(nested, levels, categories)
    for clusters in reversed(nested):
        ancestors = clusters.parents[ancestors]
    np.testing.assert_array_equal(ancestors, categories)
    assert assign_nested(nested, [level[:1] for level in levels], np.array([9])) == [-1]
