"""Work out which scores a write changes, for `changes` to list later."""

import heapq
from collections.abc import Collection, Iterable, Iterator

from authclust.graph.edges import Edges
from authclust.graph.groups import GroupView
from authclust.graph.history import Pair, Revision, Scores, stored_scores
from authclust.graph.queries import GROUP_TYPE, link_type
from authclust.graph.view import View

# A pair is followed only while it scores this much on one side of a change.
_LOWEST = 0.2
_LEAST_MOVE = 0.005
_MOST_PAIRS = 5_000


def of_relink(
    view: View, edges: Iterable[Edges], present: Collection[str], *, method: str, field: str | None
) -> Revision:
    """Compare the stored links with those that are to replace them all."""
    type_ = GROUP_TYPE if field else link_type(method)
    if field:
        stored = GroupView(view, field).links(min_score=_LOWEST)
    else:
        stored = view.links(method, min_score=_LOWEST)
    before = {_pair(link.document1, link.document2): link.score for link in stored}
    revision = _largest(field, before, _scores(edges, type_), present)
    # Only the higher old scores were fetched, so a pair that seems new may have had a low one.
    unknown = [pair for pair, (old, _) in revision.scores.items() if old is None]
    low = stored_scores(view, field, type_, unknown) if view.head.revision else {}
    found = {pair: (score, revision.scores[pair][1]) for pair, score in low.items()}
    return Revision(field, {**revision.scores, **found}, revision.complete)


def of_difference(
    deleted: Iterable[Edges],
    created: Iterable[Edges],
    present: Collection[str],
    changed: Collection[str],
    *,
    method: str,
    field: str | None,
) -> Revision:
    """Compare the links that an addition deletes with those that it creates."""
    type_ = GROUP_TYPE if field else link_type(method)
    after = dict(_scores(created, type_))
    # A link that only lost its place among the stored neighbours has kept its score.
    before = {
        pair: score
        for pair, score in _scores(deleted, type_)
        if pair in after or pair[0] in changed or pair[1] in changed
    }
    return _largest(field, before, after.items(), present)


def _pair(first: str, second: str) -> Pair:
    return (first, second) if first < second else (second, first)


def _scores(edges: Iterable[Edges], type_: str) -> Iterator[tuple[Pair, float]]:
    for part in edges:
        if part.type == type_:
            ends = part.starts, part.stops
            if type_ == GROUP_TYPE:
                ends = [value for _, value in ends[0]], [value for _, value in ends[1]]
            yield from zip(map(_pair, *ends), part.properties["score"], strict=True)


def _largest(
    field: str | None,
    before: dict[Pair, float],
    after: Iterable[tuple[Pair, float]],
    present: Collection[str],
) -> Revision:
    """This takes from `before` the pairs that it meets."""

    def both() -> Iterator[tuple[Pair, Scores]]:
        yield from ((pair, (before.pop(pair, None), score)) for pair, score in after)
        yield from ((pair, (score, None)) for pair, score in before.items())

    def moves() -> Iterator[tuple[float, Pair, Scores]]:
        for pair, scores in both():
            old, new = scores[0] or 0.0, scores[1] or 0.0
            notable = (old >= _LOWEST or new >= _LOWEST) and abs(new - old) >= _LEAST_MOVE
            if notable and pair[0] in present and pair[1] in present:
                yield abs(new - old), pair, scores

    kept = heapq.nlargest(_MOST_PAIRS + 1, moves())
    scores = {pair: own for _, pair, own in kept[:_MOST_PAIRS]}
    return Revision(field, scores, len(kept) <= _MOST_PAIRS)
