"""Values that are computed once, and that many threads then share."""

import functools
import threading
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """In Python 3.11 all instances share one lock, so every request would wait for the others."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.lock = nullcontext()


@dataclass
class _Slot:
    version: Hashable
    lock: threading.Lock = field(default_factory=threading.Lock)
    values: list[Any] = field(default_factory=list)
    """Empty until the value has been computed."""


class Memo:
    """Keeps `most` values in memory, and forgets those that were used least recently."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, threading.Lock()
        self._slots: dict[tuple[str, Hashable], _Slot] = {}

    def __call__(
        self, corpus_uid: str, name: Hashable, version: Hashable, compute: Callable[[], Value]
    ) -> Value:
        """Return what `compute` gives, and keep it until the version changes.

        Threads that ask at once wait for one computation. A corpus has one version of each name.
        """
        with self._lock:
            slot = self._slots.pop((corpus_uid, name), None)
            if slot is None or slot.version != version:
                slot = _Slot(version)
            self._slots[corpus_uid, name] = slot
            if len(self._slots) > self._most:
                del self._slots[next(iter(self._slots))]
        with slot.lock:
            if not slot.values:
                slot.values.append(compute())
            value: Value = slot.values[0]
            return value

    def forget(self, corpus_uid: str) -> None:
        with self._lock:
            self._slots = {key: own for key, own in self._slots.items() if key[0] != corpus_uid}
