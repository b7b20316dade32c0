"""PAN's two files."""

import json

from authclust.datasets.answers import CLUSTERING, RANKING, clustering_json, ranking_json
from authclust.outputs.export.findings import Findings


def files(findings: Findings) -> dict[str, bytes]:
    links = ((link.document1, link.document2, link.score) for link in findings.links)
    contents = {CLUSTERING: clustering_json(findings.clusters), RANKING: ranking_json(links)}
    # ASCII, so that an evaluator reads the same ids whatever its default encoding.
    return {
        name: (json.dumps(content) + "\n").encode("ascii") for name, content in contents.items()
    }
