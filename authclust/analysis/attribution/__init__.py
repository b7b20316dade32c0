"""Who may have written a questioned text, and how often such answers are wrong in this corpus.

`questions` gathers the questioned texts and `known` the candidates' texts. `authors` ranks the
known authors, through `posterior`, and `documents` ranks the stored documents. `validation` runs
the `trials` and judges them by `measures`. Nothing here writes to the graph, and NumPy loads only
once there is work to do.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, TypeVar

from authclust.analysis.attribution.records import Identification, Validation
from authclust.core.document import Document
from authclust.core.errors import UsageError, warn
from authclust.core.frames import DataFrame
from authclust.graph.reader import read
from authclust.graph.view import View
from authclust.linking.options import StrPath
from authclust.queries.listing import check_limits

if TYPE_CHECKING:
    from authclust.analysis.attribution.questions import Asked
    from authclust.reading import ReadOptions

Question: TypeAlias = StrPath | Document | Mapping[str, Any] | DataFrame | Iterable["Question"]
"""A stored id, a file or folder, a document or row in memory, or a list or data frame of them."""
Result = TypeVar("Result", Identification, Validation)

PRIOR_OF_NONE = 0.5
"""The default prior probability that no candidate is the writer."""
THRESHOLD = 0.8
"""By default, a known author is named above this probability."""


class CaseOptions(TypedDict, total=False):
    """The parameters of `identify` that `validate`, `plot` and `report` take too."""

    closed: bool
    prior_none: float | None
    threshold: float | None
    together: bool
    language: str | None
    genre: str | None
    reading: "ReadOptions | None"


@dataclass(frozen=True, kw_only=True)
class Case:
    """The questioned texts, whom to compare them with, and what the user assumes.

    The fields are the parameters of `Corpus.identify`, which describes them.
    """

    questioned: Question = ()
    by: str | None = None
    without: Sequence[str] = ()
    language: str | None = None
    genre: str | None = None
    reading: "ReadOptions | None" = None
    closed: bool = False
    prior_none: float | None = None
    threshold: float | None = None
    together: bool = False

    def __post_init__(self) -> None:
        from authclust.analysis.attribution.questions import listed

        # A read is repeated if the corpus changes meanwhile, and an iterator would then be empty.
        object.__setattr__(self, "questioned", listed(self.questioned))
        if isinstance(self.without, str):
            object.__setattr__(self, "without", (self.without,))
        if self.by is None and self.without:
            raise UsageError("--without leaves out values of a field, so it needs --by FIELD.")
        if self.by is None and (self.closed or self.prior_none is not None):
            raise UsageError("--closed and --prior-none are about known authors; give --by FIELD.")
        described = self.together or self.language or self.genre
        if described and not self.questioned:
            raise UsageError("--together, --language and --genre need some questioned texts.")
        if self.closed and self.prior_none:
            raise UsageError("--closed means --prior-none 0; give only one of the two.")
        if not 0 <= self.prior_of_none < 1:
            raise UsageError(f"--prior-none is {self.prior_none}; give 0 or more, and under 1.")
        if not 0 < self.naming < 1:
            raise UsageError(f"--threshold is {self.threshold}; give over 0 and under 1.")

    @property
    def prior_of_none(self) -> float:
        if self.closed:
            return 0.0
        return PRIOR_OF_NONE if self.prior_none is None else self.prior_none

    @property
    def naming(self) -> float:
        """The probability above which a known author is named."""
        return THRESHOLD if self.threshold is None else self.threshold

    def asked(self, view: View) -> "Asked":
        """The questioned texts, read. With `together`, those of one language are joined."""
        from authclust.analysis.attribution import questions

        asked = questions.gather(
            view, self.questioned, language=self.language, genre=self.genre, reading=self.reading
        )
        return replace(asked, texts=questions.joined(asked.texts)) if self.together else asked


def identify(name: str, case: Case, top: int) -> Identification:
    """Rank the stored documents, or with `by` the known authors, for each questioned text."""
    check_limits(min_score=0, top=top)
    return _with_warnings(name, lambda view: identify_in(view, case, case.asked(view), top))


def identify_in(view: View, case: Case, asked: "Asked", top: int) -> Identification:
    """`identify` within one revision. Warnings are returned and not raised."""
    from authclust.analysis.attribution import authors, documents
    from authclust.state.grouping import field_name

    if case.by is None:
        found = documents.among_documents(view, asked.texts, top, case.threshold)
    else:
        found = authors.among_authors(
            view,
            asked.texts,
            field_name(view, case.by),
            case.without,
            top,
            prior_of_none=case.prior_of_none,
            threshold=case.naming,
        )
    warnings = tuple(dict.fromkeys((*asked.warnings, *found.warnings)))
    return replace(found, refused=tuple(asked.refused), warnings=warnings)


def validate(name: str, case: Case) -> Validation:
    """Measure the errors on the corpus's own labels, in trials like the questioned texts."""
    from authclust.analysis.attribution.validation import validation

    def validated(view: View) -> Validation:
        return validation(view, case, case.asked(view).accepted() if case.questioned else ())

    return _with_warnings(name, validated)


def _with_warnings(name: str, question: Callable[[View], Result]) -> Result:
    found = read(name, question)
    for warning in found.warnings:
        warn(warning)
    return found
