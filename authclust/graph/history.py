"""The scores that each recent revision changed, which are kept in Revision nodes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from authclust.core.records import ScoreChange
from authclust.graph.values import native
from authclust.graph.verdicts import Decisions
from authclust.graph.view import View

Pair = tuple[str, str]
Scores = tuple[float | None, float | None]
"""A pair's score before and after. `None` stands for no stored link."""

KEPT_REVISIONS = 100
_LEAST_MOVE = 0.05
_NO_SCORE = -1.0  # a stored list cannot hold a null


@dataclass(frozen=True)
class Revision:
    """What one write changed among the documents, or among the groups of `field`."""

    field: str | None
    scores: Mapping[Pair, Scores]
    complete: bool = True
    """False if there were too many changes, and only the largest were kept."""

    def properties(self) -> dict[str, Any]:
        scores = [[_NO_SCORE if s is None else s for s in own] for own in self.scores.values()]
        return {
            "field": self.field or "",
            "complete": self.complete,
            "first": [first for first, _ in self.scores],
            "second": [second for _, second in self.scores],
            "before": [before for before, _ in scores],
            "after": [after for _, after in scores],
        }


def revisions(
    view: View, field: str | None, since: int | datetime | Literal["ingest"] | None
) -> list[Revision]:
    """Those after a revision number, or from a time or the last ingest on; by default the last.

    If older ones that were asked for are no longer kept, the first is empty and incomplete.
    """
    kept = view.read("store/revisions", field=field or "")
    if since is None:
        wanted = kept[-1:]
    elif since == "ingest":
        start = view.head.ingested_at
        wanted = [row for row in kept if start and native(row[1]) >= start] or kept[-1:]
    elif isinstance(since, datetime):
        wanted = [row for row in kept if native(row[1]) >= since]
    else:
        wanted = [row for row in kept if row[0] > since]
    found = []
    if len(wanted) >= KEPT_REVISIONS:
        found.append(Revision(field, {}, complete=False))
    numbers = [number for number, _ in wanted]
    for complete, *columns in view.read_once(
        "store/revision_scores", field=field or "", numbers=numbers
    ):
        scores = {
            (first, second): (None if before < 0 else before, None if after < 0 else after)
            for first, second, before, after in zip(*columns, strict=True)
        }
        if numbers[0] == 1:  # before the corpus's first revision, no pair had a score
            scores = {pair: (None, after) for pair, (_, after) in scores.items()}
        found.append(Revision(field, scores, complete))
    return found if kept else []


def score_changes(
    history: Iterable[Revision], decisions: Decisions, watched: Collection[str] = ()
) -> list[ScoreChange]:
    """What the revisions changed in all: the `watched` first, then by score, and decided last."""
    total: dict[Pair, Scores] = {}
    for revision in history:
        for pair, (before, after) in revision.scores.items():
            total[pair] = (total[pair][0] if pair in total else before), after
    changes = []
    for pair, (before, after) in total.items():
        kind: Literal["new", "fallen", "risen"]
        if before is None:
            if after is None:
                continue
            kind = "new"
        elif after is None or before - after >= _LEAST_MOVE or after <= 0.5 < before:
            kind = "fallen"
        elif after - before >= _LEAST_MOVE or before <= 0.5 < after:
            kind = "risen"
        else:
            continue
        is_watched = any(end in watched for end in pair)
        changes.append(ScoreChange(*pair, kind, before, after, decisions.of(*pair), is_watched))
    return sorted(
        changes,
        key=lambda c: (
            bool(c.verdict),
            not c.watched,
            -max(c.before or 0, c.after or 0),
            c.document1,
            c.document2,
        ),
    )


def stored_scores(
    view: View, field: str | None, type_: str, pairs: Sequence[Pair]
) -> dict[Pair, float]:
    """The current scores of those of these pairs that have a link of the type."""
    ends = [[(field, id_) if field else id_ for id_ in pair] for pair in pairs]
    generation = view.head.group_generation if field else view.head.generation
    rows = view.read("store/pair_scores", ends=ends, type=type_, generation=generation)
    return {pairs[at]: score for at, score in rows}
