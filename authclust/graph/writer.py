"""Changing a corpus so that a kill at any moment leaves the old state or the new one.

New documents and the next generation of links are first written where no query looks. One
transaction, the switch, then makes them current, and a sweep deletes what they replace.
"""

import json
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from authclust.core.errors import AuthclustError, ConflictError
from authclust.core.progress import stage
from authclust.graph import batches, local, schema
from authclust.graph.client import Client, Rows, TimedOut, Transaction
from authclust.graph.connection import access, connect
from authclust.graph.edges import Edges, NodeId
from authclust.graph.head import Head, NoSuchCorpus, create_head, read_head
from authclust.graph.history import KEPT_REVISIONS, Revision
from authclust.graph.migration import migrate
from authclust.graph.view import View

Result = TypeVar("Result")
Properties = dict[str, Any]

_SWEPT_DOCUMENTS = 1_000
_SWEPT_EDGES = 20_000
_ADMITTED_AT_ONCE = 60_000
_TIMES = ("added_at", "stored_at")


@dataclass(frozen=True, kw_only=True)
class Switch:
    """The changes that one transaction makes current."""

    head: Head
    label: Literal["Document", "Group"] = "Document"
    admitted: Sequence[NodeId] = ()
    """Staged nodes, which get that label."""
    retired: Sequence[NodeId] = ()
    rewritten: Sequence[Properties] = ()
    """Stored documents with a new text."""
    replaced: Sequence[str] = ()
    """Those of them whose new text is another one, and which so leave their groups."""
    relabelled: Sequence[Properties] = ()
    """Documents with a new cluster, source or metadata."""
    deleted_edges: Sequence[Edges] = ()
    created_edges: Sequence[Edges] = ()
    redecided_edges: Sequence[Edges] = ()
    """Stored links whose properties are set, and whose scores stay."""
    history: Sequence[Revision] = ()
    verdicts: Sequence[Properties] = ()
    """One with an `element` is stored already, and only gets its state."""
    deleted_verdicts: Sequence[tuple[NodeId, str]] = ()
    """The first end and the element id of each verdict that lapses."""
    records: Mapping[str, Sequence[Properties]] = field(default_factory=dict)
    """By label, new nodes that record the corpus's past, such as lapsed verdicts."""
    readmitted: Sequence[tuple[str, str]] = ()
    """The id and the hash of each removed document that comes back."""


class Writer(View):
    """The corpus as seen by the one process that holds its write lock.

    Before its first write it marks the Corpus node with a token, which it clears at the end. So a
    mark that is found later tells of a writer that died, and a refused change leaves none.
    """

    def __init__(self, client: Client, head: Head, *, interrupted: bool) -> None:
        super().__init__(client, head)
        self.interrupted = interrupted
        self.written = False
        self.token = head.writer
        self._marking = threading.Lock()

    def transact(self, work: Callable[[Transaction], Result]) -> Result:
        """Commit `work` only if the mark is still this writer's, as the lock may have been lost."""
        name = self.head.name
        with self._marking:
            self.written = True
            if self.token is None:
                self.token = uuid.uuid4().hex
                mark = {"corpus": name, "revision": self.head.revision, "writer": self.token}
                self.client.write(lambda tx: tx.run("store/corpus_mark", **mark))

        def fenced(transaction: Transaction) -> Result:
            result = work(transaction)
            if transaction.run("store/fence", corpus=name) != [[self.token]]:
                raise ConflictError(
                    f"Something else changed the corpus {name!r} meanwhile; "
                    "nothing stored is lost, so repeat the command."
                )
            return result

        return self.client.write(fenced)

    def write(self, name: str, /, **parameters: Any) -> Rows:
        return self.transact(lambda tx: tx.run(name, corpus=self.head.name, **parameters))

    def stage_nodes(self, nodes: Iterable[Properties], *, count: int) -> None:
        sent = ({**n, **{key: n[key].isoformat() for key in _TIMES if key in n}} for n in nodes)
        weighed = ((node, batches.weight(sent=len(node.get("text", "")))) for node in sent)
        runs = ((len(batch), {"nodes": batch}) for batch in batches.batches(weighed))
        self._stream("Parsing and storing", "store/nodes_stage", runs, count)

    def stage_edges(self, edges: Iterable[Edges], *, generation: int, count: int) -> None:
        runs = (batch for part in edges for batch in part.batches(generation))
        # The server prepares one batch while it commits another. The fence makes commits take
        # turns, so they cannot deadlock.
        self._stream("Storing links", "store/edges_create", runs, count, at_once=2)

    def _stream(
        self,
        title: str,
        name: str,
        runs: Iterable[tuple[int, Properties]],
        total: int,
        at_once: int = 1,
    ) -> None:
        """The server writes so many batches while Python prepares the next."""
        with stage(title, total) as advance, ThreadPoolExecutor(at_once) as pool:
            running: deque[Future[Rows]] = deque()
            for size, parameters in runs:
                if len(running) == at_once:
                    running.popleft().result()
                running.append(pool.submit(self.write, name, **parameters))
                advance(size)
            for last in running:
                last.result()

    def switch(self, switch: Switch) -> None:
        updates = self._update_early([*switch.rewritten, *switch.relabelled], set(switch.admitted))
        admitted, old = self._admit_early(switch), self.head
        head = replace(
            switch.head, revision=max(old.revision, switch.head.revision) + 1, stale=False
        )
        generation = head.generation if switch.label == "Document" else head.group_generation

        def work(transaction: Transaction) -> None:
            def run(name: str, key: str, items: Sequence[Any], **more: Any) -> None:
                if items:
                    transaction.run(f"store/{name}", corpus=head.name, **{key: list(items)}, **more)

            run("nodes_admit", "ids", admitted, label=switch.label)
            run("nodes_update", "nodes", updates)
            run("memberships_delete", "ids", switch.replaced)
            run("verdicts_delete", "verdicts", switch.deleted_verdicts)
            run("removals_delete", "removals", switch.readmitted)
            for label, records in switch.records.items():
                run("records_create", "records", records, label=label)
            if head.options() != old.options() or not old.revision:
                options = json.dumps(head.options())
                transaction.run("store/options_set", corpus=head.name, options=options)
            run("verdicts_create", "verdicts", [v for v in switch.verdicts if not v["element"]])
            run("verdicts_settle", "verdicts", [v for v in switch.verdicts if v["element"]])
            run("nodes_retire", "ids", switch.retired)
            run("revisions_forget", "ids", switch.retired)
            for edges in switch.deleted_edges:
                run("edges_delete", "ends", edges.ends(), type=edges.type)
            for edges in switch.created_edges:
                for _, parameters in edges.batches(generation):
                    transaction.run("store/edges_create", corpus=head.name, **parameters)
            for edges in switch.redecided_edges:
                run("edges_update", "edges", edges.rows(), type=edges.type)
            history = [revision.properties() for revision in switch.history]
            run("revisions_create", "revisions", history, number=head.revision, kept=KEPT_REVISIONS)
            properties = replace(head, writer=self.token).properties()
            transaction.run("store/corpus_set", corpus=head.name, properties=properties)

        with stage("Switching to the new links"):
            self.transact(work)
        self.head = head
        for cached in ("index", "counts", "decisions"):
            vars(self).pop(cached, None)
        if (old.revision or old.documents) and _generations(head) != _generations(old):
            self.sweep()
        else:
            self._delete_nodes(switch.retired)

    def set_options(self, head: Head, query: str | None = None, **parameters: Any) -> None:
        """Store options on which no score depends, with a query. This makes no new revision."""

        def work(transaction: Transaction) -> None:
            if query:
                transaction.run(query, corpus=head.name, **parameters)
            properties = replace(head, writer=self.token).properties()
            transaction.run(
                "store/options_set", corpus=head.name, options=json.dumps(head.options())
            )
            transaction.run("store/corpus_set", corpus=head.name, properties=properties)

        self.transact(work)
        self.head = head

    def _admit_early(self, switch: Switch) -> Sequence[NodeId]:
        """Admit now the nodes that would overfill the switch's transaction. Returns the rest."""
        ids = switch.admitted
        while len(ids) > _ADMITTED_AT_ONCE:
            self._mark_stale()
            self.write("store/nodes_admit", ids=list(ids[:_ADMITTED_AT_ONCE]), label=switch.label)
            ids = ids[_ADMITTED_AT_ONCE:]
        return ids

    def _update_early(self, updates: list[Properties], staged: set[NodeId]) -> list[Properties]:
        """Write now what would overfill the switch's transaction. Returns the rest."""
        sizes = self.sizes([node["id"] for node in updates])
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

    def sweep(self) -> None:
        """Delete what is no part of the current revision."""
        nodes = self.read("store/node_ids")
        self._delete_edges([id_ for id_, _ in nodes], keep=_generations(self.head))
        self._delete_nodes([id_ for id_, pending in nodes if pending])

    def drop(self) -> None:
        everything = [id_ for id_, _ in self.read("store/node_ids")]
        if len(everything) > _SWEPT_EDGES**0.5:  # fewer go in one transaction, links and all
            self._mark_stale()
            self._delete_edges(everything, keep=dict.fromkeys(_generations(self.head), -1))
        self._delete_nodes(everything)

        def delete_the_rest(transaction: Transaction) -> None:
            name = self.head.name
            if transaction.run("store/corpus_delete", corpus=name, writer=self.token) == [[1]]:
                transaction.run("store/records_delete", corpus=name)

        self.client.write(delete_the_rest)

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
        weights = (batches.weight(stored=size) for size in self.sizes(ids))
        for batch in batches.batches(zip(ids, weights, strict=True)):
            self.write("store/nodes_delete", ids=batch)


def _generations(head: Head) -> dict[str, int]:
    return {"generation": head.generation, "group_generation": head.group_generation}


def refuse_read_only() -> None:
    if access().read_only:
        raise ConflictError("This would write to the graph, and the corpus is open read-only.")


@contextmanager
def writing(name: str, *, create: bool = False) -> Iterator[Writer]:
    """Wait for the corpus's write lock, and first clear up after a writer that died."""
    refuse_read_only()
    client = connect()
    local.require_room(client)
    schema.ensure_constraints(client, schema.CORPORA)

    def set_mark(token: str | None) -> None:
        properties = {"writer": token}
        client.write(lambda tx: tx.run("store/corpus_set", corpus=name, properties=properties))

    with _locked(client, name):
        head = read_head(client, name)
        interrupted = bool(head and head.writer)
        if head and (interrupted or head.schema < schema.VERSION):
            set_mark(uuid.uuid4().hex)
            # Read again: a dying writer's last commit may have landed before the mark did.
            head = read_head(client, name)
        elif create and not head:
            # A corpus of this name that was deleted by hand may have left its past behind.
            client.write(lambda tx: tx.run("store/records_delete", corpus=name))
            create_head(client, head := Head(name=name, writer=uuid.uuid4().hex))
        if head is None:
            raise NoSuchCorpus(name)
        writer = Writer(client, head, interrupted=interrupted)
        if interrupted:
            writer.sweep()
        if head.schema < schema.VERSION:
            with stage("Upgrading the corpus"):
                migrate(writer, writer.write)
            writer = Writer(client, read_head(client, name) or head, interrupted=interrupted)
        writer.written = False
        try:
            yield writer
        except AuthclustError:
            if writer.token and not writer.written:
                with suppress(AuthclustError):  # the first error is the one to report
                    set_mark(None)
            raise
        if writer.token:
            set_mark(None)


@contextmanager
def _locked(client: Client, name: str) -> Iterator[None]:
    with client.uncommitted() as lock:
        with stage("Waiting for other writers"):
            if timeout := access().timeout:
                # The time limit must not bind the transaction that goes on to hold the lock.
                try:
                    with client.uncommitted(timeout=timeout) as trial:
                        trial.run("store/lock", corpus=name)
                except TimedOut as error:
                    raise ConflictError(
                        f"Another change to the corpus {name!r} is under way; try again later."
                    ) from error
            lock.run("store/lock", corpus=name)
        yield
