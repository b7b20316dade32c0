"""The errors that authclust raises on purpose. Each message is a sentence meant for the user."""


class AuthclustError(Exception):
    """The work failed or was refused."""


class UsageError(AuthclustError, ValueError):
    """An argument or setting has a value that cannot be used."""
