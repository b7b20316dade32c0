"""Parse new texts and stage their nodes, in the background if there are many."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby, takewhile

from authclust.graph.view import Entry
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
        given = (item.text for item in batch)
        parses = parser(given, language=language, pipeline=pipeline)
        for item, parsed in zip(batch, parses, strict=True):
            spaced = (parsed["tokens"] or "") if language in UNSPACED_LANGUAGES else item.text
            own = {"id": item.entry.id, "text": item.text, "words": len(spaced.split())}
            properties = {**item.properties, **own, **parsed}
            texts.remember(item.entry, item.text, parsed)
            yield properties


def first_cluster(entry: Entry) -> str | None:
    """A document is staged as a cluster of its own, which spares a write if it stays one."""
    return None if entry.reference else entry.id


@contextmanager
def staging(
    writer: Writer, items: Sequence[Incoming], texts: Texts, pipeline: str | None
) -> Iterator[None]:
    """The nodes are staged by the end of the block. Methods that need no tokens may run in it."""

    stopped = threading.Event()

    def stage(parser: worker.Parse) -> None:
        made = takewhile(lambda _: not stopped.is_set(), nodes(items, texts, pipeline, parser))
        name, clusters = writer.head.name, {i.entry.id: first_cluster(i.entry) for i in items}
        staged = (node | {"corpus": name, "cluster": clusters[node["id"]]} for node in made)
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
    texts: Iterable[str], *, language: str, pipeline: str | None
) -> Iterator[dict[str, str | None]]:
    every = list(texts)
    tasks = [every[part] for part in blocks.slices(len(every), _TEXTS_A_TASK)]
    for parsed in blocks.map_tasks(
        _parsed, tasks, language, pipeline, name="Parsing", total=len(tasks)
    ):
        yield from parsed


def _parsed(texts: list[str], language: str, pipeline: str | None) -> list[dict[str, str | None]]:
    return list(parse_joined(texts, language=language, pipeline=pipeline))
