"""Reading a corpus while others write to it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

from authclust.core.errors import AuthclustError, ConflictError, DiskFullError
from authclust.graph import schema
from authclust.graph.client import Client, DeletedMeanwhile, WriteForbidden
from authclust.graph.connection import access, connect
from authclust.graph.head import Head, read_head
from authclust.graph.head import NoSuchCorpus as NoSuchCorpus
from authclust.graph.view import View
from authclust.graph.writer import writing

Result = TypeVar("Result")

_ATTEMPTS = 5
_views: ContextVar[dict[tuple[Client, str], View] | None] = ContextVar("views", default=None)


def corpus_names(client: Client) -> list[str]:
    return [name for (name,) in client.read("store/corpus_names")]


def with_unapplied_verdicts() -> list[str]:
    """The corpora in which verdicts were recorded or deleted by hand. This is cheap to poll."""
    return [name for (name,) in connect().read("store/verdicts_unapplied")]


@contextmanager
def sharing_views() -> Iterator[None]:
    """Let the reads of a short block, such as one request's, start from the last one's view."""
    token = _views.set({})
    try:
        yield
    finally:
        _views.reset(token)


def read(name: str, question: Callable[[View], Result]) -> Result:
    """Answer from one revision.

    Neo4j shows commits to a read that is under way, so the question is asked again, a few times
    at most, if the corpus has changed by the time that it is answered.
    """
    client, shared = connect(), _views.get()
    if shared and (view := shared.get((client, name))):
        with suppress(AuthclustError):  # The view may be out of date, so this is asked again.
            result = question(view)
            if (head := read_head(client, name)) and _state(head) == _state(view.head):
                return result
    head = read_head(client, name)
    for _ in range(_ATTEMPTS):
        if head is None:
            raise NoSuchCorpus(name)
        if head.schema < schema.VERSION and not access().read_only:
            with suppress(WriteForbidden, DiskFullError), writing(name) as writer:
                head = writer.head
        view = View(client, head)
        try:
            result = question(view)
        except DeletedMeanwhile:
            head = read_head(client, name)
            continue
        head = read_head(client, name)
        if head and _state(head) == _state(view.head):
            if shared is not None:
                shared[client, name] = view
            return result
    raise ConflictError(f"The corpus {name!r} kept changing while it was being read; try again.")


def _state(head: Head) -> tuple[object, ...]:
    return head.uid, head.revision, head.stale, head.schema
