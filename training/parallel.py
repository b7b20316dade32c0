"""Share work among the cores, in forked processes that see all of this one's data."""

import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

Result = TypeVar("Result")

_tasks: Sequence[Callable[[], Any]] = ()


def in_parallel(tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """Return the tasks' results, in order. Each must have a random generator of its own."""
    global _tasks
    _tasks = tasks
    try:
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
            return list(pool.map(_run, range(len(tasks))))
    finally:
        _tasks = ()


def _run(number: int) -> Any:
    # The matrices are small, so more threads only wait for each other.
    with threadpool_limits(1):
        return _tasks[number]()
