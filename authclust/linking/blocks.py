"""Work through a corpus in blocks of rows, on every core, in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from authclust.core.progress import stage

Result = TypeVar("Result")

# Each worker holds one block, so the cap bounds memory on large machines.
_WORKERS = min(os.cpu_count() or 1, 8)


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def map_blocks(
    work: Callable[[slice], Result], rows: int, *, size: int, name: str
) -> Iterator[Result]:
    """Yield `work` of each block in order. Blocks do not depend on the number of cores."""
    blocks = [slice(start, min(start + size, rows)) for start in range(0, rows, size)]
    if len(blocks) <= 1:
        yield from map(work, blocks)
        return
    with (
        stage(name, len(blocks)) as advance,
        _thread_pools().limit(limits=1, user_api="blas"),
        ThreadPoolExecutor(_WORKERS) as pool,
    ):
        # Few blocks are queued, so that Ctrl-C does not wait for the whole corpus.
        running: deque[Future[Result]] = deque()
        for block in blocks:
            running.append(pool.submit(work, block))
            if len(running) > _WORKERS:
                yield running.popleft().result()
                advance(1)
        while running:
            yield running.popleft().result()
            advance(1)
