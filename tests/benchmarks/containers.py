"""Does a file's format pass for style? Clusters 300 posts as plain text, then in mixed formats.

python -m tests.benchmarks.containers
"""

import json
import random
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from authclust.datasets.measures import bcubed
from authclust.linking.method import Text
from authclust.linking.style import Style
from authclust.reading import read
from tests import data
from tests.reading.savers import SAVERS

SEEDS = (1, 2, 3)
TOLERANCE = 0.02


def f_score(documents, truth):
    documents = sorted(documents, key=lambda document: (document.sha256, document.id))
    pairs = Style().link([Text(document.text) for document in documents], neighbours=10).pairs
    joins = pairs[pairs.proposed]
    edges = coo_array((np.ones(len(joins)), (joins.first, joins.second)), (len(documents),) * 2)
    names = [Path(document.id).stem for document in documents]
    return bcubed(truth, dict(zip(names, connected_components(edges)[1], strict=True))).f


def in_mixed_formats(documents, seed):
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        for document in documents:
            suffix = chance.choice(list(SAVERS))
            Path(folder, document.id).with_suffix(suffix).write_bytes(SAVERS[suffix](document.text))
        reading = read([Path(folder)])
    if reading.refused:
        raise SystemExit(f"Refused: {reading.refused}")
    return reading.documents


def main():
    suite = data.suite("mixed")
    plain = read([suite / "problem001"]).documents
    groups = json.loads((suite / "truth/problem001/clustering.json").read_text())
    truth = {Path(each["document"]).stem: at for at, group in enumerate(groups) for each in group}
    words = {Path(document.id).stem: document.text.split() for document in plain}
    baseline = f_score(plain, truth)
    print(f"plain text   F {baseline:.3f}   {len(plain)} posts")
    worst = 0.0
    for seed in SEEDS:
        mixed = in_mixed_formats(plain, seed)
        names = {Path(document.id): document.text.split() for document in mixed}
        changed = Counter(name.suffix for name, got in names.items() if got != words[name.stem])
        score = f_score(mixed, truth)
        worst = max(worst, abs(score - baseline))
        print(f"mix, seed {seed}  F {score:.3f}   posts with any word changed: {dict(changed)}")
    if worst > TOLERANCE:
        raise SystemExit(f"F moved by {worst:.3f}, and the target is {TOLERANCE}.")


if __name__ == "__main__":
    main()
