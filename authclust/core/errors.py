"""The errors that authclust raises on purpose. Each message is a sentence meant for the user."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class AuthclustError(Exception):
    """The work failed or was refused."""


class UsageError(AuthclustError, ValueError):
    """An argument or setting has a value that cannot be used."""


class NotFoundError(AuthclustError):
    """The corpus, document, group or field that was named does not exist."""


class ConflictError(AuthclustError):
    """The request contradicts what is stored, or the corpus changed while it was being read."""


class NotReadyError(ConflictError):
    """A read-only `Corpus` was asked for something that `Corpus.prepare` must make first."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        """The metadata field whose groups are missing, or `None` for the search index."""


class UnavailableError(AuthclustError):
    """A server or program that the work needs cannot be reached."""


class DiskFullError(UnavailableError):
    """The disk has no room for the work. What was stored before is intact."""


class TooLargeError(AuthclustError):
    """The input is past a stated limit."""


class AuthclustWarning(UserWarning):
    """The work was done, and there is something that its reader should know."""


_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


@contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Gather this thread's or task's warnings in a list, each once, instead of issuing them.

    Example:
        with collect_warnings() as said:
            links = corpus.links()
    """
    token = _collected.set(said := list[str]())
    try:
        yield said
    finally:
        _collected.reset(token)


def warn(message: str) -> None:
    said = _collected.get()
    if said is None:
        warnings.warn(message, AuthclustWarning, stacklevel=3)
    elif message not in said:
        said.append(message)
