import cv2
import numpy as np

from modiste.vision.colour_space import perceptual


def test_lightness_and_hue_are_opencvs_and_chroma_is_compressed():
    rgb = np.random.default_rng(0).integers(0, 256, (40, 50, 3), dtype=np.uint8)
    ours, plain = perceptual(rgb), cv2.cvtColor(rgb.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    chroma = np.hypot(ours[..., 1:2], ours[..., 2:])
    assert np.allclose(ours[..., 0], plain[..., 0], atol=0.25)
    assert np.allclose(ours[..., 1:] / chroma * np.expm1(0.045 * chroma) / 0.045, plain[..., 1:], atol=0.6)
