"""Writing a file whole or not at all, so that a failure leaves the old one as it was."""

import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from authclust.core import disk, system
from authclust.core.errors import AuthclustError, ConflictError, DiskFullError


@contextmanager
def replacing(path: Path, *, private: bool = True) -> Iterator[Path]:
    """Yield a temporary path to write to, which becomes `path` if the block succeeds.

    An existing file keeps its permissions, and a symbolic link keeps pointing to it. A pipe or
    a device is written directly. Only its owner can read a new file, unless `private` is false.
    """
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            yield path
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.parent / f".authclust-{uuid.uuid4().hex}.partial"
        try:
            partial.touch(0o600 if private or target.exists() else 0o666, exist_ok=False)
            yield partial
            with partial.open("r+b") as written:
                os.fsync(written.fileno())
            if target.exists():
                system.copy_permissions(target, partial)
            elif private:
                system.make_private(partial)
            system.replace(partial, target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        if disk.is_full(error):
            raise DiskFullError(f"{path.name} could not be written. {disk.FULL}") from error
        raise AuthclustError(f"{path} could not be written: {error.strerror or error}.") from error


def write(path: Path, content: bytes, *, private: bool = True) -> None:
    """Write these bytes as `replacing` does."""
    with replacing(path, private=private) as partial:
        partial.write_bytes(content)


def refuse_foreign(path: Path, kind: str, is_ours: Callable[[Path], bool]) -> None:
    """Refuse to overwrite a file of the user's own: one that has content and is not of `kind`."""
    if path.is_file() and path.stat().st_size and not is_ours(path):
        raise ConflictError(
            f"{path} already exists and is not {kind}, so it was left as it is; "
            "choose another name, or delete it first."
        )


def delete_folder(folder: Path) -> None:
    """Delete a folder if it exists. Any other failure is an error."""
    if folder.exists():
        shutil.rmtree(folder)
