"""CSV files for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from authclust.outputs.export.findings import Findings

_FORMULA_STARTS = ("=", "+", "-", "@")


def files(findings: Findings) -> dict[str, bytes]:
    return {
        "clusters.csv": _table(["id", "cluster", "cluster_size"], list(findings.rows())),
        "links.csv": _table(
            ["document1", "document2", "score", "accepted"], list(map(vars, findings.links))
        ),
    }


def _table(first: Iterable[str], rows: Sequence[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys([*first, *(key for row in rows for key in row)]))
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    # Without the byte-order mark, Excel takes UTF-8 for the system's code page.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
