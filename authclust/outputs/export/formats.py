"""The export formats. Each is a function from the findings to the names and bytes of its files."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from authclust.core.errors import TooLargeError
from authclust.core.records import Decision, Link, Verdict
from authclust.datasets.answers import CLUSTERING, RANKING, clustering_json, ranking_json

# A spreadsheet would run such a text as a formula, so it gets an apostrophe. So does one that
# already has apostrophes there, which keeps different ids different.
_FORMULA = re.compile(r"['\s]*[=+\-@]")
# XML 1.0 has no way to write these characters.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_EXCEL_ROWS = 1_048_576
_GRAPHML = "http://graphml.graphdrawing.org/xmlns"


class Row(NamedTuple):
    """A pair as it is exported. The names of the fields are those of the columns."""

    document1: str
    document2: str
    score: float | None
    """A pair that is listed for its verdict has none if it cannot be compared."""
    accepted: bool
    verdict: Decision | None
    verdict_by: str | None
    """This and the next two are empty if the verdict follows from those on other pairs."""
    verdict_at: str | None
    verdict_note: str | None


@dataclass(frozen=True)
class Findings:
    """One method's clusters and links. `columns` holds what else is known of each id."""

    clusters: Sequence[Sequence[str]]
    links: Sequence[Link]
    columns: Mapping[str, Mapping[str, object]]
    verdicts: Mapping[frozenset[str], Verdict] = field(default_factory=dict)
    """The `same` and `different` verdicts that are in force."""
    scores: Mapping[frozenset[str], float | None] = field(default_factory=dict)
    """The score of each pair that has a verdict and is not among `links`."""

    def members(self) -> list[dict[str, object]]:
        """Return a row for each id, cluster by cluster."""
        return [
            {"id": id_, "cluster": ids[0], "cluster_size": len(ids), **self.columns.get(id_, {})}
            for ids in self.clusters
            for id_ in ids
        ]

    def rows(self) -> list[Row]:
        """Return the links, and then the other pairs that have a verdict."""
        pairs: list[tuple[Any, ...]] = [
            (k.document1, k.document2, k.score, k.accepted, k.verdict) for k in self.links
        ]
        for pair, score in self.scores.items():
            stated = self.verdicts[pair]
            pairs.append((stated.document1, stated.document2, score, False, stated.kind))
        rows = []
        for own in pairs:
            given = self.verdicts.get(frozenset(own[:2]))
            about = (given.by, given.at.isoformat(), given.note) if given else (None, None, None)
            rows.append(Row._make((*own, *about)))
        return rows

    def links_table(self) -> list[Sequence[object]]:
        """Return a header and the `rows`. Links between groups also have a score by style alone."""
        rows = self.rows()
        by_style = {frozenset((k.document1, k.document2)): k.style_score for k in self.links}
        if all(score is None for score in by_style.values()):
            return [Row._fields, *rows]
        longer = ((*row, by_style.get(frozenset(row[:2]))) for row in rows)
        return [(*Row._fields, "style_score"), *longer]

    def tables(self) -> dict[str, list[Sequence[object]]]:
        """Return the tables of clusters and of links, each with its header as the first row."""
        members = self.members()
        keys = (key for member in members for key in member)
        header = list(dict.fromkeys(["id", "cluster", "cluster_size", *keys]))
        return {
            "clusters": [header, *([member.get(key) for key in header] for member in members)],
            "links": self.links_table(),
        }


def _pan(findings: Findings) -> dict[str, bytes]:
    """The ranking has no place for a mark, so `same` pairs lead it and `different` ones are out."""
    rows = findings.rows()
    links = [(row.document1, row.document2, 1.0) for row in rows if row.verdict == "same"]
    links += [(row.document1, row.document2, row.score or 0) for row in rows if not row.verdict]
    contents = {CLUSTERING: clustering_json(findings.clusters), RANKING: ranking_json(links)}
    # The files are ASCII, so that an evaluator reads the same ids whatever its default encoding.
    return {
        name: (json.dumps(content) + "\n").encode("ascii") for name, content in contents.items()
    }


def csv_of(rows: Iterable[Sequence[object]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    # Without the byte-order mark, Excel takes UTF-8 for the system's code page.
    return text.getvalue().encode("utf-8-sig")


def _csv(findings: Findings) -> dict[str, bytes]:
    return {f"{name}.csv": csv_of(rows) for name, rows in findings.tables().items()}


def _xlsx(findings: Findings) -> dict[str, bytes]:
    """Unlike CSV, a workbook has types, so that Excel leaves an id such as 007 as it is."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(sheet: Any, value: object) -> object:
        # Excel keeps 15 digits of a number, and has no time zones.
        if value is None or (isinstance(value, int | float) and abs(value) < 1e15):
            return value
        text = WriteOnlyCell(sheet, _xml(value))
        text.data_type = "s"  # openpyxl would take a text that starts with = for a formula.
        return text

    tables, workbook = findings.tables(), Workbook(write_only=True)
    for name, rows in tables.items():
        if len(rows) > _EXCEL_ROWS:
            raise TooLargeError(
                f"The table of {name} has {len(rows):,} rows, and Excel holds "
                f"{_EXCEL_ROWS:,}; raise the least score, or export CSV."
            )
    for name, rows in tables.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append([cell(sheet, value) for value in row])
    workbook.save(file := io.BytesIO())
    return {"findings.xlsx": file.getvalue()}


def _graphml(findings: Findings) -> dict[str, bytes]:
    """Write a graph for Gephi or NetworkX, in which an edge's `weight` is its score."""
    from xml.etree.ElementTree import Element, SubElement, tostring

    nodes = [({"id": own["id"]}, {"label": own.pop("id"), **own}) for own in findings.members()]
    header, *rows = findings.links_table()
    edges = [
        (
            {"source": row[0], "target": row[1]},
            dict(zip(("weight", *header[3:]), row[2:], strict=True)),
        )
        for row in rows
    ]
    root, graph = Element("graphml", xmlns=_GRAPHML), Element("graph", edgedefault="undirected")
    for kind, items in (("node", nodes), ("edge", edges)):
        columns: dict[str, list[object]] = {}
        for ends, values in items:
            element = SubElement(graph, kind, {key: _xml(id_) for key, id_ in ends.items()})
            for key, value in values.items():
                if value is not None:
                    columns.setdefault(_xml(key), []).append(value)
                    SubElement(element, "data", key=_xml(key)).text = _xml(value)
        for key, column in columns.items():
            described = {"for": kind, "attr.name": key, "attr.type": _graphml_type(column)}
            SubElement(root, "key", described, id=key)
    root.append(graph)
    return {"graph.graphml": tostring(root, "utf-8", xml_declaration=True)}


def _graphml_type(values: Iterable[object]) -> str:
    """An attribute has one type, so one that is not all numbers or all booleans is text."""
    types = set(map(type, values))
    if types == {bool}:
        return "boolean"
    return "long" if types == {int} else "double" if types <= {int, float} else "string"


def _xml(value: object) -> str:
    return _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], str(value))


FORMATS = {"pan": _pan, "csv": _csv, "xlsx": _xlsx, "graphml": _graphml}
