"""A verdict belongs to the texts that it was given on, and lapses when they change or go."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from authclust.core.errors import warn
from authclust.core.formatting import counted
from authclust.core.records import Verdict
from authclust.graph.edges import NodeId
from authclust.graph.groups import GroupView
from authclust.graph.verdicts import Lapsed


class Fate(NamedTuple):
    """What became of the texts under one id or value."""

    cause: str
    removed: bool = False
    successor: str | None = None
    """The new value of a group that was only renamed."""


@dataclass
class Lapses:
    """The stored verdicts on documents, or on one field's groups, as a change leaves them."""

    staying: dict[str, Verdict] = field(default_factory=dict)
    carried: list[Verdict] = field(default_factory=list)
    """Copies, under the new names, of the verdicts on groups that were renamed."""
    lapsed: list[Lapsed] = field(default_factory=list)
    deleted: list[tuple[NodeId, str]] = field(default_factory=list)

    @classmethod
    def of(
        cls, stored: Mapping[str, Verdict], fates: Mapping[str, Fate], by: str | None = None
    ) -> "Lapses":
        lapses, ended = cls(), []
        for element, verdict in stored.items():
            ends = verdict.document1, verdict.document2
            if not (own := [fates[end] for end in ends if end in fates]):
                lapses.staying[element] = verdict
                continue
            acting = verdict.state in ("current", "pending")
            cause = " ".join(filter(None, [verdict.cause, *(fate.cause for fate in own)]))
            past = replace(verdict, state="lapsed" if acting else verdict.state, cause=cause)
            lapses.lapsed.append(Lapsed(past, by, any(fate.removed for fate in own)))
            lapses.deleted.append(((by, ends[0]) if by else ends[0], element))
            first, second = (fates[end].successor if end in fates else end for end in ends)
            if acting and first is not None and second is not None:
                lapses.carried.append(replace(verdict, document1=first, document2=second))
            elif acting and verdict.kind != "clear":
                ended.append(own[0].cause)
        if ended:
            warn(
                f"{counted(len(ended), 'verdict')} lapsed. {ended[0]} A lapsed verdict stays in "
                "the history, and no longer acts."
            )
        return lapses


def of_groups(
    groups: GroupView, members: Mapping[str, Sequence[str]], changed: Collection[str]
) -> Lapses:
    """Follow each judged group's stored texts to the groups that `members` now puts them in.

    A group stays while it keeps most of its remaining texts, or while it only gives texts away.
    It was renamed if most of them are under another value, and are most of that value's texts.
    """
    stored = groups.verdicts()
    judged = {end for v in stored.values() for end in (v.document1, v.document2)}
    unsure = sorted(value for value in judged if value in changed or value not in members)
    if not unsure:
        return Lapses(stored)
    now = {id_: value for value, ids in members.items() for id_ in ids}
    went: dict[str, Counter[str]] = {value: Counter() for value in unsure}
    for id_, value in sorted(set(groups.members(unsure))):
        went[value].update([now[id_]] if id_ in now else [])
    came: dict[str, Counter[str]] = {}
    for id_, value in set(groups.members(changed)).union(groups.members(unsure)):
        if id_ in now:
            came.setdefault(now[id_], Counter())[value] += 1

    def is_mostly(counts: Counter[str], value: str) -> bool:
        return 2 * counts[value] > counts.total()

    fates = {}
    for value, places in went.items():
        if not places:
            fates[value] = Fate(f"The texts of {value!r} were removed or replaced.", removed=True)
            continue
        [(place, _)] = places.most_common(1)
        if place == value or (places[value] and is_mostly(came[value], value)):
            continue
        if is_mostly(places, place) and is_mostly(came[place], value):
            fates[value] = Fate(f"{value!r} was renamed {place!r}.", successor=place)
        else:
            fates[value] = Fate(f"The texts of {value!r} went to other groups, such as {place!r}.")
    return Lapses.of(stored, fates, groups.field)
