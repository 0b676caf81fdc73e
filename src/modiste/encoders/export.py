"""Turning a checkpoint into the files that `Encoder` runs. It needs torch, so it runs as its own process.

python -m modiste.encoders.export CHECKPOINT_AS_JSON FOLDER
"""

import json
import logging
import shutil
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from modiste.encoders import calibration, checkpoints
from modiste.encoders.patches import tokenise
from modiste.encoders.quantisation import Int8Linear, quantise
from modiste.encoders.spec import Checkpoint, Spec
from modiste.encoders.towers import ImageTower, TextTower
from modiste.encoders.words import Words
from modiste.errors import ModisteError

THINNED = ("siglip", 12, 224, 16)
"""Family, depth, image size and patch size of the models on which dropping tokens has been measured."""


@torch.no_grad()
def export_loaded(loaded: checkpoints.Loaded, folder: Path) -> None:
    """It rewrites the model's layers as it goes."""
    shutil.copyfile(loaded.folder / "tokenizer.json", folder / "tokenizer.json")
    np.save(folder / "words.npy", loaded.model.text_model.embeddings.token_embedding.weight.half().numpy())
    spec = _export_image_tower(loaded, _describe(loaded), folder)
    _export_text_tower(loaded.model, Words(folder, spec), folder)
    _write_saturation_probe(folder / "probe.onnx")
    spec.save(folder)


def _describe(loaded: checkpoints.Loaded) -> Spec:
    config = loaded.model.config
    is_clip = config.model_type == "clip"
    return Spec(
        checkpoint=loaded.checkpoint,
        width=config.projection_dim if is_clip else config.vision_config.hidden_size,
        logit_scale=float(loaded.model.logit_scale.exp()),
        image_size=config.vision_config.image_size,
        patch_size=config.vision_config.patch_size,
        resample=loaded.preprocessing.get("resample", 3),
        centre_crop=is_clip,
        anchors=None,
        text_length=config.text_config.max_position_embeddings,
        pad_id=_pad_id(loaded.folder),
        causal_text=is_clip,
    )


def _pad_id(folder: Path) -> int:
    """The tokenizer's own padding token: SigLIP 2's model configuration names another."""
    from tokenizers import Tokenizer

    token = json.loads((folder / "tokenizer_config.json").read_bytes())["pad_token"]
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    return tokenizer.token_to_id(token["content"] if isinstance(token, dict) else token) or 0


def _export_image_tower(loaded: checkpoints.Loaded, spec: Spec, folder: Path) -> Spec:
    tower = ImageTower(loaded.model, loaded.preprocessing["image_mean"], loaded.preprocessing["image_std"], None)
    if (loaded.model.config.model_type, len(tower.blocks), spec.image_size, spec.patch_size) == THINNED:
        tower.anchors = _find_anchors(tower, _samples(spec))
        spec = replace(spec, anchors=tower.anchors)
    samples = _samples(spec)
    quantise(tower.blocks, lambda: [tower(*sample) for sample in samples])
    lengths = None if spec.anchors is None else [{0: torch.export.Dim.DYNAMIC}] * 3
    _write(tower, samples[0], lengths, folder / "image.onnx")
    return spec


def _export_text_tower(model: Any, words: Words, folder: Path) -> None:
    tower = TextTower(model)
    samples = [tuple(map(torch.from_numpy, words.embed(text))) for text in calibration.TEXTS]
    quantise(tower.blocks, lambda: [tower(*sample) for sample in samples])
    _write(tower, samples[0], None, folder / "text.onnx")


def _samples(spec: Spec) -> list[tuple[Tensor, ...]]:
    return [tuple(map(torch.from_numpy, tokenise(photo, spec)[:3])) for photo in calibration.photos()]


def _find_anchors(tower: ImageTower, samples: list[tuple[Tensor, ...]]) -> list[int]:
    """The places whose tokens run longest whatever the photo, before and after the model's sums gather."""
    lengths: dict[nn.Module, list[Tensor]] = {tower.blocks[depth].attention_norm: [] for depth in (4, 8)}
    hooks = [
        norm.register_forward_pre_hook(lambda layer, inputs: lengths[layer].append(inputs[0].norm(dim=1)))
        for norm in lengths
    ]
    for sample in samples:
        tower(*sample)
    for hook in hooks:
        hook.remove()
    early, late = (torch.stack(seen) for seen in lengths.values())
    outsized = tower.places.norm(dim=1) > 3 * tower.places.norm(dim=1).median()
    swollen = (late > 4 * late.median()).float().mean(dim=0) >= 0.25
    longest = early.median(dim=0).values.topk(14).indices
    return sorted({*(outsized | swollen).nonzero().flatten().tolist(), *longest.tolist()})


def _write_saturation_probe(path: Path) -> None:
    """One small 8-bit product, whose answer tells `runtimes` whether this processor's kernel saturates."""
    _write(Int8Linear(torch.ones(16, 64), torch.zeros(16), None), (torch.ones(8, 64),), None, path)


def _write(tower: nn.Module, sample: tuple[Tensor, ...], lengths: Any, path: Path) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(tower.eval(), sample, dynamic_shapes=lengths, dynamo=True, verbose=False)
    assert program is not None
    for node in program.model.graph:
        node.metadata_props.clear()  # Stack traces: they name local paths, and slow every load.
    program.save(path, external_data=True)


if __name__ == "__main__":
    try:
        export_loaded(checkpoints.load(Checkpoint(**json.loads(sys.argv[1]))), Path(sys.argv[2]))
    except ModisteError as error:
        print(error)
        sys.exit(2)
