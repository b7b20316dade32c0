"""The changes to a corpus that bring no documents and no verdicts."""

import hashlib
import json
import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from authclust.core import files, folders
from authclust.core.errors import ConflictError, NotFoundError, UsageError, warn
from authclust.core.records import Changes
from authclust.graph import local
from authclust.graph.groups import GroupView, require_groups
from authclust.graph.queries import EDGE_TYPES
from authclust.graph.view import Removal
from authclust.graph.writer import Writer, writing
from authclust.linking.options import LinkOptions
from authclust.state import cache, methods
from authclust.state.group_cache import group_cache_name
from authclust.state.grouping import field_name, members
from authclust.state.sections import ScoredPair
from authclust.team import audit
from authclust.updates import uploads
from authclust.updates.plan import Plan
from authclust.updates.regroup import regroup
from authclust.updates.revise import Request, announce_warnings, revise


def remove(name: str, ids: Sequence[str]) -> None:
    removed = sorted(set(ids))
    operation = f"remove {hashlib.sha256(json.dumps(removed).encode()).hexdigest()}"
    with writing(name) as writer:
        if writer.interrupted and writer.head.operation == operation:
            # It was killed after its switch, and taking the lock has swept up the rest.
            cache.Cache(writer.head.uid).keep_only(writer.head.snapshot)
            if writer.head.groups_stale:
                regroup(writer, list(writer.head.groups))
            return
        writer.require(removed)
        uploads.forget(writer, removed)
        plan = Plan(removed=removed)
        for found in writer.properties(removed, ["sha256", "metadata_sha256"], metadata=True):
            timed = any(isinstance(value, datetime) for value in found["metadata"].values())
            digest = found["metadata_sha256"] if timed else None
            plan.removals.append(Removal(found["id"], found["sha256"], digest, plan.at))
        revise(writer, Request(head=writer.head, plan=plan, operation=operation))


def relink(name: str, options: LinkOptions, *, forget_groups: bool) -> Changes:
    with writing(name) as writer:
        head = methods.configured(writer.head, options)
        if forget_groups:
            head = replace(head, groups=_judged_fields(writer), groups_stale=True)
        changes = revise(writer, Request(head=head, exact=True))
        announce_warnings(writer.head)
        return changes


def _judged_fields(writer: Writer) -> dict[str, dict[str, Any]]:
    kept = {}
    for field, about in writer.head.groups.items():
        if reason := _users_data(writer, field):
            warn(f"The groups of {field} were kept, since {reason}.")
            kept[field] = about
    return kept


def _users_data(writer: Writer, field: str) -> str | None:
    """Groups are never forgotten while something of the user's own depends on them."""
    reasons = {
        "there are verdicts on them": GroupView(writer, field).verdicts(),
        "they have links of your own": writer.head.group_custom.get(field),
        "some are being watched": writer.head.watched.get(field),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def keep_groups(name: str, by: str) -> None:
    """Make a field's groups unless they are current. Every later change keeps them so."""
    with writing(name) as writer:
        field = field_name(writer, by)
        if writer.head.groups_stale or field not in writer.head.groups:
            is_new = field not in writer.head.groups
            regroup(writer, list({**writer.head.groups, field: {}}))
            if is_new:
                audit.record("compare", name, by=field)


def forget_groups(name: str, by: str) -> None:
    """Stop keeping one field's groups. No document is linked again."""
    with writing(name) as writer:
        field = field_name(writer, by)
        if reason := _users_data(writer, field):
            raise ConflictError(f"The groups of {field} are kept, since {reason}.")
        if field in writer.head.groups:
            regroup(writer, [other for other in writer.head.groups if other != field])
            audit.record("forget-groups", name, by=field)


def watch(name: str, by: str, values: Collection[str], *, watching: bool) -> None:
    """Start or stop watching groups. Those that are watched are also kept current."""
    with writing(name) as writer:
        field = field_name(writer, by)
        before = {*writer.head.watched.get(field, ())}
        if watching:
            require_groups(field, values, members(writer, field))
        elif unknown := sorted({*values} - before):
            raise NotFoundError(f"The {field} {unknown[0]!r} is not being watched.")
        after = sorted(before.union(values) if watching else before.difference(values))
        watched = {key: own for key, own in (writer.head.watched | {field: after}).items() if own}
        writer.set_options(replace(writer.head, watched=watched))
    audit.record("watch" if watching else "unwatch", name, sorted(values), by=field)
    if watching:
        keep_groups(name, field)


def drop(name: str) -> str:
    """Delete a corpus with its roles and its kept questions, and return the uid that it had."""
    with writing(name) as writer:
        files.delete_folder(folders.questions(writer.head.uid))
        cache.delete(writer.head.uid)
        cache.delete(group_cache_name(writer.head.uid))
        cache.delete(cache.cases_name(writer.head.uid))
        uploads.forget(writer)
        local.note_deletion(writer.client)
        writer.drop()
        return writer.head.uid


def drop_if_unused(name: str) -> None:
    """Delete a corpus that was made for an upload, and has never had a revision."""
    with writing(name) as writer:
        if not (writer.head.revision or writer.head.documents):
            writer.drop()
            audit.record("drop", name, uid=writer.head.uid)


def store_links(
    name: str, method: str, links: Iterable[ScoredPair], threshold: float, by: str | None
) -> None:
    if method in EDGE_TYPES or not re.fullmatch(r"\w[\w.-]{0,63}", method):
        raise UsageError(
            f"A method cannot be named {method!r}; use up to 64 letters, digits, dots and hyphens, "
            f"and none of {', '.join(EDGE_TYPES)}."
        )
    if not math.isfinite(threshold):
        raise UsageError(f"The threshold is {threshold}; it must be a number.")
    pairs = [(first, second, float(score)) for first, second, score in links]
    for first, second, score in pairs:
        if first == second or not 0 <= score <= 1:
            raise UsageError(
                f"The link of {first!r} and {second!r} scores {score}; a link needs two different "
                "documents and a score from 0 to 1."
            )
    ends = sorted({id_ for pair in pairs for id_ in pair[:2]})
    with writing(name) as writer:
        if by is not None:
            require_groups(field := field_name(writer, by), ends, members(writer, field))
            if writer.head.groups_stale or field not in writer.head.groups:
                regroup(writer, list({**writer.head.groups, field: {}}))
            store_group_links(writer, field, method, pairs, float(threshold))
            return
        if method in writer.head.methods:
            raise UsageError(f"This corpus is linked by {method}; give your links another name.")
        writer.require(ends)
        head = replace(writer.head, custom=writer.head.custom | {method: float(threshold)})
        revise(writer, Request(head=head, custom={method: pairs}, exact=True))


def store_group_links(
    writer: Writer, field: str, method: str, links: Iterable[ScoredPair], threshold: float
) -> None:
    """Replace a method's links between groups. They belong to no generation, and so they stay."""
    scores = {tuple(sorted(link[:2])): link[2] for link in reversed([*links])}
    rows = [[*ends, score] for ends, score in scores.items()]
    methods = writer.head.group_custom.get(field, {}) | {method: threshold}
    head = replace(writer.head, group_custom=writer.head.group_custom | {field: methods})
    writer.set_options(head, "store/group_custom_set", field=field, method=method, links=rows)
