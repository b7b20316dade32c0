"""The errors that authclust raises on purpose. Each message is a sentence meant for the user."""

import warnings


class AuthclustError(Exception):
    """The work failed or was refused."""


class UsageError(AuthclustError, ValueError):
    """An argument or setting has a value that cannot be used."""


class AuthclustWarning(UserWarning):
    """The work was done, and there is something that its reader should know."""


def warn(message: str) -> None:
    warnings.warn(message, AuthclustWarning, stacklevel=3)
