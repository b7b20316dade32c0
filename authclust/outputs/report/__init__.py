"""One self-contained HTML file, for a reader who has no authclust.

`subjects` reads documents or groups in one way. `contents` gathers what is known of them within
the report's limit, `questioned` adds the questioned texts, and `statement` and `selection` choose
what there is room for. `clusters` and `layout` draw the clusters, `provenance` lists what is needed
to check the report, and `page` fills the `templates`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from authclust.analysis.attribution import Case
from authclust.core.errors import TooLargeError, UsageError
from authclust.core.files import refuse_foreign, replacing
from authclust.queries import listing

_MOST_LINKS = 500
_LONGEST_NAME, _LONGEST_OPINION = 200, 100_000
_TITLE = b"<title>Authorship report"


@dataclass(frozen=True, kw_only=True)
class Request:
    """The parameters of `Corpus.report`. The `case` has the questioned texts, if there are any."""

    method: str | None
    by: str | None
    cluster: str | None
    min_score: float
    ids: Sequence[str]
    validate: str | None
    top: int
    case: Case
    examiner: str = ""
    opinion: str = ""


def report(name: str, path: Path, request: Request) -> None:
    from authclust.outputs.report import page, subjects
    from authclust.outputs.report.contents import gather

    case, method = request.case, request.method
    if not 1 <= request.top <= _MOST_LINKS:
        raise UsageError(f"top is {request.top}; a report explains from 1 to {_MOST_LINKS} links.")
    listing.check_limits(min_score=request.min_score)
    if case.without and request.validate is None and not (case.questioned and request.by):
        raise UsageError("--without needs --validate FIELD, or --identify with --by FIELD.")
    if (request.examiner or request.opinion) and not case.questioned:
        raise UsageError("--examiner and --opinion are for a statement; give --identify too.")
    if len(request.examiner) > _LONGEST_NAME or len(request.opinion) > _LONGEST_OPINION:
        raise TooLargeError(
            f"An examiner's name may have {_LONGEST_NAME} characters, and an opinion "
            f"{_LONGEST_OPINION:,}; shorten it."
        )
    if path.suffix.lower() not in (".html", ".htm"):
        refuse_foreign(path, "an authclust report", _is_report)
    with replacing(path) as partial:
        if request.by is None:
            contents = listing.by_method(
                name, method, lambda view, chosen: gather(subjects.Documents(view, chosen), request)
            )
        else:
            contents = listing.by_field(
                name, request.by, method, lambda groups: gather(subjects.Groups(groups), request)
            )
        partial.write_text(page.render(contents), "utf-8")


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return _TITLE in file.read(2_000)
