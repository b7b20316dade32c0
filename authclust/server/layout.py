"""The local server's files, all in one folder that only its owner can enter."""

import os
from pathlib import Path
from typing import Self

from authclust.core import folders


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.lock = root / "lock"
        self.record = root / "process.json"
        self.password = root / "password"
        self.settings = root / "conf" / "neo4j.conf"
        self.data = root / "data"
        self.console = root / "console.log"
        self.web = root / "web"

    @classmethod
    def current(cls) -> Self:
        # The path identifies the server's process, so a home must have only one spelling.
        return cls(Path(os.path.realpath(folders.home() / "neo4j")))

    def create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Neo4j makes its files world-readable, and a restored folder may have lost its mode.
        self.root.chmod(0o700)


def write_private(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, for its owner only. The caller holds the folder's lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.touch(mode=0o600)
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
