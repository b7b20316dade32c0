"""Record verdicts and put them in force, without scoring anything.

A verdict can only change which proposed links are accepted, and only in the clusters that it
touches. Those links are read from the graph, decided again, and written where they differ.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from dataclasses import field as dataclass_field
from datetime import UTC, datetime
from typing import Any, get_args

import numpy as np

from authclust.core.actor import login_name
from authclust.core.errors import NotFoundError, UsageError, warn
from authclust.core.records import SURE, Verdict, VerdictKind
from authclust.graph.edges import Edges
from authclust.graph.groups import GroupView, require_groups
from authclust.graph.proposals import Proposal, proposals
from authclust.graph.queries import CUSTOM_TYPE, SHARED_TYPE
from authclust.graph.verdicts import disagreements
from authclust.graph.writer import Switch, Writer, writing
from authclust.linking.method import Linked
from authclust.linking.pairs import Pairs
from authclust.state import snapshot
from authclust.state.cache import Cache
from authclust.state.deciding import cluster_names, decide
from authclust.state.group_cache import group_cache
from authclust.state.grouping import field_name, members
from authclust.state.sections import Section
from authclust.state.verdicts import Ends, Given, ResolvedVerdicts, Rules, check
from authclust.updates import storing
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
        field = _field(writer, by)
        verdict = _record(writer, field, {0: _new(kind, ids, note, who)})
        for pair in disagreements(_on_pair(writer, field, ids).values()):
            other = next(v for v in reversed(pair.verdicts) if v.kind != kind)
            warn(f"{other.by!r} has said {other.kind} of this pair. Yours is later, and so holds.")
        return verdict


def undo(name: str, ids: Ends, *, who: str | None, by: str | None) -> Verdict:
    """Undo the user's last verdict on a pair, and return what then holds for it."""
    with writing(name) as writer:
        field, clear = _field(writer, by), _new("clear", ids, "", who)
        history = _on_pair(writer, field, ids)
        standing = {
            key: verdict
            for key, verdict in history.items()
            if verdict.state not in ("refused", "undone") and not verdict.cause
        }
        # Whoever gives no name, and has not judged the pair under their login, means the last.
        judges = {v.by for v in history.values() if v.kind != "clear"}
        anybody = who is None and clear.by not in judges
        own = [key for key, verdict in standing.items() if anybody or verdict.by == clear.by]
        if not own:
            raise NotFoundError(
                f"There is no verdict by {clear.by!r} on {ids[0]!r} and {ids[1]!r} to undo; "
                "`clear` withdraws anybody's."
            )
        cause = f"{clear.by} undid it on {clear.at:%Y-%m-%d at %H:%M} UTC."
        given: dict[str | int, Verdict] = {
            own[-1]: replace(standing.pop(own[-1]), state="undone", cause=cause)
        }
        if standing:
            key, holding = standing.popitem()
            given[key] = replace(holding, state="pending")
        else:
            given[0] = replace(clear, cause="The pair's only verdict was undone.")
        return _record(writer, field, given)


def restore(writer: Writer, field: str | None, lapsed: Verdict) -> bool:
    """Put a lapsed verdict in force again, as its giver's, unless its pair has another by now."""
    stored = _on_pair(writer, field, (lapsed.document1, lapsed.document2))
    if any(verdict.state == "current" for verdict in stored.values()):
        return False
    _record(writer, field, {0: replace(lapsed, state="pending", cause="")})
    return True


def apply(name: str) -> list[tuple[str | None, Verdict]]:
    """Put in force the verdicts that were recorded or deleted in Browser.

    Returns those that were recorded, each with its field if it is on groups.
    """
    with writing(name) as writer:
        recorded = [
            (field, verdict)
            for field in (None, *writer.head.groups)
            for verdict in _stored(writer, field).values()
            if verdict.state == "pending"
        ]
        _enforce(writer, {})
        if writer.head.groups:
            _enforce_on_groups(writer, {})
    return recorded


def _field(writer: Writer, by: str | None) -> str | None:
    """The field's name. Its groups are first brought up to date, since verdicts may then lapse."""
    if by and writer.head.groups_stale:
        regroup(writer, list(writer.head.groups))
    return by and field_name(writer, by)


def _stored(writer: Writer, field: str | None) -> dict[str, Verdict]:
    return GroupView(writer, field).verdicts() if field else writer.verdicts()


def _on_pair(writer: Writer, field: str | None, ids: Ends) -> dict[str, Verdict]:
    stored = _stored(writer, field)
    return {key: v for key, v in stored.items() if {v.document1, v.document2} == set(ids)}


def _new(kind: VerdictKind, ids: Ends, note: str, who: str | None) -> Verdict:
    return Verdict(*ids, kind, note, who or login_name(), datetime.now(UTC), "pending")


def _record(writer: Writer, field: str | None, given: Given) -> Verdict:
    """Put verdicts on one pair in force, and return the last, which is then current."""
    *_, verdict = given.values()
    ids = verdict.document1, verdict.document2
    if field:
        values = (
            GroupView(writer, field).groups() if _grouped(writer, field) else members(writer, field)
        )
        require_groups(field, ids, values)
        check(_stored(writer, field), given, values)
        _enforce_on_groups(writer, {field: given})
    else:
        writer.require(ids)
        stored = writer.verdicts()
        check(stored, given, _in_clusters(writer, [*stored.values(), verdict]))
        _enforce(writer, given)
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


def _enforce(writer: Writer, new: Given) -> None:
    head, stored = writer.head, writer.verdicts()
    deleted = _in_force(stored.values()) != head.verdicts
    if head.stale:
        revise(writer, Request(head=head, verdicts=new, exact=True))
        return
    judged = _in_clusters(writer, [*stored.values(), *new.values()])
    resolved = ResolvedVerdicts.of(stored, new, judged)
    # A verdict that was deleted by hand could have been anywhere.
    seeds = None if deleted else _ends(resolved.changed.values())
    changes = {
        method: _redecide(writer, method, None, seeds, resolved.rules)
        for method in (*head.methods, *head.custom)
    }
    switch = Switch(
        head=replace(head, operation=None),
        relabelled=changes[head.methods[0]].renamed,
        redecided_edges=[e for m, own in changes.items() for e in _edges(own.flipped, m, None)],
    )
    cache = Cache(head.uid)
    storing.commit(writer, switch, cache, _patched(cache, head.snapshot, changes), {None: resolved})


def _enforce_on_groups(writer: Writer, new: Mapping[str, Given]) -> None:
    head, fields = writer.head, list({**writer.head.groups, **new})
    stored = {field: GroupView(writer, field).verdicts() for field in fields}
    everything = [verdict for own in stored.values() for verdict in own.values()]
    deleted = head.group_verdicts != _in_force(everything)
    if not all(_grouped(writer, field) for field in fields):
        regroup(writer, fields, new)
        return
    resolved, changes = {}, {}
    for field in fields:
        values = _ends([*stored[field].values(), *new.get(field, {}).values()])
        resolved[field] = own = ResolvedVerdicts.of(stored[field], new.get(field, {}), values)
        seeds = None if deleted else _ends(own.changed.values())
        changes[field] = _redecide(writer, head.methods[0], field, seeds, own.rules)
    switch = Switch(
        head=head,
        label="Group",
        relabelled=[node for own in changes.values() for node in own.renamed],
        redecided_edges=[e for f, own in changes.items() for e in _edges(own.flipped, "", f)],
    )
    cache = group_cache(head.uid)
    storing.commit(writer, switch, cache, _patched(cache, head.group_snapshot, changes), resolved)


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
    sure = {} if field else cluster_names(decided, rules, min_score=SURE)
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
