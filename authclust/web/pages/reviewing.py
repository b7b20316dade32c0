"""The pages on which links are read and decided: the list, the evidence, the queue and verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Form, Query, Response

from authclust import Disagreement, Verdict
from authclust.analysis.attribution.records import StoredId
from authclust.core.records import VerdictKind
from authclust.graph.verdicts import disagreements
from authclust.web import advice, limits, schemas
from authclust.web.pages.rendering import ROWS, Visit, Visiting, new_router
from authclust.web.rules import allow
from authclust.web.schemas import After, MinScore, OptionalValue, Value

router = new_router()

Decided = Annotated[tuple[Value, Value] | None, Query()]
"""The pair that the request before this one decided."""


@dataclass(frozen=True)
class Outcome:
    """Where a pair stands just after a verdict, or after one was undone."""

    pair: tuple[str, str]
    verdict: Verdict | None
    clusters: Sequence[Sequence[str]]
    """The cluster of each of the two."""
    disputed: Sequence[Disagreement]


def _outcome(visit: Visit, pair: tuple[str, str] | None) -> Outcome | None:
    if pair is None:
        return None
    every = visit.corpus.verdicts(by=visit.by)
    own = [verdict for verdict in every if {verdict.document1, verdict.document2} == set(pair)]
    current = (verdict for verdict in own if verdict.state == "current" and verdict.kind != "clear")
    clusters = [c for id_ in pair for c in visit.corpus.clusters(by=visit.by, containing=id_)]
    return Outcome(pair, next(current, None), clusters, disagreements(own))


def _evidence(visit: Visit, first: str, second: str) -> dict[str, object]:
    explanation = visit.corpus.explain(StoredId(first), second, by=visit.by)
    documents = [] if visit.by else visit.corpus.documents(ids=[first, second])
    return {
        "explanation": advice.reworded(explanation),
        "documents": {one.id: one for one in documents},
    }


@router.get("/links")
@allow("viewer")
def links(
    visit: Visiting,
    id: OptionalValue = None,
    min_score: MinScore = 0,
    undecided: bool = False,
    best: bool = False,
    after: After = None,
) -> Response:
    chosen: dict[str, Any] = {"min_score": min_score, "undecided": undecided, "best": best}
    found = visit.corpus.links(id, by=visit.by, limit=ROWS, after=after, **chosen)
    return visit.render("links.html", found=found, id=id, **chosen)


@router.post("/watch")
@allow("editor")
def watch(visit: Visiting, by: Value, id: Value, watching: Annotated[bool, Form()]) -> Response:
    visit.service.watch(visit.permit, by, id, watching=watching)
    return visit.redirect("/group", id=id)


@router.get("/link")
@allow("viewer")
def link(visit: Visiting, first: Value, second: Value, decided: Decided = None) -> Response:
    evidence = _evidence(visit, first, second)
    return visit.render("link.html", outcome=_outcome(visit, decided), **evidence)


@router.get("/review")
@allow("viewer")
def review(visit: Visiting, after: After = None, decided: Decided = None) -> Response:
    """Show the best undecided link after those that were skipped."""
    queue = visit.corpus.links(by=visit.by, undecided=True, limit=1, after=after)
    evidence = _evidence(visit, queue[0].document1, queue[0].document2) if queue else {}
    outcome = _outcome(visit, decided)
    return visit.render("review.html", queue=queue, after=after, outcome=outcome, **evidence)


@router.post("/verdict")
@allow("editor")
def verdict(
    visit: Visiting,
    first: Value,
    second: Value,
    kind: Annotated[VerdictKind | Literal["undo"], Form()],
    note: Annotated[str, Form(max_length=limits.NOTE_CHARACTERS)] = "",
    who: Annotated[OptionalValue, Form()] = None,
    back: Literal["/link", "/review"] = "/link",
    after: After = None,
) -> Response:
    pair = schemas.Pair(first=first, second=second, by=visit.by, who=who)
    if kind == "undo":
        visit.service.undo(visit.permit, pair, seen=True)
    else:
        given = schemas.NewVerdict(**dict(pair), kind=kind, note=note.replace("\r\n", "\n").strip())
        visit.service.record(visit.permit, given, seen=True)
    place = {"after": after} if back == "/review" else {"first": first, "second": second}
    return visit.redirect(back, **place, decided=(first, second), undone=kind == "undo" or None)


@router.get("/verdicts")
@allow("viewer")
def verdicts(visit: Visiting, start: Annotated[int, Query(ge=0)] = 0) -> Response:
    newest_first = visit.corpus.verdicts(by=visit.by)[::-1]
    found = newest_first[start : start + ROWS]
    older = start + ROWS if start + ROWS < len(newest_first) else None
    disputed = [] if start else disagreements(newest_first)
    return visit.render("verdicts.html", found=found, older=older, disputed=disputed)
