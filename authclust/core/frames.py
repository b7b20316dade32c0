"""Data frames in and out, through Narwhals, so that no data frame library is required."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol

from authclust.core.errors import UnavailableError, UsageError

if TYPE_CHECKING:
    from typing_extensions import TypeIs

Library = Literal["pandas", "polars", "pyarrow"]


class DataFrame(Protocol):
    """A data frame of pandas, Polars, Arrow or any other library that Narwhals reads."""

    @property
    def columns(self) -> Any: ...


def is_frame(value: object) -> "TypeIs[DataFrame]":
    """Tell a data frame from a list or a path, with no import."""
    return hasattr(type(value), "columns")


def rows_of(frame: Any) -> list[dict[str, Any]]:
    """The rows of a data frame as plain Python values, with `None` for each missing value.

    A pandas index that has a name counts as a column. An unnamed index of strings gives the ids.
    """
    import narwhals

    try:
        table = narwhals.from_native(frame)
        if (index := narwhals.maybe_get_index(table)) is not None:
            if any(index.names):
                table = narwhals.from_native(frame.reset_index(drop=index.name in table.columns))
            elif index.inferred_type == "string" and "id" not in table.columns:
                table = narwhals.from_native(frame.reset_index(names="id"))
    except (TypeError, ValueError) as error:
        raise UsageError(f"This data frame cannot be read: {error}") from error
    table = table.lazy().collect()
    rows = zip(table.iter_rows(), table.select(narwhals.all().is_null()).iter_rows(), strict=True)
    return [
        {
            str(name): None if null else _plain(cell)
            for name, cell, null in zip(table.columns, cells, nulls, strict=True)
        }
        for cells, nulls in rows
    ]


def _plain(cell: Any) -> Any:
    if hasattr(cell, "to_pydatetime"):
        return cell.to_pydatetime(warn=False)
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def frame_of(columns: Mapping[str, Sequence[Any]], library: Library) -> Any:
    """A data frame of that library. A column of mixed types becomes one of strings."""
    import narwhals

    if library not in ("pandas", "polars", "pyarrow"):
        raise UsageError(f"There is no library {library!r}; choose pandas, polars or pyarrow.")
    data = {name: _uniform(cells) for name, cells in columns.items()}
    try:
        return narwhals.from_dict(data, backend=library).to_native()
    except ImportError as error:
        raise UnavailableError(
            f"This data frame needs {library}; run `pip install {library}`."
        ) from error


def indexed_frame(
    ids: Sequence[str], columns: Mapping[str, Sequence[Any]], library: Library
) -> Any:
    """In pandas the ids are the index. In the others they are a first column with an empty name."""
    frame = frame_of({"": list(ids), **columns}, library)
    return frame.set_index("").rename_axis(None) if library == "pandas" else frame


def _uniform(cells: Sequence[Any]) -> Sequence[Any]:
    kinds = {type(cell) for cell in cells if cell is not None}
    if len(kinds) < 2:
        return cells
    common = float if kinds == {int, float} else str
    return [None if cell is None else common(cell) for cell in cells]
