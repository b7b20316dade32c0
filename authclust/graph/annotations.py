"""What users have added to a corpus by their own Cypher: labels, properties and relationships.

A backup holds these as plain JSON, with the user's own nodes that the relationships lead to.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from typing import Any

from neo4j import spatial, time

from authclust.graph.head import Head
from authclust.graph.queries import CUSTOM_TYPE, EDGE_TYPES, GROUP_TYPE, SHARED_TYPE
from authclust.graph.view import Entry, View
from authclust.graph.writer import Writer

_OWN_LABELS = ("Authclust", "Corpus", "Document", "Group")
_OWN_TYPES = (
    *(*EDGE_TYPES.values(), CUSTOM_TYPE, SHARED_TYPE, "GROUP_CUSTOM_LINK"),
    *(GROUP_TYPE, "GROUP_SHARES_TEXT", "IN_GROUP", "VERDICT"),
    *("AUTHCLUST_ROLE", "AUTHCLUST_TOKEN"),
)
_OWN_KEYS = {
    "Corpus": [*(field.name for field in fields(Head)), "sure"],
    "Document": [
        *(key for key in Entry._fields if key != "date"),
        *("corpus", "key", "text", "words", "tokens", "lemmas", "tags", "added_at", "stored_at"),
        *("source", "source_sha256", "source_folder", "source_fields"),
        *("omitted_reasons", "omitted_texts"),
    ],
    "Group": [
        *("corpus", "id", "field", "value", "key", "sha256", "members_sha256", "language"),
        *("documents", "words", "added_at", "cluster"),
    ],
}
_POINTS = {7203: spatial.CartesianPoint, 9157: spatial.CartesianPoint}
_DECODERS: Mapping[str, Callable[[Any], Any]] = {
    **{kind.__name__: kind.from_iso_format for kind in (time.Date, time.Time, time.DateTime)},
    "Duration": lambda parts: time.Duration(**parts),
    "Point": lambda parts: _POINTS.get(parts[0], spatial.WGS84Point)(parts[1:]),
    "bytes": bytes.fromhex,
    "float": float,
}


def found(view: View) -> Iterator[dict[str, Any]]:
    """Yield each addition: to a `node`, or as a relationship from a `start` to an `end`."""
    for id_, labels, properties in view.read(
        "store/annotations", keys=_OWN_KEYS, labels=_OWN_LABELS
    ):
        yield {"node": {"id": id_}, "labels": labels, "properties": _encoded(dict(properties))}
    types = [name for (name,) in view.client.read("store/relationship_types")]
    if types := [name for name in types if name not in _OWN_TYPES]:
        for start, end, type_, properties in view.read("store/annotating_edges", types=types):
            yield _encoded({"start": start, "end": end, "type": type_, "properties": properties})


def restore(writer: Writer, annotation: Mapping[str, Any], made: dict[str, str]) -> None:
    """Put one back, unless it is there already. `made` has the user's nodes that were put back."""
    given = {key: _decoded(value) for key, value in annotation.items()}
    if "node" in given:
        writer.write("store/annotation_set", **given)
        return
    for end in (given["start"], given["end"]):
        if "element" in end:
            if end["element"] not in made:
                [[made[end["element"]]]] = writer.write(
                    "store/annotating_node", node=end, taken=list(made.values())
                )
            end["element"] = made[end["element"]]
    writer.write("store/annotating_edge", **given)


def _encoded(value: Any) -> Any:
    """A value that JSON has no type for becomes an object with the one key `$` and its type."""
    if isinstance(value, dict):
        return {key: _encoded(inner) for key, inner in value.items()}
    if isinstance(value, spatial.Point):
        return {"$": ["Point", [value.srid, *value]]}
    if isinstance(value, time.Duration):
        parts = ("months", "days", "seconds", "nanoseconds")
        return {"$": ["Duration", {part: getattr(value, part) for part in parts}]}
    if isinstance(value, list):
        return list(map(_encoded, value))
    if isinstance(value, time.Date | time.Time | time.DateTime):
        return {"$": [type(value).__name__, value.iso_format()]}
    if isinstance(value, bytes):
        return {"$": ["bytes", value.hex()]}
    if isinstance(value, float) and not math.isfinite(value):
        return {"$": ["float", str(value)]}
    return value


def _decoded(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_decoded, value))
    if not isinstance(value, dict):
        return value
    if value.keys() == {"$"}:
        return _DECODERS[value["$"][0]](value["$"][1])
    return {key: _decoded(inner) for key, inner in value.items()}
