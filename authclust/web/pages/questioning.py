"""The pages that analyse a corpus without changing it: identification, plots and downloads."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, File, Form, Query, Response, UploadFile

from authclust import Document
from authclust.analysis.attribution.records import StoredId
from authclust.core.errors import TooLargeError, UsageError
from authclust.outputs.plots import Kind
from authclust.web import downloads, limits, uploads
from authclust.web.pages.rendering import Visit, Visiting
from authclust.web.schemas import OptionalValue

_PLOTTED = 80

router = APIRouter(route_class=uploads.UploadRoute)

Question = Document | Path | StoredId


def _answer(
    visit: Visit, questioned: list[Question], candidate: str | None, *, closed: bool
) -> dict[str, object]:
    """Rank the candidates. For one text, add the evidence on the chosen or else the best one."""
    found = visit.corpus.identify(*questioned, by=visit.by, closed=closed and visit.by is not None)
    values: dict[str, object] = {
        "identification": found,
        "candidate_url": lambda _text, candidate: visit.member_url(candidate.name),
    }
    if visit.by and len(questioned) == len(found.texts) == 1 and found.texts[0].candidates:
        chosen = candidate or found.texts[0].candidates[0].name
        values["explanation"] = visit.corpus.explain(questioned[0], chosen, by=visit.by)
    return values


def _page(visit: Visit, *, id: str | None, text: str, closed: bool, **answer: object) -> Response:
    fields = visit.corpus.fields()
    return visit.render("identify.html", fields=fields, id=id, text=text, closed=closed, **answer)


@router.get("/identify")
def identify_stored(
    visit: Visiting, id: OptionalValue = None, candidate: OptionalValue = None, closed: bool = False
) -> Response:
    answer: dict[str, object] = {}
    if id is not None:
        with visit.service.long_read():
            answer = _answer(visit, [StoredId(id)], candidate, closed=closed)
    return _page(visit, id=id, text="", closed=closed, **answer)


@router.post("/identify")
def identify(
    visit: Visiting,
    text: Annotated[str, Form()] = "",
    files: Annotated[list[UploadFile] | None, File()] = None,
    stored: Annotated[OptionalValue, Form()] = None,
    authors: Annotated[OptionalValue, Form()] = None,
    closed: Annotated[bool, Form()] = False,
    candidate: OptionalValue = None,
    report: bool = False,
) -> Response:
    visit, text = replace(visit, by=authors), text.replace("\r\n", "\n")
    chosen = [file for file in files or () if file.filename]
    if len(chosen) > limits.QUESTIONED_TEXTS:
        raise TooLargeError(
            f"{len(chosen):,} files were given, and the limit is {limits.QUESTIONED_TEXTS}."
        )
    questioned: list[Question] = [Document("the pasted text", text)] if text.strip() else []
    questioned += [StoredId(stored)] if stored else []
    if not (questioned or chosen):
        raise UsageError("Paste a text, choose a file, or give the id of a stored document.")
    with visit.service.long_read() as folder:
        questioned += uploads.save(chosen, folder / "files")
        if report:
            visit.corpus.report(folder / "report.html", by=visit.by, identify=questioned)
            return downloads.attachment(visit.corpus.name, folder / "report.html")
        answer = _answer(visit, questioned, candidate, closed=closed)
    return _page(visit, id=stored, text=text, closed=closed, **answer)


@router.get("/plots")
def plots(
    visit: Visiting,
    kind: Kind = "map",
    colour: OptionalValue = None,
    cluster: OptionalValue = None,
    sample: Annotated[int, Query(ge=3)] = _PLOTTED,
    id: OptionalValue = None,
) -> Response:
    chosen = {"kind": kind, "colour": colour, "cluster": cluster, "sample": sample, "id": id}
    return visit.render("plots.html", fields=visit.corpus.fields(), **chosen)


@router.get("/downloads")
def download_page(visit: Visiting) -> Response:
    return visit.render("downloads.html", fields=visit.corpus.fields())
