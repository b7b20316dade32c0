"""Whether a disk has room, and what to say when it has none."""

import errno
import shutil
from pathlib import Path

from authclust.core.errors import DiskFullError

FULL = "The disk is full; nothing stored is lost, so make room and try again."

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_full(error: BaseException | None) -> bool:
    """Whether this error, or one that caused it, says that a disk is full."""
    while error is not None:
        if (
            isinstance(error, DiskFullError)
            or (isinstance(error, OSError) and error.errno in _NO_ROOM)
            or getattr(error, "sqlite_errorname", None) == "SQLITE_FULL"
        ):
            return True
        error = error.__cause__
    return False


def free(folder: Path) -> int:
    """The bytes that are free on the disk that holds a folder, or would hold it."""
    return shutil.disk_usage(next(filter(Path.exists, (folder, *folder.absolute().parents)))).free


def require_room(folder: Path, needed: int, work: str) -> None:
    """Refuse `work`, which starts a sentence, unless so many bytes are free."""
    if (room := free(folder)) < needed:
        raise DiskFullError(
            f"The disk is full, or nearly. {work} needs about {needed / 1e6:,.0f} MB, and "
            f"{room / 1e6:,.0f} MB are free. Nothing was changed, so make room and try again."
        )


def size(folder: Path) -> int:
    """The bytes in a folder's files, at any depth."""
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
