"""What can be read of the groups that one metadata field makes.

A Group's `id` is `[field, value]`. No document can have it, and the same writes serve both.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import Any

from authclust.core.caching import cached_property
from authclust.core.errors import NotFoundError
from authclust.core.records import GroupInfo, Link, ScoreChange, SharedText, Verdict
from authclust.graph.history import Revision, score_changes
from authclust.graph.verdicts import Decisions, verdicts_from
from authclust.graph.view import View, limit, with_lapsed

_FEWEST_SPLITS = 5


def require_groups(field: str, values: Iterable[str], known: Collection[str]) -> None:
    for value in values:
        if value not in known:
            raise NotFoundError(
                f"No document has {value!r} as its {field}; `authclust documents` lists them."
            )


def grouped_fields(view: View) -> list[str]:
    """The fields that have Group nodes."""
    return [field for (field,) in view.read("store/group_fields")]


def _detection(splits: Sequence[tuple[int, bool]], log_words: float) -> float | None:
    """The share of split accounts that were found, among those of about this size."""
    weights = [math.exp(-2 * (math.log1p(words) - log_words) ** 2) for words, _ in splits]
    if sum(weights) < _FEWEST_SPLITS:
        return None
    found = sum(weight for weight, (_, own) in zip(weights, splits, strict=True) if own)
    return round(found / sum(weights), 2)


class GroupView:
    def __init__(self, view: View, field: str) -> None:
        self.view, self.field = view, field

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions(self.verdicts().values())

    def listing(self) -> list[GroupInfo]:
        splits = self.view.head.groups.get(self.field, {}).get("splits", {})
        # Sizes are rounded, so that a long listing weighs the trials only a few times.
        detection = cache(lambda language, size: _detection(splits.get(language, ()), size))
        return [
            GroupInfo(
                *(value, documents, words, language, cluster),
                detection(language, round(math.log1p(words), 1)),
                value in self.watched,
            )
            for value, documents, words, language, cluster, _ in self.view.read(
                "store/groups", field=self.field
            )
        ]

    @cached_property
    def watched(self) -> frozenset[str]:
        return frozenset(self.view.head.watched.get(self.field, ()))

    def score_changes(self, revisions: Iterable[Revision]) -> list[ScoreChange]:
        return score_changes(revisions, self.decisions, self.watched)

    def digests(self) -> dict[str, tuple[str | None, str]]:
        """By value, the digest of each group's documents when it was stored, and its cluster."""
        rows = self.view.read("store/groups", field=self.field)
        return {value: (digest, cluster) for value, *_, cluster, digest in rows}

    def members(self, values: Iterable[str]) -> list[tuple[str, str]]:
        """The stored members of these groups, as pairs of an id and a value."""
        rows = self.view.read("store/group_members", field=self.field, values=list(values))
        return [(id_, value) for id_, value in rows]

    def groups(self) -> dict[str, dict[str, Any]]:
        """Each group's size and language, by its value."""
        return {row[0]: row[1] for row in self.view.read("groups", field=self.field)}

    def clusters(self, *, min_score: float = 0) -> list[list[str]]:
        rows = self.view.read("group_clusters", field=self.field, min_score=min_score)
        return [members for (members,) in rows]

    def links(
        self,
        *,
        value: str | None = None,
        among: Collection[str] | None = None,
        top: int | None = None,
        min_score: float = 0,
        since: datetime | None = None,
        best: bool = False,
    ) -> list[Link]:
        """With `best`, each group has one link, in which it comes first."""
        name = "group_links" if among is None else "store/group_links_among"
        rows = self.view.read(
            "group_best" if best else name,
            field=self.field,
            value=value,
            values=sorted(set(among or ())),
            min_score=min_score,
            since=since,
            top=limit(top),
        )
        return [self.decisions.link(*row) for row in rows]

    def custom_links(self, method: str) -> list[tuple[str, str, float]]:
        rows = self.view.read("group_custom_links", field=self.field, method=method)
        return [(first, second, score) for first, second, score in rows]

    def shared_text(self) -> list[SharedText]:
        return [SharedText(*row) for row in self.view.read("group_shared_text", field=self.field)]

    def verdicts(self) -> dict[str, Verdict]:
        return verdicts_from(self.view.read("group_verdicts", field=self.field))

    def verdict_history(self) -> list[Verdict]:
        return with_lapsed(self.view, self.field, self.verdicts())
