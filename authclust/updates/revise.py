"""Make a corpus's next revision: score, decide, write beside the old, and switch."""

import hashlib
import json
import uuid
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

from authclust.core.errors import warn
from authclust.core.progress import stage
from authclust.core.records import SURE, Changes
from authclust.graph import local
from authclust.graph.head import Head, minor_languages_key
from authclust.graph.history import score_changes
from authclust.graph.view import LARGE, Entry
from authclust.graph.writer import Properties, Writer
from authclust.linking import registry, scheduler
from authclust.linking.method import NeedsRelink
from authclust.state import methods, sections, snapshot
from authclust.state.cache import Cache
from authclust.state.deciding import cluster_names, decide
from authclust.state.sections import ScoredPair, Scorer, Sections
from authclust.state.verdicts import Given, ResolvedVerdicts
from authclust.text.tokens import parse_joined
from authclust.updates import parsing, storing, summary
from authclust.updates.lapsing import Lapses
from authclust.updates.plan import Incoming, Plan, languages
from authclust.updates.regroup import regroup

EXACT_UP_TO = LARGE
"""A corpus of up to this many documents is always linked in full."""
# The corpus's statistics move as it grows. Past this share, its scores would be over 0.03 away.
_FROZEN_SHARE = 0.05
# More changed links than these documents bring might not fit the switch's one transaction.
_MOST_AT_ONCE = 2_000


@dataclass(frozen=True, kw_only=True)
class Request:
    """A change to a corpus."""

    head: Head
    """The stored head, with the options that are to hold from now on."""
    plan: Plan = field(default_factory=Plan)
    exact: bool = False
    """Link everything anew, even if the corpus could be extended."""
    verdicts: Given = field(default_factory=dict)
    group_verdicts: Mapping[str, Given] = field(default_factory=dict)
    past: Mapping[str, Sequence[Properties]] | None = None
    """The records that a backup holds, by label. They take the place of this change's history."""
    custom: Mapping[str, Sequence[ScoredPair]] = field(default_factory=dict)
    operation: str | None = None
    cached: bool = True
    """False for a corpus that is about to be dropped, which needs no cache and no history."""


def revise(writer: Writer, request: Request) -> Changes:
    """Apply a request under the write lock, and return what is new.

    A large corpus is extended where it can be: only the changed documents are scored, and only the
    links that differ are written. Otherwise all links are made anew, as the next generation.
    """
    stored, plan = writer.index, _with_reparsing(writer, request)
    index = plan.index_after(stored)
    request = replace(request, head=methods.for_size(request.head, len(index)))
    judged = {id_ for id_, document in index.items() if not document.reference}
    head, cache = request.head, Cache(writer.head.uid)
    changed = len(index.keys() ^ stored.keys()) + len(plan.rewritten)
    changed += max(writer.head.documents - len(stored), 0)  # deleted by hand
    old = (
        snapshot.load(cache, head.snapshot)
        if _may_extend(writer, request, index, changed)
        else None
    )
    linked = changed if old else len(index)
    read_again = list(stored) if linked > EXACT_UP_TO else []
    local.require_room(
        writer.client,
        characters=sum(item.characters for item in plan.incoming) + sum(writer.sizes(read_again)),
        links=linked * min(head.neighbours or linked // 2, linked) * len(head.methods),
        texts=linked if linked > EXACT_UP_TO else 0,
    )
    lapses = Lapses.of(writer.verdicts(), plan.fates())
    verdicts = ResolvedVerdicts.of(lapses.staying, request.verdicts, judged)

    scorers, texts = sections.scorers(writer, head, head.methods)
    with stage("Parsing changed documents"):
        rewritten = list(parsing.nodes(plan.rewritten, texts, head.pipeline, parse_joined))
    with parsing.staging(writer, plan.added, texts, head.pipeline):
        scored = old and _extended(scorers, old, index, plan)
        if not scored:
            with _resuming(cache, request, index):
                old, scored = None, {scorer.name: scorer.link(index) for scorer in scorers}
    if old:
        head = replace(head, changed_documents=head.changed_documents + changed)
    else:
        for name, threshold in head.custom.items():
            given = request.custom[name] if name in request.custom else writer.custom_links(name)
            scored[name] = sections.custom(given, index, threshold)
        head = replace(
            head, generation=head.generation + 1, linked_documents=len(index), changed_documents=0
        )

    with stage("Forming clusters"):
        decided, named = {}, {}
        for name in scored:
            own = name in head.custom
            decided[name], named[name] = decide(
                scored[name],
                verdicts.rules,
                neighbours=None if own else head.neighbours,
                best_pairs=None if own else head.best_pairs,
            )
    default = head.methods[0]
    clusters = {id_: name for id_, name in named[default].items() if id_ in judged}
    head = _described(head, decided, index, clusters, plan)
    if head.groups and (changed or plan.relabelled or not old):
        head = replace(head, groups_stale=True)
    if writer.damage():  # a document that was deleted by hand took its membership along
        head = replace(head, group_snapshot=None)
    with stage("Caching features"):
        entry = snapshot.save(cache, decided) if request.cached else uuid.uuid4().hex

    fresh = {item.entry.id for item in request.plan.incoming}
    recorded = request.cached and request.past is None
    every = [
        storing.Links(
            method=name,
            old=(old or {}).get(name, {}),
            new=own,
            present=index,
            changed=fresh,
            recorded=name == default and recorded,
        )
        for name, own in decided.items()
    ]
    head = replace(head, operation=request.operation)
    if old:
        links = storing.difference(head, every)
    else:
        links = storing.next_generation(writer, head, every, head.generation)
    sure = cluster_names(decided[default], verdicts.rules, min_score=SURE)
    if plan.removed or plan.edited or plan.replaced:
        local.note_deletion(writer.client)
    switch = replace(
        links,
        admitted=[item.entry.id for item in plan.added],
        retired=plan.removed,
        rewritten=rewritten,
        relabelled=[*plan.relabelled, *_renamed(index, plan, clusters, sure)],
        replaced=plan.replaced,
        records=request.past or {"Removal": [removal._asdict() for removal in plan.removals]},
        readmitted=[(removal.document, removal.sha256) for removal in plan.readmitted],
    )
    storing.commit(writer, switch, cache, entry, {None: verdicts}, [lapses])
    changes = Changes(
        languages=head.languages,
        clusters=summary.cluster_changes(stored, clusters),
        links=summary.strongest_links(decided[default], fresh, writer.decisions),
        pairs=tuple(score_changes(links.history, writer.decisions)),
    )
    if head.groups_stale:
        del texts, scorers, scored, decided, old, every  # comparing groups needs the memory
        if not plan.relabelled:  # This spares a scan. Groups do not read the clusters' old names.
            writer.index = index
        groups = regroup(writer, list(head.groups), request.group_verdicts, recorded=recorded)
        changes = replace(changes, groups=groups)
    return changes


def announce_warnings(head: Head) -> None:
    """Pass on what the default method said of the corpus that it has just linked."""
    for warning in head.warnings.get(head.methods[0], ()):
        warn(warning)


def _resuming(
    cache: Cache, request: Request, index: Mapping[str, Entry]
) -> AbstractContextManager[None]:
    """Let a large corpus's linking go on from the shards of an attempt that was interrupted."""
    if len(index) <= EXACT_UP_TO or not request.cached:
        return nullcontext()
    digest = hashlib.sha256(json.dumps([scheduler.version(), request.head.options()]).encode())
    for id_ in sorted(index):
        own = index[id_]
        digest.update(
            ascii((id_, own.sha256, own.language, own.genre, own.reference, own.date)).encode()
        )
    return cache.resuming(digest.hexdigest()[:32])


def _renamed(
    index: Mapping[str, Entry], plan: Plan, clusters: Mapping[str, str], sure: Mapping[str, str]
) -> list[dict[str, str | None]]:
    """The documents whose nodes do not yet have the right names of their clusters."""
    added = {item.entry.id for item in plan.added}

    def now(entry: Entry) -> tuple[str | None, str | None]:
        if entry.id in added:
            return parsing.first_cluster(entry.id, entry.reference), None
        return entry.cluster, entry.sure_cluster

    return [
        {"id": id_, "cluster": clusters.get(id_), "sure_cluster": sure.get(id_)}
        for id_, entry in index.items()
        if now(entry) != (clusters.get(id_), sure.get(id_))
    ]


def _with_reparsing(writer: Writer, request: Request) -> Plan:
    """Another pipeline gives other lemmas and tags, so every stored text is parsed again."""
    plan = request.plan
    if request.head.pipeline == writer.head.pipeline:
        return plan
    done = {*plan.removed, *(item.entry.id for item in plan.rewritten)}
    rest = writer.properties([id_ for id_ in writer.index if id_ not in done], ["text"])
    again = [
        Incoming.of(writer.index[found["id"]], found["text"], {}, plan.spool) for found in rest
    ]
    return replace(plan, rewritten=[*plan.rewritten, *again])


def _may_extend(writer: Writer, request: Request, index: Mapping[str, Entry], changed: int) -> bool:
    head = writer.head
    return (
        len(index) > EXACT_UP_TO
        and not (request.exact or head.stale or head.custom)
        and head.neighbours is not None
        and changed * head.neighbours <= _MOST_AT_ONCE * 10
        and head.changed_documents + changed < _FROZEN_SHARE * head.linked_documents
        and methods.linked_alike(head, request.head)
    )


def _extended(
    scorers: Sequence[Scorer], old: Mapping[str, Sections], index: Mapping[str, Entry], plan: Plan
) -> dict[str, Sections] | None:
    # An added id may be one that was deleted by hand, and so still has a position.
    fresh = {item.entry.id for item in plan.incoming}
    try:
        return {s.name: s.extend(old.get(s.name, {}), index, fresh) for s in scorers}
    except NeedsRelink:
        return None


def _described(
    head: Head,
    decided: Mapping[str, Sections],
    index: Mapping[str, Entry],
    clusters: Mapping[str, str],
    plan: Plan,
) -> Head:
    """The head with all that it records of the new links."""
    default = head.methods[0]
    warnings = {name: summary.method_warnings(own) for name, own in decided.items()}
    warnings[default] += summary.coincidences(index, clusters)
    for name, own in decided.items():
        warnings[minor_languages_key(name)] = summary.minor_languages_warning(own)
    strongest = (
        summary.starts_of_strongest(decided[default], index) if len(index) > EXACT_UP_TO else []
    )
    return replace(
        head,
        versions=methods.versions(head),
        documents=len(index),
        languages=languages(index),
        prior={
            language: section.linked.prior
            for name in filter(registry.gives_probabilities, decided)
            for language, section in decided[name].items()
            if section.linked.prior is not None
        },
        warnings=warnings,
        strongest=strongest,
        linked_at=plan.at,
        ingested_at=plan.at if plan.incoming else head.ingested_at,
    )
