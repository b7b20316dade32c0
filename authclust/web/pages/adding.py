"""The pages that start jobs and follow them."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from authclust.core.errors import NotFoundError, UsageError
from authclust.web import schemas
from authclust.web.jobs import Job
from authclust.web.pages.rendering import Visit, Visiting, address, render
from authclust.web.schemas import Value
from authclust.web.service import Served
from authclust.web.uploads import UploadRoute

router = APIRouter(route_class=UploadRoute)


def _follow(job: Job) -> Response:
    return RedirectResponse(address("/job", id=job.id), 303)


@router.get("/add")
def add_page(visit: Visiting) -> Response:
    return visit.render("add.html")


@router.post("/add")
def add(service: Served, upload: Annotated[schemas.Upload, Form()]) -> Response:
    files = [file for file in upload.files if file.filename]
    if not files:
        raise UsageError("Choose at least one file.")
    name = upload.corpus or "default"
    return _follow(service.submit(name, "ingest", upload.arguments(), by=upload.by, files=files))


@router.post("/compare")
def compare(visit: Visiting, field: Annotated[Value, Form()]) -> Response:
    return _follow(visit.service.submit(visit.corpus.name, "groups", {}, by=field))


@router.post("/relink")
def relink(visit: Visiting) -> Response:
    return _follow(visit.service.submit(visit.corpus.name, "relink", {}))


@router.post("/remove")
def remove(visit: Visiting, id: Value) -> Response:
    return _follow(visit.service.submit(visit.corpus.name, "remove", {"ids": [id]}))


@router.get("/job")
def job_page(request: Request, service: Served, id: Value) -> Response:
    job = service.jobs.get(id)
    if job.finished_at is not None:
        try:
            return Visit(request, service, service.reader(job.corpus), None).render(
                "job.html", job=job
            )
        except NotFoundError:  # The job made no corpus, or it was dropped since.
            pass
    return render(request, "job.html", job=job)
