"""The pages that analyse a corpus without changing it: identification, plots and downloads."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import AfterValidator, BaseModel

from authclust import Document, ReadOptions
from authclust.analysis.attribution.records import StoredId
from authclust.core.errors import AuthclustError, TooLargeError, UsageError
from authclust.outputs.plots import Kind
from authclust.web import downloads, limits, uploads
from authclust.web.pages.rendering import Visit, Visiting
from authclust.web.schemas import OptionalValue

_PLOTTED = 80
_READING = {"encoding", "ocr_language", "text_column", "id_column"}

router = APIRouter(route_class=uploads.UploadRoute)

Question = Document | Path | StoredId


class QuestionForm(BaseModel):
    """The questioned texts, and what the user assumes about them."""

    text: Annotated[str, AfterValidator(lambda text: text.replace("\r\n", "\n"))] = ""
    files: list[UploadFile] = []
    stored: OptionalValue = None
    language: OptionalValue = None
    genre: OptionalValue = None
    encoding: OptionalValue = None
    ocr_language: OptionalValue = None
    text_column: OptionalValue = None
    id_column: OptionalValue = None
    authors: OptionalValue = None
    """The field that names the known authors. The rest applies only if there is one."""
    without: OptionalValue = None
    closed: bool = False
    together: bool = False

    def about_texts(self) -> dict[str, Any]:
        """What the user has stated about how to read the texts."""
        return self.model_dump(include={"language", "genre", *_READING}, exclude_none=True)

    def arguments(self) -> dict[str, Any]:
        """The arguments that `identify`, `explain` and `report` all take."""
        reading = ReadOptions(**self.model_dump(include=_READING))
        texts = {"language": self.language, "genre": self.genre, "reading": reading}
        without = [self.without] if self.without else []
        assumed = {"without": without, "closed": self.closed, "together": self.together}
        return {**texts, "by": self.authors, **assumed} if self.authors else texts


def _page(
    visit: Visit, form: QuestionForm, questioned: list[Question], candidate: str | None
) -> Response:
    """Rank the candidates. For one text, add the evidence on the chosen or else the best one."""
    corpus, found, explanation = visit.corpus, None, None
    if questioned:
        found = corpus.identify(*questioned, **form.arguments())
    if found and form.authors and len(found.texts) == 1 and found.texts[0].candidates:
        chosen = candidate or found.texts[0].candidates[0].name
        explanation = (
            None if found.refused else corpus.explain(questioned, chosen, **form.arguments())
        )
    return visit.render(
        "identify.html",
        form=form,
        fields=corpus.fields(),
        identification=found,
        explanation=explanation,
        candidate_url=lambda _text, candidate: visit.member_url(candidate.name),
    )


@router.get("/identify")
def identify_stored(visit: Visiting, id: OptionalValue = None) -> Response:
    if id is None:
        authors = visit.by or next(iter(visit.info.groups), None)
        return _page(visit, QuestionForm(authors=authors), [], None)
    with visit.service.long_read():
        return _page(visit, QuestionForm(stored=id, authors=visit.by), [StoredId(id)], None)


@router.post("/identify")
def identify(
    visit: Visiting,
    form: Annotated[QuestionForm, Form()],
    candidate: OptionalValue = None,
    report: bool = False,
) -> Response:
    files = [file for file in form.files if file.filename]
    if len(files) > limits.QUESTIONED_TEXTS:
        raise TooLargeError(
            f"{len(files):,} files were given, and the limit is {limits.QUESTIONED_TEXTS}."
        )
    questioned: list[Question] = [StoredId(form.stored)] if form.stored else []
    questioned += [Document("the pasted text", form.text)] if form.text.strip() else []
    if not (questioned or files):
        raise UsageError("Paste a text, choose a file, or give the id of a stored document.")
    with visit.service.long_read() as folder:
        questioned += uploads.save(files, folder / "files")
        try:
            if report:
                visit.corpus.report(folder / "report.html", identify=questioned, **form.arguments())
                return downloads.attachment(visit.corpus.name, folder / "report.html")
            return _page(replace(visit, by=form.authors), form, questioned, candidate)
        except AuthclustError as error:
            # The sender knows a file by its own name, and not by where it was saved.
            error.args = (str(error).replace(f"{folder.as_posix()}/files/", ""),)
            raise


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
