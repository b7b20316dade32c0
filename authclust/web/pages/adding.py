"""The pages that start jobs and follow them."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import Form, Request, Response
from fastapi.responses import RedirectResponse

from authclust.core.errors import NotFoundError, UnavailableError, UsageError
from authclust.web import limits, schemas
from authclust.web.jobs import Job
from authclust.web.pages.rendering import Visit, Visiting, address, new_router, render
from authclust.web.permits import Permit
from authclust.web.rules import JobPermitted, Permitted, allow
from authclust.web.schemas import Value
from authclust.web.service import Served, Service

_RECENT_JOBS = 100
_FEW = 5

router = new_router()

Uploaded = Annotated[schemas.Upload, Form()]


def follow(job: Job) -> Response:
    return RedirectResponse(address("/job", id=job.id), 303)


def _upload(service: Service, permit: Permit, upload: schemas.Upload, *, new: bool) -> Response:
    files = [file for file in upload.files if file.filename]
    if not files:
        raise UsageError("Choose at least one file.")
    arguments = upload.arguments()
    return follow(
        service.submit(permit, "ingest", arguments, by=upload.by, files=files, must_be_new=new)
    )


@router.post("/new")
@allow("viewer", about="new corpus", body=limits.UPLOAD_BYTES)
def make_corpus(service: Served, permit: Permitted, upload: Uploaded) -> Response:
    """This never adds to a corpus that exists, and so needs no higher role in one."""
    return _upload(service, permit, upload, new=True)


@router.get("/add")
@allow("editor")
def add_page(visit: Visiting) -> Response:
    recent = visit.service.jobs.recent(visit.permit.uid, _RECENT_JOBS)
    uploads = [job for job in recent if job.can_undo and visit.permit.may_change(job.actor.uid)]
    return visit.with_any_field(visit.by).render("add.html", uploads=uploads)


@router.post("/add")
@allow("editor", body=limits.UPLOAD_BYTES)
def add(service: Served, permit: Permitted, upload: Uploaded) -> Response:
    return _upload(service, permit, upload, new=False)


@router.post("/compare")
@allow("editor")
def compare(service: Served, permit: Permitted, field: Annotated[Value, Form()]) -> Response:
    return follow(service.submit(permit, "groups", {}, by=field))


@router.post("/forget")
@allow("editor")
def forget(service: Served, permit: Permitted, field: Annotated[Value, Form()]) -> Response:
    return follow(service.submit(permit, "forget", {}, by=field))


@router.post("/relink")
@allow("editor")
def relink(service: Served, permit: Permitted) -> Response:
    return follow(service.submit(permit, "relink", {}))


@router.post("/remove")
@allow("owner")
def remove(service: Served, permit: Permitted, id: Value) -> Response:
    return follow(service.submit(permit, "remove", {"ids": [id]}))


@router.post("/job")
@allow("editor", about="job")
def settle_job(
    service: Served,
    permit: JobPermitted,
    id: Value,
    action: Annotated[Literal["retry", "discard", "undo"], Form()],
) -> Response:
    if action == "discard":
        service.discard(permit, id)
        return RedirectResponse("/", 303)
    return follow(service.retry(id) if action == "retry" else service.undo_upload(permit, id))


@router.get("/job")
@allow("viewer", about="job")
def job_page(request: Request, service: Served, permit: JobPermitted, id: Value) -> Response:
    job = service.jobs.get(id)
    if job.finished_at and permit.uid:
        with suppress(NotFoundError, UnavailableError):  # The corpus is gone, or cannot be read.
            visit = Visit(request, service, service.reader(job.corpus), None)
            by = job.by if job.by in visit.info.groups else None
            best = visit.corpus.links(by=by, limit=_FEW) if by else ()
            return visit.with_any_field(by).render("job.html", job=job, best=best)
    return render(request, "job.html", job=job)
