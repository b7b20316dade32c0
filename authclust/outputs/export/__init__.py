"""One method's clusters and links as files for other programs."""

import math
import re
from dataclasses import replace
from pathlib import Path

from authclust.analysis.features import FeatureTable
from authclust.core import files
from authclust.core.errors import UsageError, warn
from authclust.graph.groups import GroupView
from authclust.graph.view import View
from authclust.linking.registry import DEFAULT
from authclust.outputs.export.formats import FORMATS, Findings, csv_of
from authclust.queries import listing
from authclust.queries.links import all_clusters

__all__ = ["Findings", "export", "write", "write_features"]

_FEATURES = re.compile(rb"\xef\xbb\xbf(?:id|ID),[^\r]*\r\n[^\r]*,[01]\.[\de-]+\r\n")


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
        findings = Findings(
            all_clusters(view, chosen, min_score=min_score, authors=authors),
            view.links(chosen, min_score=min_score),
            {} if format == "pan" else _columns(view),
        )
        findings = _with_verdicts(findings, view, chosen)
        pairs = sum(count * (count - 1) // 2 for count in view.head.languages.values())
        thinned = view.head.neighbours is not None and chosen not in view.head.custom
        paper = view.head.settings.get(chosen, {}).get("ranking") == "paper"
        return findings, thinned and not (paper or min_score) and len(findings.links) < pairs

    def of_groups(groups: GroupView) -> Findings:
        clusters = all_clusters(groups, "", min_score=min_score, authors=authors)
        findings = Findings(clusters, groups.links(min_score=min_score), groups.groups())
        if method in (None, DEFAULT):
            return _with_verdicts(findings, groups, "")
        linked = {frozenset((link.document1, link.document2)) for link in findings.links}
        stated = groups.decisions.stated
        return replace(
            findings, verdicts=stated, scores={p: None for p in stated if p not in linked}
        )

    if by is not None:
        findings = listing.by_field(name, by, method, of_groups, custom=True)
        return write(findings, folder, format=format)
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


def write_features(table: FeatureTable, path: Path) -> None:
    def is_table(file: Path) -> bool:
        with file.open("rb") as own:
            return bool(_FEATURES.match(own.read(1 << 20)))

    files.refuse_foreign(path, "a table of features", is_table)
    files.write(path, csv_of(table.rows()))


def _columns(view: View) -> dict[str, dict[str, object]]:
    documents = [document for document in view.documents() if not document.reference]
    sources = view.named_sources([document.id for document in documents])
    return {
        document.id: {
            **{key: getattr(document, key) for key in ("language", "genre", "words")},
            "source": sources.get(document.id),
            "sha256": document.sha256,
            **{f"meta_{key}": value for key, value in document.metadata.items()},
        }
        for document in documents
    }


def _with_verdicts(findings: Findings, source: View | GroupView, method: str) -> Findings:
    stated = source.decisions.stated
    linked = {frozenset((link.document1, link.document2)) for link in findings.links}
    scores: dict[frozenset[str], float | None] = {}
    if unlinked := [pair for pair in stated if pair not in linked]:
        from authclust.analysis.explaining.groups import GroupExaminer
        from authclust.state import scored

        known = scored.load(source, method) if isinstance(source, View) else GroupExaminer(source)
        for pair in unlinked:
            score = float(known.table(sorted(pair))[0, 1])
            scores[pair] = None if math.isnan(score) else score
    return replace(findings, verdicts=stated, scores=scores)
