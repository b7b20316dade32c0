"""Every method on every suite, through `pan`: `python -m tests.benchmarks.accuracy`."""

import argparse
from pathlib import Path
from statistics import fmean

from authclust import evaluate, solve_pan
from authclust.datasets.dataset import list_problems, load_truth
from authclust.datasets.files import read_ranking
from authclust.linking.options import METHODS
from tests import data
from tests.benchmarks.timing import fresh_server

SUITES = (
    "mail",
    "forum",
    "chat",
    "reviews",
    "lone",
    "dominant",
    "cross-genre",
    "languages",
    "pan17-train",
    "pan16-train",
    "strangers",
    "sparse",
    "mixed",
    "prolific",
    "novels",
    "fanfic",
)


def right_links(suite, answers, least):
    """The share of right links of `least` or more, and the worst in a problem with 20 of them."""
    problems = []
    for problem in list_problems(suite):
        truth = load_truth(suite, problem)
        ranking = read_ranking(answers / problem.name / "ranking.json", known=truth)
        problems.append([truth[a] == truth[b] for a, b, score in ranking if score >= least])
    count, shares = sum(map(len, problems)), [fmean(own) for own in problems if len(own) >= 20]
    worst = f"; worst {min(shares):.0%}" if shares else ""
    return f"{sum(map(sum, problems)):,} of {count:,}{worst}" if count else "none"


def row(name, methods, folder):
    suite, cells = data.suite(name), []
    for method in methods:
        solve_pan(suite, folder / method / name, method=method)
        scores = evaluate(suite, folder / method / name).overall
        cells.append(f"{scores.f:.3f}" + ("" if scores.map is None else f" / {scores.map:.3f}"))
    right = [right_links(suite, folder / methods[0] / name, least) for least in (0.9, 0.5)]
    return [f"`{name}`", f"{scores.singletons_f:.3f}", *cells, *right]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", default=METHODS[:3], choices=METHODS)
    parser.add_argument("--suites", nargs="+", default=SUITES, choices=SUITES)
    parser.add_argument("--answers", type=Path, help="keep the answers in this folder")
    options = parser.parse_args()
    header = ["Suite", "Singletons", *options.methods, "Right at 0.9", "Right at 0.5"]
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
