"""File names as text that can be stored and printed, and turned back into paths."""

import os
import re
from pathlib import Path, PurePath

StrPath = str | os.PathLike[str]

# A backslash is escaped only where it would look like an escape, so no two names coincide.
_AWKWARD = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]|\\(?=x[0-9a-f]{2})")
_ESCAPE = re.compile(rb"\\x([0-9a-f]{2})")


def printable(path: PurePath) -> str:
    r"""The path with `/` between its parts, and `\xe9` for each byte that is not printable."""
    name = os.fsencode(path.as_posix()).decode(errors="surrogateescape")  # whatever the locale
    return _AWKWARD.sub(_escaped, name)


def _escaped(found: re.Match[str]) -> str:
    return "".join(f"\\x{byte:02x}" for byte in found[0].encode(errors="surrogateescape"))


def file_name(path: StrPath) -> str:
    """A file's or folder's absolute name, as `Document.file` spells it."""
    path = Path(path)
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where permission is denied)
        return printable(Path(os.path.realpath(path)))
    return printable(Path(os.path.realpath(path.parent), path.name))


def is_gone(file: str) -> bool:
    """Whether the file that `file_name` named is known not to exist any more."""
    try:
        name = _ESCAPE.sub(lambda found: bytes([int(found[1], 16)]), file.encode())
        Path(os.fsdecode(name)).stat()
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
    return False
