"""The record of how the shipped models were made."""

import hashlib
import platform
import subprocess
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from authclust.linking import models
from training.episodes import MIX
from training.run import Run
from training.sources import FILES

NAME = "manifest.json"
_LIBRARIES = ("faiss-cpu", "numba", "numpy", "scipy")


def commit() -> str:
    """Name the checked-out commit, with `-dirty` after it if the source differs from it."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    found = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)
    return found.stdout.strip() or "unknown"


def described(run: Run) -> dict[str, Any]:
    """Return what a run was given, and the hashes of what it wrote."""
    names = models.ENCODER, models.STYLE, models.GROUPS, models.BEHAVIOUR
    return {
        "settings": asdict(run.settings),
        "mix": {kind.draw.__name__: [kind.count, kind.weight] for kind in MIX},
        "data": {name: _sha256(run.data / name) for name in FILES},
        "models": {name: _sha256(models.folder / name) for name in names},
    }


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {n: metadata.version(n) for n in _LIBRARIES}


def _sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
