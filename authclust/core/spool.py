"""Keep a corpus's texts out of memory: write them to a file, and read each when it is used."""

import mmap
import pickle
import tempfile
import threading
import weakref
from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any, Generic, TypeVar, overload

from authclust.core import folders

Value = TypeVar("Value")

MOST_BYTES_IN_MEMORY = 1 << 24


def nameless_file() -> IO[bytes]:
    """Open a file in authclust's home that no other process can find, and that ends with this."""
    folders.home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return tempfile.TemporaryFile(buffering=1 << 18, dir=folders.home())


class Spool(Generic[Value]):
    """Values that stay in memory while they are few, and after that go to a nameless file.

    Those of a program may be impossible to pickle, and so all stay `in_memory`.
    """

    def __init__(self, *, in_memory: bool = False) -> None:
        self._in_memory = in_memory
        self._first: list[Value] = []
        self._bytes, self._ends = 0, array("q", [0])
        self._file: IO[bytes] | None = None
        self._mapped: bytes | mmap.mmap = b""
        self._lock = threading.Lock()

    @property
    def is_full(self) -> bool:
        """Whether the next value goes to the file."""
        return self._bytes >= MOST_BYTES_IN_MEMORY

    def __len__(self) -> int:
        return len(self._first) + len(self._ends) - 1

    def __iter__(self) -> Iterator[Value]:
        return map(self.get, range(len(self)))

    def add(self, value: Value) -> int:
        """Return the number by which the value can be read. Threads may share a spool."""
        packed = b"" if self._in_memory else pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        with self._lock:
            if not self.is_full:
                self._first.append(value)
                self._bytes += len(packed)
                return len(self) - 1
            if self._file is None:
                self._file = nameless_file()
                weakref.finalize(self, self._file.close)
            self._ends.append(self._ends[-1] + self._file.write(packed))
            return len(self) - 1

    def get(self, number: int) -> Value:
        if (at := number - len(self._first)) < 0 or self._file is None:
            return self._first[number]
        start, end = self._ends[at : at + 2]
        # Reading a map makes no system call, after which this thread would wait for its turn.
        if end > len(self._mapped):
            with self._lock:
                self._file.flush()
                self._mapped = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
        value: Value = pickle.loads(self._mapped[start:end])
        return value


class Lazy(Sequence[Value]):
    """What a function makes of each key. Nothing is kept, and a slice gives a list."""

    def __init__(self, make: Callable[[Any], Value], keys: Any) -> None:
        self._make, self._keys = make, keys

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[Value]:
        return map(self._make, self._keys)

    @overload
    def __getitem__(self, at: int) -> Value: ...

    @overload
    def __getitem__(self, at: slice) -> list[Value]: ...

    def __getitem__(self, at: int | slice) -> Value | list[Value]:
        if isinstance(at, slice):
            return [*map(self._make, self._keys[at])]
        return self._make(self._keys[at])
