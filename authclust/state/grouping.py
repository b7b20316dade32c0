"""The groups of documents that a metadata field makes."""

import re

from authclust.core.errors import NotFoundError
from authclust.graph.view import View


def field_name(view: View, field: str) -> str:
    """The field as it is stored, without `meta_`. The user may spell it as their table did."""
    if field in view.head.groups or field in view.head.watched:
        return field
    known = view.metadata_fields()
    for wanted in (field, field.removeprefix("meta_")):
        for name in sorted(known, key=lambda name: name != wanted):
            if _bare(name) == _bare(wanted):
                return name
    choice = f"it has {', '.join(known)}" if known else "ingest a table, or use --metadata"
    raise NotFoundError(f"The corpus {view.head.name!r} has no field {field!r}; {choice}.")


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def members(view: View, field: str) -> dict[str, list[str]]:
    """The ids that have each value, less the reference texts."""
    return {value: list(ids) for value, ids in view.ids_by_value(field, references=False).items()}
