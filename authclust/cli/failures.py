"""How a command ends when it fails: one sentence, the same as JSON if asked, and a status."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import NoReturn

from authclust.cli import terminal
from authclust.core import disk, errors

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
        try:
            yield
        finally:
            sys.stdout.flush()  # On a full disk, this may be the first write to fail.
    except errors.AuthclustError as error:
        _fail(next(kind for type_, kind in _KINDS.items() if isinstance(error, type_)), str(error))
    except BrokenPipeError:  # Whoever was reading, such as `head`, has seen enough.
        _drop_output()
        sys.exit(1)
    except OSError as error:
        if disk.is_full(error):
            _fail("unavailable", disk.FULL)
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
    try:
        print_if_json(kind, message)
        sys.stdout.flush()
    except OSError:
        _drop_output()
    terminal.say(f"Error: {message}", "red")
    sys.exit(2 if kind == "usage" else 1)


def _drop_output() -> None:
    """Drop what could not be written, or Python would try again as it ends."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
