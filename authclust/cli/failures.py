"""How a command ends when it fails: one sentence, the same as JSON if asked, and a status."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import NoReturn

from authclust.cli import terminal
from authclust.core import errors

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_KINDS = {
    errors.UsageError: "usage",
    errors.NotFoundError: "not-found",
    errors.ConflictError: "conflict",
    errors.UnavailableError: "unavailable",
    errors.TooLargeError: "too-large",
    errors.AuthclustError: "failed",
}


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except errors.AuthclustError as error:
        _fail(next(kind for type_, kind in _KINDS.items() if isinstance(error, type_)), str(error))
    except OSError as error:
        if error.errno in _NO_ROOM:
            _fail("failed", "The disk is full; nothing stored is lost, so make room and try again.")
        file = error.filename or "A file"
        _fail("failed", f"{file} could not be used: {error.strerror or error}.")
    except UnicodeEncodeError as error:
        _fail("usage", f"{error.object[:80]!r} is not valid text; check the terminal's encoding.")
    except MemoryError:
        _fail("too-large", "This machine ran out of memory; nothing stored is lost.")
    except SystemExit as stopped:
        if stopped.code == 130:  # how Typer reports Ctrl-C
            terminal.say("Stopped. Nothing stored is lost; repeat the command to finish it.")
        raise


def print_if_json(kind: str, message: str) -> None:
    # The arguments are looked at directly, since the failure may be that they cannot be parsed.
    if "--json" in takewhile("--".__ne__, sys.argv[1:]):
        terminal.print_json({"error": {"kind": kind, "message": message}})


def _fail(kind: str, message: str) -> NoReturn:
    print_if_json(kind, message)
    terminal.say(f"Error: {message}", "red")
    sys.exit(2 if kind == "usage" else 1)
