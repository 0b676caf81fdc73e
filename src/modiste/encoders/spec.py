"""What a checkpoint is, and what running its export needs to know."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

DEFAULT_MODEL = "google/siglip-base-patch16-224"
DEFAULT_GENERATOR = "HuggingFaceTB/SmolVLM-256M-Instruct"
DEFAULT_WORD_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Checkpoint:
    """A model by hub name or folder. The other fields pin it once it has been fetched."""

    name: str
    revision: str | None = None
    fingerprint: str | None = None
    """A digest of the weights and preprocessing: the kind of vector that they give."""


@dataclass(frozen=True)
class Spec:
    checkpoint: Checkpoint
    width: int
    """Length of a vector."""
    logit_scale: float
    image_size: int
    patch_size: int
    resample: int
    centre_crop: bool
    """CLIP crops a photo to a square; SigLIP squeezes it."""
    anchors: list[int] | None
    """Patch positions that the model uses as scratch space. None where every token is to be kept."""
    text_length: int
    pad_id: int
    causal_text: bool
    """CLIP reads a text off its last token; SigLIP reads it off the last padding token."""

    @property
    def grid(self) -> int:
        return self.image_size // self.patch_size

    def save(self, folder: Path) -> None:
        (folder / "spec.json").write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        fields = json.loads((folder / "spec.json").read_text(encoding="utf-8"))
        return cls(**fields | {"checkpoint": Checkpoint(**fields["checkpoint"])})
