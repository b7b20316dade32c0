"""The errors that authclust raises on purpose. Each message is a sentence meant for the user."""

import warnings


class AuthclustError(Exception):
    """The work failed or was refused."""


class UsageError(AuthclustError, ValueError):
    """An argument or setting has a value that cannot be used."""


class NotFoundError(AuthclustError):
    """The corpus, document, group or field that was named does not exist."""


class ConflictError(AuthclustError):
    """The request contradicts what is stored, or the corpus changed while it was being read."""


class UnavailableError(AuthclustError):
    """A server or program that the work needs cannot be reached."""


class TooLargeError(AuthclustError):
    """The input is past a stated limit."""


class AuthclustWarning(UserWarning):
    """The work was done, and there is something that its reader should know."""


def warn(message: str) -> None:
    warnings.warn(message, AuthclustWarning, stacklevel=3)
