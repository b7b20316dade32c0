"""The HTTP API. A route's docstring is its description in the OpenAPI schema."""

import dataclasses
import json
import zipfile
from collections.abc import Sequence
from datetime import date
from textwrap import shorten
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Form, Query, Request, Response
from fastapi.responses import JSONResponse

import authclust
from authclust import Document
from authclust.analysis.attribution.records import StoredId
from authclust.datasets.answers import clustering_json, links_json
from authclust.outputs.plots import Kind
from authclust.web import advice, downloads, limits, schemas
from authclust.web.callers import via
from authclust.web.jobs import Job
from authclust.web.problems import MEDIA_TYPE
from authclust.web.rules import GuardedRoute, JobPermitted, Opened, Permitted, allow
from authclust.web.schemas import (
    Accepted,
    After,
    By,
    Limit,
    Listing,
    Method,
    MinScore,
    OptionalValue,
    Since,
    Value,
)
from authclust.web.service import Served

PAGE = 100
_MOST_WARNINGS, _WARNING_CHARACTERS = 5, 300
_PROBLEM = {"content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}}
_REFUSALS = {
    401: "The token is missing or wrong.",
    403: "The role is too low, the host or origin is not allowed, or the service is read-only.",
    404: "What was named does not exist, or is in a corpus where the caller has no role.",
    409: "The request contradicts what is stored, or what it needs is not ready.",
    413: "The request is past a limit.",
    422: "A parameter or the body cannot be used.",
    429: "Too many wrong tokens have come from this address.",
    503: "Neo4j cannot be reached, or too much work is waiting.",
    507: "The disk is full.",
}


def new_router() -> APIRouter:
    return APIRouter(
        prefix="/api/v1",
        route_class=GuardedRoute,
        responses={status: {"description": why} | _PROBLEM for status, why in _REFUSALS.items()},
    )


root_router, router = APIRouter(route_class=GuardedRoute), new_router()


class Json(JSONResponse):
    """Records as the commands' `--json` prints them."""

    def render(self, content: Any) -> bytes:
        def plain(item: Any) -> object:
            if dataclasses.is_dataclass(item):
                return vars(item)
            return item.isoformat() if isinstance(item, date) else str(item)

        return json.dumps(content, default=plain, separators=(",", ":")).encode()


def _warnings(request: Request) -> dict[str, str]:
    """Put what the reader should know in a header, so that the body stays the plain record."""
    said = list(dict.fromkeys(request.state.warnings))[:_MOST_WARNINGS]
    said = list(map(advice.for_pages, said)) if via(request) == "pages" else said
    header = json.dumps([shorten(warning, _WARNING_CHARACTERS) for warning in said])
    return {"Authclust-Warnings": header} if said else {}


def answer(request: Request, content: object) -> Json:
    return Json(content, headers=_warnings(request))


def listing(request: Request, page: "authclust.Page[Any]", items: object = None) -> Json:
    return answer(request, {"items": page if items is None else items, "next": page.next})


def _accepted(job: Job) -> Json:
    return Json({"job": job.id}, 202, {"Location": f"{router.prefix}/jobs/{job.id}"})


def _file(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


@root_router.get("/health", responses={503: {"description": "Neo4j does not answer."}})
@allow("anybody")
def health(service: Served, response: Response) -> dict[str, str]:
    """Say whether the service and its Neo4j answer. This route alone needs no token."""
    if service.database.answers():
        return {"status": "ok"}
    response.status_code = 503
    return {"status": "unavailable", "detail": "Neo4j does not answer. Accepted jobs wait for it."}


@root_router.get("/openapi.json", include_in_schema=False)
@allow("user")
def schema(request: Request) -> Json:
    return Json(request.app.openapi())


@router.get("/corpora", response_model=Listing[authclust.CorpusInfo])
@allow("user")
def corpora(request: Request, service: Served, limit: Limit = PAGE, after: After = None) -> Json:
    """List by name the corpora in which the caller has a role."""
    found = sorted(service.corpora(), key=lambda info: info.name)
    rest = [info for info in found if info.name.encode().hex() > (after or "")]
    last = rest[limit - 1].name.encode().hex() if len(rest) > limit else None
    return answer(request, {"items": rest[:limit], "next": last})


@router.get("/documents", response_model=Listing[authclust.DocumentInfo])
@allow("viewer")
def documents(
    request: Request,
    corpus: Opened,
    field: OptionalValue = None,
    value: OptionalValue = None,
    limit: Limit = PAGE,
    after: After = None,
) -> Json:
    """List the documents by id: all, or those whose metadata `field` holds `value`."""
    where = schemas.metadata_filter(field, value)
    return listing(request, corpus.documents(where=where, limit=limit, after=after))


@router.get("/search", response_model=Listing[authclust.SearchHit])
@allow("viewer")
def search(
    request: Request,
    corpus: Opened,
    words: Value,
    field: OptionalValue = None,
    value: OptionalValue = None,
    limit: Limit = PAGE,
    after: After = None,
) -> Json:
    """Find the documents that have all these words. Quotation marks make a phrase."""
    where = schemas.metadata_filter(field, value)
    found = corpus.search(words, where=where, limit=limit, after=after)
    return listing(request, found)


@router.get("/concordance", response_model=authclust.Concordance)
@allow("viewer")
def concordance(
    request: Request,
    service: Served,
    corpus: Opened,
    phrase: Value,
    by: Annotated[OptionalValue, Query(description="Give a rate for each of its values.")] = None,
    limit: Limit = PAGE,
) -> Json:
    """Give the uses of a word, a mark or a phrase in their context, and its rates."""
    with service.long_read():
        return answer(request, corpus.concordance(phrase, by=by, limit=limit))


@router.get("/features", **_file("text/csv"))
@allow("viewer")
def features(
    service: Served,
    corpus: Opened,
    by: Annotated[OptionalValue, Query(description="Give a row for each of its values.")] = None,
    words: Annotated[int, Query(ge=1, description="How many of the commonest words.")] = 300,
) -> Response:
    """Download the commonest words' relative frequencies, as CSV."""
    with service.long_read() as folder:
        corpus.features(folder / "features.csv", by=by, words=words)
        return downloads.attachment(corpus.name, folder / "features.csv")


@router.get("/document", response_model=authclust.StoredDocument)
@allow("viewer")
def document(
    request: Request,
    corpus: Opened,
    id: Value,
) -> Json:
    """Give one document whole, and what was left out of it."""
    return answer(request, corpus.show(id))


@router.get("/groups", response_model=Listing[authclust.GroupInfo])
@allow("viewer")
def groups(
    request: Request,
    corpus: Opened,
    by: Value,
    limit: Limit = PAGE,
    after: After = None,
) -> Json:
    """List the values of a metadata field, such as accounts. `POST /groups` must come first."""
    return listing(request, corpus.groups(by, limit=limit, after=after))


@router.get("/clusters", response_model=Listing[list[schemas.Member]])
@allow("viewer")
def clusters(
    request: Request,
    corpus: Opened,
    method: Method = None,
    min_score: MinScore = 0,
    by: By = None,
    authors: Annotated[int | None, Query(ge=1, description="Cut into this many.")] = None,
    containing: Annotated[OptionalValue, Query(description="Only this member's.")] = None,
    limit: Limit = PAGE,
    after: After = None,
) -> Json:
    """List the clusters, largest first."""
    found = corpus.clusters(
        method=method,
        min_score=min_score,
        by=by,
        authors=authors,
        containing=containing,
        limit=limit,
        after=after,
    )
    return listing(request, found, clustering_json(found))


@router.get("/links", response_model=Listing[schemas.RankedPair])
@allow("viewer")
def links(
    request: Request,
    corpus: Opened,
    id: Annotated[OptionalValue, Query(description="Only this document's.")] = None,
    method: Method = None,
    top: Annotated[int | None, Query(ge=1, description="Only the best so many.")] = None,
    min_score: MinScore = 0,
    since: Since = None,
    by: By = None,
    undecided: Annotated[bool, Query(description="Only those that no verdict settles.")] = False,
    best: Annotated[bool, Query(description="With `by`, each group's best match.")] = False,
    limit: Limit = PAGE,
    after: After = None,
) -> Json:
    """Rank the stored links, best first."""
    found = corpus.links(
        id,
        method=method,
        top=top,
        min_score=min_score,
        since=schemas.moment(since),
        by=by,
        undecided=undecided,
        best=best,
        limit=limit,
        after=after,
    )
    return listing(request, found, links_json(found))


@router.get("/shared", response_model=Listing[authclust.SharedText])
@allow("viewer")
def shared(
    request: Request,
    corpus: Opened,
    by: By = None,
    limit: Limit = PAGE,
    after: After = None,
) -> Json:
    """List copies, quotations and boilerplate."""
    return listing(request, corpus.shared_text(by=by, limit=limit, after=after))


@router.get("/verdicts", response_model=Listing[authclust.Verdict])
@allow("viewer")
def verdicts(
    request: Request,
    corpus: Opened,
    by: By = None,
    limit: Limit = PAGE,
    after: After = None,
) -> Json:
    """List every verdict ever given, oldest first."""
    return listing(request, corpus.verdicts(by=by, limit=limit, after=after))


@router.get("/disagreements", response_model=Listing[authclust.Disagreement])
@allow("viewer")
def disagreements(
    request: Request, corpus: Opened, by: By = None, limit: Limit = PAGE, after: After = None
) -> Json:
    """List the pairs on which two people's latest verdicts differ."""
    return listing(request, corpus.disagreements(by=by, limit=limit, after=after))


@router.get("/changes", response_model=Listing[authclust.ScoreChange])
@allow("viewer")
def changes(
    request: Request,
    corpus: Opened,
    by: By = None,
    since: Annotated[OptionalValue, Query(description="A revision, a time, or `ingest`.")] = None,
    limit: Limit = PAGE,
    after: After = None,
) -> Json:
    """List the pairs that are new, have risen or have fallen; by default, in the last change."""
    start = schemas.revision_or_moment(since)
    found = corpus.changes(by=by, since=start, limit=limit, after=after)
    return listing(request, found)


@router.get("/watch", response_model=Listing[schemas.Watched])
@allow("viewer")
def watched(request: Request, corpus: Opened, by: By = None) -> Json:
    """List the groups whose changes come first."""
    found = corpus.watched(by=by)
    items = [{"by": field, "value": value} for field, own in found.items() for value in own]
    return answer(request, {"items": items, "next": None})


@router.post("/watch", status_code=204)
@allow("editor")
def watch(service: Served, permit: Permitted, by: Value, value: Value) -> None:
    """Have a group's changes listed first."""
    service.watch(permit, by, value, watching=True)


@router.delete("/watch", status_code=204)
@allow("editor")
def unwatch(service: Served, permit: Permitted, by: Value, value: Value) -> None:
    """Stop watching a group."""
    service.watch(permit, by, value, watching=False)


@router.get("/explain", response_model=authclust.Explanation)
@allow("viewer")
def explain(
    request: Request,
    corpus: Opened,
    first: Value,
    second: Value,
    by: By = None,
) -> Json:
    """Give each method's score for a pair, and the evidence that it used."""
    return answer(request, corpus.explain(StoredId(first), second, by=by))


@router.post("/identify", response_model=authclust.Identification)
@allow("viewer", writes=False, body=limits.QUESTIONED_BYTES)
def identify(
    request: Request,
    service: Served,
    corpus: Opened,
    question: schemas.Question,
) -> Json:
    """Rank who may have written each text. Nothing is stored."""
    texts = [Document(**text.model_dump()) for text in question.texts]
    options = question.model_dump(exclude={"texts", "corpus"})
    with service.long_read():
        found = corpus.identify(*texts, **options)
    return answer(request, found)


@router.get("/report", **_file("text/html"))
@allow("viewer")
def report(
    service: Served,
    permit: Permitted,
    corpus: Opened,
    method: Method = None,
    by: By = None,
    cluster: Annotated[OptionalValue, Query(description="Only this member's cluster.")] = None,
    min_score: MinScore = 0,
    ids: Annotated[Sequence[Value], Query(description="Only these.")] = (),
    validate_by: Annotated[
        OptionalValue, Query(alias="validate", description="A field that names known authors.")
    ] = None,
    top: Annotated[int, Query(ge=1, description="How many links to explain.")] = 20,
) -> Response:
    """Download the report, which is one HTML file. For an editor, `by` is compared if need be."""
    service.compare_first(permit, by)
    with service.long_read() as folder:
        file = folder / "report.html"
        corpus.report(
            file,
            method=method,
            by=by,
            cluster=cluster,
            min_score=min_score,
            ids=ids,
            validate=validate_by,
            top=top,
        )
        return downloads.attachment(corpus.name, file)


@router.get("/export", **_file("application/zip"))
@allow("viewer")
def export(
    service: Served,
    corpus: Opened,
    method: Method = None,
    format: Literal["pan", "csv", "graphml"] = "pan",
    min_score: MinScore = 0,
    by: By = None,
) -> Response:
    """Download the clusters and the links, as a zip file."""
    with service.long_read() as folder:
        files = corpus.export(folder, method=method, format=format, min_score=min_score, by=by)
        with zipfile.ZipFile(folder / f"{format}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, file.name)
        return downloads.attachment(corpus.name, folder / f"{format}.zip")


@router.get("/plot", **_file("image/svg+xml"))
@allow("viewer")
def plot(
    request: Request,
    service: Served,
    corpus: Opened,
    kind: Kind,
    by: Annotated[OptionalValue, Query(description="The field that names known authors.")] = None,
    colour: Annotated[OptionalValue, Query(description="A field to colour by.")] = None,
    questioned: Annotated[Sequence[Value], Query(description="Stored documents.")] = (),
    ids: Annotated[Sequence[Value], Query(description="Only these documents.")] = (),
    cluster: Annotated[OptionalValue, Query(description="Only this document's cluster.")] = None,
    sample: Annotated[int | None, Query(ge=3, description="Only so many documents.")] = None,
) -> Response:
    """Draw a plot of the documents, as SVG."""
    asked = [StoredId(id_) for id_ in questioned]
    with service.long_read():
        drawn = corpus.plot(
            kind, by=by, colour=colour, questioned=asked, ids=ids, cluster=cluster, sample=sample
        )
        return downloads.picture(drawn.svg(), _warnings(request))


@router.post("/documents", status_code=202, response_model=Accepted)
@allow("editor", about="new corpus", body=limits.DOCUMENTS_BYTES)
def add_documents(
    service: Served,
    permit: Permitted,
    documents: Annotated[list[schemas.NewDocument], Body(min_length=1)],
    reference: Annotated[bool | None, Query(description="These are reference texts.")] = None,
    replace: Annotated[bool, Query(description="Replace other texts with these ids.")] = False,
    by: Annotated[OptionalValue, Query(description="Also compare this field's values.")] = None,
) -> Json:
    """Add or update documents, and link them. The first ones make a corpus for their sender."""
    given = [document.model_dump() for document in documents]
    arguments = {"documents": given, "reference": reference, "replace": replace}
    return _accepted(service.submit(permit, "add", arguments, by=by))


@router.post("/files", status_code=202, response_model=Accepted)
@allow("editor", about="new corpus", body=limits.UPLOAD_BYTES)
def add_files(
    service: Served,
    permit: Permitted,
    upload: Annotated[schemas.Upload, Form(media_type="multipart/form-data")],
) -> Json:
    """Ingest uploaded files, of any format that `authclust ingest` reads."""
    job = service.submit(permit, "ingest", upload.arguments(), by=upload.by, files=upload.files)
    return _accepted(job)


@router.delete("/documents", status_code=202, response_model=Accepted)
@allow("owner")
def remove_documents(
    service: Served,
    permit: Permitted,
    id: Annotated[list[Value], Query(min_length=1)],
) -> Json:
    """Remove documents, whose verdicts lapse. One unknown id fails the whole job."""
    return _accepted(service.submit(permit, "remove", {"ids": id}))


@router.post("/groups", status_code=202, response_model=Accepted)
@allow("editor")
def prepare_groups(
    service: Served,
    permit: Permitted,
    by: Value,
) -> Json:
    """Compare the values of a field, which a read with `by` needs. Ingests keep them current."""
    return _accepted(service.submit(permit, "groups", {}, by=by))


@router.delete("/groups", status_code=202, response_model=Accepted)
@allow("editor")
def forget_groups(service: Served, permit: Permitted, by: Value) -> Json:
    """Stop keeping the groups of a field, unless there are verdicts on them."""
    return _accepted(service.submit(permit, "forget", {}, by=by))


@router.delete("/corpora", status_code=202, response_model=Accepted)
@allow("owner")
def drop(
    service: Served,
    permit: Permitted,
    confirm: Annotated[Value, Query(description="The corpus's name, a second time.")],
    erase: Annotated[bool, Query(description="Also rebuild the store now.")] = False,
) -> Json:
    """Delete a corpus with its roles, jobs and kept questions. Erasing stops Neo4j for a while."""
    return _accepted(service.drop(permit, confirm, erase=erase))


@router.post("/relink", status_code=202, response_model=Accepted)
@allow("editor")
def relink(
    service: Served,
    permit: Permitted,
) -> Json:
    """Link everything anew."""
    return _accepted(service.submit(permit, "relink", {}))


@router.get("/jobs/{id}")
@allow("viewer", about="job")
def job(service: Served, id: str) -> Job:
    """Give a job's state and progress, and in the end its result or error."""
    return service.jobs.get(id)


@router.post("/jobs/{id}/retry", status_code=202, response_model=Accepted)
@allow("editor", about="job")
def retry_job(service: Served, id: str) -> Json:
    """Try a failed job again, with the texts that it brought."""
    return _accepted(service.retry(id))


@router.delete("/jobs/{id}")
@allow("editor", about="job")
def discard_job(service: Served, permit: JobPermitted, id: str) -> Job:
    """Delete the texts of a failed job."""
    return service.discard(permit, id)


@router.post("/jobs/{id}/undo", status_code=202, response_model=Accepted)
@allow("editor", about="job")
def undo_upload(service: Served, permit: JobPermitted, id: str) -> Json:
    """Take out what an upload added, and put back what it changed."""
    return _accepted(service.undo_upload(permit, id))


@router.post("/verdicts", response_model=authclust.Verdict)
@allow("editor")
def add_verdict(
    request: Request,
    service: Served,
    permit: Permitted,
    verdict: schemas.NewVerdict,
) -> Json:
    """Record what is known of a pair. The clusters have changed when this answers."""
    return answer(request, service.record(permit, verdict))


@router.post("/verdicts/undo", response_model=authclust.Verdict)
@allow("editor")
def undo_verdict(
    request: Request,
    service: Served,
    permit: Permitted,
    pair: schemas.Pair,
) -> Json:
    """Undo a person's last verdict on a pair, and give the one that then holds."""
    return answer(request, service.undo(permit, pair))
