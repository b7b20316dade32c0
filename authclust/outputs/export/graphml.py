"""GraphML for Gephi and NetworkX. An edge's `weight` is its score."""

import re
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from authclust.outputs.export.findings import Findings

_TYPES = {bool: "boolean", int: "long", float: "double"}
# XML 1.0 has no way to write these characters.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def files(findings: Findings) -> dict[str, bytes]:
    nodes = [{"label": row.pop("id")} | row for row in findings.rows()]
    edges: list[dict[str, object]] = [
        {"weight": link.score, "accepted": link.accepted} for link in findings.links
    ]
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    _declare(root, "node", nodes)
    _declare(root, "edge", edges)
    graph = SubElement(root, "graph", edgedefault="undirected")
    for node in nodes:
        _fill(SubElement(graph, "node", id=_text(node["label"])), node)
    for link, edge in zip(findings.links, edges, strict=True):
        ends = {"source": _text(link.document1), "target": _text(link.document2)}
        _fill(SubElement(graph, "edge", ends), edge)
    indent(root)
    return {"graph.graphml": tostring(root, "utf-8", xml_declaration=True)}


def _declare(root: Element, owner: str, rows: Sequence[Mapping[str, object]]) -> None:
    types: dict[str, set[str]] = {}
    for row in rows:
        for key, value in row.items():
            if value is not None:
                types.setdefault(key, set()).add(_TYPES.get(type(value), "string"))
    for key, found in types.items():
        mixed = "double" if found == {"long", "double"} else "string"
        type_ = found.pop() if len(found) == 1 else mixed
        name = _text(key)
        SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": type_})


def _fill(element: Element, row: Mapping[str, object]) -> None:
    for key, value in row.items():
        if value is not None:
            SubElement(element, "data", key=_text(key)).text = _text(value)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return _FORBIDDEN.sub(lambda found: ascii(found[0])[1:-1], str(value))
