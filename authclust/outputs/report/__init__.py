"""One self-contained HTML file, for a reader who has no authclust.

`subjects` reads documents or groups in one way. `contents` gathers what is known of them within
the report's limit, and `selection` what there is room for. `clusters` and `layout` draw, and `page`
fills `templates`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from authclust.core.errors import UsageError
from authclust.core.files import replacing
from authclust.queries import listing

if TYPE_CHECKING:
    from authclust.analysis.attribution import Question

Item = TypeVar("Item")

TOP = 20
_MOST_LINKS = 500


def report(
    name: str,
    path: Path,
    *,
    method: str | None = None,
    by: str | None = None,
    cluster: str | None = None,
    ids: Sequence[str] = (),
    identify: Sequence["Question"] = (),
    validate: str | None = None,
    without: Sequence[str] = (),
    top: int = TOP,
) -> None:
    """`cluster` names any member of one. With `by`, it and `ids` are values of that field."""
    from authclust.outputs.report import page, subjects
    from authclust.outputs.report.contents import Request, gather

    if not 1 <= top <= _MOST_LINKS:
        raise UsageError(f"top is {top}; a report can explain from 1 to {_MOST_LINKS} links.")
    if without and validate is None and not (identify and by):
        raise UsageError("--without needs --validate FIELD, or --identify with --by FIELD.")
    request = Request(cluster, _listed(ids), _listed(identify), validate, _listed(without), top)
    with replacing(path) as partial:
        partial.touch()  # a path that cannot be written is refused before the long work
        if by is None:
            contents = listing.by_method(
                name, method, lambda view, chosen: gather(subjects.Documents(view, chosen), request)
            )
        else:
            contents = listing.by_field(
                name, by, method, lambda groups: gather(subjects.Groups(groups), request)
            )
        partial.write_text(page.render(contents), "utf-8")


def _listed(values: Sequence[Item]) -> tuple[Item, ...]:
    """One string is one value, and not its characters."""
    return (values,) if isinstance(values, str | Path) else tuple(values)  # type: ignore[return-value]
