"""A cached property for objects that many threads make at once, one each."""

import functools
from contextlib import nullcontext
from typing import TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """In Python 3.11 all instances share one lock, so every request would wait for the others."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.lock = nullcontext()
