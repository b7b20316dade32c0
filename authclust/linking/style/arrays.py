"""Large arrays, and dataclasses of arrays: stack them, and flatten them for the cache."""

import math
import tempfile
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_type_hints

import numpy as np
from numpy.typing import DTypeLike, NDArray

from authclust.core import folders
from authclust.linking.method import State

Record = TypeVar("Record")

_MOST_BYTES_IN_MEMORY = 1 << 28


def allocate(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return an array to fill. A large one is mapped from a nameless file in authclust's home,
    so that the system can page it out when memory is short."""
    if math.prod(shape) * np.dtype(dtype).itemsize <= _MOST_BYTES_IN_MEMORY:
        return np.empty(shape, dtype)
    folders.home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folders.home()) as file:
        return np.asarray(np.memmap(file, dtype, "w+", shape=shape))


def stack(parts: Sequence[Record]) -> Record:
    """The rows of all the parts, of which there is at least one."""
    kind: Any = type(parts[0])
    columns = (np.concatenate([getattr(p, field.name) for p in parts]) for field in fields(kind))
    stacked: Record = kind(*columns)
    return stacked


def flatten(record: Any, prefix: str) -> dict[str, NDArray[Any]]:
    if not is_dataclass(record):
        return {prefix: record}
    parts = (flatten(getattr(record, f.name), f"{prefix}-{f.name}") for f in fields(record))
    return {name: array for part in parts for name, array in part.items()}


def restore(kind: type[Record], state: State, prefix: str) -> Record:
    """Undo `flatten`, with the very same arrays."""
    values: dict[str, Any] = {
        name: restore(inner, state, f"{prefix}-{name}")
        if isinstance(inner, type) and is_dataclass(inner)
        else state[f"{prefix}-{name}"]
        for name, inner in get_type_hints(kind).items()
    }
    return kind(**values)
