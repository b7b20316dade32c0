"""Long work announces its stages here; whoever cares (a progress bar, a benchmark) listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Listener = Callable[[str, int | None], AbstractContextManager[Advance]]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def stage(name: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Mark a stage of `total` steps. The value of the `with` reports steps as they are done."""
    listener = _listener.get()
    return listener(name, total) if listener else nullcontext(lambda _steps: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
