"""The score of every pair, including those too weak to be stored as links."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from authclust.core.display import html_table
from authclust.core.errors import TooLargeError
from authclust.core.frames import Library, indexed_frame
from authclust.graph.groups import GroupView, require_groups
from authclust.graph.view import View
from authclust.queries import listing

if TYPE_CHECKING:
    from authclust.linking.pairs import Floats

MOST = 2_000
_SHOWN = 20


@dataclass(frozen=True, repr=False, eq=False)
class ScoreMatrix:
    """A square table of scores. NumPy takes it as an array."""

    ids: tuple[str, ...]
    """The ids of the rows, and of the columns."""
    values: "Floats"
    """It is symmetric, with NaN on the diagonal and wherever the method compares no such pair."""

    def to_frame(self, library: Library = "pandas") -> Any:
        """A data frame with a column for each id.

        In pandas the ids are the index. In the others they are a first column with an empty name.

        Args:
            library: `pandas`, `polars` or `pyarrow`. It must be installed.

        Example:
            corpus.scores().to_frame().loc["letter-01.txt"].nlargest(5)
        """
        columns = dict(zip(self.ids, self.values.tolist(), strict=True))
        return indexed_frame(self.ids, columns, library)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> "Floats":
        return self.values.astype(dtype or float, copy=bool(copy))

    def __repr__(self) -> str:
        return f"<ScoreMatrix of {len(self.ids):,} by {len(self.ids):,}>"

    def _repr_html_(self) -> str:
        ids, corner = self.ids[:_SHOWN], self.values[:_SHOWN, :_SHOWN].tolist()
        rows = [
            {"": id_, **dict(zip(ids, row, strict=True))}
            for id_, row in zip(ids, corner, strict=True)
        ]
        cut = f"These are the first {_SHOWN} of {len(self.ids):,} rows and columns."
        return html_table(rows, [cut] * (len(self.ids) > _SHOWN))


def scores(name: str, ids: Sequence[str], *, method: str | None, by: str | None) -> ScoreMatrix:
    """Score these documents, or with `by` these groups, against each other. No ids means all."""
    from authclust.analysis.explaining.groups import GroupExaminer
    from authclust.state import scored

    named = list(dict.fromkeys([ids] if isinstance(ids, str) else ids))

    def of_documents(view: View, chosen: str) -> ScoreMatrix:
        view.require(named)
        own = _limited(named or sorted(i for i, e in view.index.items() if not e.reference))
        return ScoreMatrix(own, scored.load(view, chosen).table(own))

    def of_groups(groups: GroupView) -> ScoreMatrix:
        known = groups.groups()
        require_groups(groups.field, named, known)
        own = _limited(named or sorted(known))
        return ScoreMatrix(own, GroupExaminer(groups).table(own))

    if by is None:
        return listing.by_method(name, method, of_documents)
    return listing.by_field(name, by, method, of_groups)


def _limited(ids: Sequence[str]) -> tuple[str, ...]:
    if len(ids) > MOST:
        raise TooLargeError(
            f"A score matrix has at most {MOST:,} rows, and this one would have {len(ids):,}; "
            "name the ids that you want, or use `links`."
        )
    return tuple(ids)
