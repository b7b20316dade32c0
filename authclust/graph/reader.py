"""Reading a corpus while others write to it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

from authclust.core.errors import ConflictError, DiskFullError
from authclust.graph import schema
from authclust.graph.client import Client, DeletedMeanwhile, WriteForbidden
from authclust.graph.connection import access, connect
from authclust.graph.head import Head, read_head
from authclust.graph.head import NoSuchCorpus as NoSuchCorpus
from authclust.graph.view import View
from authclust.graph.writer import writing

Result = TypeVar("Result")

_ATTEMPTS = 5
_views: ContextVar[dict[tuple[object, ...], View] | None] = ContextVar("views", default=None)


def corpus_names(client: Client) -> list[str]:
    return [name for (name,) in client.read("store/corpus_names")]


def with_unapplied_verdicts() -> list[str]:
    """The corpora in which verdicts were recorded or deleted by hand. This is cheap to poll."""
    return [name for (name,) in connect().read("store/verdicts_unapplied")]


@contextmanager
def sharing_views() -> Iterator[None]:
    """Let the reads of a short block, such as one request's, count a revision's documents once."""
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
    client = connect()
    head = read_head(client, name)
    for _ in range(_ATTEMPTS):
        if head is None:
            raise NoSuchCorpus(name)
        if head.schema < schema.VERSION and not access().read_only:
            with suppress(WriteForbidden, DiskFullError), writing(name) as writer:
                head = writer.head
        before, view, shared = _state(head), View(client, head), _views.get()
        try:
            result = question(view if shared is None else shared.setdefault(before, view))
        except DeletedMeanwhile:
            head = read_head(client, name)
            continue
        head = read_head(client, name)
        if head and _state(head) == before:
            return result
    raise ConflictError(f"The corpus {name!r} kept changing while it was being read; try again.")


def _state(head: Head) -> tuple[object, ...]:
    return head.uid, head.revision, head.stale, head.schema
