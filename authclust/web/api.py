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
from authclust.datasets.answers import clustering_json, ranking_json
from authclust.outputs.plots import Kind
from authclust.web import downloads, schemas
from authclust.web.jobs import Job
from authclust.web.problems import MEDIA_TYPE
from authclust.web.schemas import (
    Accepted,
    After,
    By,
    CorpusName,
    Limit,
    Listing,
    Method,
    MinScore,
    OptionalValue,
    Since,
    Value,
)
from authclust.web.service import Served
from authclust.web.uploads import UploadRoute

_PAGE = 100
_MOST_WARNINGS, _WARNING_CHARACTERS = 5, 300
_PROBLEM = {"content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}}
_REFUSALS = {
    401: "The token is missing or wrong.",
    403: "The host or origin is not allowed, or the service is read-only.",
    404: "The corpus, document, field or job does not exist.",
    409: "The request contradicts what is stored, or what it needs is not ready.",
    413: "The request is past a limit.",
    422: "A parameter or the body cannot be used.",
    503: "Neo4j cannot be reached, or too much work is waiting.",
}

health_router = APIRouter()
router = APIRouter(
    prefix="/api/v1",
    route_class=UploadRoute,
    responses={status: {"description": why} | _PROBLEM for status, why in _REFUSALS.items()},
)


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
    header = json.dumps([shorten(warning, _WARNING_CHARACTERS) for warning in said])
    return {"Authclust-Warnings": header} if said else {}


def _answer(request: Request, content: object) -> Json:
    return Json(content, headers=_warnings(request))


def _listing(request: Request, page: "authclust.Page[Any]", items: object = None) -> Json:
    return _answer(request, {"items": page if items is None else items, "next": page.next})


def _accepted(job: Job) -> Json:
    return Json({"job": job.id}, 202, {"Location": f"{router.prefix}/jobs/{job.id}"})


def _file(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


@health_router.get("/health")
async def health() -> dict[str, str]:
    """Say that the service is up. This route alone needs no token."""
    return {"status": "ok"}


@router.get("/corpora", response_model=Listing[authclust.CorpusInfo])
def corpora(request: Request, service: Served, limit: Limit = _PAGE, after: After = None) -> Json:
    """List the corpora by name."""
    found = sorted(service.corpora(), key=lambda info: info.name)
    rest = [info for info in found if info.name.encode().hex() > (after or "")]
    last = rest[limit - 1].name.encode().hex() if len(rest) > limit else None
    return _answer(request, {"items": rest[:limit], "next": last})


@router.get("/documents", response_model=Listing[authclust.DocumentInfo])
def documents(
    request: Request,
    service: Served,
    corpus: CorpusName = "default",
    field: OptionalValue = None,
    value: OptionalValue = None,
    limit: Limit = _PAGE,
    after: After = None,
) -> Json:
    """List the documents by id: all, or those whose metadata `field` holds `value`."""
    where = schemas.metadata_filter(field, value)
    return _listing(
        request, service.reader(corpus).documents(where=where, limit=limit, after=after)
    )


@router.get("/search", response_model=Listing[authclust.SearchHit])
def search(
    request: Request,
    service: Served,
    words: Value,
    corpus: CorpusName = "default",
    field: OptionalValue = None,
    value: OptionalValue = None,
    limit: Limit = _PAGE,
    after: After = None,
) -> Json:
    """Find the documents that have all these words. Quotation marks make a phrase."""
    where = schemas.metadata_filter(field, value)
    found = service.reader(corpus).search(words, where=where, limit=limit, after=after)
    return _listing(request, found)


@router.get("/document", response_model=authclust.StoredDocument)
def document(request: Request, service: Served, id: Value, corpus: CorpusName = "default") -> Json:
    """Give one document whole, and what was left out of it."""
    return _answer(request, service.reader(corpus).show(id))


@router.get("/groups", response_model=Listing[authclust.GroupInfo])
def groups(
    request: Request,
    service: Served,
    by: Value,
    corpus: CorpusName = "default",
    limit: Limit = _PAGE,
    after: After = None,
) -> Json:
    """List the values of a metadata field, such as accounts. `POST /groups` must come first."""
    return _listing(request, service.reader(corpus).groups(by, limit=limit, after=after))


@router.get("/clusters", response_model=Listing[list[schemas.Member]])
def clusters(
    request: Request,
    service: Served,
    corpus: CorpusName = "default",
    method: Method = None,
    min_score: MinScore = 0,
    by: By = None,
    authors: Annotated[int | None, Query(ge=1, description="Cut into this many.")] = None,
    containing: Annotated[OptionalValue, Query(description="Only this member's.")] = None,
    limit: Limit = _PAGE,
    after: After = None,
) -> Json:
    """List the clusters, largest first."""
    found = service.reader(corpus).clusters(
        method=method,
        min_score=min_score,
        by=by,
        authors=authors,
        containing=containing,
        limit=limit,
        after=after,
    )
    return _listing(request, found, clustering_json(found))


@router.get("/links", response_model=Listing[schemas.RankedPair])
def links(
    request: Request,
    service: Served,
    corpus: CorpusName = "default",
    id: Annotated[OptionalValue, Query(description="Only this document's.")] = None,
    method: Method = None,
    top: Annotated[int | None, Query(ge=1, description="Only the best so many.")] = None,
    min_score: MinScore = 0,
    since: Since = None,
    by: By = None,
    undecided: Annotated[bool, Query(description="Only those that no verdict settles.")] = False,
    limit: Limit = _PAGE,
    after: After = None,
) -> Json:
    """Rank the stored links, best first."""
    found = service.reader(corpus).links(
        id,
        method=method,
        top=top,
        min_score=min_score,
        since=schemas.moment(since),
        by=by,
        undecided=undecided,
        limit=limit,
        after=after,
    )
    return _listing(
        request, found, ranking_json((k.document1, k.document2, k.score) for k in found)
    )


@router.get("/shared", response_model=Listing[authclust.SharedText])
def shared(
    request: Request,
    service: Served,
    corpus: CorpusName = "default",
    by: By = None,
    limit: Limit = _PAGE,
    after: After = None,
) -> Json:
    """List copies, quotations and boilerplate."""
    return _listing(request, service.reader(corpus).shared_text(by=by, limit=limit, after=after))


@router.get("/verdicts", response_model=Listing[authclust.Verdict])
def verdicts(
    request: Request,
    service: Served,
    corpus: CorpusName = "default",
    by: By = None,
    limit: Limit = _PAGE,
    after: After = None,
) -> Json:
    """List every verdict ever given, oldest first."""
    return _listing(request, service.reader(corpus).verdicts(by=by, limit=limit, after=after))


@router.get("/changes", response_model=Listing[authclust.ScoreChange])
def changes(
    request: Request,
    service: Served,
    corpus: CorpusName = "default",
    by: By = None,
    since: Annotated[OptionalValue, Query(description="A revision, a date or a time.")] = None,
    limit: Limit = _PAGE,
    after: After = None,
) -> Json:
    """List the pairs that are new, have risen or have fallen; by default, in the last change."""
    start = schemas.revision_or_moment(since)
    found = service.reader(corpus).changes(by=by, since=start, limit=limit, after=after)
    return _listing(request, found)


@router.get("/explain", response_model=authclust.Explanation)
def explain(
    request: Request,
    service: Served,
    first: Value,
    second: Value,
    corpus: CorpusName = "default",
    by: By = None,
) -> Json:
    """Give each method's score for a pair, and the evidence that it used."""
    return _answer(request, service.reader(corpus).explain(StoredId(first), second, by=by))


@router.post("/identify", response_model=authclust.Identification)
def identify(
    request: Request, service: Served, question: schemas.Question, corpus: CorpusName = "default"
) -> Json:
    """Rank who may have written each text. Nothing is stored."""
    texts = [Document(**text.model_dump()) for text in question.texts]
    options = question.model_dump(exclude={"texts", "corpus"})
    with service.long_read():
        found = service.reader(question.corpus or corpus).identify(*texts, **options)
    return _answer(request, found)


@router.get("/report", **_file("text/html"))
def report(
    service: Served,
    corpus: CorpusName = "default",
    method: Method = None,
    by: By = None,
    cluster: Annotated[OptionalValue, Query(description="Only this member's cluster.")] = None,
    ids: Annotated[Sequence[Value], Query(description="Only these.")] = (),
    validate_by: Annotated[
        OptionalValue, Query(alias="validate", description="A field that names known authors.")
    ] = None,
    top: Annotated[int, Query(ge=1, description="How many links to explain.")] = 20,
) -> Response:
    """Download the report, which is one HTML file."""
    source = service.reader(corpus)
    with service.long_read() as folder:
        file = folder / "report.html"
        source.report(
            file, method=method, by=by, cluster=cluster, ids=ids, validate=validate_by, top=top
        )
        return downloads.attachment(corpus, file)


@router.get("/export", **_file("application/zip"))
def export(
    service: Served,
    corpus: CorpusName = "default",
    method: Method = None,
    format: Literal["pan", "csv", "graphml"] = "pan",
    min_score: MinScore = 0,
    by: By = None,
) -> Response:
    """Download the clusters and the links, as a zip file."""
    source = service.reader(corpus)
    with service.long_read() as folder:
        files = source.export(folder, method=method, format=format, min_score=min_score, by=by)
        with zipfile.ZipFile(folder / f"{format}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, file.name)
        return downloads.attachment(corpus, folder / f"{format}.zip")


@router.get("/plot", **_file("image/svg+xml"))
def plot(
    request: Request,
    service: Served,
    kind: Kind,
    corpus: CorpusName = "default",
    by: Annotated[OptionalValue, Query(description="The field that names known authors.")] = None,
    colour: Annotated[OptionalValue, Query(description="A field to colour by.")] = None,
    questioned: Annotated[Sequence[Value], Query(description="Stored documents.")] = (),
    ids: Annotated[Sequence[Value], Query(description="Only these documents.")] = (),
    cluster: Annotated[OptionalValue, Query(description="Only this document's cluster.")] = None,
    sample: Annotated[int | None, Query(ge=3, description="Only so many documents.")] = None,
) -> Response:
    """Draw a plot of the documents, as SVG."""
    asked, source = [StoredId(id_) for id_ in questioned], service.reader(corpus)
    with service.long_read():
        drawn = source.plot(
            kind, by=by, colour=colour, questioned=asked, ids=ids, cluster=cluster, sample=sample
        )
        return downloads.picture(drawn.svg(), _warnings(request))


@router.post("/documents", status_code=202, response_model=Accepted)
def add_documents(
    service: Served,
    documents: Annotated[list[schemas.NewDocument], Body(min_length=1)],
    corpus: CorpusName = "default",
    reference: Annotated[bool | None, Query(description="These are reference texts.")] = None,
    replace: Annotated[bool, Query(description="Replace texts that came from files.")] = False,
    by: Annotated[OptionalValue, Query(description="Also compare this field's values.")] = None,
) -> Json:
    """Add or update documents, and link them. The first ones create the corpus."""
    given = [document.model_dump() for document in documents]
    arguments = {"documents": given, "reference": reference, "replace": replace}
    return _accepted(service.submit(corpus, "add", arguments, by=by))


@router.post("/files", status_code=202, response_model=Accepted)
def add_files(
    service: Served,
    upload: Annotated[schemas.Upload, Form(media_type="multipart/form-data")],
    corpus: CorpusName = "default",
) -> Json:
    """Ingest uploaded files, of any format that `authclust ingest` reads."""
    name = upload.corpus or corpus
    job = service.submit(name, "ingest", upload.arguments(), by=upload.by, files=upload.files)
    return _accepted(job)


@router.delete("/documents", status_code=202, response_model=Accepted)
def remove_documents(
    service: Served,
    id: Annotated[list[Value], Query(min_length=1)],
    corpus: CorpusName = "default",
) -> Json:
    """Remove documents with their links and verdicts. One unknown id fails the whole job."""
    return _accepted(service.submit(corpus, "remove", {"ids": id}))


@router.post("/groups", status_code=202, response_model=Accepted)
def prepare_groups(service: Served, by: Value, corpus: CorpusName = "default") -> Json:
    """Compare the values of a field, which a read with `by` needs. Ingests keep them current."""
    return _accepted(service.submit(corpus, "groups", {}, by=by))


@router.post("/relink", status_code=202, response_model=Accepted)
def relink(service: Served, corpus: CorpusName = "default") -> Json:
    """Link everything anew."""
    return _accepted(service.submit(corpus, "relink", {}))


@router.get("/jobs/{id}")
def job(service: Served, id: str) -> Job:
    """Give a job's state and progress, and in the end its result or error."""
    return service.jobs.get(id)


@router.post("/verdicts", response_model=authclust.Verdict)
def add_verdict(
    request: Request, service: Served, verdict: schemas.NewVerdict, corpus: CorpusName = "default"
) -> Json:
    """Record what is known of a pair. The clusters have changed when this answers."""
    return _answer(request, service.record(verdict.corpus or corpus, verdict))


@router.post("/verdicts/undo", response_model=authclust.Verdict)
def undo_verdict(
    request: Request, service: Served, pair: schemas.Pair, corpus: CorpusName = "default"
) -> Json:
    """Put back what held for a pair before its last verdict. The history keeps both."""
    return _answer(request, service.undo(pair.corpus or corpus, pair))
