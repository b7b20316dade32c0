"""The pages that analyse a corpus without changing it: identification, plots and downloads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from fastapi import Form, Query, Response, UploadFile
from pydantic import AfterValidator, BaseModel

from authclust import Document, ReadOptions
from authclust.analysis.attribution.records import StoredId
from authclust.core.errors import AuthclustError, TooLargeError, UsageError
from authclust.graph.head import NoSuchCorpus
from authclust.outputs.plots import Kind
from authclust.team import audit
from authclust.web import advice, downloads, limits, questions, uploads, writers
from authclust.web.pages.rendering import Visit, Visiting, new_router
from authclust.web.permits import Refusal
from authclust.web.rules import allow
from authclust.web.schemas import OptionalValue, Value
from authclust.web.service import require_compared

_PLOTTED = 80
_READING = {"encoding", "ocr_language", "text_column", "id_column"}

router = new_router()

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
    keep: bool = False
    """Whether to keep the question, so that its answer has an address."""
    examiner: str = ""
    opinion: str = ""
    """These two are for the statement that opens a report, and are never kept."""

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


def _questioned(form: QuestionForm, files: Sequence[Path]) -> list[Question]:
    stored = [StoredId(form.stored)] if form.stored else []
    pasted = [Document("the pasted text", form.text)] if form.text.strip() else []
    return [*stored, *pasted, *files]


@contextmanager
def _named_as_sent(folder: Path) -> Iterator[None]:
    """The sender knows a file by its own name, and not by where it was saved."""
    try:
        yield
    except AuthclustError as error:
        error.args = (str(error).replace(f"{folder.as_posix()}/files/", ""),)
        raise


def _page(
    visit: Visit,
    form: QuestionForm,
    questioned: list[Question],
    candidate: str | None = None,
    kept: questions.Question | None = None,
) -> Response:
    """Rank the candidates. For one text, add the evidence on the chosen or else the best one."""
    visit, found, explanation = visit.with_any_field(form.authors), None, None
    corpus, permit = visit.corpus, visit.permit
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
        identification=advice.reworded(found),
        explanation=advice.reworded(explanation),
        candidate_url=lambda _text, candidate: visit.member_url(candidate.name),
        kept=kept,
        others=[one for one in questions.listed(_uid(visit)) if permit.may_change(one.actor.uid)],
    )


def _report(visit: Visit, form: QuestionForm, questioned: list[Question], folder: Path) -> Response:
    path = folder / "report.html"
    visit.corpus.report(
        path, identify=questioned, examiner=form.examiner, opinion=form.opinion, **form.arguments()
    )
    return downloads.attachment(visit.corpus.name, path)


def _uid(visit: Visit) -> str:
    if visit.permit.uid is None:
        raise NoSuchCorpus(visit.corpus.name)
    return visit.permit.uid


@router.get("/identify")
@allow("viewer")
def identify_stored(visit: Visiting, id: OptionalValue = None) -> Response:
    if id is None:
        authors = visit.by or next(iter(visit.info.groups), None)
        form = QuestionForm(authors=authors or writers.by_name(visit.corpus.fields()), keep=True)
        return _page(visit, form, [])
    with visit.service.long_read():
        return _page(visit, QuestionForm(stored=id, authors=visit.by, keep=True), [StoredId(id)])


@router.post("/identify")
@allow("viewer", writes=False, body=limits.QUESTIONED_BYTES)
def identify(
    visit: Visiting,
    form: Annotated[QuestionForm, Form()],
    candidate: OptionalValue = None,
    report: bool = False,
) -> Response:
    service, files = visit.service, [file for file in form.files if file.filename]
    if len(files) > limits.QUESTIONED_TEXTS:
        raise TooLargeError(
            f"{len(files):,} files were given, and the limit is {limits.QUESTIONED_TEXTS}."
        )
    if not (files or _questioned(form, ())):
        raise UsageError("Paste a text, choose a file, or give the id of a stored document.")
    if form.keep and not (report or service.access.read_only):
        return _kept_page(visit, form, files)
    if report:
        service.compare_first(visit.permit, form.authors)
    with service.long_read() as folder, _named_as_sent(folder):
        questioned = _questioned(form, uploads.save(files, folder / "files"))
        if report:
            return _report(visit, form, questioned, folder)
        return _page(visit, form, questioned, candidate)


def _kept_page(visit: Visit, form: QuestionForm, files: Sequence[UploadFile]) -> Response:
    """Keep the question, unless it cannot be answered. The answer names its own address."""
    options = form.model_dump(exclude={"text", "files", "examiner", "opinion"})
    keeping = questions.keeping(
        _uid(visit), visit.permit.caller.actor, visit.info.revision, options, form.text, files
    )
    with visit.service.long_read(), keeping as kept, _named_as_sent(kept.folder):
        page = _page(visit, form, _questioned(form, kept.paths()), kept=kept)
        audit.record("keep-question", visit.corpus.name, question=kept.id)
    page.headers["Content-Location"] = visit.url("/answer", by=None, id=kept.id)
    return page


@router.get("/answer")
@allow("viewer")
def answer(
    visit: Visiting, id: Value, candidate: OptionalValue = None, report: bool = False
) -> Response:
    kept = questions.get(_uid(visit), id)
    form = QuestionForm(**kept.options, text=kept.pasted())
    questioned = _questioned(form, kept.paths())
    audit.record("read-question", visit.corpus.name, question=id)
    if report:
        visit.service.compare_first(visit.permit, form.authors)
    with visit.service.long_read() as folder, _named_as_sent(kept.folder):
        if report:
            return _report(visit, form, questioned, folder)
        return _page(visit, form, questioned, candidate, kept)


@router.post("/answer/statement")
@allow("viewer", writes=False, body=limits.QUESTIONED_BYTES)
def signed_report(
    visit: Visiting,
    id: Value,
    examiner: Annotated[str, Form()] = "",
    opinion: Annotated[str, Form()] = "",
) -> Response:
    kept = questions.get(_uid(visit), id)
    form = QuestionForm(**kept.options, text=kept.pasted(), examiner=examiner, opinion=opinion)
    audit.record("read-question", visit.corpus.name, question=id)
    visit.service.compare_first(visit.permit, form.authors)
    with visit.service.long_read() as folder, _named_as_sent(kept.folder):
        return _report(visit, form, _questioned(form, kept.paths()), folder)


@router.post("/answer/delete")
@allow("viewer")
def delete_question(visit: Visiting, id: Value) -> Response:
    kept = questions.get(_uid(visit), id)
    if not visit.permit.may_change(kept.actor.uid):
        raise Refusal("Only an owner may delete somebody else's question.")
    kept.delete()
    audit.record("delete-question", visit.corpus.name, question=id)
    return visit.redirect("/identify")


@router.get("/words")
@allow("viewer")
def words(visit: Visiting, phrase: OptionalValue = None) -> Response:
    visit, found = visit.with_any_field(visit.by), None
    if phrase:
        with visit.service.long_read():
            found = visit.corpus.concordance(phrase, by=visit.by)
    return visit.render("words.html", fields=visit.corpus.fields(), phrase=phrase, found=found)


@router.get("/plots")
@allow("viewer")
def plots(
    visit: Visiting,
    kind: Kind = "map",
    colour: OptionalValue = None,
    cluster: OptionalValue = None,
    sample: Annotated[int, Query(ge=3)] = _PLOTTED,
    id: OptionalValue = None,
) -> Response:
    chosen = {"kind": kind, "colour": colour, "cluster": cluster, "sample": sample, "id": id}
    visit = visit.with_any_field(visit.by)
    return visit.render("plots.html", fields=visit.corpus.fields(), **chosen)


@router.get("/downloads")
@allow("viewer")
def download_page(visit: Visiting) -> Response:
    if visit.by is not None:  # This offers to compare a field that is not compared yet.
        require_compared(visit.corpus, visit.by)
    return visit.render("downloads.html", fields=visit.corpus.fields())
