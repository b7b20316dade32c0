"""The export formats. Each is a function from the findings to the names and bytes of its files."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from authclust.core.errors import TooLargeError
from authclust.core.records import Link
from authclust.datasets.answers import CLUSTERING, RANKING, clustering_json, ranking_json

# A spreadsheet would run such a text as a formula, so it gets an apostrophe. So does one that
# already has apostrophes there, which keeps different ids different.
_FORMULA = re.compile(r"['\s]*[=+\-@]")
# XML 1.0 has no way to write these characters.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_EXCEL_ROWS = 1_048_576


@dataclass(frozen=True)
class Findings:
    """One method's clusters and links. `columns` holds what else is known of each id."""

    clusters: Sequence[Sequence[str]]
    links: Sequence[Link]
    columns: Mapping[str, Mapping[str, object]]

    def members(self) -> list[dict[str, object]]:
        """Return a row for each id, cluster by cluster."""
        return [
            {"id": id_, "cluster": ids[0], "cluster_size": len(ids), **self.columns.get(id_, {})}
            for ids in self.clusters
            for id_ in ids
        ]

    def tables(self) -> dict[str, list[Sequence[object]]]:
        """Return the tables of clusters and of links, each with its header as the first row."""
        members = self.members()
        keys = (key for member in members for key in member)
        header = list(dict.fromkeys(["id", "cluster", "cluster_size", *keys]))
        links = [(x.document1, x.document2, x.score, x.accepted, x.verdict) for x in self.links]
        return {
            "clusters": [header, *([member.get(key) for key in header] for member in members)],
            "links": [("document1", "document2", "score", "accepted", "verdict"), *links],
        }


def _pan(findings: Findings) -> dict[str, bytes]:
    links = ((link.document1, link.document2, link.score) for link in findings.links)
    contents = {CLUSTERING: clustering_json(findings.clusters), RANKING: ranking_json(links)}
    # The files are ASCII, so that an evaluator reads the same ids whatever its default encoding.
    return {
        name: (json.dumps(content) + "\n").encode("ascii") for name, content in contents.items()
    }


def _csv(findings: Findings) -> dict[str, bytes]:
    files = {}
    for name, rows in findings.tables().items():
        csv.writer(text := io.StringIO()).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
            for row in rows
        )
        # Without the byte-order mark, Excel takes UTF-8 for the system's code page.
        files[f"{name}.csv"] = text.getvalue().encode("utf-8-sig")
    return files


def _xlsx(findings: Findings) -> dict[str, bytes]:
    """Unlike CSV, a workbook has types, so that Excel leaves an id such as 007 as it is."""
    import xlsxwriter

    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as workbook:
        for name, rows in findings.tables().items():
            if len(rows) > _EXCEL_ROWS:
                raise TooLargeError(
                    f"The table of {name} has {len(rows):,} rows, and Excel holds "
                    f"{_EXCEL_ROWS:,}; raise the least score, or export CSV."
                )
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    # Excel keeps 15 digits of a number, and has no time zones.
                    if isinstance(cell, int | float) and abs(cell) < 1e15:
                        sheet.write(number, column, cell)
                    elif cell is not None:
                        sheet.write_string(number, column, str(cell))
    return {"findings.xlsx": file.getvalue()}


def _graphml(findings: Findings) -> dict[str, bytes]:
    """Write a graph for Gephi or NetworkX, in which an edge's `weight` is its score."""
    import networkx

    nodes = [{"label": member.pop("id")} | member for member in findings.members()]
    # A GraphML attribute has one type, so one that is not all numbers or all booleans is text.
    types: dict[str, set[type]] = {}
    for node in nodes:
        for key, value in node.items():
            types.setdefault(key, set()).update([] if value is None else [type(value)])
    typed = {key for key, found in types.items() if found <= {int, float} or found == {bool}}
    graph: networkx.Graph[str] = networkx.Graph()
    for node in nodes:
        known = ((key, value) for key, value in node.items() if value is not None)
        attributes = {_xml(key): value if key in typed else _xml(value) for key, value in known}
        graph.add_nodes_from([(_xml(node["label"]), attributes)])
    for x in findings.links:
        graph.add_edge(_xml(x.document1), _xml(x.document2), weight=x.score, accepted=x.accepted)
    networkx.write_graphml(
        graph, file := io.BytesIO(), infer_numeric_types=True, named_key_ids=True
    )
    return {"graph.graphml": file.getvalue()}


def _xml(value: object) -> str:
    return _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], str(value))


FORMATS = {"pan": _pan, "csv": _csv, "xlsx": _xlsx, "graphml": _graphml}
