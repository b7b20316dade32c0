"""What can be read of the groups that one metadata field makes.

A Group's `id` is `[field, value]`. No document can have it, and the same writes serve both.
"""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from authclust.core.errors import AuthclustError
from authclust.core.records import Link, SharedText, Verdict
from authclust.graph.view import View, limit, verdicts_from


def require_groups(field: str, values: Iterable[str], known: Collection[str]) -> None:
    for value in values:
        if value not in known:
            raise AuthclustError(
                f"No document has {value!r} as its {field}; `authclust documents` lists them."
            )


class GroupView:
    def __init__(self, view: View, field: str) -> None:
        self.view, self.field = view, field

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
        top: int | None = None,
        min_score: float = 0,
        since: datetime | None = None,
    ) -> list[Link]:
        limits = {"min_score": min_score, "since": since, "top": limit(top)}
        rows = self.view.read("group_links", field=self.field, value=value, **limits)
        return [Link(*row) for row in rows]

    def shared_text(self) -> list[SharedText]:
        return [SharedText(*row) for row in self.view.read("group_shared_text", field=self.field)]

    def verdicts(self) -> dict[str, Verdict]:
        return verdicts_from(self.view.read("group_verdicts", field=self.field))
