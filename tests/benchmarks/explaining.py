"""How long one process takes to explain a pair: `python -m tests.benchmarks.explaining [POSTS]`.

The first call loads the corpus's state, as a service does. Run nothing else meanwhile.
"""

import random
import sys
import time
import warnings
from statistics import median

from authclust import AuthclustWarning, Corpus, Document
from tests import data
from tests.benchmarks.timing import fresh_server


def timed(corpus, title, pairs, **options):
    seconds = []
    for pair in pairs:
        start = time.perf_counter()
        corpus.explain(*pair, **options)
        seconds.append(time.perf_counter() - start)
    first, *warm = seconds
    print(f"{title}: first {first:.2f} s, then median {median(warm):.2f} s, most {max(warm):.2f} s")


def measure(corpus, count):
    rows, chance = data.rows("blogs-fit.jsonl.xz", count), random.Random(0)
    corpus.add(
        Document(row["id"], row["text"], language="en", metadata={"author": row["author"]})
        for row in rows
    )
    linked = [(link.document1, link.document2) for link in corpus.links(top=1_000)[::100]]
    timed(corpus, "stored links", linked)
    timed(
        corpus, "any two posts", [[row["id"] for row in chance.sample(rows, 2)] for _ in range(10)]
    )
    corpus.verdict("same", *linked[0])
    timed(corpus, "after a verdict", linked[:3])
    authors = [(link.document1, link.document2) for link in corpus.links(by="author", top=5)]
    timed(corpus, "two accounts", authors, by="author")


if __name__ == "__main__":
    warnings.simplefilter("ignore", AuthclustWarning)
    with fresh_server():
        measure(Corpus("explained"), int(sys.argv[1]) if sys.argv[1:] else 50_000)
