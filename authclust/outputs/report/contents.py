"""What goes into a report. A limit is applied here, so the page never sees whom it must hide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from authclust.analysis.attribution.questions import Questioned
from authclust.analysis.attribution.records import Validation
from authclust.analysis.attribution.validation import TooFewLabels, validation
from authclust.analysis.explaining.records import Explanation
from authclust.core.errors import AuthclustError
from authclust.core.progress import stage
from authclust.core.records import Link
from authclust.linking.pairs import Floats
from authclust.outputs.plots import ratios
from authclust.outputs.plots.figure import Plot
from authclust.outputs.report import Request, provenance, selection
from authclust.outputs.report.questioned import Casework, casework, without_outsiders
from authclust.outputs.report.statement import Listed, Statement, statement
from authclust.outputs.report.subjects import Subjects

_MOST_ROWS = 200
# Unless it was asked for, a pair this unlikely is not worth a page.
_SLIGHT = 0.01


class Finding(NamedTuple):
    link: Link
    evidence: Explanation
    cluster: int | None
    """The number of the cluster that holds both, if one does."""
    agreeing: Mapping[str, bool]
    detailed: bool
    """Whether its evidence is printed."""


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
    plots: Sequence[Plot]
    findings: Sequence[Finding]
    """The strongest links."""
    weakest: Sequence[Finding]
    """The weakest link that each drawn cluster needs, unless it is among the strongest."""
    shared: Listed
    verdicts: Listed
    case: Casework | None
    statement: Statement | None
    validation: Validation | None
    tippett: Plot | None
    provenance: Sequence[tuple[str, str]]
    commands: Sequence[str]
    questioned: Sequence[Mapping[str, Any]]
    documents: Listed
    references: Listed
    """In a limited report they are only counted."""

    def address(self, id1: str, id2: str) -> str:
        """Where in the page the evidence for one of `findings` or `weakest` is."""
        links = [finding.link for finding in (*self.findings, *self.weakest)]
        return f"#link-{[{k.document1, k.document2} for k in links].index({id1, id2}) + 1}"


def gather(subjects: Subjects, request: Request) -> Contents:
    view, whole = subjects.view, subjects.clusters(request.min_score)
    scope = _scope(subjects, whole, request)

    def inside(*ids: str) -> bool:
        return scope is None or all(id_ in scope for id_ in ids)

    case, texts, warnings = None, [], subjects.warnings()
    if request.case.questioned:
        asked = request.case.asked(view)
        case, texts = casework(subjects, request.case, asked, inside, request.top), asked.texts
        warnings = list(dict.fromkeys([*warnings, *case.warnings]))
    validated = _validation(subjects, request, texts)

    parts = [([id_ for id_ in ids if inside(id_)], len(ids)) for ids in whole]
    clusters = [(ids, size > len(ids)) for ids, size in parts if len(ids) > 1]
    numbers = {id_: number for number, (ids, _) in enumerate(clusters, 1) for id_ in ids}
    everyone = [id_ for ids, _ in parts for id_ in ids]
    verdicts = [v for v in subjects.verdicts() if inside(v.document1, v.document2)]
    shared = [s for s in subjects.shared_text() if inside(s.holder, s.representative)]

    links = subjects.links(scope, request.top)
    linked = selection.ends_of(links)
    pictures = selection.pictures_of(
        subjects, clusters, linked, verdicts, shared, request.min_score
    )
    mapped = (
        everyone if len(everyone) <= selection.MOST_IN_MAP else selection.sample(pictures, linked)
    )
    heat = subjects.table(mapped)
    if scope is not None and len(mapped) == len(everyone):
        links = selection.every_pair(subjects, mapped, heat)[: request.top]

    needed = {frozenset(p.weakest[:2]): p.weakest for p in pictures if p.weakest}
    ranked = {frozenset((link.document1, link.document2)) for link in links}
    weakest = [Link(j.id1, j.id2, j.score, True) for key, j in needed.items() if key not in ranked]
    findings: list[Finding] = []
    with stage("Explaining links", len(links) + len(weakest)) as advance:
        for link in (*links, *weakest):
            ends = link.document1, link.document2
            evidence = without_outsiders(subjects.explain(*ends), inside)
            if scope is not None:  # A chat is often named after the other person in it.
                unnamed = tuple(replace(own, channels=()) for own in evidence.routines)
                evidence = replace(evidence, routines=unnamed)
            cluster = numbers.get(ends[0]) if numbers.get(ends[0]) == numbers.get(ends[1]) else None
            # Beside questioned texts, two candidates matter only if they may be one person.
            wanted = scope is not None or not findings or link.score >= _SLIGHT
            detailed = (
                link.accepted
                or frozenset(ends) in needed
                or (wanted and not (case and subjects.field))
            )
            findings.append(Finding(link, evidence, cluster, subjects.agreeing(*ends), detailed))
            advance(1)

    named = {*selection.ends_of(links), *(id_ for p in pictures for id_ in p.drawn), *mapped}
    if case:
        named |= {c.name for text in case.identification.texts for c in text.candidates}
    documents = subjects.documents(sorted(named.union(case.candidates if case else ())))
    references = sorted(id_ for id_, entry in view.index.items() if entry.reference)
    languages = {side.language for finding in findings for side in finding.evidence.sides}
    drawn = everyone if len(everyone) <= selection.MOST_PLOTTED else mapped
    hashed = provenance.questioned(subjects, texts)
    return Contents(
        corpus=view.head.name,
        method=subjects.method,
        linked_by=[subjects.method] if subjects.field else view.head.methods,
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
        plots=selection.plots_of(subjects, drawn, numbers, case, texts),
        findings=findings[: len(links)],
        weakest=findings[len(links) :],
        shared=Listed(shared[:_MOST_ROWS], len(shared)),
        verdicts=Listed(verdicts[-_MOST_ROWS:], len(verdicts)),
        case=case,
        statement=statement(view, case, request, hashed) if case else None,
        validation=validated,
        tippett=ratios.tippett(validated) if validated and validated.ratios else None,
        provenance=provenance.facts(subjects),
        commands=provenance.commands(
            view, request, validated.by if validated else None, scope is not None
        ),
        questioned=hashed,
        documents=Listed(provenance.documents(subjects, documents, scope is None), len(documents)),
        references=Listed(
            provenance.documents(subjects, references if scope is None else [], True),
            len(references),
        ),
    )


def _validation(
    subjects: Subjects, request: Request, like: Sequence[Questioned]
) -> Validation | None:
    """A report on questioned texts and known authors is validated unasked, if it can be."""
    if request.validate is not None:
        return validation(subjects.view, replace(request.case, by=request.validate), like)
    try:
        return (
            validation(subjects.view, request.case, like, links=False)
            if like and request.by
            else None
        )
    except TooFewLabels:
        return None  # the page says that it was not validated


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
