"""Dataclasses of arrays, kept as safetensors files."""

import json
import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from modiste.errors import LibraryError
from modiste.files import write_atomically

T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]
MAPPED_FROM = 4 * 2**20
MOST_HEADER_BYTES = 2**24
_TYPES = {f"{kind}{bits}": f"<{kind.lower()}{bits // 8}" for kind in "FIU" for bits in (8, 16, 32, 64)} | {"BOOL": "?"}


class DamagedBundleError(Exception):
    """Callers say what the file was for, and how to make it again."""


def save_bundle(path: Path, bundle: Any) -> None:
    """`bundle` is a dataclass of arrays, numbers, strings, other such dataclasses, and mappings of them."""
    try:
        write_atomically(path, safetensors.numpy.save(_flatten(bundle, "")))
    except OSError as error:
        raise LibraryError(f"Cannot write {path}: {error.strerror}.") from error


def load_bundle(path: Path, kind: type[T]) -> T:
    try:
        return _restore(kind, _mapped(path) if _is_worth_mapping(path) else safetensors.numpy.load_file(path))
    except (safetensors.SafetensorError, OSError, KeyError, ValueError, TypeError, AttributeError) as error:
        raise DamagedBundleError(path) from error


def _is_worth_mapping(path: Path) -> bool:
    """Windows cannot replace a file that is mapped."""
    return os.name == "posix" and path.stat().st_size > MAPPED_FROM


def _mapped(path: Path) -> Arrays:
    """Only the rows that are used are ever read. The library's own loader copies everything."""
    content = np.asarray(np.memmap(path, np.uint8, "r"))
    start = 8 + int.from_bytes(content[:8].tobytes(), "little")
    header = json.loads(content[8 : min(start, MOST_HEADER_BYTES)].tobytes())
    return {
        name: content[start:][slice(*entry["data_offsets"])].view(_TYPES[entry["dtype"]]).reshape(entry["shape"])
        for name, entry in header.items()
    }


def _flatten(value: Any, name: str) -> Arrays:
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: array for part, inner in value.items() for key, array in _flatten(inner, f"{name}/{part}").items()}
    return {name: np.frombuffer(value.encode(), np.uint8) if isinstance(value, str) else np.ascontiguousarray(value)}


def _restore(kind: Any, arrays: Arrays) -> Any:
    def under(part: str) -> Arrays:
        return {
            key.removeprefix(f"/{part}"): array for key, array in arrays.items() if f"{key}/".startswith(f"/{part}/")
        }

    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _restore(hint, under(name)) for name, hint in get_type_hints(kind).items()})
    if get_origin(kind) in (Mapping, dict):
        parts = sorted({key.split("/")[1] for key in arrays})
        return {part: _restore(get_args(kind)[1], under(part)) for part in parts}
    if kind is str:
        return arrays[""].tobytes().decode()
    return kind(arrays[""].item()) if kind in (int, float) else arrays[""]
