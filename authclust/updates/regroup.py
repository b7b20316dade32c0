"""Bring the Group nodes and their links up to the corpus's documents.

Where the documents were extended and not relinked, so are the groups: only those whose documents
changed are compared again, and only the links that differ are written.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from authclust.core.errors import TooLargeError
from authclust.core.progress import stage
from authclust.core.records import ScoreChange
from authclust.graph.edges import Edges
from authclust.graph.groups import GroupView, grouped_fields
from authclust.graph.head import Head
from authclust.graph.values import key_of
from authclust.graph.view import LARGE, Entry
from authclust.graph.writer import Switch, Writer
from authclust.linking import groups as group_method
from authclust.linking.method import NeedsRelink, Text
from authclust.state import snapshot
from authclust.state.deciding import decide
from authclust.state.group_cache import evidence_of, group_cache, in_main_language
from authclust.state.grouping import members
from authclust.state.sections import Section, Sections, in_linking_order
from authclust.state.texts import Texts
from authclust.state.verdicts import Given, ResolvedVerdicts
from authclust.updates import lapsing, storing, summary

# Neo4j indexes a group's field and value, and an indexed key may not pass about 8 kB.
_LONGEST_VALUE = 1_000
# More changed links than this might not fit the switch's one transaction.
_MOST_EDGES_AT_ONCE = 50_000


@dataclass(frozen=True)
class _Grouping:
    """One field's groups as they are to be, each by its value."""

    field: str
    ids: Mapping[str, Sequence[str]]
    compared: Mapping[str, Sequence[Entry]]
    digests: Mapping[str, str]
    stored: Mapping[str, tuple[str | None, str]]
    """The digest and the cluster of each group that the graph has now."""

    @classmethod
    def of(cls, writer: Writer, field: str) -> "_Grouping":
        ids = members(writer, field)
        if len(longest := max(ids, key=len, default="")) > _LONGEST_VALUE:
            raise TooLargeError(
                f"The {field} of {ids[longest][0]!r} has {len(longest):,} characters, and a "
                f"group's name may have {_LONGEST_VALUE:,}; group by another field, or shorten it."
            )
        entries = {value: [writer.index[id_] for id_ in ids[value]] for value in ids}
        compared = {value: in_main_language(own) for value, own in entries.items()}
        digests = {value: _members_digest(own) for value, own in entries.items()}
        return cls(field, ids, compared, digests, GroupView(writer, field).digests())

    @cached_property
    def changed(self) -> set[str]:
        """The groups that are new, or whose documents differ."""
        return {v for v in self.ids if self.stored.get(v, (None,))[0] != self.digests[v]}


def regroup(
    writer: Writer,
    fields: Sequence[str],
    verdicts: Mapping[str, Given] | None = None,
    *,
    recorded: bool = True,
) -> dict[str, tuple[ScoreChange, ...]]:
    """Compare the groups of each field, with any new verdicts, and forget those of other fields.

    Returns, by field, the pairs of groups whose scores have changed. These also go into the history
    if it is to be `recorded`.
    """
    head, cache = writer.head, group_cache(writer.head.uid)
    texts = Texts(writer, (), activity=True)
    groupings = [_Grouping.of(writer, field) for field in fields]
    references = [entry for entry in writer.index.values() if entry.reference]
    background = in_linking_order(references, references=True)
    # Cached statistics hold until the documents are relinked or the reference texts change.
    basis = f"{head.generation} {_members_digest(references)}"
    made = {"version": group_method.VERSION, "basis": basis}
    large = len(writer.index) > LARGE and head.neighbours is not None
    cached = (large and snapshot.load(cache, head.group_snapshot)) or {}
    old = {f: own for f, own in cached.items() if made.items() <= head.groups.get(f, {}).items()}

    resolved, decided, clusters, lapses = {}, {}, {}, []
    for grouping in groupings:
        field = grouping.field
        lapses.append(
            own := lapsing.of_groups(GroupView(writer, field), grouping.ids, grouping.changed)
        )
        given = {-1 - at: v for at, v in enumerate(own.carried)} | {
            **(verdicts or {}).get(field, {})
        }
        resolved[field] = ResolvedVerdicts.of(own.staying, given, grouping.ids)
        with stage(f"Comparing the groups of {field}"):
            sections = _scored(grouping, old.get(field, {}), texts, background, head)
        decided[field], clusters[field] = decide(
            sections, resolved[field].rules, neighbours=head.neighbours, best_pairs=None
        )

    admitted, relabelled = _nodes(writer, groupings, clusters)
    writer.stage_nodes(admitted, count=len(admitted))
    every = [
        storing.Links(
            field=own.field,
            old=old.get(own.field, {}),
            new=decided[own.field],
            present=own.ids,
            changed=own.changed,
            # Adding one field must not hide the last changes of the others.
            recorded=recorded and (head.groups_stale or own.field not in head.groups),
        )
        for own in groupings
    ]
    in_place = bool(old) and old.keys() == decided.keys() == head.groups.keys()
    if not (in_place and (switch := _difference(writer, groupings, every))):
        head = replace(head, group_generation=head.group_generation + 1)
        joins = [_memberships(own.field, _member_pairs(own, own.ids)) for own in groupings]
        switch = storing.next_generation(writer, head, every, head.group_generation, joins)
    retired = [(g.field, value) for g in groupings for value in g.stored if value not in g.ids]
    for field in grouped_fields(writer):
        if field not in fields:
            retired += [(field, value) for value in GroupView(writer, field).groups()]
    entry = snapshot.save(cache, decided) if fields else None
    about = {g.field: _about(writer, g, decided[g.field]) | made for g in groupings}
    switch = replace(
        switch,
        head=replace(head, groups=about, groups_stale=False),
        label="Group",
        admitted=[node["id"] for node in admitted],
        retired=retired,
        relabelled=relabelled,
    )
    storing.commit(writer, switch, cache, entry, resolved, lapses)
    log = switch.history
    return {r.field: tuple(GroupView(writer, r.field).score_changes([r])) for r in log if r.field}


def _texts_digest(entries: Iterable[Entry]) -> str:
    return hashlib.sha256("".join(entry.sha256 for entry in entries).encode()).hexdigest()


def _members_digest(entries: Iterable[Entry]) -> str:
    """The metadata counts, since it holds the group's behaviour."""
    described = sorted(
        (e.id, e.sha256, e.language, e.genre, e.metadata_sha256, e.date) for e in entries
    )
    return hashlib.sha256(json.dumps(described).encode()).hexdigest()


def _scored(
    grouping: _Grouping,
    old: Sections,
    texts: Texts,
    background: Mapping[str, Sequence[Entry]],
    head: Head,
) -> Sections:
    """Extend each language's cached section if it has one, and otherwise compare in full."""
    groups, changed, neighbours = grouping.compared, grouping.changed, head.neighbours

    def read(values: Sequence[str]) -> list[list[Text]]:
        texts.of([entry for value in values for entry in groups[value]])  # in few round trips
        return [texts.of(groups[value]) for value in values]

    def extended(section: Section, values: Sequence[str]) -> Section:
        staying = set(values) - changed
        present = section.present & np.array([value in staying for value in section.ids], bool)
        new = [value for value in values if value in changed]
        if not new and np.array_equal(present, section.present):
            return replace(section, extended=True)
        linked = group_method.extend_groups(
            section.linked, read(new), present=present, neighbours=neighbours
        )
        present = np.append(present, np.ones(len(new), bool))
        return Section([*section.ids, *new], present, linked, extended=True)

    by_language: dict[str, list[str]] = {}
    for value in sorted(groups, key=lambda v: (groups[v][0].language, _texts_digest(groups[v]), v)):
        by_language.setdefault(groups[value][0].language, []).append(value)
    sections = {}
    for language, values in by_language.items():
        # Statistics that were fitted to a few groups will not do for many more.
        if language in old and len(values) <= 2 * old[language].present.sum():
            with suppress(NeedsRelink):
                sections[language] = extended(old[language], values)
                continue
        linked = group_method.compare_groups(
            read(values),
            background=texts.of(background.get(language, ())),
            neighbours=neighbours,
            evidence=evidence_of(head),
        )
        sections[language] = Section(values, np.ones(len(values), bool), linked)
    return sections


def _difference(
    writer: Writer, groupings: Sequence[_Grouping], every: Sequence[storing.Links]
) -> Switch | None:
    """The links and memberships to delete and to create, unless they are too many."""
    switch = storing.difference(writer.head, every)
    deleted, created = [*switch.deleted_edges], [*switch.created_edges]
    for grouping in groupings:
        were = set(GroupView(writer, grouping.field).members(grouping.changed))
        are = set(_member_pairs(grouping, grouping.changed))
        deleted.append(_memberships(grouping.field, were - are))
        created.append(_memberships(grouping.field, are - were))
    if sum(map(len, deleted + created)) > _MOST_EDGES_AT_ONCE:
        return None
    return replace(switch, deleted_edges=deleted, created_edges=created)


def _member_pairs(grouping: _Grouping, values: Iterable[str]) -> list[tuple[str, str]]:
    return [(id_, value) for value in values for id_ in grouping.ids[value]]


def _memberships(field: str, pairs: Collection[tuple[str, str]]) -> Edges:
    return Edges("IN_GROUP", [id_ for id_, _ in pairs], [(field, value) for _, value in pairs], {})


def _nodes(
    writer: Writer, groupings: Sequence[_Grouping], clusters: Mapping[str, Mapping[str, str]]
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The properties of the new Group nodes, and those that change in the stored ones."""
    new, updated = [], []
    for grouping in groupings:
        field, changed = grouping.field, grouping.changed
        wanted = [id_ for id_, _ in _member_pairs(grouping, changed)]
        sizes = {d["id"]: d for d in writer.properties(wanted, ["words", "added_at"])}
        for value, ids in grouping.ids.items():
            node: dict[str, Any] = {"id": (field, value), "cluster": clusters[field][value]}
            if value in changed:
                node |= {
                    "corpus": writer.head.name,
                    "field": field,
                    "value": value,
                    "key": key_of(value),
                    "sha256": _texts_digest(grouping.compared[value]),
                    "members_sha256": grouping.digests[value],
                    "language": grouping.compared[value][0].language,
                    "documents": len(ids),
                    "words": sum(sizes[id_]["words"] for id_ in ids),
                    "added_at": max(sizes[id_]["added_at"] for id_ in ids),
                }
            if value not in grouping.stored:
                new.append(node)
            elif value in changed or node["cluster"] != grouping.stored[value][1]:
                updated.append(node)
    return new, updated


def _about(writer: Writer, grouping: _Grouping, sections: Sections) -> dict[str, Any]:
    """What the Corpus node keeps of a field: its prior, its split trials and its warnings."""
    field, groups = grouping.field, grouping.compared
    warnings = summary.method_warnings(sections)
    grouped, compared = sum(map(len, grouping.ids.values())), sum(map(len, groups.values()))
    if without := sum(not entry.reference for entry in writer.index.values()) - grouped:
        warnings.append(f"Documents with no value of {field!r}, and so no group: {without:,}.")
    if len(sections) > 1:
        counts = ", ".join(f"{code} {own.present.sum():,}" for code, own in sections.items())
        warnings.append(f"Groups are compared only within their main language: {counts}.")
    elif len(groups) == 1:
        warnings.append(f"The field {field!r} has one value, so there is nothing to compare.")
    genres = [{entry.genre and entry.genre.casefold() for entry in own} for own in groups.values()]
    known = [own for own in genres if None not in own]
    if known and not set.intersection(*known):
        warnings.append(f"The groups are of different genres. {group_method.ACROSS_GENRES}")
    if grouped > compared:
        warnings.append(
            "Documents that are not in their group's main language, and were not compared: "
            f"{grouped - compared:,}."
        )
    return {
        "prior": {language: section.linked.prior for language, section in sections.items()},
        "splits": {
            language: group_method.split_outcomes(section.linked.state)
            for language, section in sections.items()
        },
        "warnings": warnings,
    }
