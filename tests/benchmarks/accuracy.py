"""Every method on every suite, through `pan`: `python -m tests.benchmarks.accuracy`."""

import argparse
from pathlib import Path

from authclust import evaluate, solve_pan
from authclust.datasets.dataset import list_problems, load_truth
from authclust.datasets.files import read_ranking
from authclust.linking.options import METHODS
from tests import data
from tests.benchmarks.timing import fresh_server

SUITES = (
    "pan17-train",
    "pan16-train",
    "strangers",
    "sparse",
    "mixed",
    "prolific",
    "novels",
    "fanfic",
)


def sure_links(suite, answers):
    """Whether each link scored 0.9 or more is right."""
    for problem in list_problems(suite):
        truth = load_truth(suite, problem)
        ranking = read_ranking(answers / problem.name / "ranking.json", known=truth)
        yield from (truth[a] == truth[b] for a, b, score in ranking if score >= 0.9)


def row(name, methods, folder):
    suite, cells = data.suite(name), []
    for method in methods:
        solve_pan(suite, folder / method / name, method=method)
        scores = evaluate(suite, folder / method / name).overall
        cells.append(f"{scores.f:.3f}" + ("" if scores.map is None else f" / {scores.map:.3f}"))
    sure = list(sure_links(suite, folder / methods[0] / name))
    right = f"{len(sure):,}" + (f", {sum(sure) / len(sure):.1%} right" if sure else "")
    return [f"`{name}`", f"{scores.singletons_f:.3f}", *cells, right]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", default=METHODS, choices=METHODS)
    parser.add_argument("--suites", nargs="+", default=SUITES, choices=SUITES)
    parser.add_argument("--answers", type=Path, help="keep the answers in this folder")
    options = parser.parse_args()
    header = ["Suite", "Singletons", *options.methods, f"{options.methods[0]} links ≥ 0.9"]
    with fresh_server() as home:
        for cells in (header, ["---"] * len(header)):
            print("|", " | ".join(cells), "|")
        for name in options.suites:
            print(
                "|",
                " | ".join(row(name, options.methods, options.answers or home)),
                "|",
                flush=True,
            )
