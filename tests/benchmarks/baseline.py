"""What a user would write with scikit-learn: `python -m tests.benchmarks.baseline FILE.jsonl`.

TF-IDF of character 1- to 4-grams, cosine distance and average linkage, with nothing stored.
"""

import json
import sys
from pathlib import Path

from sklearn import cluster, feature_extraction, metrics, pipeline, preprocessing

if __name__ == "__main__":
    steps = pipeline.make_pipeline(
        feature_extraction.text.TfidfVectorizer(
            analyzer="char", ngram_range=(1, 4), sublinear_tf=True
        ),
        preprocessing.FunctionTransformer(metrics.pairwise.cosine_distances),
        cluster.AgglomerativeClustering(
            n_clusters=None, distance_threshold=0.7, metric="precomputed", linkage="average"
        ),
    )
    steps.fit([json.loads(row)["text"] for row in Path(sys.argv[1]).read_bytes().splitlines()])
