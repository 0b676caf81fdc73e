"""A generative image-text model, such as SmolVLM or BLIP, run with torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from PIL.Image import Image
from torch import Tensor

from modiste.encoders.checkpoints import fetch, quiet_transformers
from modiste.encoders.runtimes import best_device
from modiste.encoders.spec import Checkpoint
from modiste.errors import ModelError
from modiste.files import write_atomically

PROMPT = "Describe the colour, pattern and texture of this fabric."
PHOTO_SIZE = 512
MOST_WRITTEN, MOST_LEARNED = 48, 600
"""Tokens in a caption, and characters of a description."""
BASE_FILE = "base.txt"


def half_precision(device: str) -> torch.dtype | None:
    """bfloat16, where the hardware computes in it."""
    native = torch.cuda.is_bf16_supported(False) if device == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else None


class Generator:
    def __init__(self, name: str, lora: Path | None = None) -> None:
        transformers, folder = quiet_transformers(), fetch(Checkpoint(name), "*.txt", "*.jinja")[0]
        self.name, self.device = name, best_device()
        try:
            self.model: Any = transformers.AutoModelForImageTextToText.from_pretrained(
                folder, dtype=half_precision(self.device) or torch.float32, use_safetensors=True
            )
            self._processor = transformers.AutoProcessor.from_pretrained(folder)
            if lora:
                from peft import PeftModel

                self.model = PeftModel.from_pretrained(self.model, lora)  # Merged, it would be rounded away.
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0][:160]
            raise ModelError(f"{name} cannot be loaded as a model that writes about images: {reason}") from error
        self.model.to(self.device).eval()
        # A swatch is one scene: cut into tiles it would cost 17 times as much.
        if hasattr(pictures := self._processor.image_processor, "do_image_splitting"):
            pictures.do_image_splitting = False
            pictures.size = getattr(pictures, "max_image_size", pictures.size)
        self._is_chat = bool(getattr(self._processor, "chat_template", None))

    @torch.inference_mode()
    def write(self, photo: Image) -> str:
        inputs = self._inputs([photo], [self._prompt()] if self._is_chat else None)
        tokens = self.model.generate(**inputs, max_new_tokens=MOST_WRITTEN, do_sample=False, no_repeat_ngram_size=3)[0]
        return self._processor.decode(
            tokens[inputs["input_ids"].shape[1] if self._is_chat else 0 :], skip_special_tokens=True
        )

    def loss(self, photos: Sequence[Image], texts: Sequence[str]) -> Tensor:
        """The mean negative log-likelihood of the texts' tokens."""
        texts = [text[:MOST_LEARNED].replace("<", " ") for text in texts]  # So that none can spell a control token.
        inputs = self._inputs(photos, [self._prompt(text) for text in texts] if self._is_chat else texts)
        labels = inputs["input_ids"].masked_fill(inputs["attention_mask"] == 0, -100)
        if self._is_chat:
            labels[:, : self._inputs(photos[:1], [self._prompt()])["input_ids"].shape[1]] = -100
        return self.model(**inputs, labels=labels).loss

    def writing_layers(self) -> list[str]:
        """The linear layers inside the language model."""
        return [
            name
            for name, module in self.model.named_modules()
            if isinstance(module, torch.nn.Linear)
            and ".layer" in name
            and "vision" not in name
            and "visual" not in name
        ]

    def save(self, folder: Path) -> None:
        """The LoRA weights, and the name of the model that they belong to."""
        self.model.save_pretrained(folder, save_embedding_layers=False)
        write_atomically(folder / BASE_FILE, self.name.encode())

    def _prompt(self, answer: str | None = None) -> str:
        turns = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": PROMPT}]}]
        turns += [{"role": "assistant", "content": [{"type": "text", "text": answer}]}] if answer else []
        return self._processor.apply_chat_template(turns, add_generation_prompt=not answer)

    def _inputs(self, photos: Sequence[Image], texts: Sequence[str] | None) -> Any:
        images = [[photo] for photo in photos] if self._is_chat else list(photos)
        words = {"text": texts, "padding": True, "padding_side": "right"} if texts else {}
        return self._processor(images=images, return_tensors="pt", **words).to(self.device, self.model.dtype)
