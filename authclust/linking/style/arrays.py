"""Dataclasses of arrays: stack them, and flatten them for the cache."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_type_hints

from numpy.typing import NDArray

from authclust.linking.method import State
from authclust.linking.shards import Columns, collect

Record = TypeVar("Record")


def columns_of(record: Any) -> Columns:
    return tuple(getattr(record, field.name) for field in fields(record))


def stack(parts: Sequence[Record]) -> Record:
    """The rows of all the parts, of which there is at least one."""
    kind: Any = type(parts[0])
    stacked: Record = kind(*collect(map(columns_of, parts)).columns)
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
