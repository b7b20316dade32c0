"""Long work announces its stages here; whoever cares (a progress bar, a benchmark) listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Listener = Callable[[str, int | None], AbstractContextManager[Advance]]


def silence(_name: str, _total: int | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda _steps: None)


_listener: ContextVar[Listener] = ContextVar("listener", default=silence)


def stage(name: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Mark a stage of `total` steps. The value of the `with` reports steps as they are done."""
    return _listener.get()(name, total)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Tell `listener` of the stages that this thread or task begins in the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
