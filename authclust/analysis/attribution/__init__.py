"""Who may have written a questioned text, and how often such answers are wrong in this corpus.

Nothing here writes to the graph. NumPy loads only once there is work to do.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from authclust.analysis.attribution.records import Identification, Validation
from authclust.core.document import Document
from authclust.core.errors import UsageError, warn
from authclust.graph.reader import read
from authclust.graph.view import View
from authclust.linking.options import StrPath
from authclust.queries.listing import check_limits

if TYPE_CHECKING:
    from authclust.reading import ReadOptions

Question = StrPath | Document
"""A stored id, a file or folder, or a document in memory."""


def identify(
    name: str,
    questioned: Sequence[Question],
    *,
    by: str | None = None,
    without: Sequence[str] = (),
    language: str | None = None,
    genre: str | None = None,
    top: int = 10,
    reading: "ReadOptions | None" = None,
) -> Identification:
    """Rank the stored documents, or with `by` the known authors, for each questioned text."""
    found = read(
        name,
        lambda view: identify_in(
            view,
            questioned,
            by=by,
            without=without,
            language=language,
            genre=genre,
            top=top,
            reading=reading,
        ),
    )
    for warning in found.warnings:
        warn(warning)
    return found


def identify_in(
    view: View,
    questioned: Sequence[Question],
    *,
    by: str | None = None,
    without: Sequence[str] = (),
    language: str | None = None,
    genre: str | None = None,
    top: int = 10,
    reading: "ReadOptions | None" = None,
) -> Identification:
    """`identify`, within one revision. Warnings are returned and not raised."""
    from authclust.analysis.attribution import authors, documents, questions
    from authclust.state.grouping import field_name

    check_limits(min_score=0, top=top)
    if without and by is None:
        raise UsageError("--without leaves out values of a field, so it needs --by FIELD.")
    field = None if by is None else field_name(view, by)
    asked = questions.gather(view, questioned, language=language, genre=genre, reading=reading)
    if field is None:
        found = documents.among_documents(view, asked.texts, top)
    else:
        found = authors.among_authors(view, asked.texts, field, without, top)
    warnings = tuple(dict.fromkeys((*asked.warnings, *found.warnings)))
    return replace(found, refused=tuple(asked.refused), warnings=warnings)


def validate(name: str, *, by: str, without: Sequence[str] = ()) -> Validation:
    """Error rates on the corpus's own labels. `without` lists values that name no one author."""
    found = read(name, lambda view: validate_in(view, by=by, without=without))
    for warning in found.warnings:
        warn(warning)
    return found


def validate_in(view: View, *, by: str, without: Sequence[str] = ()) -> Validation:
    """`validate`, within one revision. Warnings are returned and not raised."""
    from authclust.analysis.attribution.validation import validation

    return validation(view, by, without)
