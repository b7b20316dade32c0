"""Stored verdicts as records, and what those in force say of any pair."""

from collections.abc import Iterable
from datetime import UTC, datetime

from authclust.core.records import Decision, Link, Verdict, VerdictKind
from authclust.graph.client import Rows
from authclust.graph.values import native

_KINDS: dict[bool | None, VerdictKind] = {True: "same", False: "different", None: "clear"}


def verdicts_from(rows: Rows) -> dict[str, Verdict]:
    """The whole history, oldest first, by the element id of each relationship."""
    now, found = datetime.now(UTC), {}
    for first, second, same, note, by, at, state, element in rows:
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
        )
    return dict(sorted(found.items(), key=lambda item: item[1].at))


class Decisions:
    """The pairs that verdicts decide, directly or through a chain of `same` verdicts."""

    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        self._stated = {
            frozenset((verdict.document1, verdict.document2)): verdict.kind
            for verdict in verdicts
            if verdict.state == "current" and verdict.kind != "clear"
        }
        self._with_one_author: dict[str, frozenset[str]] = {}
        for pair, kind in self._stated.items():
            if kind == "same":
                joined = frozenset[str]().union(*map(self._author, pair))
                self._with_one_author |= dict.fromkeys(joined, joined)
        self._apart = {
            frozenset(map(self._author, pair))
            for pair, kind in self._stated.items()
            if kind == "different"
        }

    def _author(self, id_: str) -> frozenset[str]:
        return self._with_one_author.get(id_) or frozenset((id_,))

    def of(self, first: str, second: str) -> Decision | None:
        if not self._stated:
            return None
        authors = frozenset((self._author(first), self._author(second)))
        return "same" if len(authors) == 1 else "different" if authors in self._apart else None

    def link(self, first: str, second: str, score: float, accepted: bool) -> Link:
        verdict = self.of(first, second)
        implied = verdict is not None and frozenset((first, second)) not in self._stated
        return Link(first, second, score, accepted, verdict, implied)
