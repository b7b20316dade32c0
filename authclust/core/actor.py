"""Who is at work, as the audit log names them."""

import getpass
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

from authclust.core.formatting import safe

Via = Literal["pages", "api", "command", "python"]

ADMINISTRATOR = "administrator"
"""Whoever has the token of `authclust serve`. No user can have this name."""


@dataclass(frozen=True)
class Actor:
    name: str
    via: Via
    uid: str | None = None
    """Only a user has one. The administrator has none, nor has whoever runs a command."""


_actor: ContextVar[Actor | None] = ContextVar("actor", default=None)


@contextmanager
def acting(actor: Actor) -> Iterator[None]:
    """Have all that this thread or task does in the block logged as this actor's."""
    token = _actor.set(actor)
    try:
        yield
    finally:
        _actor.reset(token)


def current() -> Actor:
    return _actor.get() or Actor(login_name(), "python")


def login_name() -> str:
    try:
        return safe(getpass.getuser())
    except (KeyError, OSError):  # In a container, a user often has no name.
        return f"uid {os.getuid()}"
