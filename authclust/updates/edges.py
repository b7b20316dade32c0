"""Decided sections as edges, and the edges in which two revisions differ."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from authclust.graph.edges import Edges
from authclust.graph.queries import CUSTOM_TYPE, SHARED_TYPE, link_type
from authclust.linking.pairs import BoolArray, Pairs
from authclust.state.sections import Section, Sections


def edges_of(method: str, sections: Sections, *, but: Sections | None = None) -> list[Edges]:
    """The sections' edges, less those that the sections of the revision next to them have too."""
    found: list[Edges] = []
    for language, section in sections.items():
        found += _edges(method, section, (but or {}).get(language))
    return [edges for edges in found if len(edges)]


def difference(method: str, old: Sections, new: Sections) -> tuple[list[Edges], list[Edges]]:
    """The edges to delete, and those to create."""
    comparable = [language for language, section in new.items() if section.extended]
    return (
        edges_of(method, old, but={language: new[language] for language in comparable}),
        edges_of(method, new, but={language: old[language] for language in comparable}),
    )


def _edges(method: str, section: Section, other: Section | None) -> Iterator[Edges]:
    ids = np.array(section.ids, object)
    pairs, accepted = section.linked.pairs, section.accepted
    if other:
        pairs, accepted = _unlike(pairs, accepted, other.linked.pairs, other.accepted)
    properties: dict[str, list[Any]] = {
        "score": pairs.score.tolist(),
        **_decision(pairs, accepted),
    }
    properties |= {name: column.tolist() for name, column in pairs.details.items()}
    if (type_ := link_type(method)) == CUSTOM_TYPE:
        properties["method"] = [method] * len(pairs)
    yield Edges(type_, ids[pairs.first].tolist(), ids[pairs.second].tolist(), properties)

    shared, accepted = section.linked.shared, section.copies_accepted
    if other:
        shared, accepted = _unlike(shared, accepted, other.linked.shared, other.copies_accepted)
    if len(shared):
        forward = shared.details["first_holds"] > 0
        yield Edges(
            SHARED_TYPE,
            ids[np.where(forward, shared.first, shared.second)].tolist(),
            ids[np.where(forward, shared.second, shared.first)].tolist(),
            {
                "share": shared.score.tolist(),
                "words": shared.details["words"].astype(int).tolist(),
                "copy": shared.proposed.tolist(),
                **_decision(shared, accepted),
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
