"""The shipped models. `python -m training` wrote them, and manifest.json says how."""

import hashlib
from pathlib import Path

ENCODER, STYLE = "encoder.safetensors", "style.json"
GROUPS, BEHAVIOUR = "groups.json", "behaviour.json"

folder = Path(__file__).parent
"""Each model is read from here at its first use. Training names its own output instead."""


def digest(*names: str) -> str:
    """Return a short hash of these files."""
    contents = b"".join((folder / name).read_bytes().strip() for name in names)
    return hashlib.sha256(contents).hexdigest()[:12]
