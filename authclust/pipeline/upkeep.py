"""The changes to a corpus that bring no documents."""

import getpass
import hashlib
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import get_args

from authclust.errors import UsageError, warn
from authclust.features import cache
from authclust.graph.writer import writing
from authclust.options import METHODS, LinkOptions
from authclust.pipeline import methods
from authclust.pipeline.plan import Plan
from authclust.pipeline.revise import Request, revise
from authclust.pipeline.sections import ScoredPair
from authclust.records import Changes, Verdict, VerdictKind


def remove(name: str, ids: Sequence[str]) -> None:
    removed = sorted(set(ids))
    operation = f"remove {hashlib.sha256(json.dumps(removed).encode()).hexdigest()}"
    with writing(name) as writer:
        if writer.interrupted and writer.head.operation == operation:
            # It was killed after its switch, and taking the turn has swept up the rest.
            cache.Cache(writer.head.uid).keep_only(writer.head.snapshot)
            return
        writer.require(removed)
        revise(writer, Request(head=writer.head, plan=Plan(removed=removed), operation=operation))


def relink(name: str, options: LinkOptions) -> Changes:
    with writing(name) as writer:
        head = methods.configured(writer.head, options)
        changes = revise(writer, Request(head=head, exact=True))
        for warning in writer.head.warnings.get(head.methods[0], ()):
            warn(warning)
        return changes


def drop(name: str) -> None:
    with writing(name) as writer:
        cache.delete(writer.head.uid)
        writer.drop()


def new_verdict(kind: VerdictKind, first: str, second: str, note: str, by: str | None) -> Verdict:
    if kind not in get_args(VerdictKind):
        raise UsageError(f"The verdict is {kind!r}; it must be same, different or clear.")
    return Verdict(first, second, kind, note, by or getpass.getuser(), datetime.now(UTC), "pending")


def judge(name: str, kind: VerdictKind, ids: tuple[str, str], note: str, by: str | None) -> Verdict:
    with writing(name) as writer:
        verdict = new_verdict(kind, *ids, note, by)
        writer.require(ids)
        revise(writer, Request(head=writer.head, verdicts=[verdict]))
    return replace(verdict, state="current")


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
