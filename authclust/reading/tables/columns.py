"""Which column of a table holds the text, and which the id."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from authclust.core.errors import AuthclustError
from authclust.core.formatting import first_few
from authclust.reading.cleaning import field_name
from authclust.reading.tables.table import TEXT_NAME, Table

_ID = re.compile(
    r"(?:doc|document|text|post|message|msg|comment|review|tweet|record|item)_?id"
    r"|id_str|uuid|guid|file_?name"
)
_OFTEN_A_REMARK = ("comment", "post", "review")
_PROSE = 40  # characters in the average cell


def text_column(table: Table, chosen: str | None) -> str:
    """The column that was chosen, that is named like a text, or that alone holds prose."""
    if chosen:
        return _named(table, chosen, "--text-column")
    named = [name for name in table.columns if TEXT_NAME.fullmatch(name)]
    if len(named) == 1 and named[0] not in _OFTEN_A_REMARK:
        return named[0]
    means = _mean_lengths(table)
    lengths = {name: means.get(name, 0) for name in table.columns}
    if named and max(lengths[name] for name in named) >= max(lengths.values()) / 4:
        lengths = {name: lengths[name] for name in named}
    longest = max(lengths.values(), default=0)
    likely = [name for name, length in lengths.items() if length >= longest / 4][:40]
    if len(likely) == 1 and (named or longest >= _PROSE):
        return likely[0]
    which = " or ".join(likely) if named or longest >= _PROSE else "none"
    raise AuthclustError(
        f"the text column is not obvious (likely: {which}); name it with --text-column. "
        f"The columns are {listed(table)}"
    )


def id_column(table: Table, chosen: str | None) -> str | None:
    """The column that was chosen, or that is named like an id and does not repeat."""
    if chosen:
        return _named(table, chosen, "--id-column")
    if "id" in table.columns and _names_rows(table, "id"):
        return "id"
    # In a table of comments, `post_id` repeats: it names something else than the row.
    likely = [name for name in table.columns if _ID.fullmatch(name) and _names_rows(table, name)]
    if len(likely) > 1:
        raise AuthclustError(
            f"the id column could be {' or '.join(likely)}; name it with --id-column"
        )
    return likely[0] if likely else None


def listed(table: Table) -> str:
    return first_few(table.columns, 40)


def _named(table: Table, heading: str, option: str) -> str:
    if (name := field_name(heading)) not in table.columns:
        raise AuthclustError(
            f"it has no column {heading!r}; give {option} one of these: {listed(table)}"
        )
    return name


def _mean_lengths(table: Table) -> dict[str, float]:
    means: dict[str, float] = defaultdict(float)
    for row in table.rows:
        for name, cell in row.cells.items():
            if isinstance(cell, str) and not cell.startswith("http"):
                means[name] += len(cell) / len(table.rows)
    return means


def _names_rows(table: Table, name: str) -> bool:
    """Whether nearly every row has a value of its own. A row that is repeated counts once."""

    def filled() -> Iterator[dict[str, Any]]:
        return (cells for _, cells in table.rows if name in cells)

    values = Counter(hash(str(cells[name])) for cells in filled())

    def suffice(rows: int) -> bool:
        return len(values) >= 0.9 * rows - 0.5  # from five rows on, one repeat is only a slip

    return suffice(values.total()) or suffice(len({hash(repr(cells)) for cells in filled()}))
