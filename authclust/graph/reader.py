"""Reading a corpus while others write to it."""

from collections.abc import Callable
from typing import TypeVar

from authclust.core.errors import AuthclustError
from authclust.graph import schema
from authclust.graph.connection import Connection, Vanished, connect
from authclust.graph.head import Head, read_head
from authclust.graph.view import View

Result = TypeVar("Result")


class NoSuchCorpus(AuthclustError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"There is no corpus {name!r}; `authclust corpora` lists those there are, and "
            "`authclust ingest` makes one."
        )


def corpus_names(connection: Connection) -> list[str]:
    return [name for (name,) in connection.read("store/corpus_names")]


def read(name: str, question: Callable[[View], Result]) -> Result:
    """Answer from one revision. Neo4j shows commits to a read under way, so such a read repeats."""
    connection = connect()
    head = read_head(connection, name)
    while head is not None:
        if head.schema < schema.VERSION:
            from authclust.graph.writer import writing

            with writing(name) as writer:
                head = writer.head
        try:
            result = question(View(connection, head))
        except Vanished:
            head = read_head(connection, name)
            continue
        before, head = head, read_head(connection, name)
        if head and _state(head) == _state(before):
            return result
    raise NoSuchCorpus(name)


def _state(head: Head) -> tuple[object, ...]:
    return head.uid, head.revision, head.stale
