"""Fetching a checkpoint and reading it with transformers."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from modiste.encoders.spec import Checkpoint
from modiste.errors import ModelError

FAMILIES = ("siglip", "clip")


@dataclass(frozen=True)
class Loaded:
    checkpoint: Checkpoint
    folder: Path
    model: Any
    preprocessing: dict[str, Any]


def load(wanted: Checkpoint) -> Loaded:
    """The model in float32, refused if its weights are not the ones that `wanted` pins."""
    import torch

    transformers, (folder, revision) = quiet_transformers(), fetch(wanted)
    needed = ["config.json", "preprocessor_config.json", "tokenizer.json", "tokenizer_config.json", "*.safetensors"]
    if missing := [pattern for pattern in needed if not any(folder.glob(pattern))]:
        raise ModelError(f"{wanted.name} is not a whole SigLIP or CLIP checkpoint: it has no {', '.join(missing)}.")
    family = json.loads((folder / "config.json").read_bytes()).get("model_type")
    if family not in FAMILIES:
        raise ModelError(f"{wanted.name} is a {family} model. Modiste runs fixed-size SigLIP and CLIP checkpoints.")
    fingerprint = _fingerprint([path for pattern in needed for path in sorted(folder.glob(pattern))])
    if wanted.fingerprint not in (None, fingerprint):
        raise ModelError(
            f"{wanted.name} has changed since this library was made, so its vectors would not match. "
            "Restore the earlier files, or add the photos to a new library."
        )
    model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32, use_safetensors=True)
    preprocessing = json.loads((folder / "preprocessor_config.json").read_bytes())
    return Loaded(
        Checkpoint(wanted.name, revision, fingerprint), folder, model.eval().requires_grad_(False), preprocessing
    )


def quiet_transformers() -> Any:
    """The library, with its telemetry, warnings and progress bars off."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def fetch(wanted: Checkpoint, *also: str) -> tuple[Path, str | None]:
    """The folder of a model's settings and weights, and of files that match `also`; and its revision."""
    if Path(wanted.name).is_dir():
        return Path(wanted.name), None
    from huggingface_hub import snapshot_download

    patterns = ["*.json", "*.safetensors", *also]
    try:
        folder = Path(snapshot_download(wanted.name, revision=wanted.revision, allow_patterns=patterns))
    except (OSError, ValueError) as error:
        raise ModelError(
            f"The model {wanted.name} is not a folder, is not cached, and could not be downloaded "
            f"({type(error).__name__}). Check the name and the connection, or name a folder that holds it."
        ) from error
    return folder, folder.name


def _fingerprint(paths: list[Path]) -> str:
    whole = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:16]
