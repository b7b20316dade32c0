"""The `authclust` command. A command adapts its arguments, makes one library call, and prints.

Nothing heavy is imported at the top of these modules, so that `--help` answers at once.
"""

import atexit
import errno
import gc
import sys
import warnings
from functools import cache
from typing import NoReturn

from authclust.cli import terminal
from authclust.cli.app import app
from authclust.core import progress
from authclust.core.errors import AuthclustError, AuthclustWarning, UsageError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def main() -> None:
    # Imports and documents live until the end, and searching them for cycles is a fifth of a
    # short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    terminal.prepare()
    warn_once = cache(terminal.say)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", AuthclustWarning)
        warnings.showwarning = lambda message, *_, **__: warn_once(f"Warning: {message}", "yellow")
        try:
            with progress.listening(terminal.progress_bar):
                app(prog_name="authclust")
        except UsageError as error:
            _fail(str(error), 2)
        except AuthclustError as error:
            _fail(str(error), 1)
        except OSError as error:
            if error.errno in _NO_ROOM:
                _fail("The disk is full; nothing stored is lost, so make room and try again.", 1)
            _fail(f"{error.filename or 'A file'} could not be used: {error.strerror or error}.", 1)
        except UnicodeEncodeError as error:
            _fail(f"{error.object[:80]!r} is not valid text; check the terminal's encoding.", 2)
        except MemoryError:
            _fail("This machine ran out of memory; nothing stored is lost.", 1)
        except SystemExit as stopped:
            if stopped.code == 130:  # how Typer reports Ctrl-C
                terminal.say("Stopped. Nothing stored is lost; repeat the command to finish it.")
            raise


def _fail(message: str, status: int) -> NoReturn:
    terminal.say(f"Error: {message}", "red")
    sys.exit(status)
