"""The stored links that a method would join, around the nodes that a verdict is about."""

from collections.abc import Collection
from typing import NamedTuple

from authclust.graph.groups import GroupView
from authclust.graph.queries import GROUP_TYPE, joining_types
from authclust.graph.view import View

_BATCH = 10_000


class Node(NamedTuple):
    id: str
    """A document's id, or a group's value."""
    language: str
    sha256: str
    cluster: str | None
    sure_cluster: str | None


class Proposal(NamedTuple):
    start: str
    stop: str
    type: str
    score: float | None
    """A copy has none."""
    accepted: bool


def proposals(
    view: View, method: str, field: str | None, seeds: Collection[str] | None
) -> tuple[list[Node], list[Proposal]]:
    """The documents, or a field's groups, that `seeds` lead to, and the proposed links among them.

    Without seeds, it is all of them.
    """
    kind = {"types": [GROUP_TYPE] if field else joining_types(method), "method": method}
    if seeds is not None:
        names = seeds
    elif field:
        names = GroupView(view, field).groups()
    else:
        names = [entry.id for entry in view.index.values() if not entry.reference]
    ids = [(field, name) if field else name for name in names]
    if seeds:
        label = "Group" if field else "Document"
        ids = [id_ for (id_,) in view.read("store/reachable", ids=ids, label=label, **kind)]
    generation = view.head.group_generation if field else view.head.generation
    nodes, links = [], []
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        [(rows,)] = view.read("store/proposals", ids=batch, generation=generation, **kind)
        for *node, own in rows:
            nodes.append(Node(*node))
            links += [Proposal(node[0], *link) for link in own]
    return nodes, links
