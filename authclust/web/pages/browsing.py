"""The pages that list what is stored: corpora, documents, groups, clusters and changes."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from authclust import Page, ScoreChange
from authclust.core.errors import UsageError
from authclust.graph.connection import using
from authclust.outputs.report.clusters import needed_links
from authclust.queries.browsing import browser_link
from authclust.web import schemas, writers
from authclust.web.pages import pictures
from authclust.web.pages.rendering import ROWS, Visit, Visiting, new_router, render
from authclust.web.rules import Calling, allow
from authclust.web.schemas import After, MinScore, OptionalValue, Value
from authclust.web.service import Served

_FEW = 5
_WITH_NEWS = 2
_CLUSTERS_A_PAGE = 20
_DOCUMENTS_A_PAGE = 25

router = new_router()


def _news(visit: Visit) -> dict[str | None, Page[ScoreChange]]:
    """The largest changes among each field's groups, and under None among documents."""
    return {by: visit.corpus.changes(by=by, since="ingest", limit=_FEW) for by in _fields(visit)}


def _fields(visit: Visit) -> tuple[str | None, ...]:
    return *visit.info.groups, None


@router.get("/")
@allow("user")
def front(request: Request, service: Served, caller: Calling) -> Response:
    never = datetime.min.replace(tzinfo=UTC)
    found = sorted(service.corpora(), key=lambda info: info.linked_at or never, reverse=True)
    recent = [Visit(request, service, service.reader(i.name), None) for i in found[:_WITH_NEWS]]
    news = [(visit, _news(visit)) for visit in recent]
    request.state.warnings.clear()  # Each corpus's own pages have its warnings.
    return render(
        request,
        "front.html",
        corpora=found,
        news=news,
        jobs=service.jobs_of(caller, service.jobs.unfinished()),
        failed=service.jobs_of(caller, service.jobs.retriable()),
    )


@router.get("/overview")
@allow("viewer")
def overview(visit: Visiting) -> Response:
    corpus = visit.corpus
    fields = [field for field in corpus.fields() if field not in visit.info.groups]
    return visit.render(
        "overview.html",
        disputed={by: corpus.disagreements(by=by, limit=_FEW) for by in _fields(visit)},
        undecided=corpus.links(by=visit.by, undecided=True, limit=_FEW),
        news=_news(visit),
        fields=fields,
        obvious=writers.by_name(fields),
        jobs=visit.service.jobs.recent(visit.permit.uid, _FEW),
    )


@router.get("/documents")
@allow("viewer")
def documents(
    visit: Visiting,
    q: OptionalValue = None,
    field: OptionalValue = None,
    value: OptionalValue = None,
    after: After = None,
) -> Response:
    where = schemas.metadata_filter(field, value)
    found = visit.corpus.search(q or "", where=where, limit=_DOCUMENTS_A_PAGE, after=after)
    fields = visit.corpus.fields()
    return visit.render("documents.html", found=found, fields=fields, q=q, field=field, value=value)


@router.get("/document")
@allow("viewer")
def document(visit: Visiting, id: Value) -> Response:
    visit = replace(visit, by=None)
    found = visit.corpus.show(id)
    return visit.render(
        "document.html",
        document=found,
        obvious=writers.by_name(found.metadata),
        cluster=[] if found.reference else visit.corpus.clusters(containing=id)[0],
        links=visit.corpus.links(id, limit=2 * _FEW),
    )


@router.get("/groups")
@allow("viewer")
def groups(visit: Visiting, by: Value, q: OptionalValue = None, after: After = None) -> Response:
    found = visit.corpus.groups(by, matching=q or "", limit=ROWS, after=after)
    return visit.render("groups.html", found=found, q=q)


@router.get("/group")
@allow("viewer")
def group(visit: Visiting, by: Value, id: Value, after: After = None) -> Response:
    corpus = visit.corpus
    links = corpus.links(id, by=by, limit=_FEW)
    return visit.render(
        "group.html",
        group=corpus.groups(by, values=[id])[0],
        links=links,
        picture=pictures.picture(visit, corpus.clusters(by=by, containing=id)[0]),
        posts=corpus.search("", where={by: id}, limit=_DOCUMENTS_A_PAGE, after=after),
    )


@router.get("/clusters")
@allow("viewer")
def clusters(visit: Visiting, min_score: MinScore = 0, after: After = None) -> Response:
    page = visit.corpus.clusters(
        by=visit.by, min_score=min_score, limit=_CLUSTERS_A_PAGE, after=after
    )
    found = [members for members in page if len(members) > 1]
    joins = pictures.joins_among(visit, [id_ for members in found for id_ in members])
    return visit.render(
        "clusters.html",
        found=[(members, needed_links(members, joins)[:1]) for members in found],
        next=page.next if len(found) == len(page) else None,  # The rest stand alone.
        min_score=min_score,
    )


@router.get("/cluster")
@allow("viewer")
def cluster(visit: Visiting, id: Value, min_score: MinScore = 0, after: After = None) -> Response:
    found = visit.corpus.clusters(by=visit.by, min_score=min_score, containing=id)
    if not found:
        raise UsageError(f"{id!r} is a reference text, which is in no cluster.")
    [members] = found
    rows = (
        visit.corpus.documents(ids=members, limit=ROWS, after=after)
        if visit.by is None
        else visit.corpus.groups(visit.by, values=members, limit=ROWS, after=after)
    )
    shown = pictures.picture(visit, members)
    return visit.render("cluster.html", id=id, picture=shown, rows=rows, min_score=min_score)


@router.get("/changes")
@allow("viewer")
def changes(visit: Visiting, since: OptionalValue = None, after: After = None) -> Response:
    start = schemas.revision_or_moment(since or "ingest")
    found = visit.corpus.changes(by=visit.by, since=start, limit=ROWS, after=after)
    return visit.render("changes.html", found=found, since=since)


@router.get("/shared")
@allow("viewer")
def shared(visit: Visiting, after: After = None) -> Response:
    found = visit.corpus.shared_text(by=visit.by, limit=ROWS, after=after)
    return visit.render("shared.html", found=found)


@router.get("/browser")
@allow("administrator", about="corpus", logs="browse")
def browser(
    visit: Visiting,
    view: Literal["document", "cluster", "group", "link"] | None = None,
    id: OptionalValue = None,
    other: OptionalValue = None,
) -> Response:
    """Lead to the same view in Neo4j Browser, whose login sees every corpus.

    Without a view, say first how to log in.
    """
    with using(visit.service.connection, read_only=True):
        found = browser_link(visit.corpus.name, view=view, id=id, other=other, by=visit.by)
    if view is None:
        return visit.render("browser.html", found=found)
    return RedirectResponse(found.link, 303)
