"""The groups of documents that a metadata field makes."""

import datetime
import re

from authclust.core.errors import AuthclustError
from authclust.graph.values import native
from authclust.graph.view import View


def field_name(view: View, field: str) -> str:
    """The field as it is stored, without `meta_`. The user may spell it as their table did."""
    if field in view.head.groups:
        return field
    known: list[str] = [name for (name,) in view.read("store/metadata_keys")]
    for wanted in (field, field.removeprefix("meta_")):
        for name in sorted(known, key=lambda name: name != wanted):
            if _bare(name) == _bare(wanted):
                return name
    choice = f"it has {', '.join(known)}" if known else "ingest a table, or use --metadata"
    raise AuthclustError(f"The corpus {view.head.name!r} has no field {field!r}; {choice}.")


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def members(view: View, field: str) -> dict[str, list[str]]:
    """The ids that have each value, less the reference texts."""
    groups: dict[str, list[str]] = {}
    for id_, stored in sorted(view.read("store/metadata_values", field=field)[0][0]):
        value = native(stored)
        text = value.isoformat() if isinstance(value, datetime.date) else str(value)
        groups.setdefault(text, []).append(id_)
    return dict(sorted(groups.items()))
