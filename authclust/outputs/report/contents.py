"""What goes into a report. A limit is applied here, so the page never sees whom it must hide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from authclust.analysis import attribution
from authclust.analysis.attribution.records import Identification, Validation
from authclust.analysis.attribution.validation import validation as validated
from authclust.analysis.explaining.records import Explanation
from authclust.core.errors import AuthclustError
from authclust.core.progress import stage
from authclust.core.records import Link
from authclust.linking.pairs import Floats
from authclust.outputs.report import provenance, selection
from authclust.outputs.report.questioned import identified
from authclust.outputs.report.subjects import Subjects

_MOST_ROWS = 200
# Unless it was asked for, a pair this unlikely is not worth a page.
_SLIGHT = 0.01


@dataclass(frozen=True)
class Request:
    cluster: str | None
    ids: Sequence[str]
    identify: Sequence[attribution.Question]
    validate: str | None
    without: Sequence[str]
    top: int


class Finding(NamedTuple):
    link: Link
    evidence: Explanation
    cluster: int | None
    """The number of the cluster that holds both, if one does."""
    agreeing: Mapping[str, bool]
    detailed: bool
    """Whether its evidence is printed."""


class Listed(NamedTuple):
    """The first rows of a table, and how many it has."""

    rows: Sequence[Any]
    total: int


@dataclass(frozen=True, kw_only=True)
class Contents:
    corpus: str
    method: str
    linked_by: Sequence[str]
    field: str | None
    noun: str
    limited: bool
    size: int
    """How many documents or groups the report covers."""
    clustered: int
    stale: str | None
    warnings: Listed
    """In a limited report they are only counted, since they may name anything."""
    priors: Mapping[str, float]
    clusters: Listed
    mapped: Mapping[str, int | None]
    """The heat map's ids, each with its cluster's number."""
    heat: Floats
    findings: Sequence[Finding]
    shared: Listed
    verdicts: Listed
    identification: Identification | None
    validation: Validation | None
    provenance: Sequence[tuple[str, str]]
    documents: Listed


def gather(subjects: Subjects, request: Request) -> Contents:
    view, whole = subjects.view, subjects.clusters()
    scope = _scope(subjects, whole, request)

    def inside(*ids: str) -> bool:
        return scope is None or all(id_ in scope for id_ in ids)

    without = request.without if subjects.field else ()
    identification, warnings = identified(subjects, request.identify, without, inside)
    validation = None
    if request.validate is not None:
        found = validated(view, attribution.Case(by=request.validate, without=request.without), ())
        validation = replace(found, warnings=())
    warnings = list(dict.fromkeys([*subjects.warnings(), *warnings]))

    parts = [([id_ for id_ in ids if inside(id_)], len(ids)) for ids in whole]
    clusters = [(ids, size > len(ids)) for ids, size in parts if len(ids) > 1]
    numbers = {id_: number for number, (ids, _) in enumerate(clusters, 1) for id_ in ids}
    everyone = [id_ for ids, _ in parts for id_ in ids]
    verdicts = [v for v in subjects.verdicts() if inside(v.document1, v.document2)]
    shared = [s for s in subjects.shared_text() if inside(s.holder, s.representative)]

    links = subjects.links(scope, request.top)
    linked = selection.ends_of(links)
    pictures = selection.pictures_of(subjects, clusters, linked, verdicts, shared)
    mapped = (
        everyone if len(everyone) <= selection.MOST_IN_MAP else selection.sample(pictures, linked)
    )
    heat = subjects.table(mapped)
    if scope is not None and len(mapped) == len(everyone):
        links = selection.every_pair(mapped, heat, subjects.joins(scope))[: request.top]

    findings: list[Finding] = []
    with stage("Explaining links", len(links)) as advance:
        for link in links:
            ends = link.document1, link.document2
            evidence = subjects.explain(*ends)
            first, second = (
                side if inside(side.copy_of or side.id) else replace(side, copy_of=None)
                for side in evidence.sides
            )
            cluster = numbers.get(ends[0]) if numbers.get(ends[0]) == numbers.get(ends[1]) else None
            evidence = replace(evidence, sides=(first, second))
            detailed = scope is not None or not findings or link.score >= _SLIGHT
            findings.append(Finding(link, evidence, cluster, subjects.agreeing(*ends), detailed))
            advance(1)

    named = [*selection.ends_of(links), *(id_ for p in pictures for id_ in p.drawn), *mapped]
    documents = subjects.documents(sorted({*named}))
    languages = {side.language for finding in findings for side in finding.evidence.sides}
    return Contents(
        corpus=view.head.name,
        method=subjects.method,
        linked_by=["style"] if subjects.field else view.head.methods,
        field=subjects.field,
        noun=subjects.noun,
        limited=scope is not None,
        size=len(everyone),
        clustered=len(numbers),
        stale=subjects.staleness(),
        warnings=Listed(warnings[:_MOST_ROWS] if scope is None else (), len(warnings)),
        priors={key: p for key, p in subjects.priors.items() if key in languages},
        clusters=Listed(pictures, len(clusters)),
        mapped={id_: numbers.get(id_) for id_ in mapped},
        heat=heat,
        findings=findings,
        shared=Listed(shared[:_MOST_ROWS], len(shared)),
        verdicts=Listed(verdicts[-_MOST_ROWS:], len(verdicts)),
        identification=identification,
        validation=validation,
        provenance=provenance.facts(subjects),
        documents=Listed(provenance.documents(subjects, documents, scope is None), len(documents)),
    )


def _scope(subjects: Subjects, clusters: Sequence[list[str]], request: Request) -> set[str] | None:
    named = [*request.ids, *([] if request.cluster is None else [request.cluster])]
    if not named:
        return None
    subjects.require(named)
    homes = {id_: ids for ids in clusters for id_ in ids}
    for id_ in named:
        if id_ not in homes:
            raise AuthclustError(f"{id_!r} is a reference text, which is never a finding.")
    return {*request.ids, *(() if request.cluster is None else homes[request.cluster])}
