import shutil

import numpy as np
import pytest
import torch
import transformers
from drawn import product_photo
from PIL import ImageOps
from tiny_models import save_checkpoint
from tokenizers import Tokenizer

from modiste.encoders import checkpoints, runtimes
from modiste.encoders.encoder import Encoder
from modiste.encoders.patches import tokenise
from modiste.encoders.spec import Checkpoint
from modiste.errors import ModelError

PHOTO = product_photo("top", (200, 30, 40))


@pytest.fixture(params=["tiny_siglip", "tiny_clip"])
def folder(request):
    return request.getfixturevalue(request.param)


def reference_photo_vector(folder):
    loaded = checkpoints.load(Checkpoint(str(folder)))
    is_clip = loaded.model.config.model_type == "clip"
    square = ImageOps.fit(PHOTO, (64, 64)) if is_clip else PHOTO.resize((64, 64))
    pixels = (np.asarray(square) / 255 - loaded.preprocessing["image_mean"]) / loaded.preprocessing["image_std"]
    vector = loaded.model.get_image_features(torch.tensor(pixels).float().permute(2, 0, 1)[None]).pooler_output
    return torch.nn.functional.normalize(vector)[0].numpy()


def test_the_export_sees_what_transformers_sees(folder):
    assert Encoder(Checkpoint(str(folder))).see(PHOTO).vector @ reference_photo_vector(folder) > 0.995


def test_the_torch_path_that_cuda_takes_gives_the_same_vector(folder):
    spec = Encoder(Checkpoint(str(folder))).spec
    vector, _ = runtimes.torch_image_tower(spec, "cpu")(*tokenise(PHOTO, spec)[:3])
    np.testing.assert_allclose(vector / np.linalg.norm(vector), reference_photo_vector(folder), atol=1e-4)


def test_the_export_reads_what_transformers_reads(folder):
    ids = Tokenizer.from_file(str(folder / "tokenizer.json")).encode("red wool").ids
    padded = torch.tensor([ids + ids[-1:] * (24 - len(ids))])
    with torch.no_grad():
        vector = transformers.AutoModel.from_pretrained(folder).get_text_features(padded).pooler_output
    expected = torch.nn.functional.normalize(vector)[0].numpy()
    assert Encoder(Checkpoint(str(folder))).read(["Red/Wool"])[0] @ expected > 0.995


def test_a_vector_does_not_depend_on_its_company(tiny_siglip):
    encoder = Encoder(Checkpoint(str(tiny_siglip)))
    np.testing.assert_array_equal(encoder.read(["silk"])[0], encoder.read(["a" * 500, "silk", "\udcff"])[1])


def test_changed_weights_are_refused(tmp_path, tiny_siglip):
    changed = save_checkpoint(tmp_path, "siglip", seed=1)
    pinned = Encoder(Checkpoint(str(tiny_siglip))).spec.checkpoint
    with pytest.raises(ModelError, match="has changed"):
        checkpoints.load(Checkpoint(str(changed), None, pinned.fingerprint))


def test_an_incomplete_checkpoint_says_what_it_lacks(tmp_path, tiny_siglip):
    partial = shutil.copytree(tiny_siglip, tmp_path / "model", ignore=shutil.ignore_patterns("*.safetensors"))
    with pytest.raises(ModelError, match=r"has no \*\.safetensors"):
        Encoder(Checkpoint(str(partial)))


def test_no_network_and_no_model_says_what_to_do(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ModelError, match="name a folder"):
        Encoder(Checkpoint("nobody/no-such-model"))
