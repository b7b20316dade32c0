"""A disposable store of arrays, so that an addition need not count the whole corpus again."""

import json
import shutil
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from authclust.core import folders

Arrays = Mapping[str, NDArray[Any]]

# Smaller arrays share one file, since a file each costs more than their bytes do.
_OWN_FILE_BYTES = 1 << 20


class Cache:
    """One corpus's entries. An entry is a manifest, written last, that names its arrays' files."""

    def __init__(self, corpus_uid: str) -> None:
        self._folder = folder(corpus_uid)
        self._mapped: dict[int, tuple[NDArray[Any], str]] = {}

    def load(self, entry: str) -> tuple[Any, Arrays] | None:
        """The entry's description and arrays, or `None` if any of it is missing or damaged."""
        try:
            manifest = json.loads((self._folder / f"{entry}.json").read_bytes())
            with np.load(self._folder / f"{entry}.npz") as small:
                arrays = dict(small)
            for name, file in manifest["files"].items():
                arrays[name] = np.asarray(np.load(self._folder / file, mmap_mode="r"))
                self._mapped[id(arrays[name])] = (arrays[name], file)
        except Exception:  # NumPy and zipfile have many errors for damage; all mean the same here
            return None
        return manifest["description"], arrays

    def save(self, entry: str, description: Any, arrays: Arrays) -> None:
        """Arrays that came from `load` keep their files."""
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(exist_ok=True)
        files: dict[str, str] = {}
        small: dict[str, Any] = {}
        for name, array in arrays.items():
            if id(array) in self._mapped:
                files[name] = self._mapped[id(array)][1]
            elif array.nbytes < _OWN_FILE_BYTES:
                small[name] = array
            else:
                files[name] = f"{uuid.uuid4().hex}.npy"
                np.save(self._folder / files[name], array, allow_pickle=False)
        np.savez(self._folder / f"{entry}.npz", **small)
        manifest = json.dumps({"description": description, "files": files})
        (self._folder / f"{entry}.json").write_text(manifest, "ascii")

    def keep_only(self, entry: str | None) -> None:
        wanted = {f"{entry}.json", f"{entry}.npz"}
        with suppress(OSError, ValueError):
            wanted |= {*json.loads((self._folder / f"{entry}.json").read_bytes())["files"].values()}
        for file in self._folder.glob("*"):
            if file.name not in wanted:
                with suppress(OSError):  # Windows cannot delete a file that a reader has mapped
                    file.unlink()


def folder(corpus_uid: str) -> Path:
    # The uid comes from the graph, where anything could have been typed.
    return folders.home() / "cache" / uuid.uuid5(uuid.NAMESPACE_OID, corpus_uid).hex


def delete(corpus_uid: str) -> None:
    shutil.rmtree(folder(corpus_uid), ignore_errors=True)
