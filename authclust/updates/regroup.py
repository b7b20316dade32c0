"""Bring the Group nodes and their links up to the corpus's documents."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from authclust.core.progress import stage
from authclust.core.records import Verdict
from authclust.graph.edges import Edges
from authclust.graph.groups import GroupView
from authclust.graph.queries import SHARED_TYPE
from authclust.graph.values import key_of
from authclust.graph.view import Entry
from authclust.graph.writer import Switch, Writer
from authclust.linking.groups import ACROSS_GENRES
from authclust.state.deciding import decide
from authclust.state.grouping import members
from authclust.state.sections import Section, Sections, in_linking_order
from authclust.state.texts import Texts
from authclust.state.verdicts import Settlement
from authclust.updates.edges import edges_of


def regroup(
    writer: Writer, fields: Sequence[str], verdicts: Mapping[str, Sequence[Verdict]] | None = None
) -> None:
    """Compare the groups of each field, with any new verdicts, and forget those of other fields."""
    head, texts = writer.head, Texts(writer, ())
    generation = head.group_generation + 1
    stored = {
        (field, value)
        for (field,) in writer.read("store/group_fields")
        for value in GroupView(writer, field).groups()
    }
    sizes = {d["id"]: d for d in writer.properties(list(writer.index), ["words", "added_at"])}
    nodes: dict[tuple[str, str], dict[str, Any]] = {}
    edges: list[Edges] = []
    settlements, about = {}, {}
    for field in fields:
        ids = members(writer, field)
        groups = {value: _compared([writer.index[id_] for id_ in ids[value]]) for value in ids}
        settlements[field] = Settlement.of(
            GroupView(writer, field).verdicts(), (verdicts or {}).get(field, ()), ids, ids
        )
        with stage(f"Comparing the groups of {field}"):
            sections = _scored(writer, texts, groups)
        sections, clusters = decide(
            sections, settlements[field].rules, neighbours=head.neighbours, best_pairs=None
        )
        edges += _edges(field, sections, ids)
        about[field] = _about(writer, field, sections, ids, groups)
        for value, entries in groups.items():
            nodes[field, value] = {
                "corpus": head.name,
                "id": (field, value),
                "field": field,
                "value": value,
                "key": key_of(value),
                "sha256": _digest(entries),
                "language": entries[0].language,
                "documents": len(ids[value]),
                "words": sum(sizes[id_]["words"] for id_ in ids[value]),
                "added_at": max(sizes[id_]["added_at"] for id_ in ids[value]),
                "cluster": clusters[value],
            }

    new = [id_ for id_ in nodes if id_ not in stored]
    writer.stage_nodes((nodes[id_] for id_ in new), count=len(new))
    writer.stage_edges(edges, generation=generation)
    writer.switch(
        Switch(
            head=replace(head, groups=about, group_generation=generation, groups_stale=False),
            label="Group",
            admitted=new,
            retired=sorted(stored - nodes.keys()),
            relabelled=[nodes[id_] for id_ in nodes if id_ in stored],
            verdicts=[row for field, s in settlements.items() for row in s.rows(field)],
        )
    )


def _compared(entries: Sequence[Entry]) -> list[Entry]:
    """A group is compared in the language that most of its documents have."""
    [(language, _)] = Counter(sorted(entry.language for entry in entries)).most_common(1)
    return in_linking_order(entries, references=False)[language]


def _digest(entries: Sequence[Entry]) -> str:
    return hashlib.sha256("".join(entry.sha256 for entry in entries).encode()).hexdigest()


def _scored(writer: Writer, texts: Texts, groups: Mapping[str, Sequence[Entry]]) -> Sections:
    from authclust.linking.groups import compare_groups

    references = (entry for entry in writer.index.values() if entry.reference)
    background = in_linking_order(references, references=True)
    texts.of([entry for entries in groups.values() for entry in entries])  # in few round trips
    by_language: dict[str, list[str]] = {}
    for value in sorted(groups, key=lambda v: (groups[v][0].language, _digest(groups[v]), v)):
        by_language.setdefault(groups[value][0].language, []).append(value)
    return {
        language: Section(
            values,
            np.ones(len(values), bool),
            compare_groups(
                [texts.of(groups[value]) for value in values],
                background=texts.of(background.get(language, ())),
                neighbours=writer.head.neighbours,
            ),
        )
        for language, values in by_language.items()
    }


def _edges(field: str, sections: Sections, ids: Mapping[str, Sequence[str]]) -> list[Edges]:
    edges = [
        Edges(
            "GROUP_SHARES_TEXT" if part.type == SHARED_TYPE else "GROUP_LINK",
            [(field, value) for value in part.starts],
            [(field, value) for value in part.stops],
            part.properties,
        )
        for part in edges_of("style", sections)
    ]
    documents = [id_ for value in ids for id_ in ids[value]]
    groups = [(field, value) for value in ids for _ in ids[value]]
    return [*edges, Edges("IN_GROUP", documents, groups, {})]


def _about(
    writer: Writer,
    field: str,
    sections: Sections,
    ids: Mapping[str, Sequence[str]],
    groups: Mapping[str, Sequence[Entry]],
) -> dict[str, Any]:
    warnings = [warning for section in sections.values() for warning in section.linked.warnings]
    grouped, compared = sum(map(len, ids.values())), sum(map(len, groups.values()))
    if without := sum(not entry.reference for entry in writer.index.values()) - grouped:
        warnings.append(f"Documents with no value of {field!r}, and so no group: {without:,}.")
    if len(sections) > 1:
        counts = ", ".join(f"{language} {len(own.ids):,}" for language, own in sections.items())
        warnings.append(f"Groups are compared only within their main language: {counts}.")
    elif len(groups) == 1:
        warnings.append(f"The field {field!r} has one value, so there is nothing to compare.")
    genres = [{entry.genre and entry.genre.casefold() for entry in own} for own in groups.values()]
    known = [own for own in genres if None not in own]
    if known and not set.intersection(*known):
        warnings.append(f"The groups are of different genres. {ACROSS_GENRES}")
    if grouped > compared:
        warnings.append(
            "Documents that are not in their group's main language, and were not compared: "
            f"{grouped - compared:,}."
        )
    return {
        "prior": {language: section.linked.prior for language, section in sections.items()},
        "warnings": list(dict.fromkeys(warnings)),
    }
