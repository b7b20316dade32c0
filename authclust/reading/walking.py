"""The files under a folder, in a fixed order, without system litter."""

import os
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from authclust.core.document import Refusal
from authclust.reading import limits
from authclust.reading.names import file_name, printable
from authclust.reading.source import Skipped

_LITTER = re.compile(
    r"\._.*|~\$.*|\.~lock\..*|\..*\.sw[a-p]|\.ds_store|\.localized|\.directory|\.git\w*|\.hg|\.svn"
    r"|\.trash.*|\.spotlight-v100|\.fseventsd|\.ipynb_checkpoints|__macosx|icon\r"
    r"|(?:eh)?thumbs\.db|desktop\.ini|\$recycle\.bin|system volume information"
    # The indexes that mail servers and Thunderbird keep beside a Maildir or mailbox.
    r"|dovecot[-.].*|maildirfolder|maildirsize|courierimap\w+|\.uidvalidity|\.mbsyncstate|.*\.msf",
    re.IGNORECASE | re.DOTALL,
)


def is_litter(path: str) -> bool:
    """Whether any part of a path in an archive is something that a system left behind."""
    return any(map(_LITTER.fullmatch, path.split("/")))


def walk(root: Path) -> Iterator[Path | Skipped | Refusal]:
    """Each folder is entered once, and by a link only if it has no name of its own under `root`."""
    if not root.is_dir():
        yield Skipped(file_name(root)) if _LITTER.fullmatch(root.name) else root
        return
    entered: set[str] = set()
    waiting = deque([root])
    while waiting:
        yield from _enter(waiting.popleft(), root, entered, waiting)


def _enter(
    folder: Path, root: Path, entered: set[str], links: deque[Path]
) -> Iterator[Path | Skipped | Refusal]:
    name = file_name(folder)
    if name in entered:
        yield Skipped(f"{file_name(folder.parent)}/{printable(Path(folder.name))}")
        return
    entered.add(name)
    if len(folder.parts) - len(root.parts) > limits.NESTING:
        yield Refusal(name, f"it is more than {limits.NESTING} folders deep; ingest it directly")
        return
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield Refusal(name, f"the folder cannot be opened ({error.strerror})")
        return
    for path in paths:
        if _LITTER.fullmatch(path.name):
            yield Skipped(file_name(path))
        elif not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where access is denied)
            yield path
        elif path.is_symlink():
            links.append(path)
        else:
            yield from _enter(path, root, entered, links)
