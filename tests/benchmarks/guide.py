"""How long each of the guide's queries takes: python -m tests.benchmarks.guide CORPUS"""

import argparse
import statistics
import time

from authclust.graph.connection import connect
from authclust.graph.queries import query
from authclust.server import guide

_RUNS = 3


def time_queries(corpus_name: str) -> dict[str, float]:
    """Median seconds of three runs, results included. Nothing is written: `same` is not set."""
    with connect()._session() as session:

        def seconds(text, parameters):
            start = time.perf_counter()
            session.run(text, parameters).values()
            return time.perf_counter() - start

        texts = {"examples": query("guide/setup/examples")}
        examples = dict(session.run(texts["examples"], corpus=corpus_name).single(strict=True))
        # The worst case: every text is read.
        examples["phrase"] = "a phrase that stands in no document"
        texts |= {each.name: each.text for each in guide.queries()}
        return {
            name: statistics.median(seconds(text, examples) for _ in range(_RUNS))
            for name, text in texts.items()
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    for name, taken in time_queries(parser.parse_args().corpus).items():
        print(f"{name:28}{taken:6.2f} s")
