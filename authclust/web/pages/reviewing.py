"""The pages on which links are read and decided: the list, the evidence, the queue and verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response

from authclust import Verdict
from authclust.analysis.attribution.records import StoredId
from authclust.core.records import VerdictKind
from authclust.web import limits, schemas
from authclust.web.pages.rendering import ROWS, Visit, Visiting, template_source
from authclust.web.schemas import After, MinScore, OptionalValue, Value

router = APIRouter()

Decided = Annotated[tuple[Value, Value] | None, Query()]
"""The pair that the request before this one decided."""


@dataclass(frozen=True)
class Outcome:
    """Where a pair stands just after a verdict, or after one was undone."""

    pair: tuple[str, str]
    verdict: Verdict | None
    clusters: Sequence[Sequence[str]]
    """The cluster of each of the two."""


def _outcome(visit: Visit, pair: tuple[str, str] | None) -> Outcome | None:
    if pair is None:
        return None
    current = (
        verdict
        for verdict in visit.corpus.verdicts(by=visit.by)
        if verdict.state == "current" and {verdict.document1, verdict.document2} == set(pair)
    )
    clusters = [c for id_ in pair for c in visit.corpus.clusters(by=visit.by, containing=id_)]
    return Outcome(pair, next((v for v in current if v.kind != "clear"), None), clusters)


def _evidence(visit: Visit, first: str, second: str) -> dict[str, object]:
    explanation = visit.corpus.explain(StoredId(first), second, by=visit.by)
    documents = [] if visit.by else visit.corpus.documents(ids=[first, second])
    return {"explanation": explanation, "documents": {one.id: one for one in documents}}


@router.get("/evidence.css")
def evidence_styles() -> Response:
    return Response(template_source("evidence.css"), media_type="text/css")


@router.get("/links")
def links(
    visit: Visiting,
    id: OptionalValue = None,
    min_score: MinScore = 0,
    undecided: bool = False,
    after: After = None,
) -> Response:
    found = visit.corpus.links(
        id, by=visit.by, min_score=min_score, undecided=undecided, limit=ROWS, after=after
    )
    return visit.render("links.html", found=found, id=id, min_score=min_score, undecided=undecided)


@router.get("/link")
def link(visit: Visiting, first: Value, second: Value, decided: Decided = None) -> Response:
    evidence = _evidence(visit, first, second)
    return visit.render("link.html", outcome=_outcome(visit, decided), **evidence)


@router.get("/review")
def review(visit: Visiting, after: After = None, decided: Decided = None) -> Response:
    """Show the best undecided link after those that were skipped."""
    queue = visit.corpus.links(by=visit.by, undecided=True, limit=1, after=after)
    evidence = _evidence(visit, queue[0].document1, queue[0].document2) if queue else {}
    outcome = _outcome(visit, decided)
    return visit.render("review.html", queue=queue, after=after, outcome=outcome, **evidence)


@router.post("/verdict")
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
        visit.service.undo(visit.corpus.name, pair)
    else:
        given = schemas.NewVerdict(**dict(pair), kind=kind, note=note.replace("\r\n", "\n").strip())
        visit.service.record(visit.corpus.name, given)
    place = {"after": after} if back == "/review" else {"first": first, "second": second}
    return visit.redirect(back, **place, decided=(first, second))


@router.get("/verdicts")
def verdicts(visit: Visiting, start: Annotated[int, Query(ge=0)] = 0) -> Response:
    newest_first = visit.corpus.verdicts(by=visit.by)[::-1]
    found = newest_first[start : start + ROWS]
    older = start + ROWS if start + ROWS < len(newest_first) else None
    return visit.render("verdicts.html", found=found, older=older)
