"""Everything that authclust does differently on Linux, macOS and Windows."""

import ctypes
import glob
import ipaddress
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import psutil

Argument = TypeVar("Argument", str, Path)

# Java's launcher reads a file of arguments in this encoding.
JAVA_ENCODING = "mbcs" if sys.platform == "win32" else sys.getfilesystemencoding()
# On Linux, Java decodes file names by the locale, and in a plain or missing one only ASCII works.
JAVA_ENVIRONMENT = {"LC_ALL": "C.UTF-8"} if sys.platform == "linux" else {}

# These options of `subprocess.Popen` put a child out of reach of the terminal's Ctrl-C and of its
# closing. On Windows the child gets a hidden console of its own, which `ask_to_stop` needs.
DETACHED: dict[str, Any]
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    DETACHED = {"start_new_session": True}

# Only a process that is attached to a console can send Ctrl-C to the programs in it.
_SEND_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
if kernel.AttachConsole(int(sys.argv[1])):
    kernel.SetConsoleCtrlHandler(None, True)
    kernel.GenerateConsoleCtrlEvent(0, 0)
"""
_REPLACE_SECONDS = 2


def ask_to_stop(process: "psutil.Process") -> None:
    """Ask a process that was started with `DETACHED` to shut down cleanly."""
    if sys.platform == "win32":  # There, `terminate` kills a process without warning.
        subprocess.run([sys.executable, "-I", "-c", _SEND_CTRL_C, str(process.pid)], **DETACHED)
    else:
        process.terminate()


def owner(process: "psutil.Process") -> int | str:
    """Return a value that is equal for two processes if the same user runs them."""
    if sys.platform == "win32":
        return process.username()
    return process.uids().real  # In a container, a user often has no name.


def make_private(path: Path) -> None:
    """Let only this user into an existing file or folder."""
    if sys.platform == "win32":
        import psutil

        icacls = Path(os.environ["SYSTEMROOT"], "System32", "icacls.exe")
        grant = f"{owner(psutil.Process())}:{'(OI)(CI)' if path.is_dir() else ''}F"
        # This fails on a drive that has no permissions, such as a FAT one, which is no error.
        subprocess.run([icacls, path, "/inheritance:r", "/grant:r", grant], capture_output=True)
    else:
        with suppress(PermissionError):  # Such a drive refuses here too.
            path.chmod(0o700 if path.is_dir() else 0o600)


def copy_permissions(source: Path, target: Path) -> None:
    """Give a new file the permissions of the one that it will replace."""
    if sys.platform == "win32":  # Python cannot copy an access list, so take the safe side.
        make_private(target)
    else:
        old = source.stat()
        with suppress(PermissionError):  # Only root may give a file to another user.
            os.chown(target, old.st_uid, old.st_gid)
        # The old group's rights must not pass to another group.
        with suppress(PermissionError):
            target.chmod(old.st_mode & (0o777 if target.stat().st_gid == old.st_gid else 0o707))


def replace(source: Path, target: Path) -> None:
    """Rename over a file. Windows refuses while a reader has it open, so wait a little there."""
    deadline = time.monotonic() + _REPLACE_SECONDS
    while sys.platform == "win32" and time.monotonic() < deadline:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.02)
    source.replace(target)


def java_path(path: Path) -> str:
    """Spell an existing path so that Java's launcher finds it.

    Python from the Microsoft Store redirects AppData, which resolving undoes. On Windows the
    launcher also loses letters outside the system's code page, which short names do not have.
    """
    resolved = os.path.realpath(path)
    if sys.platform == "win32" and not resolved.isascii():
        short = ctypes.create_unicode_buffer(32_768)
        if ctypes.windll.kernel32.GetShortPathNameW(resolved, short, len(short)):
            return short.value
    return resolved


def release_memory() -> None:
    """Give freed memory back to the system, since glibc keeps it for the thread that used it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def bind_as_java_does(probe: socket.socket, address: tuple[str, int]) -> None:
    """Bind a socket, so that it fails if Java's would. A just-closed connection is no obstacle."""
    if sys.platform != "win32":  # There, this option would let it take a port that is in use.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    probe.bind(address)


def expand_wildcards(paths: Iterable[Argument]) -> list[Argument]:
    """Expand `*.txt` on Windows, whose shells do not. A value that matches no file is kept."""
    expanded: list[Argument] = []
    for path in paths:
        is_pattern = sys.platform == "win32" and not os.path.lexists(path)
        matches = sorted(glob.glob(str(path))) if is_pattern else []  # noqa: PTH207
        expanded += [type(path)(match) for match in matches] or [path]
    return expanded


def is_loopback(host: str) -> bool:
    """Whether an address or a name stands for this machine alone."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
