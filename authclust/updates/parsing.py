"""Parse new texts and stage their nodes, in the background if there are many."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby, takewhile
from operator import attrgetter

from authclust.core.spool import Lazy
from authclust.graph.writer import Properties, Writer
from authclust.linking import blocks
from authclust.state.texts import Texts
from authclust.text import worker
from authclust.text.scripts import UNSPACED_LANGUAGES
from authclust.text.tokens import parse_joined
from authclust.updates.plan import Incoming

# Fewer texts are parsed in less time than a second process takes to start.
_MANY = 1_000
_TEXTS_A_TASK = 250


def nodes(
    items: Sequence[Incoming], texts: Texts, pipeline: str | None, parser: worker.Parse
) -> Iterator[Properties]:
    """The properties of each one's node, which `texts` is told of."""
    # Rare languages go first, so that their tables are loaded before linking needs the memory.
    counts = Counter(item.entry.language for item in items)
    ordered = sorted(items, key=lambda item: (counts[item.entry.language], item.entry.language))
    for language, group in groupby(ordered, key=lambda item: item.entry.language):
        batch = list(group)
        given = Lazy(attrgetter("text"), batch)
        parses = parser(given, language=language, pipeline=pipeline)
        for item, parsed in zip(batch, parses, strict=True):
            text = item.text
            spaced = (parsed["tokens"] or "") if language in UNSPACED_LANGUAGES else text
            own = {"id": item.entry.id, "text": text, "words": len(spaced.split())}
            texts.remember(item.entry, text, parsed)
            yield {**item.properties, **own, **parsed}


def first_cluster(id_: str, reference: bool) -> str | None:
    """A document is staged as a cluster of its own, which spares a write if it stays one."""
    return None if reference else id_


@contextmanager
def staging(
    writer: Writer, items: Sequence[Incoming], texts: Texts, pipeline: str | None
) -> Iterator[None]:
    """The nodes are staged by the end of the block. Methods that need no tokens may run in it."""

    stopped = threading.Event()

    def stage(parser: worker.Parse) -> None:
        made = takewhile(lambda _: not stopped.is_set(), nodes(items, texts, pipeline, parser))
        name, references = writer.head.name, {i.entry.id for i in items if i.entry.reference}
        staged = (
            node | {"corpus": name, "cluster": first_cluster(node["id"], node["id"] in references)}
            for node in made
        )
        writer.stage_nodes(staged, count=len(items))

    def stage_on_cluster(cluster: blocks.Executor) -> None:
        blocks.executor.set(cluster)
        stage(_parse_in_tasks)

    cluster = blocks.executor.get(None)
    if len(items) < _MANY:
        stage(_parse_in_tasks if cluster else parse_joined)
        yield
        return
    for item in items:
        texts.remember(item.entry, item.text, {})
    if cluster:
        with ThreadPoolExecutor(1) as pool:
            texts.parsing = pool.submit(stage_on_cluster, cluster)
            try:
                yield
                texts.await_tokens()
            finally:
                stopped.set()
        return
    with ThreadPoolExecutor(1) as pool, worker.parser() as (parser, end):
        texts.parsing = pool.submit(stage, parser)
        # Its tables for many languages can take a gigabyte, which linking needs next.
        texts.parsing.add_done_callback(lambda _: end())
        yield
        texts.await_tokens()


def _parse_in_tasks(
    texts: Sequence[str], *, language: str, pipeline: str | None
) -> Iterator[dict[str, str | None]]:
    tasks = Lazy(texts.__getitem__, blocks.slices(len(texts), _TEXTS_A_TASK))
    # Even one text needs its language's tables, which take seconds to load.
    for parsed in blocks.map_tasks(
        _parsed, tasks, language, pipeline, name="Parsing", total=len(tasks), heavy=True
    ):
        yield from parsed


def _parsed(texts: list[str], language: str, pipeline: str | None) -> list[dict[str, str | None]]:
    return list(parse_joined(texts, language=language, pipeline=pipeline))
