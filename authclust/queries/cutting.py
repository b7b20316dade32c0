"""Clusters for a user who knows how many authors there are."""

import numpy as np

from authclust.graph.groups import GroupView
from authclust.graph.queries import SHARED_TYPE, joining_types
from authclust.graph.view import View
from authclust.linking.cutting import cut_into
from authclust.state.verdicts import Rules


def cut(source: View | GroupView, method: str, authors: int) -> list[list[str]]:
    """Exactly `authors` clusters, from the stored links, largest first."""
    if isinstance(source, GroupView):
        ids, links, copies = sorted(source.groups()), source.links(), []
    else:
        # Ties are broken by position, so the order must not depend on the documents' names.
        entries = sorted(source.index.values(), key=lambda entry: (entry.sha256, entry.id))
        ids, links = [entry.id for entry in entries if not entry.reference], source.links(method)
        copies = source.accepted_copies() if SHARED_TYPE in joining_types(method) else []
    at, rules = {id_: at for at, id_ in enumerate(ids)}, Rules.of(source.verdicts().values())
    labels = cut_into(
        authors,
        np.array([at[link.document1] for link in links], np.int64),
        np.array([at[link.document2] for link in links], np.int64),
        np.array([link.score for link in links], float),
        len(ids),
        same=[(at[a], at[b]) for a, b in (*rules.same, *copies)],
        different=[(at[a], at[b]) for a, b in rules.different],
    )
    members: dict[int, list[str]] = {}
    for id_, label in sorted(zip(ids, labels.tolist(), strict=True)):
        members.setdefault(label, []).append(id_)
    return sorted(members.values(), key=lambda own: (-len(own), own[0]))
