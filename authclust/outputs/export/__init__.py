"""One method's clusters and links as files for other programs."""

from pathlib import Path

from authclust.core import files
from authclust.core.errors import UsageError, warn
from authclust.core.records import DocumentInfo
from authclust.graph.groups import GroupView
from authclust.graph.view import View
from authclust.outputs.export.formats import FORMATS, Findings
from authclust.queries import listing
from authclust.queries.links import all_clusters

__all__ = ["Findings", "export", "write"]


def export(
    name: str,
    folder: Path,
    *,
    method: str | None,
    format: str,
    min_score: float,
    by: str | None,
    authors: int | None = None,
) -> list[Path]:
    """Export a corpus's documents or, with `by`, its groups. See `Corpus.export`."""
    if format not in FORMATS:
        raise UsageError(f"There is no format {format!r}; choose {', '.join(FORMATS)}.")

    def of_documents(view: View, chosen: str) -> tuple[Findings, bool]:
        documents = [] if format == "pan" else view.documents()
        findings = Findings(
            all_clusters(view, chosen, min_score=min_score, authors=authors),
            view.links(chosen, min_score=min_score),
            {d.id: _columns(d) for d in documents if not d.reference},
        )
        pairs = sum(count * (count - 1) // 2 for count in view.head.languages.values())
        thinned = view.head.neighbours is not None and chosen not in view.head.custom
        paper = view.head.settings.get(chosen, {}).get("ranking") == "paper"
        return findings, thinned and not (paper or min_score) and len(findings.links) < pairs

    def of_groups(groups: GroupView) -> Findings:
        clusters = all_clusters(groups, "", min_score=min_score, authors=authors)
        return Findings(clusters, groups.links(min_score=min_score), groups.groups())

    if by is not None:
        return write(listing.by_field(name, by, method, of_groups), folder, format=format)
    findings, could_be_longer = listing.by_method(name, method, of_documents)
    if could_be_longer and format == "pan":
        warn(
            f"The ranking has the {len(findings.links):,} stored links. MAP rewards a longer one, "
            "which `authclust relink --neighbours all` would give."
        )
    return write(findings, folder, format=format)


def write(findings: Findings, folder: Path, *, format: str) -> list[Path]:
    """Write the format's files into the folder, and return their paths."""
    written = []
    for file, content in FORMATS[format](findings).items():
        # PAN's files hold only ids and scores, and an evaluator often runs as another user.
        files.write(folder / file, content, private=format != "pan")
        written.append(folder / file)
    return written


def _columns(document: DocumentInfo) -> dict[str, object]:
    own = ("language", "genre", "words", "source", "sha256")
    metadata = {f"meta_{key}": value for key, value in document.metadata.items()}
    return {key: getattr(document, key) for key in own} | metadata
