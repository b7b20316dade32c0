"""The local server's files, all in one folder that only its owner can enter."""

import os
from pathlib import Path
from typing import Self

from authclust.core import folders, system


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.lock = root / "lock"
        self.record = root / "process.json"
        self.password = root / "password"
        self.settings = root / "conf" / "neo4j.conf"
        self.data = root / "data"
        self.class_path = root / "conf" / "class-path.txt"
        self.console = root / "console.log"
        self.web = root / "web"
        self.logs = root / "logs"
        # While the store is rebuilt, these hold the second server, and then the finished copy.
        self.rebuilding = root / "rebuilding"
        self.rebuilt = root / "data.rebuilt"
        # This file exists while the store holds the bytes of texts that were deleted.
        self.rebuild_wanted = root / "rebuild-wanted"
        self.before_repair = root / "before-repair"

    @classmethod
    def current(cls) -> Self:
        # The path identifies the server's process, so a home must have only one spelling.
        return cls(Path(os.path.realpath(folders.home() / "neo4j")))

    def create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Neo4j makes its files world-readable, and a restored folder may have lost its mode.
        system.make_private(self.root)
