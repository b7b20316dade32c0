"""Stored verdicts as records, and what those in force say of any pair."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from authclust.core.records import Decision, Disagreement, Link, Verdict, VerdictKind
from authclust.graph.client import Rows
from authclust.graph.values import native

_KINDS: dict[bool | None, VerdictKind] = {True: "same", False: "different", None: "clear"}


class Lapsed(NamedTuple):
    """A verdict whose texts have changed or gone. It is a node, since its ends may be no more."""

    verdict: Verdict
    field: str | None
    removed: bool
    """Whether it is part of what is left of a removed document, which `erase` deletes."""

    def properties(self) -> dict[str, Any]:
        return properties_of(self.verdict) | {"field": self.field or "", "removed": self.removed}


def properties_of(verdict: Verdict) -> dict[str, Any]:
    properties = vars(verdict) | {"cause": verdict.cause or None}
    kind = properties.pop("kind")
    return properties | {"same": None if kind == "clear" else kind == "same"}


def verdicts_from(rows: Rows) -> dict[str, Verdict]:
    """The verdicts, oldest first, by their element ids."""
    now, found = datetime.now(UTC), {}
    for first, second, same, note, by, at, state, cause, element, *_ in rows:
        # One typed into Browser may hold anything.
        legible, at = same is None or isinstance(same, bool), native(at)
        found[element] = Verdict(
            first,
            second,
            _KINDS[same if legible else None],
            str(note or ""),
            str(by or ""),
            at.astimezone(UTC) if isinstance(at, datetime) else now,
            state or ("pending" if legible else "refused"),
            str(cause or ""),
        )
    return dict(sorted(found.items(), key=lambda item: item[1].at))


def disagreements(history: Iterable[Verdict]) -> list[Disagreement]:
    """The decided pairs on which two people's latest verdicts differ, the latest pair first."""
    latest: dict[frozenset[str], dict[str, Verdict]] = {}
    for verdict in sorted(history, key=lambda verdict: verdict.at):
        if verdict.state in ("current", "replaced"):
            pair = frozenset((verdict.document1, verdict.document2))
            latest.setdefault(pair, {})[verdict.by] = verdict
    found = []
    for pair, by_person in latest.items():
        held = sorted((v for v in by_person.values() if v.kind != "clear"), key=lambda v: v.at)
        if len({v.kind for v in held}) > 1 and any(v.state == "current" for v in held):
            found.append(Disagreement(min(pair), max(pair), tuple(held)))
    return sorted(found, key=lambda one: one.verdicts[-1].at, reverse=True)


class Decisions:
    """The pairs that verdicts decide, directly or through a chain of `same` verdicts."""

    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        self.stated = {
            frozenset((verdict.document1, verdict.document2)): verdict
            for verdict in verdicts
            if verdict.state == "current" and verdict.kind != "clear"
        }
        self._with_one_author: dict[str, frozenset[str]] = {}
        for pair, verdict in self.stated.items():
            if verdict.kind == "same":
                joined = frozenset[str]().union(*map(self._author, pair))
                self._with_one_author |= dict.fromkeys(joined, joined)
        self._apart = {
            frozenset(map(self._author, pair))
            for pair, verdict in self.stated.items()
            if verdict.kind == "different"
        }

    def _author(self, id_: str) -> frozenset[str]:
        return self._with_one_author.get(id_) or frozenset((id_,))

    def of(self, first: str, second: str) -> Decision | None:
        if not self.stated:
            return None
        authors = frozenset((self._author(first), self._author(second)))
        return "same" if len(authors) == 1 else "different" if authors in self._apart else None

    def link(
        self,
        first: str,
        second: str,
        score: float,
        accepted: bool,
        style_score: float | None = None,
    ) -> Link:
        verdict = self.of(first, second)
        implied = verdict is not None and frozenset((first, second)) not in self.stated
        return Link(first, second, score, accepted, verdict, implied, style_score)
