"""Run the heavy stages block by block: on this machine's cores, or on a Dask cluster.

Results come back in order, and blocks never depend on the number of cores or workers, so every
way of running gives the same answer.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, Protocol, TypeVar

from threadpoolctl import ThreadpoolController

from authclust.core.progress import stage
from authclust.core.system import release_memory

Result = TypeVar("Result")

# Each thread holds one block, so the cap bounds memory on large machines.
_WORKERS = min(os.cpu_count() or 1, 8)
_TASKS_A_RELEASE = 32

Submit = Callable[[Any], Callable[[], Any]]
"""Starts the work on one task, and returns a function that waits for its result."""


@dataclass(frozen=True, eq=False)
class Held(Generic[Result]):
    """Data that many tasks name. A cluster is sent it once, and its workers hold it."""

    get: Callable[[], Result]


class Executor(Protocol):
    def __call__(
        self, function: Callable[..., Any], shared: Sequence[Any]
    ) -> AbstractContextManager[tuple[Submit, int]]:
        """Give a way to submit tasks, and the number of tasks to keep under way."""


@cache
def thread_pools() -> Any:
    return ThreadpoolController()


@contextmanager
def _threads(function: Callable[..., Any], shared: Sequence[Any]) -> Iterator[tuple[Submit, int]]:
    with thread_pools().limit(limits=1, user_api="blas"), ThreadPoolExecutor(_WORKERS) as pool:
        yield lambda task: pool.submit(function, task, *shared).result, _WORKERS


executor: ContextVar[Executor] = ContextVar("executor", default=_threads)
"""Where `map_tasks` runs. `scheduler.on_scheduler` sets it to a Dask cluster."""
held_bytes: ContextVar[int] = ContextVar("held_bytes", default=1 << 30)
"""How large one `Held` should be. A task may need two in memory at once."""


def slices(rows: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def map_tasks(
    function: Callable[..., Result],
    tasks: Iterable[Any],
    *shared: Any,
    name: str,
    total: int,
    heavy: bool = False,
) -> Iterator[Result]:
    """Yield `function(task, *shared)` for each of `total` tasks, in order.

    The function must be defined at the top of a module and change none of its arguments, since
    it may run on another machine. `shared` is sent to each worker once, and a task only to one.
    A lone task is done here, unless it is `heavy`.
    """
    return _mapped(executor.get(), function, tasks, shared, name, total, heavy)


def map_blocks(
    work: Callable[[slice], Result], rows: int, *, size: int, name: str
) -> Iterator[Result]:
    """Yield `work` of each block of rows, in order. It runs on this machine's threads."""
    blocks = slices(rows, size)
    return _mapped(_threads, work, blocks, (), name, len(blocks))


def _mapped(
    run: Executor,
    function: Callable[..., Result],
    tasks: Iterable[Any],
    shared: Sequence[Any],
    name: str,
    total: int,
    heavy: bool = False,
) -> Iterator[Result]:
    if total <= 1 and not heavy:
        yield from (function(task, *shared) for task in tasks)
        return
    with stage(name, total) as advance, run(function, shared) as (submit, ahead):
        # Few tasks are queued, which bounds memory and lets Ctrl-C end the work soon.
        running: deque[Callable[[], Result]] = deque()
        for number, task in enumerate(tasks, 1):
            running.append(submit(task))
            if number % _TASKS_A_RELEASE == 0:
                release_memory()
            if len(running) > ahead:
                yield running.popleft()()
                advance(1)
        while running:
            yield running.popleft()()
            advance(1)
    if total >= _TASKS_A_RELEASE:
        release_memory()
