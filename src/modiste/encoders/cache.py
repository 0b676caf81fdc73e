"""The folder of exported models, shared by all of a user's libraries."""

import hashlib
import json
import logging
import os
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from modiste.encoders.spec import Checkpoint, Spec
from modiste.errors import ModelError
from modiste.files import write_atomically

RECIPE = 2
"""Raise this when the exported files change, so that older exports are made again."""

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    if chosen := os.environ.get("MODISTE_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("modiste", appauthor=False)


def exported(wanted: Checkpoint) -> Path:
    """The folder that holds `wanted`'s export, which is made on first use."""
    root = cache_folder() / f"encoders-{RECIPE}"
    if folder := _find(root, wanted):
        return folder
    from filelock import FileLock

    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / "export.lock"):
        return _find(root, wanted) or _export(root, wanted)


def _find(root: Path, wanted: Checkpoint) -> Path | None:
    fingerprint = wanted.fingerprint
    if fingerprint is None and (alias := _alias(root, wanted)).exists():
        fingerprint = alias.read_text(encoding="ascii")
    return root / fingerprint if fingerprint and (root / fingerprint / "spec.json").exists() else None


def _alias(root: Path, wanted: Checkpoint) -> Path:
    """The file that remembers a name's fingerprint. A folder whose files change gets a new one."""
    folder = Path(wanted.name)
    files = sorted(path for path in folder.iterdir() if path.is_file()) if folder.is_dir() else []
    stamp = repr([wanted.name, *((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files)])
    return root / "names" / hashlib.sha256(stamp.encode()).hexdigest()[:16]


def _export(root: Path, wanted: Checkpoint) -> Path:
    log.info("Fetching and preparing %s. This happens once, and takes about a minute.", wanted.name)
    for stale in root.glob("draft*"):
        shutil.rmtree(stale, ignore_errors=True)
    draft = root / f"draft-{os.getpid()}"  # The child of a killed process may still be writing to its own.
    draft.mkdir()
    command = [sys.executable, "-P", "-m", "modiste.encoders.export", json.dumps(asdict(wanted)), str(draft)]
    child = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if child.returncode:
        shutil.rmtree(draft, ignore_errors=True)
        raise ModelError(child.stdout.strip() or f"Exporting {wanted.name} failed with status {child.returncode}.")
    fingerprint = Spec.load(draft).checkpoint.fingerprint
    assert fingerprint is not None
    folder = root / fingerprint
    if (folder / "spec.json").exists():
        shutil.rmtree(draft)
    else:
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    if wanted.fingerprint is None:
        write_atomically(_alias(root, wanted), fingerprint.encode())
    return folder
