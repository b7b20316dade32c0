"""Uploaded files, saved under names that cannot lead out of their folder."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path, PureWindowsPath

from fastapi import UploadFile

from authclust.core import disk
from authclust.core.errors import UsageError

_MOST_FOLDERS = 50


def save(files: Sequence[UploadFile], folder: Path) -> list[Path]:
    """Write the files into a folder, each under its relative path, which becomes its id.

    Exports often have one name, so a second `result.json` becomes `2/result.json`.
    """
    folder.mkdir()
    named = [_place(file.filename or "", folder) for file in files]
    numbers: dict[Path, Iterator[int]] = defaultdict(lambda: count(2))
    targets = []
    for file, wanted in zip(files, named, strict=True):
        target = wanted
        while os.path.lexists(target):
            target = folder / str(next(numbers[wanted])) / wanted.relative_to(folder)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as saved:
                shutil.copyfileobj(file.file, saved)
        except OSError as error:
            if disk.is_full(error):
                raise
            raise UsageError(
                f"The file {(file.filename or '')[:200]!r} could not be saved: {error.strerror}."
            ) from error
        targets.append(target)
    return targets


def _place(name: str, folder: Path) -> Path:
    # Windows's rules are the stricter: both kinds of slash separate, and a drive is a root.
    path = PureWindowsPath(name)
    target = folder / path.as_posix()
    leaves = path.anchor or ".." in path.parts or not target.is_relative_to(folder)
    if leaves or "\0" in name or not 0 < len(path.parts) <= _MOST_FOLDERS:
        raise UsageError(
            f"A file cannot be named {name[:200]!r}; give a name or a relative path, without '..'."
        )
    return target
