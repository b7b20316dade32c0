"""Which verdicts are in force. They are taken oldest first, and a contradiction is refused."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from authclust.core.errors import ConflictError, warn
from authclust.core.records import Verdict
from authclust.graph.verdicts import properties_of

Key = TypeVar("Key")
Ends = tuple[str, str]
Given = Mapping[str | int, Verdict]
"""New verdicts by number, and stored ones that are to have another state by element id."""


@dataclass(frozen=True)
class Rules:
    """The pairs that must share a cluster, and those that must not."""

    same: Sequence[Ends]
    different: Sequence[Ends]

    @classmethod
    def of(cls, verdicts: Iterable[Verdict]) -> "Rules":
        current = sorted((v.kind, _ends(v)) for v in verdicts if v.state == "current")
        return cls(
            [ends for kind, ends in current if kind == "same"],
            [ends for kind, ends in current if kind == "different"],
        )


@dataclass(frozen=True)
class ResolvedVerdicts:
    """Stored verdicts, by element id, and new ones, by number, each with its state decided."""

    verdicts: Given
    stored: Mapping[str, Verdict]

    @classmethod
    def of(
        cls, stored: Mapping[str, Verdict], given: Given, judged: Collection[str]
    ) -> "ResolvedVerdicts":
        history: list[tuple[str | int, Verdict]] = [*stored.items(), *given.items()]
        settled, refusals = settle(dict(history), judged)
        for cause in refusals.values():
            warn(f"A verdict was set aside. {cause}")
        return cls(settled, stored)

    @property
    def rules(self) -> Rules:
        return Rules.of(self.verdicts.values())

    @property
    def in_force(self) -> int:
        return sum(verdict.state == "current" for verdict in self.verdicts.values())

    @property
    def changed(self) -> dict[str | int, Verdict]:
        """Those that are new or have a new state. An illegible one reads as refused at once."""
        return {
            k: v
            for k, v in self.verdicts.items()
            if self.stored.get(str(k)) != v or v.state == "refused"
        }

    def rows(self, field: str | None = None) -> list[dict[str, Any]]:
        """What the switch writes: of documents, or of a field's groups."""
        return [
            properties_of(verdict)
            | {
                "document1": (field, verdict.document1) if field else verdict.document1,
                "document2": (field, verdict.document2) if field else verdict.document2,
                "element": key if isinstance(key, str) else None,
            }
            for key, verdict in self.changed.items()
        ]


def check(stored: Mapping[str, Verdict], given: Given, judged: Collection[str]) -> None:
    """Refuse verdicts that would be set aside."""
    history: list[tuple[str | int, Verdict]] = [*stored.items(), *given.items()]
    for key, cause in settle(dict(history), judged)[1].items():
        if key in given:
            raise ConflictError(cause)


def settle(
    history: Mapping[Key, Verdict], judged: Collection[str]
) -> tuple[dict[Key, Verdict], dict[Key, str]]:
    """Give each pending verdict its state, and say why each refused one was refused.

    `judged` are the ids that a verdict may be about. A verdict replaces the last on its pair.
    """
    settled, refusals = dict(history), {}
    current: dict[Ends, Key] = {}
    for state in ("current", "pending"):
        for key, verdict in history.items():
            if verdict.state != state:
                continue
            ends = _ends(verdict)
            if ends[0] == ends[1]:
                refusals[key] = f"A verdict needs two ids, and {ends[0]!r} was given twice."
            elif outside := [id_ for id_ in ends if id_ not in judged]:
                refusals[key] = f"{outside[0]!r} is a reference text, which is in no cluster."
            elif state == "pending":
                others = Rules.of(settled[k] for pair, k in current.items() if pair != ends)
                if cause := _contradiction(verdict, others):
                    refusals[key] = cause
            settled[key] = replace(verdict, state="refused" if key in refusals else "current")
            if key not in refusals:
                if ends in current:
                    settled[current[ends]] = replace(settled[current[ends]], state="replaced")
                current[ends] = key
    return settled, refusals


def _ends(verdict: Verdict) -> Ends:
    return min(verdict.document1, verdict.document2), max(verdict.document1, verdict.document2)


def _contradiction(verdict: Verdict, rules: Rules) -> str | None:
    a, b = verdict.document1, verdict.document2
    from_a, from_b = _chains(a, rules.same), _chains(b, rules.same)
    chain = None
    if verdict.kind == "different" and b in from_a:
        chain = _spelt(from_a[b])
    elif verdict.kind == "same":
        for x, y in (ends[::step] for ends in rules.different for step in (1, -1)):
            if x in from_a and y in from_b:
                chain = f"{_spelt(from_a[x])} ≠ {_spelt(from_b[y][::-1])}"
    return chain and (
        f"The verdict {verdict.kind} on {a!r} and {b!r} contradicts earlier ones: {chain}; "
        "clear one of those first."
    )


def _chains(start: str, same: Sequence[Ends]) -> dict[str, tuple[str, ...]]:
    """The shortest chain of `same` verdicts to everything that one reaches."""
    neighbours: dict[str, list[str]] = {}
    for a, b in same:
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    chains: dict[str, tuple[str, ...]] = {start: (start,)}
    waiting = deque([start])
    while waiting:
        here = waiting.popleft()
        for there in neighbours.get(here, ()):
            if there not in chains:
                chains[there] = (*chains[here], there)
                waiting.append(there)
    return chains


def _spelt(chain: Sequence[str]) -> str:
    return " = ".join(map(repr, chain))
