"""Arrays that grow with the corpus, which are written to disk a shard at a time and then mapped.

A shard is one task's result: a tuple of arrays, each of which is appended to a column. The system
pages the columns in and out as its memory allows. A few small shards simply stay in memory.
"""

import json
import math
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import chain, count, islice, starmap
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from authclust.core import spool
from authclust.linking.blocks import map_tasks, slices

Columns = tuple[NDArray[Any], ...]

ROWS_AT_ONCE = 1 << 18
_SAMPLED = 256
_HEADER = 128
"""A column's file starts with so many bytes of NumPy's header, so that the cache can take it."""
_UNFINISHED = "unfinished"

_stages: ContextVar[Iterator[Path] | None] = ContextVar("stages", default=None)


@dataclass(frozen=True)
class Shards:
    columns: Columns
    bounds: NDArray[np.int64]
    """Where each shard starts in each column, of shape (n_shards + 1, n_columns)."""

    @classmethod
    def of(cls, columns: Iterable[NDArray[Any]], sizes: Sequence[Sequence[int]]) -> "Shards":
        return cls(tuple(columns), np.cumsum([[0] * len(sizes[0]), *sizes], axis=0))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, at: int) -> Columns:
        cuts = zip(self.columns, self.bounds[at], self.bounds[at + 1], strict=True)
        return tuple(column[start:stop] for column, start, stop in cuts)


def allocate(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return an array to fill, which is mapped from a nameless file if it is large."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size <= spool.MOST_BYTES_IN_MEMORY:
        return np.empty(shape, dtype)
    with spool.nameless_file() as file:
        # Without this, a full disk would end the process with a bus error.
        if reserve := getattr(os, "posix_fallocate", None):
            reserve(file.fileno(), 0, size)
        return np.asarray(np.memmap(file, dtype, "w+" if reserve is None else "r+", shape=shape))


def collect(parts: Iterable[Sequence[NDArray[Any]]]) -> Shards:
    """Join the parts, of which there is at least one, as they come."""
    rest, first, size = iter(parts), [], 0
    for part in rest:
        first.append(part)
        if (size := size + sum(array.nbytes for array in part)) > spool.MOST_BYTES_IN_MEMORY:
            with ExitStack() as stack:
                files = [stack.enter_context(spool.nameless_file()) for _ in part]
                return _written(chain(first, rest), files.__getitem__, [])
    sizes = [[*map(len, part)] for part in first]
    return Shards.of(map(np.concatenate, zip(*first, strict=True)), sizes)


def in_blocks(*columns: NDArray[Any]) -> Iterator[Columns]:
    """Yield a block of these columns' rows at a time, and at least one."""
    for block in slices(len(columns[0]), ROWS_AT_ONCE) or [slice(0)]:
        yield tuple(column[block] for column in columns)


def blockwise(function: Callable[..., Sequence[NDArray[Any]]], *columns: NDArray[Any]) -> Columns:
    """Return the columns that `function` makes of these, a block of rows at a time."""
    return collect(starmap(function, in_blocks(*columns))).columns


def in_order(parts: Iterable[NDArray[Any]]) -> NDArray[Any]:
    """Return all the parts' numbers, sorted."""
    [numbers] = collect((part,) for part in parts).columns
    numbers.sort()
    return numbers


def distinct(parts: Iterable[NDArray[Any]]) -> NDArray[Any]:
    """Return each of the parts' numbers once, sorted."""
    numbers = in_order(parts)
    [later] = blockwise(lambda own, before: (own[own != before],), numbers[1:], numbers[:-1])
    return collect([(numbers[:1],), (later,)]).columns[0]


def summed(parts: Iterable[Sequence[NDArray[Any]]]) -> Columns:
    """Return each of the parts' keys once, sorted, and the sum of the values that came with it."""

    def ordered(keys: NDArray[Any], values: NDArray[Any]) -> Columns:
        order = np.argsort(keys, kind="stable")
        return keys[order], values[order]

    runs = collect(ordered(*part) for part in parts)
    sample = np.sort(runs.columns[0][::_SAMPLED])
    cuts = np.unique(sample[:: ROWS_AT_ONCE // _SAMPLED + 1])[1:]
    places = [[0, *runs[at][0].searchsorted(cuts), None] for at in range(len(runs))]

    def merged(cut: int) -> Columns:
        pieces = (
            [own[slice(*ends[cut : cut + 2])] for own in runs[at]] for at, ends in enumerate(places)
        )
        keys, values = ordered(*map(np.concatenate, zip(*pieces, strict=True)))
        starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
        return keys[starts], np.add.reduceat(values, starts, dtype=values.dtype)

    return collect(map(merged, range(len(cuts) + 1))).columns


def map_shards(
    function: Callable[..., Columns],
    tasks: Iterable[Any],
    *shared: Any,
    name: str,
    total: int,
    division: int = 0,
) -> Shards:
    """Collect what `map_tasks` gives. Within `resuming`, no finished task is done again.

    `division` tells apart the ways in which the same work may be divided into tasks.
    """
    stages = _stages.get()
    stem = stages and f"{next(stages)}-{division}"
    if not stem or total <= 1:
        return collect(map_tasks(function, tasks, *shared, name=name, total=total))
    with ExitStack() as stack:
        files: dict[int | str, IO[bytes]] = {}

        def file(column: int | str) -> IO[bytes]:
            if column not in files:
                (path := Path(f"{stem}-{column}")).touch()
                files[column] = stack.enter_context(path.open("r+b"))
            return files[column]

        done = _finished(file)
        tasks, total = islice(tasks, len(done), None), total - len(done)
        found = map_tasks(function, tasks, *shared, name=name, total=total)
        return _written(found, file, done, journal=file("journal"))


@contextmanager
def resuming(folder: Path, digest: str) -> Iterator[None]:
    """Within this, shards stay in `folder` until the caller deletes them.

    `digest` stands for all that decides them. The shards of any other are deleted.
    """
    stem = f"{_UNFINISHED}-{digest}"
    for file in folder.glob(f"{_UNFINISHED}-*"):
        if not file.name.startswith(stem):
            file.unlink()
    token = _stages.set(folder / f"{stem}-{number}" for number in count())
    try:
        yield
    finally:
        _stages.reset(token)


def file_of(array: NDArray[Any]) -> Path | None:
    """Return the file in NumPy's format that holds just this array, if it has a name."""
    whole = array.base
    if isinstance(whole, np.memmap) and whole.filename and whole.offset == _HEADER:
        return Path(whole.filename) if whole.shape == array.shape else None
    return None


_Entry = list[tuple[str, list[int], int]]
"""A line of the journal: for each of a shard's arrays, its type, its shape and its checksum."""


def _finished(file: Callable[[Any], IO[bytes]]) -> list[_Entry]:
    """Return the entries of the shards that were written whole, and forget any others."""
    done: list[_Entry] = []
    journal, end, places = file("journal"), 0, dict[int, int]()
    with suppress(ValueError, TypeError):
        for line in journal:
            entry = json.loads(line[:-1])
            for at, (dtype, shape, checksum) in enumerate(entry):
                file(at).seek(places.get(at, _HEADER))
                if zlib.crc32(file(at).read(_size(dtype, shape))) != checksum:
                    raise ValueError
                places[at] = file(at).tell()
            done.append(entry)
            end += len(line)
    journal.truncate(journal.seek(end))
    return done


def _size(dtype: str, shape: Sequence[int]) -> int:
    return math.prod(shape) * np.dtype(dtype).itemsize


def _written(
    parts: Iterable[Sequence[NDArray[Any]]],
    file: Callable[[int], IO[bytes]],
    done: list[_Entry],
    journal: IO[bytes] | None = None,
) -> Shards:
    """Append the parts to each column's file, after the shards that are `done`, and map them."""
    ends = {
        at: _HEADER + sum(_size(dtype, shape) for dtype, shape, _ in column)
        for at, column in enumerate(zip(*done, strict=True))
    }
    for part in parts:
        entry: _Entry = []
        for at, array in enumerate(map(np.ascontiguousarray, part)):
            file(at).seek(ends.get(at, _HEADER))
            file(at).write(array.data)
            file(at).flush()
            ends[at] = file(at).tell()
            entry.append(
                (array.dtype.str, [*array.shape], zlib.crc32(array.data) if journal else 0)
            )
        done.append(entry)
        if journal:
            journal.write(json.dumps(entry).encode() + b"\n")
            journal.flush()
    sizes = [[shape[0] for _, shape, _ in entry] for entry in done]
    columns = (
        _mapped(file(at), dtype, (sum(own[at] for own in sizes), *shape[1:]))
        for at, (dtype, shape, _) in enumerate(done[0])
    )
    return Shards.of(columns, sizes)


def _mapped(file: IO[bytes], dtype: str, shape: tuple[int, ...]) -> NDArray[Any]:
    if not math.prod(shape):
        return np.empty(shape, dtype)
    file.seek(0)
    header = {"descr": dtype, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    file.flush()
    return np.asarray(np.memmap(file, dtype, "r+", _HEADER, shape))
