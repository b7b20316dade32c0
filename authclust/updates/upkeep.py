"""The changes to a corpus that bring no documents and no verdicts."""

import hashlib
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from authclust.core.errors import UsageError, warn
from authclust.core.records import Changes
from authclust.graph.groups import GroupView
from authclust.graph.writer import Writer, writing
from authclust.linking.options import LinkOptions
from authclust.linking.registry import METHODS
from authclust.state import cache, methods
from authclust.state.group_cache import group_cache_name
from authclust.state.grouping import field_name
from authclust.state.sections import ScoredPair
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
        revise(writer, Request(head=writer.head, plan=Plan(removed=removed), operation=operation))


def relink(name: str, options: LinkOptions, *, forget_groups: bool) -> Changes:
    with writing(name) as writer:
        head = methods.configured(writer.head, options)
        if forget_groups:
            head = replace(head, groups=_judged_fields(writer), groups_stale=True)
        changes = revise(writer, Request(head=head, exact=True))
        announce_warnings(writer.head)
        return changes


def _judged_fields(writer: Writer) -> dict[str, dict[str, Any]]:
    """Verdicts are the user's data, so groups that have some are never forgotten."""
    kept = {f: about for f, about in writer.head.groups.items() if GroupView(writer, f).verdicts()}
    for field in kept:
        warn(f"The groups of {field} were kept, since there are verdicts on them.")
    return kept


def keep_groups(name: str, by: str) -> None:
    """Make a field's groups unless they are current. Every later change keeps them so."""
    with writing(name) as writer:
        field = field_name(writer, by)
        if writer.head.groups_stale or field not in writer.head.groups:
            regroup(writer, list({**writer.head.groups, field: {}}))


def drop(name: str) -> None:
    with writing(name) as writer:
        cache.delete(writer.head.uid)
        cache.delete(group_cache_name(writer.head.uid))
        writer.drop()


def store_links(name: str, method: str, links: Iterable[ScoredPair], threshold: float) -> None:
    if method in METHODS or not re.fullmatch(r"\w[\w.-]{0,63}", method):
        raise UsageError(
            f"A method cannot be named {method!r}; use up to 64 letters, digits, dots and hyphens, "
            f"and none of {', '.join(METHODS)}."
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
    with writing(name) as writer:
        writer.require(sorted({id_ for pair in pairs for id_ in pair[:2]}))
        head = replace(writer.head, custom=writer.head.custom | {method: float(threshold)})
        revise(writer, Request(head=head, custom={method: pairs}, exact=True))
