"""Two ways to run a tower: its 8-bit export on the CPU, or the torch module on a GPU."""

import ctypes
import os
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from modiste.arrays import Floats
from modiste.encoders.spec import Spec
from modiste.errors import InputError

Tower = Callable[..., list[Floats]]
"""From a tower's input arrays to its outputs. Safe to call from several threads."""


def best_device() -> str:
    """`$MODISTE_DEVICE`, else `cuda` where it works. Torch is imported only if there is an NVIDIA driver."""
    chosen = os.environ.get("MODISTE_DEVICE", "").lower()
    if chosen not in ("", "cpu", "cuda"):
        raise InputError(f"MODISTE_DEVICE is {chosen!r}. Set it to cpu or cuda.")
    if chosen == "cpu":
        return chosen
    if _has_nvidia_driver():
        import torch

        if torch.cuda.is_available():
            return "cuda"
    if chosen == "cuda":
        raise InputError("MODISTE_DEVICE is cuda, but torch finds no GPU here. Unset it to use the CPU.")
    return "cpu"


def _has_nvidia_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def onnx_tower(path: Path, threads: int = 1) -> Tower:
    """More `threads` shorten one call. For many inputs, callers' own threads scale better."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Read once, as the runtime loads.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # It would keep a plan for every token count.

    def load(model: Path) -> Tower:
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        names = [entry.name for entry in session.get_inputs()]
        return lambda *arrays: session.run(None, dict(zip(names, arrays, strict=True)))

    # Without VNNI, x86 adds pairs of 8-bit products in 16 bits, and saturates. The exact kernel takes
    # twice as long even where the fast one is right, so a sum of 64 ones decides between them.
    if not np.allclose(load(path.with_name("probe.onnx"))(np.ones((8, 64), np.float32))[0], 64, rtol=0.01):
        options.add_session_config_entry("session.x64quantprecision", "1")
    return load(path)


def torch_image_tower(spec: Spec, device: str) -> Tower:
    import torch

    from modiste.encoders import checkpoints
    from modiste.encoders.batching import BatchedTower
    from modiste.encoders.towers import ImageTower

    loaded = checkpoints.load(spec.checkpoint)
    tower = ImageTower(
        loaded.model, loaded.preprocessing["image_mean"], loaded.preprocessing["image_std"], spec.anchors
    )
    tower.to(device, torch.float16 if device == "cuda" else torch.float32)
    return BatchedTower(tower, device)
