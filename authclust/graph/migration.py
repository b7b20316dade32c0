"""From schema 1 to 2. Both of the releases that wrote schema 1 may have written to one corpus.

The migration runs under the write lock. It is safe to run again, since it may be killed before the
new version is recorded.
"""

import json
from collections.abc import Callable
from typing import Any

from authclust.core.records import SURE, Verdict
from authclust.graph import batches
from authclust.graph.groups import GroupView, grouped_fields
from authclust.graph.values import as_uploaded
from authclust.graph.view import View


def migrate(view: View, write: Callable[..., object]) -> None:
    """Bring the corpus to schema 2. `write` runs a query file with its parameters."""
    head = view.head
    groups = [v for f in grouped_fields(view) for v in GroupView(view, f).verdicts().values()]
    nodes = [*_sure_clusters(view), *_uploads(view)]
    sizes = view.sizes([node["id"] for node in nodes])
    weights = (batches.weight(stored=size) for size in sizes)
    for batch in batches.batches(zip(nodes, weights, strict=True)):
        write("store/nodes_update", nodes=batch)
    write("store/options_set", options=json.dumps(head.options()))
    properties: dict[str, Any] = {
        "schema": 2,
        "sure": None,
        "group_verdicts": sum(verdict.state == "current" for verdict in groups),
    }
    # Only the second release recorded a version for groups. The first did not mark the links that
    # a verdict overruled, which only linking again can tell, nor keep what the second had added.
    if "groups" not in head.versions:
        properties |= {"strongest": [], "group_snapshot": None}
        properties["stale"] = head.stale or any(map(_overrules, view.verdicts().values()))
    if any(map(_overrules, groups)):
        properties["groups_stale"] = True
    write("store/corpus_set", properties=properties)


def _overrules(verdict: Verdict) -> bool:
    return (verdict.kind, verdict.state) == ("different", "current")


def _sure_clusters(view: View) -> list[dict[str, Any]]:
    clusters = view.clusters(view.head.methods[0], min_score=SURE)
    names = {id_: ids[0] for ids in clusters if len(ids) > 1 for id_ in ids}
    return [
        {"id": id_, "sure_cluster": names.get(id_)}
        for id_, entry in view.index.items()
        if entry.sure_cluster != names.get(id_)
    ]


def _uploads(view: View) -> list[dict[str, Any]]:
    ids = [id_ for id_, entry in view.index.items() if as_uploaded(entry.file) != entry.file]
    return [
        {
            "id": found["id"],
            "file": as_uploaded(found["file"]),
            "source": as_uploaded(found["source"]),
        }
        for found in view.properties(ids, ["file", "source"])
    ]
