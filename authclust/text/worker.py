"""Parses texts in a second process, since spaCy would hold the interpreter that linking needs.

The process is a plain child on two pipes, which ends by itself if its parent is killed. The process
pools do not fit: `multiprocessing` runs the user's script again, and loky's helper process imports
modules from the current folder, which may be a folder of files that nobody trusts.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from authclust.core.errors import AuthclustError, UnavailableError
from authclust.text.tokens import parse_joined

Parse = Callable[..., Iterator[dict[str, str | None]]]

_TEXTS_A_MESSAGE = 250


@contextmanager
def parser() -> Iterator[tuple[Parse, Callable[[], None]]]:
    """Yield a parser, and a function that ends its process early and makes a waiting call fail."""
    child = subprocess.Popen(
        # With -P, no file in the current folder can pass for a module.
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    questions, answers = child.stdin, child.stdout
    assert questions
    assert answers

    def parse_there(texts: Iterable[str], **options: str | None) -> Iterator[dict[str, str | None]]:
        rest, ready = iter(texts), list[dict[str, str | None]]()
        while batch := list(islice(rest, _TEXTS_A_MESSAGE)):
            with _while_alive():
                pickle.dump((batch, options), questions)
                questions.flush()
            yield from ready  # The child parses one batch while the last is stored.
            with _while_alive():
                ready = pickle.load(answers)
            if isinstance(ready, Exception):
                raise ready
        yield from ready

    try:
        yield parse_there, child.kill
    finally:
        child.kill()
        with suppress(OSError), child:  # closes the pipes, and reaps it
            pass


@contextmanager
def _while_alive() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, EOFError, pickle.UnpicklingError) as error:
        raise UnavailableError(
            "The process that parses the texts ended, perhaps for lack of memory; "
            "nothing stored is lost, so repeat the command."
        ) from error


def _serve() -> None:
    # A pipeline may print, and the pipe must hold only answers.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    gc.set_threshold(100_000)  # the tables live until the end
    while True:
        texts, options = pickle.load(sys.stdin.buffer)
        try:
            pickle.dump(list(parse_joined(texts, **options)), answers)
        except AuthclustError as error:
            pickle.dump(error, answers)
        answers.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        _serve()
