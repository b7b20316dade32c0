"""A cluster as the report draws it: its members, what joins them, and where it is weakest."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from authclust.linking.joins import joined
from authclust.linking.pairs import Pairs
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


def described(
    number: int, members: Sequence[str], joins: Sequence[Join], *, beyond: bool
) -> Cluster:
    at = {id_: position for position, id_ in enumerate(members)}
    joins = [join for join in joins if join.id1 in at and join.id2 in at]
    ends = np.sort(np.array([(at[j.id1], at[j.id2]) for j in joins], int).reshape(-1, 2)).T
    judged = np.array([join.kind == "verdict" for join in joins], bool)
    unjudged = joined(ends[0, ~judged], ends[1, ~judged], len(members))
    strength = np.array([join.score if join.kind == "link" else 2 for join in joins], float)
    # A pair may have a link and a verdict, and only the stronger can be in the tree.
    order = np.argsort(-strength, kind="stable")
    distinct = order[np.unique((ends[0] << 32 | ends[1])[order], return_index=True)[1]]
    pairs = Pairs(ends[0], ends[1], strength, judged)[distinct]
    tree = distinct[spanning_forest(pairs)].tolist() if joins else []

    shown = _core(members, [joins[edge] for edge in tree])
    inside = [edge for edge in order.tolist() if {joins[edge].id1, joins[edge].id2} <= {*shown}]
    backbone = set(tree)
    kept = [
        joins[edge]
        for count, edge in enumerate(inside)
        if edge in backbone or judged[edge] or count < _LINES_A_NODE * len(shown)
    ]
    drawn = dict(zip(shown, placed(shown, [(j.id1, j.id2) for j in kept]), strict=True))
    links = [joins[edge] for edge in tree if joins[edge].kind == "link"]
    return Cluster(
        number=number,
        size=len(members),
        beyond=beyond,
        drawn=drawn,
        lines=[Line(drawn[join.id1], drawn[join.id2], join) for join in reversed(kept)],
        weakest=min(links, key=lambda join: join.score, default=None),
        by_verdict=[joins[e] for e in np.flatnonzero(unjudged[ends[0]] != unjudged[ends[1]])],
        copies={join.id1 for join in joins if join.kind == "copy"},
    )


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
