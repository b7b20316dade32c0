"""One method's clusters and links as files for other programs."""

from pathlib import Path

from authclust.core.errors import UsageError, warn
from authclust.core.files import replacing
from authclust.core.records import DocumentInfo
from authclust.graph.groups import GroupView
from authclust.graph.view import View
from authclust.outputs.export import graphml, pan, tables
from authclust.outputs.export.findings import Findings
from authclust.queries import listing

_FORMATS = {"pan": pan.files, "csv": tables.files, "graphml": graphml.files}


def export(
    name: str, folder: Path, *, method: str | None, format: str, min_score: float, by: str | None
) -> list[Path]:
    if format not in _FORMATS:
        raise UsageError(f"There is no format {format!r}; choose {', '.join(_FORMATS)}.")

    def gathered(view: View, chosen: str) -> tuple[Findings, bool]:
        documents = [] if format == "pan" else view.documents()
        findings = Findings(
            view.clusters(chosen, min_score=min_score),
            view.links(chosen, min_score=min_score),
            {d.id: _columns(d) for d in documents if not d.reference},
        )
        pairs = sum(count * (count - 1) // 2 for count in view.head.languages.values())
        thinned = view.head.neighbours is not None and chosen not in view.head.custom
        paper = view.head.settings.get(chosen, {}).get("ranking") == "paper"
        return findings, thinned and not (paper or min_score) and len(findings.links) < pairs

    def of_groups(groups: GroupView) -> Findings:
        clusters, links = groups.clusters(min_score=min_score), groups.links(min_score=min_score)
        return Findings(clusters, links, groups.groups())

    if by is not None:
        return write(listing.by_field(name, by, method, of_groups), folder, format=format)
    findings, could_be_longer = listing.by_method(name, method, gathered)
    if could_be_longer and format == "pan":
        warn(
            f"The ranking has the {len(findings.links):,} stored links. MAP rewards a longer one, "
            "which `authclust relink --neighbours all` would give."
        )
    return write(findings, folder, format=format)


def write(findings: Findings, folder: Path, *, format: str) -> list[Path]:
    written = []
    for file, content in _FORMATS[format](findings).items():
        with replacing(folder / file) as partial:
            partial.write_bytes(content)
        written.append(folder / file)
    return written


def _columns(document: DocumentInfo) -> dict[str, object]:
    own = ("language", "genre", "words", "source", "sha256")
    metadata = {f"meta_{key}": value for key, value in document.metadata.items()}
    return {key: getattr(document, key) for key in own} | metadata
