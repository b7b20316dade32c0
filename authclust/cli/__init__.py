"""The `authclust` command. A command adapts its arguments, makes one library call, and prints.

Nothing heavy is imported at the top of these modules, so that `--help` answers at once.
"""

import atexit
import gc
import warnings
from functools import cache

from authclust.cli import failures, terminal
from authclust.cli.app import app
from authclust.core import actor, progress
from authclust.core.errors import AuthclustWarning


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
        with (
            failures.reported(),
            progress.listening(terminal.progress_bar),
            actor.acting(actor.Actor(actor.login_name(), "command")),
        ):
            # On Windows, Typer would expand wildcards in ids and notes as well as in paths.
            app(prog_name="authclust", windows_expand_args=False)
