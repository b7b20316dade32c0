"""Changing a corpus so that a kill at any moment leaves the old state or the new one.

New documents and the next generation of links are first written where no query looks. One
transaction, the switch, then makes them current, and a sweep deletes what they replace.
"""

import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from authclust.core.errors import AuthclustError
from authclust.core.progress import stage
from authclust.graph import batches, schema
from authclust.graph.connection import Connection, Rows, Transaction, connect
from authclust.graph.edges import Edges, NodeId
from authclust.graph.head import Head, create_head, read_head
from authclust.graph.reader import NoSuchCorpus
from authclust.graph.view import View

Result = TypeVar("Result")
Properties = dict[str, Any]

_SWEPT_DOCUMENTS = 1_000
_SWEPT_EDGES = 20_000


@dataclass(frozen=True, kw_only=True)
class Switch:
    """Everything that becomes true at once."""

    head: Head
    label: Literal["Document", "Group"] = "Document"
    admitted: Sequence[NodeId] = ()
    """Staged nodes, which get that label."""
    retired: Sequence[NodeId] = ()
    rewritten: Sequence[Properties] = ()
    """Stored documents with a new text."""
    relabelled: Sequence[Properties] = ()
    """Documents with a new cluster, source or metadata."""
    deleted_edges: Sequence[Edges] = ()
    created_edges: Sequence[Edges] = ()
    verdicts: Sequence[Properties] = ()
    """One with an `element` is stored already, and only gets its state."""


class Writer(View):
    """The corpus as seen by the one process whose turn it is to change it."""

    def __init__(self, connection: Connection, head: Head, *, interrupted: bool) -> None:
        super().__init__(connection, head)
        self.interrupted = interrupted

    def transact(self, work: Callable[[Transaction], Result]) -> Result:
        def fenced(transaction: Transaction) -> Result:
            result = work(transaction)
            if transaction.run("store/fence", corpus=self.head.name) != [[self.head.writer]]:
                raise AuthclustError(
                    f"Something else changed the corpus {self.head.name!r} meanwhile; "
                    "nothing stored is lost, so repeat the command."
                )
            return result

        return self.connection.write(fenced)

    def write(self, name: str, /, **parameters: Any) -> Rows:
        return self.transact(lambda tx: tx.run(name, corpus=self.head.name, **parameters))

    def stage_nodes(self, nodes: Iterable[Properties], *, count: int) -> None:
        weighed = ((node, batches.weight(sent=len(node.get("text", "")))) for node in nodes)
        runs = ((len(batch), {"nodes": batch}) for batch in batches.batches(weighed))
        self._stream("Parsing and storing", "store/nodes_stage", runs, count)

    def stage_edges(self, edges: Sequence[Edges], *, generation: int) -> None:
        runs = (batch for part in edges for batch in part.batches(generation))
        self._stream("Storing links", "store/edges_create", runs, sum(map(len, edges)))

    def _stream(
        self, title: str, name: str, runs: Iterable[tuple[int, Properties]], total: int
    ) -> None:
        """The server writes one batch while Python prepares the next."""
        with stage(title, total) as advance, ThreadPoolExecutor(1) as pool:
            running: Future[Rows] | None = None
            for size, parameters in runs:
                if running:
                    running.result()
                running = pool.submit(self.write, name, **parameters)
                advance(size)
            if running:
                running.result()

    def switch(self, switch: Switch) -> None:
        updates = self._update_early([*switch.rewritten, *switch.relabelled], set(switch.admitted))
        old = self.head
        head = replace(switch.head, revision=old.revision + 1, writer=old.writer, stale=False)

        def work(transaction: Transaction) -> None:
            def run(name: str, key: str, items: Sequence[Any], **more: Any) -> None:
                if items:
                    transaction.run(f"store/{name}", corpus=head.name, **{key: list(items)}, **more)

            run("nodes_admit", "ids", switch.admitted, label=switch.label)
            run("nodes_update", "nodes", updates)
            run("verdicts_create", "verdicts", [v for v in switch.verdicts if not v["element"]])
            run("verdicts_settle", "verdicts", [v for v in switch.verdicts if v["element"]])
            run("nodes_retire", "ids", switch.retired)
            for edges in switch.deleted_edges:
                run("edges_delete", "ends", edges.ends(), type=edges.type)
            for edges in switch.created_edges:
                for _, parameters in edges.batches(head.generation):
                    transaction.run("store/edges_create", corpus=head.name, **parameters)
            transaction.run("store/corpus_set", corpus=head.name, properties=head.properties())

        with stage("Switching to the new links"):
            self.transact(work)
        self.head = head
        for cached in ("index", "counts"):
            vars(self).pop(cached, None)
        if (old.revision or old.documents) and _generations(head) != _generations(old):
            self.sweep()
        else:
            self._delete_nodes(switch.retired)

    def _update_early(self, updates: list[Properties], staged: set[NodeId]) -> list[Properties]:
        """Write now what would overfill the switch's transaction. Returns the rest."""
        sizes = self._sizes([node["id"] for node in updates])
        weighed = [
            (node, batches.weight(stored=size, sent=len(node.get("text", ""))))
            for node, size in zip(updates, sizes, strict=True)
        ]
        early = [(node, weight) for node, weight in weighed if node["id"] in staged]
        rest = [(node, weight) for node, weight in weighed if node["id"] not in staged]
        if sum(weight for _, weight in rest) > batches.ROOM:
            # These are in sight, so until the switch the links are marked stale.
            self._mark_stale()
            early, rest = weighed, []
        runs = ((len(batch), {"nodes": batch}) for batch in batches.batches(early))
        self._stream("Labelling documents", "store/nodes_update", runs, len(early))
        return [node for node, _ in rest]

    def _sizes(self, ids: Sequence[NodeId]) -> list[int]:
        return list(self.read("store/node_sizes", ids=list(ids))[0][0]) if ids else []

    def sweep(self) -> None:
        """Delete what is no part of the current revision."""
        [(everything, pending)] = self.read("store/node_ids")
        self._delete_edges(everything, keep=_generations(self.head))
        self._delete_nodes(pending)

    def drop(self) -> None:
        [(everything, _)] = self.read("store/node_ids")
        if len(everything) > _SWEPT_EDGES**0.5:  # fewer go in one transaction, links and all
            self._mark_stale()
            self._delete_edges(everything, keep=dict.fromkeys(_generations(self.head), -1))
        self._delete_nodes(everything)
        name, writer = self.head.name, self.head.writer
        self.connection.write(lambda tx: tx.run("store/corpus_delete", corpus=name, writer=writer))

    def _mark_stale(self) -> None:
        self.write("store/corpus_set", properties={"stale": True})

    def _delete_edges(self, ids: Sequence[NodeId], *, keep: Mapping[str, int]) -> None:
        with stage("Clearing old links", len(ids)) as advance:
            for start in range(0, len(ids), _SWEPT_DOCUMENTS):
                batch = ids[start : start + _SWEPT_DOCUMENTS]
                deleted = _SWEPT_EDGES
                while deleted == _SWEPT_EDGES:
                    [[deleted]] = self.write("store/edges_sweep", ids=batch, limit=deleted, **keep)
                advance(len(batch))

    def _delete_nodes(self, ids: Sequence[NodeId]) -> None:
        weights = (batches.weight(stored=size) for size in self._sizes(ids))
        for batch in batches.batches(zip(ids, weights, strict=True)):
            self.write("store/nodes_delete", ids=batch)


def _generations(head: Head) -> dict[str, int]:
    return {"generation": head.generation, "group_generation": head.group_generation}


@contextmanager
def writing(name: str, *, create: bool = False) -> Iterator[Writer]:
    """Wait for the turn to write, and first clear up after a writer that died."""
    connection = connect()
    schema.ensure_constraints(connection)
    token = uuid.uuid4().hex

    def set_writer(writer: str | None) -> None:
        properties = {"writer": writer}
        connection.write(lambda tx: tx.run("store/corpus_set", corpus=name, properties=properties))

    with connection.uncommitted() as turn:
        with stage("Waiting for other writers"):
            turn.run("store/turn", corpus=name)
        head = read_head(connection, name)
        interrupted = bool(head and head.writer)
        if head:
            set_writer(token)
            schema.migrate(connection, name, head.schema)
            # Read again: a dying writer's last commit may have landed before the claim did.
            head = read_head(connection, name)
        elif create:
            create_head(connection, head := Head(name=name, writer=token))
        if head is None:
            raise NoSuchCorpus(name)
        writer = Writer(connection, head, interrupted=interrupted)
        if interrupted:
            writer.sweep()
        yield writer
        set_writer(None)
