"""The ids of rows and messages that have none of their own, which are hashed from their content."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from authclust.reading import limits
from authclust.reading.cleaning import clean_text, field_names

# Who wrote a row and when. Counts, row numbers and export dates change from week to week.
# Stored ids depend on this pattern, so it must not change.
_IDENTIFYING = re.compile(
    r"(?:\w+_)?(?:author|user|username|account|handle|name|nick|nickname|poster|sender|from|writer"
    r"|by|email)(?:_id)?|(?:date|time|datetime|timestamp|created|posted|published|sent)(?:_at|_on)?"
)
_NESTED = {dict, list}


@lru_cache(maxsize=1024)
def is_identifying(name: str) -> bool:
    return bool(_IDENTIFYING.fullmatch(name))


def cells_of(record: Mapping[str, Any]) -> dict[str, Any]:
    """A JSON object's values by field name: `{"user": {"name": …}}` has the field `user_name`."""
    fields = record if _NESTED.isdisjoint(map(type, record.values())) else _flattened(record, 0)
    return dict(zip(field_names(tuple(fields)), fields.values(), strict=True))


def _flattened(record: Mapping[str, Any], depth: int) -> dict[str, Any]:
    limits.require(depth, limits.NESTING, "its JSON is nested {} deep or more", "flatten it")
    fields: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            fields |= {f"{key}.{inner}": v for inner, v in _flattened(value, depth + 1).items()}
        else:
            fields[key] = value
            if isinstance(value, list):  # only to check its depth
                _flattened({"": {str(at): part for at, part in enumerate(value)}}, depth)
    return fields


def id_text(cell: Any) -> str:
    """Spreadsheets and data frames turn the id 7 into 7.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def content_id(text: str, identity: Iterable[object]) -> str:
    """The same for a row in any export, whatever the order of its rows and columns."""
    parts = sorted(str(value).strip() for value in identity if value is not None)
    content = clean_text("\n".join([*parts, " ".join(text.split())]))
    return hashlib.sha256(content.encode()).hexdigest()[:16]
