"""Record verdicts and put them in force, without scoring anything.

A verdict can only change which proposed links are accepted, and only in the clusters that it
touches. Those links are read from the graph, decided again, and written where they differ.
"""

import getpass
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from dataclasses import field as dataclass_field
from datetime import UTC, datetime
from typing import Any, get_args

import numpy as np

from authclust.core.errors import NotFoundError, UsageError
from authclust.core.records import Verdict, VerdictKind
from authclust.graph.edges import Edges
from authclust.graph.groups import GroupView, require_groups
from authclust.graph.proposals import Proposal, proposals
from authclust.graph.queries import CUSTOM_TYPE, SHARED_TYPE
from authclust.graph.writer import Switch, Writer, writing
from authclust.linking.method import Linked
from authclust.linking.pairs import Pairs
from authclust.state import snapshot
from authclust.state.cache import Cache
from authclust.state.deciding import cluster_names, decide
from authclust.state.group_cache import group_cache
from authclust.state.grouping import field_name, members
from authclust.state.sections import Section
from authclust.state.verdicts import Ends, ResolvedVerdicts, Rules, check
from authclust.updates.regroup import regroup
from authclust.updates.revise import Request, revise


@dataclass
class _Redecided:
    """What deciding again changes for one method, or for one field's groups."""

    flipped: list[Proposal] = dataclass_field(default_factory=list)
    """The links whose `accepted` changes, with its new value."""
    renamed: list[dict[str, Any]] = dataclass_field(default_factory=list)


def record(
    name: str, kind: VerdictKind, ids: Ends, *, note: str, who: str | None, by: str | None
) -> Verdict:
    if kind not in get_args(VerdictKind):
        raise UsageError(f"The verdict is {kind!r}; it must be same, different or clear.")
    with writing(name) as writer:
        return _record(writer, by and field_name(writer, by), kind, ids, note, who)


def undo(name: str, ids: Ends, *, who: str | None, by: str | None) -> Verdict:
    with writing(name) as writer:
        field = by and field_name(writer, by)
        given = [
            verdict
            for verdict in _stored(writer, field).values()
            if {verdict.document1, verdict.document2} == set(ids) and verdict.state != "refused"
        ]
        if not given:
            raise NotFoundError(f"There is no verdict on {ids[0]!r} and {ids[1]!r} to undo.")
        kind, note = (given[-2].kind, given[-2].note) if len(given) > 1 else ("clear", "")
        return _record(writer, field, kind, ids, note, who)


def apply(name: str) -> None:
    """Put in force the verdicts that were recorded or deleted in Browser."""
    with writing(name) as writer:
        _enforce(writer, ())
        if writer.head.groups:
            _enforce_on_groups(writer, {})


def _stored(writer: Writer, field: str | None) -> dict[str, Verdict]:
    return GroupView(writer, field).verdicts() if field else writer.verdicts()


def _record(
    writer: Writer, field: str | None, kind: VerdictKind, ids: Ends, note: str, who: str | None
) -> Verdict:
    verdict = Verdict(*ids, kind, note, who or getpass.getuser(), datetime.now(UTC), "pending")
    history = [*_stored(writer, field).values(), verdict]
    if field:
        values = (
            GroupView(writer, field).groups() if _grouped(writer, field) else members(writer, field)
        )
        require_groups(field, ids, values)
        check(verdict, history[:-1], values)
        _enforce_on_groups(writer, {field: [verdict]})
    else:
        writer.require(ids)
        check(verdict, history[:-1], _in_clusters(writer, history))
        _enforce(writer, [verdict])
    return replace(verdict, state="current")


def _ends(verdicts: Collection[Verdict]) -> set[str]:
    return {id_ for verdict in verdicts for id_ in (verdict.document1, verdict.document2)}


def _in_clusters(writer: Writer, verdicts: Collection[Verdict]) -> set[str]:
    found = writer.properties(sorted(_ends(verdicts)), ["reference"])
    return {document["id"] for document in found if not document["reference"]}


def _grouped(writer: Writer, field: str) -> bool:
    return field in writer.head.groups and not writer.head.groups_stale


def _in_force(verdicts: Collection[Verdict]) -> int:
    return sum(verdict.state == "current" for verdict in verdicts)


def _enforce(writer: Writer, new: Sequence[Verdict]) -> None:
    head, stored = writer.head, writer.verdicts()
    deleted = _in_force(stored.values()) != head.verdicts
    # An earlier release did not mark the links that its `different` verdicts overruled.
    unmarked = head.sure is None and (deleted or Rules.of(stored.values()).different)
    if head.stale or unmarked:
        revise(writer, Request(head=head, verdicts=new, exact=True))
        return
    history = [*stored.values(), *new]
    resolved = ResolvedVerdicts.of(stored, new, _ends(history), _in_clusters(writer, history))
    # A verdict that was deleted by hand could have been anywhere.
    seeds = None if deleted else _ends(resolved.changed.values())
    changes = {
        method: _redecide(writer, method, None, seeds, resolved.rules)
        for method in (*head.methods, *head.custom)
    }
    cache = Cache(head.uid)
    entry = _patched(cache, head.snapshot, changes)
    writer.switch(
        Switch(
            head=replace(head, verdicts=resolved.in_force, snapshot=entry, operation=None),
            relabelled=changes[head.methods[0]].renamed,
            redecided_edges=[e for m, own in changes.items() for e in _edges(own.flipped, m, None)],
            verdicts=resolved.rows(),
        )
    )
    if entry != head.snapshot:
        cache.keep_only(entry)


def _enforce_on_groups(writer: Writer, new: Mapping[str, Sequence[Verdict]]) -> None:
    head, fields = writer.head, list({**writer.head.groups, **new})
    stored = {field: GroupView(writer, field).verdicts() for field in fields}
    everything = [verdict for own in stored.values() for verdict in own.values()]
    deleted = head.group_verdicts not in (None, _in_force(everything))
    unmarked = head.group_verdicts is None and Rules.of(everything).different
    if unmarked or not all(_grouped(writer, field) for field in fields):
        regroup(writer, fields, new)
        return
    resolved, changes = {}, {}
    for field in fields:
        values = _ends([*stored[field].values(), *new.get(field, ())])
        resolved[field] = own = ResolvedVerdicts.of(
            stored[field], new.get(field, ()), values, values
        )
        seeds = None if deleted else _ends(own.changed.values())
        changes[field] = _redecide(writer, head.methods[0], field, seeds, own.rules)
    cache = group_cache(head.uid)
    entry = _patched(cache, head.group_snapshot, changes)
    in_force = sum(own.in_force for own in resolved.values())
    writer.switch(
        Switch(
            head=replace(head, group_verdicts=in_force, group_snapshot=entry),
            label="Group",
            relabelled=[node for own in changes.values() for node in own.renamed],
            redecided_edges=[e for f, own in changes.items() for e in _edges(own.flipped, "", f)],
            verdicts=[row for field, own in resolved.items() for row in own.rows(field)],
        )
    )
    if entry != head.group_snapshot:
        cache.keep_only(entry)


def _redecide(
    writer: Writer, method: str, field: str | None, seeds: Collection[str] | None, rules: Rules
) -> _Redecided:
    nodes, links = proposals(writer, method, field, seeds)
    if not nodes:
        return _Redecided()
    # In the order of linking, so that ties are broken as a relink would break them.
    nodes.sort(key=lambda node: (node.language, node.sha256, node.id))
    at = {node.id: position for position, node in enumerate(nodes)}
    links = [link for link in links if link.stop in at]
    ends = np.sort(np.array([(at[k.start], at[k.stop]) for k in links], np.int64).reshape(-1, 2))
    scores = np.array([np.inf if link.score is None else link.score for link in links], float)
    pairs = Pairs(ends[:, 0], ends[:, 1], scores, np.ones(len(links), bool))
    section = Section(list(at), np.ones(len(at), bool), Linked(pairs, {}))
    decided, clusters = decide({"": section}, rules, neighbours=None, best_pairs=None)
    lowest = None if field else writer.head.sure
    sure = cluster_names(decided, rules, min_score=lowest) if lowest else {}
    flags = zip(links, decided[""].accepted.tolist(), strict=True)
    return _Redecided(
        [link._replace(accepted=accepted) for link, accepted in flags if accepted != link.accepted],
        [
            {
                "id": (field, node.id) if field else node.id,
                "cluster": clusters[node.id],
                "sure_cluster": sure.get(node.id),
            }
            for node in nodes
            if (node.cluster, node.sure_cluster) != (clusters[node.id], sure.get(node.id))
        ],
    )


def _edges(flipped: Sequence[Proposal], method: str, field: str | None) -> list[Edges]:
    return [
        Edges(
            type_,
            [(field, link.start) if field else link.start for link in links],
            [(field, link.stop) if field else link.stop for link in links],
            {
                "accepted": [link.accepted for link in links],
                "overruled": [not link.accepted or None for link in links],
                "method": [method if type_ == CUSTOM_TYPE else None] * len(links),
            },
        )
        for type_ in {link.type for link in flipped}
        for links in [[link for link in flipped if link.type == type_]]
    ]


def _patched(cache: Cache, entry: str | None, changes: Mapping[str, _Redecided]) -> str | None:
    """The cache entry whose flags agree with the graph's, since additions write the difference."""
    if not any(own.flipped for own in changes.values()):
        return entry
    cached = snapshot.load(cache, entry)
    if cached is None:
        return None
    for name, sections in cached.items():
        if name in changes and changes[name].flipped:
            cached[name] = {k: _flagged(s, changes[name].flipped) for k, s in sections.items()}
    return snapshot.save(cache, cached)


def _flagged(section: Section, flipped: Sequence[Proposal]) -> Section:
    at = {section.ids[position]: position for position in np.flatnonzero(section.present).tolist()}
    accepted, copies = section.accepted.copy(), section.copies_accepted.copy()
    for link in flipped:
        if link.start in at and link.stop in at:
            first, second = sorted((at[link.start], at[link.stop]))
            copy = link.type == SHARED_TYPE
            pairs = section.linked.shared if copy else section.linked.pairs
            found = (pairs.first == first) & (pairs.second == second)
            (copies if copy else accepted)[found] = link.accepted
    return replace(section, accepted=accepted, copies_accepted=copies)
