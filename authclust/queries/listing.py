"""What every listing does first: choose the method, and pass on what its reader should know."""

import shlex
from collections.abc import Callable
from datetime import UTC, date, datetime, time
from typing import TypeVar

from authclust.core.errors import NotFoundError, NotReadyError, UsageError, warn
from authclust.core.records import CorpusInfo
from authclust.graph.connection import access, using
from authclust.graph.groups import GroupView
from authclust.graph.head import minor_languages_key
from authclust.graph.reader import read
from authclust.graph.view import View
from authclust.linking.registry import DEFAULT, METHODS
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
    name: str,
    field: str,
    method: str | None,
    question: Callable[[GroupView], Result],
    *,
    warnings: bool = True,
    custom: bool = False,
) -> Result:
    """Answer for a field's groups. Unless access is read-only, they are first made if need be.

    With `custom`, the method may be one whose links the user stored.
    """

    def answered(view: View) -> tuple[Result, list[str]]:
        groups = GroupView(view, field_name(view, field))
        if custom and method and method in view.head.group_custom.get(groups.field, ()):
            from authclust.queries.custom_groups import CustomGroups

            groups = CustomGroups(view, groups.field, method)
        elif method not in (None, DEFAULT):
            raise UsageError(
                f"Groups are compared by {DEFAULT} only, not by {method}; leave out --method."
            )
        made = "warnings" in view.head.groups.get(groups.field, ())
        if not made or (view.head.groups_stale and not access().read_only):
            message = f"The groups of {groups.field!r} have not yet been compared."
            raise NotReadyError(message, groups.field)
        return question(groups), group_warnings(groups)

    try:
        result, said = read(name, answered)
    except NotReadyError:
        if access().read_only:
            raise
        from authclust.updates.upkeep import keep_groups

        keep_groups(name, field)
        # If another ingest has begun since, the groups just made will do.
        with using(access().connection, read_only=True):
            result, said = read(name, answered)
    for warning in said if warnings else ():
        warn(warning)
    return result


def group_warnings(groups: GroupView) -> list[str]:
    head = groups.view.head
    warnings = [*warnings_of(groups.view, ""), *head.groups[groups.field]["warnings"]]
    if head.groups_stale:
        warnings.append("The groups have not yet been brought up to the latest documents.")
    if any(verdict.state == "pending" for verdict in groups.verdicts().values()):
        warnings.append(f"Verdicts on groups are not yet in force; run `{_apply(groups.view)}`.")
    return warnings


def warnings_of(view: View, method: str) -> list[str]:
    warnings = []
    if cause := view.staleness():
        remedy = _command(view, "relink") if view.damage() else _apply(view)
        warnings.append(f"The links are stale: {cause}; run `{remedy}`.")
    stored = view.head.warnings
    return [*warnings, *stored.get(method, ()), *stored.get(minor_languages_key(method), ())]


def _apply(view: View) -> str:
    return _command(view, "verdicts --apply")


def _command(view: View, command: str) -> str:
    name = view.head.name
    return f"authclust {command}" + ("" if name == "default" else f" --corpus {shlex.quote(name)}")


def _chosen(view: View, method: str | None) -> str:
    stored = [*view.head.methods, *view.head.custom]
    if method is None or method in stored:
        return method or stored[0]
    if method in METHODS:
        raise NotFoundError(
            f"The corpus {view.head.name!r} was not linked by {method}; run `authclust relink "
            f"--methods {','.join([*view.head.methods, method])}`."
        )
    raise UsageError(f"There is no method {method!r}; this corpus has {', '.join(stored)}.")


def check_limits(*, min_score: float, top: int | None = None, authors: int | None = None) -> None:
    if authors is not None and min_score:
        raise UsageError("Give the number of authors or a lowest score, and not both.")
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
