"""What is kept only to save time: arrays on disk, and what this process has loaded from them.

With the arrays, an addition or an explanation need not count the whole corpus again.
"""

import json
import logging
import shutil
import tokenize
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from authclust.core import folders
from authclust.core.caching import Memo
from authclust.linking import shards

Arrays = Mapping[str, NDArray[Any]]

remembered = Memo(12)

FORMAT = 5
"""An entry of another format is a miss. Raise this whenever a cached array is renamed, added or
given another meaning. Unlike a method's version, it makes no stored link or model out of date."""

_log = logging.getLogger(__name__)
# What JSON, NumPy and zipfile raise on a damaged file. Any other error is a bug, and is not hidden.
_DAMAGE = (
    *(OSError, EOFError, ValueError, LookupError, TypeError, SyntaxError),
    *(RuntimeError, tokenize.TokenError, zipfile.BadZipFile, zlib.error),
)
# Smaller arrays share one file, since opening a file costs more than reading them.
_OWN_FILE_BYTES = 1 << 20


class Cache:
    """One corpus's entries. An entry is a manifest, written last, that names its arrays' files."""

    def __init__(self, corpus_uid: str) -> None:
        self._folder = folder(corpus_uid)
        self._mapped: dict[int, tuple[NDArray[Any], str]] = {}

    def load(self, entry: str) -> tuple[Any, Arrays] | None:
        """Return the description and arrays, or `None` if missing, damaged or of another format."""
        try:
            manifest = json.loads((self._folder / f"{entry}.json").read_bytes())
            if "format" not in manifest or manifest["format"] != FORMAT:
                _log.info("The feature cache in %s is of another format.", self._folder)
                return None
            with np.load(self._folder / f"{entry}.npz") as small:
                arrays = dict(small)
            for name, file in manifest["files"].items():
                arrays[name] = np.asarray(np.load(self._folder / file, mmap_mode="r"))
                self._mapped[id(arrays[name])] = (arrays[name], file)
            return manifest["description"], arrays
        except _DAMAGE:
            _log.info("The feature cache in %s cannot be read.", self._folder, exc_info=True)
            return None

    def has(self, entry: str | None) -> bool:
        return (self._folder / f"{entry}.json").exists()

    def save(self, entry: str, description: Any, arrays: Arrays) -> None:
        """Write an entry. Arrays that came from `load` keep their files, which saves the copy."""
        self._create()
        files: dict[str, str] = {}
        small: dict[str, Any] = {}
        for name, array in arrays.items():
            if id(array) in self._mapped:
                files[name] = self._mapped[id(array)][1]
            elif array.nbytes < _OWN_FILE_BYTES:
                small[name] = array
            else:
                files[name] = f"{uuid.uuid4().hex}.npy"
                _store(array, self._folder / files[name])
        np.savez(self._folder / f"{entry}.npz", **small)
        manifest = json.dumps({"format": FORMAT, "description": description, "files": files})
        (self._folder / f"{entry}.json").write_text(manifest, "ascii")

    @contextmanager
    def resuming(self, digest: str) -> Iterator[None]:
        """Keep the shards of the linking in this block until `keep_only`, for it to go on from."""
        with ExitStack() as stack:
            with suppress(OSError):  # Linking works without a cache, too.
                self._create()
                (self._folder / "probe").touch()
                stack.enter_context(shards.resuming(self._folder, digest))
            yield

    def _create(self) -> None:
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(exist_ok=True)

    def keep_only(self, entry: str | None) -> None:
        """Delete every file that this entry does not need; with `None`, every file."""
        wanted = {f"{entry}.json", f"{entry}.npz"}
        with suppress(OSError, ValueError):
            wanted |= {*json.loads((self._folder / f"{entry}.json").read_bytes())["files"].values()}
        for file in self._folder.glob("*"):
            if file.name not in wanted:
                try:
                    file.unlink()
                except OSError:  # Windows cannot delete a file that a reader has mapped.
                    _log.info("%s is left for the next change to delete.", file, exc_info=True)


def _store(array: NDArray[Any], file: Path) -> None:
    """An array that linking left in a file of its own is not copied, if the disk has hard links."""
    if source := shards.file_of(array):
        with suppress(OSError):
            file.hardlink_to(source)
            return
    np.save(file, array, allow_pickle=False)


def folder(corpus_uid: str) -> Path:
    # The uid comes from the graph, where anything could have been typed.
    return folders.home() / "cache" / uuid.uuid5(uuid.NAMESPACE_OID, corpus_uid).hex


def cases_name(corpus_uid: str) -> str:
    return f"{corpus_uid}/cases"


def delete(corpus_uid: str) -> None:
    """Forget a corpus, in memory and on disk."""
    remembered.forget(corpus_uid)
    shutil.rmtree(folder(corpus_uid), ignore_errors=True)
