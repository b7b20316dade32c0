"""A cluster as the report draws it: its members, what joins them, and where it is weakest."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from authclust.linking.joins import joined
from authclust.linking.pairs import Ints, Pairs
from authclust.linking.thinning import spanning_forest
from authclust.outputs.report.layout import placed

_MOST_DRAWN = 40
_LINES_A_NODE = 3


class Join(NamedTuple):
    id1: str
    id2: str
    kind: Literal["link", "copy", "verdict"]
    score: float = 1


class Line(NamedTuple):
    start: tuple[float, float]
    end: tuple[float, float]
    join: Join


@dataclass(frozen=True)
class Cluster:
    number: int
    size: int
    """Its members within the report's limit."""
    beyond: bool
    """Whether it has others."""
    drawn: dict[str, tuple[float, float]]
    """The members in the picture, each with its place in a unit square."""
    lines: Sequence[Line]
    weakest: Join | None
    """The lowest link without which the members would fall apart."""
    by_verdict: Sequence[Join]
    """The verdicts that join members which no links or copies do."""
    copies: Collection[str]


def needed_links(members: Sequence[str], joins: Sequence[Join]) -> list[Join]:
    """The links without which the members would fall apart, weakest first."""
    links = [join for join in _spanning_tree(members, joins) if join.kind == "link"]
    return sorted(links, key=lambda join: join.score)


def described(
    number: int, members: Sequence[str], joins: Sequence[Join], *, beyond: bool
) -> Cluster:
    """Lay out a cluster, or the core of a large one, with its strongest joins."""
    joins, ends = _among(members, joins)
    judged = np.array([join.kind == "verdict" for join in joins], bool)
    unjudged = joined(ends[0, ~judged], ends[1, ~judged], len(members))
    tree = _spanning_tree(members, joins)
    shown, backbone = _core(members, tree), set(tree)
    drawn_ids = set(shown)
    inside = [join for join in joins if {join.id1, join.id2} <= drawn_ids]
    kept = [
        join
        for count, join in enumerate(inside)
        if join in backbone or join.kind == "verdict" or count < _LINES_A_NODE * len(shown)
    ]
    drawn = dict(zip(shown, placed(shown, [(j.id1, j.id2) for j in kept]), strict=True))
    return Cluster(
        number=number,
        size=len(members),
        beyond=beyond,
        drawn=drawn,
        lines=[Line(drawn[join.id1], drawn[join.id2], join) for join in reversed(kept)],
        weakest=next(iter(needed_links(members, tree)), None),
        by_verdict=[joins[e] for e in np.flatnonzero(unjudged[ends[0]] != unjudged[ends[1]])],
        copies={join.id1 for join in joins if join.kind == "copy"},
    )


def _strength(join: Join) -> float:
    return join.score if join.kind == "link" else 2


def _among(members: Sequence[str], joins: Sequence[Join]) -> tuple[list[Join], Ints]:
    """The joins between members, strongest first, and their ends' positions, as (2, n)."""
    at = {id_: position for position, id_ in enumerate(members)}
    kept = sorted((j for j in joins if j.id1 in at and j.id2 in at), key=lambda j: -_strength(j))
    return kept, np.sort(np.array([(at[j.id1], at[j.id2]) for j in kept], int).reshape(-1, 2)).T


def _spanning_tree(members: Sequence[str], joins: Sequence[Join]) -> list[Join]:
    joins, ends = _among(members, joins)
    # A pair may have a link and a verdict, and only the stronger can be in the tree.
    distinct = np.unique(ends, axis=1, return_index=True)[1]
    strength = np.array([_strength(join) for join in joins], float)
    pairs = Pairs(ends[0], ends[1], strength, np.ones(len(joins), bool))[distinct]
    return [joins[edge] for edge in distinct[spanning_forest(pairs)]] if joins else []


def _core(members: Sequence[str], tree: Sequence[Join]) -> list[str]:
    """All the members, or else those nearest to the strongest join."""
    if len(members) <= _MOST_DRAWN:
        return list(members)
    tree = sorted(tree, key=lambda join: (join.kind != "verdict", -join.score))
    neighbours: dict[str, list[str]] = {}
    for join in tree:
        neighbours.setdefault(join.id1, []).append(join.id2)
        neighbours.setdefault(join.id2, []).append(join.id1)
    reached = [tree[0].id1] if tree else list(members[:_MOST_DRAWN])
    for id_ in reached:
        if len(reached) < _MOST_DRAWN:
            reached += [
                other for other in neighbours.get(id_, ()) if other not in reached[:_MOST_DRAWN]
            ]
    return sorted(reached[:_MOST_DRAWN])
