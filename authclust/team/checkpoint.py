"""The audit log's last entry, as noted in the home folder.

Whoever can write to Neo4j can cut off the log's end, or write a whole new chain. A note that is
kept outside Neo4j shows both. Losing the note does no harm to the log.
"""

import hashlib
import json
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from authclust.core import folders, system
from authclust.graph import local
from authclust.graph.client import Client


class Checkpoint(NamedTuple):
    number: int = 0
    hash: str = ""


def file_of(client: Client) -> Path:
    """The local server's address changes, and any other server is known by its address."""
    address = hashlib.sha256(json.dumps([client.uri, client.database]).encode()).hexdigest()[:12]
    return folders.home() / "checkpoints" / ("local" if local.is_local(client) else address)


def load(file: Path) -> Checkpoint:
    try:
        number, hash_ = file.read_text("ascii").split()
        return Checkpoint(int(number), hash_)
    except (OSError, ValueError):
        return Checkpoint()


def save(file: Path, checkpoint: Checkpoint) -> None:
    """Unlike `files.write`, this does not wait for the disk, since every page would wait too."""
    partial = file.with_name(f".{uuid.uuid4().hex}.partial")
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            partial.write_text(f"{checkpoint.number} {checkpoint.hash}\n", "ascii")
            system.replace(partial, file)
        finally:
            partial.unlink(missing_ok=True)
