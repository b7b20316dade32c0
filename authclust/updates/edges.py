"""Decided sections as edges, between documents or between the groups of a field."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from authclust.graph.edges import Edges, NodeId
from authclust.graph.queries import CUSTOM_TYPE, GROUP_TYPE, SHARED_TYPE, link_type
from authclust.linking.blocks import slices
from authclust.linking.pairs import BoolArray, Ints, Pairs
from authclust.state.sections import Section

_EDGES_AT_ONCE = 50_000


def edges_of(
    section: Section, method: str, field: str | None, *, but: Section | None = None
) -> Iterator[Edges]:
    """Yield a section's edges, less those that the section of the revision next to it has too."""
    ids = np.array(section.ids, object)

    def nodes(positions: Ints) -> Sequence[NodeId]:
        names: list[str] = ids[positions].tolist()
        return [(field, value) for value in names] if field else names

    type_ = GROUP_TYPE if field else link_type(method)
    pairs, accepted = section.linked.pairs, section.accepted
    if but:
        pairs, accepted = _unlike(pairs, accepted, but.linked.pairs, but.accepted)
    for block in slices(len(pairs), _EDGES_AT_ONCE):
        own = pairs[block]
        properties = {"score": own.score.tolist(), **_decision(own, accepted[block])}
        properties |= {name: column.tolist() for name, column in own.details.items()}
        if type_ == CUSTOM_TYPE:
            properties["method"] = [method] * len(own)
        yield Edges(type_, nodes(own.first), nodes(own.second), properties)

    shared, accepted = section.linked.shared, section.copies_accepted
    if but:
        shared, accepted = _unlike(shared, accepted, but.linked.shared, but.copies_accepted)
    for block in slices(len(shared), _EDGES_AT_ONCE):
        own = shared[block]
        forward = own.details["first_holds"] > 0
        yield Edges(
            "GROUP_SHARES_TEXT" if field else SHARED_TYPE,
            nodes(np.where(forward, own.first, own.second)),
            nodes(np.where(forward, own.second, own.first)),
            {
                "share": own.score.tolist(),
                "words": own.details["words"].astype(int).tolist(),
                "copy": own.proposed.tolist(),
                **_decision(own, accepted[block]),
            },
        )


def _decision(pairs: Pairs, accepted: BoolArray) -> dict[str, list[Any]]:
    """`overruled` marks the few links that would join their ends, were it not for a verdict."""
    overruled = pairs.proposed & ~accepted
    marks = {"overruled": [flag or None for flag in overruled.tolist()]} if overruled.any() else {}
    return {"accepted": accepted.tolist(), **marks}


def _unlike(
    pairs: Pairs, accepted: BoolArray, others: Pairs, theirs: BoolArray
) -> tuple[Pairs, BoolArray]:
    _, here, there = np.intersect1d(
        pairs.keys(), others.keys(), assume_unique=True, return_indices=True
    )
    unlike = np.ones(len(pairs), bool)
    unlike[here] = (accepted[here] != theirs[there]) | (pairs.score[here] != others.score[there])
    unlike[here] |= pairs.proposed[here] != others.proposed[there]
    return pairs[unlike], accepted[unlike]
