"""What every listing does first: choose the method, and pass on what its reader should know."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time
from typing import TypeVar

from authclust.core.errors import AuthclustError, UsageError, warn
from authclust.core.records import CorpusInfo
from authclust.graph.groups import GroupView
from authclust.graph.reader import read
from authclust.graph.view import View
from authclust.linking.options import METHODS
from authclust.state.grouping import field_name

Result = TypeVar("Result")


def by_method(name: str, method: str | None, question: Callable[[View, str], Result]) -> Result:
    """Answer for one method, by default the corpus's first, with that method's warnings."""

    def answered(view: View) -> tuple[Result, list[str]]:
        chosen = _chosen(view, method)
        return question(view, chosen), warnings_of(view, chosen)

    result, warnings = read(name, answered)
    for warning in warnings:
        warn(warning)
    return result


def by_field(
    name: str, field: str, method: str | None, question: Callable[[GroupView], Result]
) -> Result:
    """Answer for a field's groups. The first question makes them, and ingests keep them current."""
    if method not in (None, "style"):
        raise UsageError(f"Groups are compared by style only, not by {method}; leave out --method.")

    def answered(view: View) -> tuple[str, tuple[Result, list[str]] | None]:
        groups = GroupView(view, field_name(view, field))
        if view.head.groups_stale or groups.field not in view.head.groups:
            return groups.field, None
        return groups.field, (question(groups), group_warnings(groups))

    while True:
        stored, answer = read(name, answered)
        if answer:
            for warning in answer[1]:
                warn(warning)
            return answer[0]
        from authclust.updates.upkeep import keep_groups

        keep_groups(name, stored)


def group_warnings(groups: GroupView) -> list[str]:
    warnings = [*warnings_of(groups.view, ""), *groups.view.head.groups[groups.field]["warnings"]]
    if any(verdict.state == "pending" for verdict in groups.verdicts().values()):
        warnings.append("Verdicts on groups are not yet in force; run `authclust relink`.")
    return warnings


def warnings_of(view: View, method: str) -> list[str]:
    cause = view.staleness()
    stale = [f"The links are stale: {cause}; run `authclust relink`."] if cause else []
    return [*stale, *view.head.warnings.get(method, ())]


def _chosen(view: View, method: str | None) -> str:
    stored = [*view.head.methods, *view.head.custom]
    if method is None or method in stored:
        return method or stored[0]
    if method in METHODS:
        raise AuthclustError(
            f"The corpus {view.head.name!r} was not linked by {method}; run `authclust relink "
            f"--methods {','.join([*view.head.methods, method])}`."
        )
    raise UsageError(f"There is no method {method!r}; this corpus has {', '.join(stored)}.")


def check_limits(*, min_score: float, top: int | None = None) -> None:
    if not 0 <= min_score <= 1:
        raise UsageError(f"The lowest score is {min_score}; it must be from 0 to 1.")
    if top is not None and top < 1:
        raise UsageError(f"top is {top}; it must be 1 or more.")


def moment(since: date | None) -> datetime | None:
    """A day starts at local midnight, and a time without a zone is local."""
    if since is None:
        return None
    start = since if isinstance(since, datetime) else datetime.combine(since, time())
    try:
        return start.astimezone(UTC)
    except (OverflowError, ValueError) as error:
        raise UsageError(f"The date {since} is out of range; give a nearer one.") from error


def info(view: View) -> CorpusInfo:
    head = view.head
    return CorpusInfo(
        name=head.name,
        documents=view.counts[0],
        languages=head.languages,
        methods=(*head.methods, *head.custom),
        neighbours=head.neighbours or "all",
        settings=head.settings,
        pipeline=head.pipeline,
        groups=tuple(head.groups),
        versions=head.versions,
        prior=head.prior,
        changed_share=head.changed_documents / max(head.linked_documents, 1),
        revision=head.revision,
        linked_at=head.linked_at,
        stale=view.staleness() is not None,
        warnings=tuple(warnings_of(view, head.methods[0])),
    )
