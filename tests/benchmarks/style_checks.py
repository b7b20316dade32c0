"""The figures of docs/style.md: `python -m tests.benchmarks.style_checks [CHECK ...]`."""

import argparse
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np

from authclust.datasets.labelled import load_labelled
from authclust.linking.style import SURE, Style
from authclust.linking.thinning import thin
from authclust.training import is_reserved
from authclust.training.measuring import Figures, Outcome
from authclust.training.rebuilding import fitted, prepared
from authclust.training.sampling import Sampler, pool_of
from authclust.training.sources import load_sources
from tests import data

PLOT = Path(__file__).parents[2] / "docs" / "images" / "reliability.png"
MEASURED = ("strangers", "sparse", "mixed", "prolific", "novels", "fanfic")


@cache
def problems(suite):
    return [
        pool_of((document.text, truth[document.id]) for document in problem.documents)
        for problem, truth in load_labelled(data.suite(suite))
    ]


@cache
def outcomes(suite):
    return [Outcome.of(Style(), pool) for pool in problems(suite)]


def described(found):
    figures = Figures.of(found)
    ranked = "" if figures.map is None else f", MAP {figures.map:.3f}"
    right = f", {figures.sure_right / figures.sure:.1%} right" if figures.sure else ""
    return f"F {figures.f:.3f}{ranked}; {figures.sure} links of {SURE} or more{right}"


def held_out():
    """PAN's problems, each language and genre scored by a model fitted without it."""
    sources, found = load_sources(data.folder()), defaultdict(list)
    examples = prepared(sources, seed=0)
    for group in sorted({problem.group for problem in sources.pan}):
        style = Style(fitted([ready for ready in examples if ready[0] != group], seed=0))
        for problem in sources.pan:
            if problem.group == group:
                found[problem.suite].append(Outcome.of(style, problem.pool))
    for suite, own in found.items():
        print(f"{suite}, held out: {described(own)}")


def suites():
    for suite in MEASURED:
        print(f"{suite}: {described(outcomes(suite))}")
        for outcome in outcomes(suite):
            print(f"    {len(outcome.authors):,} texts: {described([outcome])}")


def lengths():
    """The 2,000 posts of `mixed`, cut to their first words."""
    pool = max(problems("mixed"), key=len)
    for words in (15, 30, 60, 120, None):
        cut = [[" ".join(text.split()[:words]) for text in texts] for texts in pool]
        outcome = Outcome.of(Style(), cut)
        recalls = (outcome.same[outcome.pairs.score >= least].sum() for least in (SURE, 0.5))
        sure, likely = (count / outcome.same.sum() for count in recalls)
        print(
            f"{words or 'all'} words: {described([outcome])}; "
            f"recall {sure:.1%} at {SURE}, {likely:.1%} at 0.5"
        )


def among_others(few, many, seed):
    """The scores between twelve strangers' texts of one kind, placed among 120 of another."""
    sampler = Sampler(np.random.default_rng(seed))
    rest = sampler.corpus(many, [1] * 120 if len(many) >= 120 else [120 // len(many)] * len(many))
    outcome = Outcome.of(Style(), [*sampler.corpus(few, [1] * 12), *rest])
    pairs, authors = outcome.pairs, outcome.authors
    return pairs.score[(authors[pairs.first] < 12) & (authors[pairs.second] < 12)]


def genre_pools():
    return max(problems("strangers"), key=len), max(problems("prolific"), key=lambda p: len(p[0]))


def genres():
    blogs, news = genre_pools()
    for name, pools in (("posts among news", (blogs, news)), ("news among posts", (news, blogs))):
        scores = np.array([among_others(*pools, seed) for seed in range(20)])
        print(
            f"12 {name}, 20 draws: at most {(scores >= SURE).sum(axis=1).max()} links of {SURE} "
            f"or more; median score {np.median(scores):.3f}, highest {scores.max():.3f}"
        )


def federalist_figures():
    """Clusters with essays of both Hamilton and Madison, and the disputed essays that are closer
    to Madison's by their mean score and by their strongest link."""
    rows = data.rows("federalist.jsonl")
    outcome = Outcome.of(Style(), [[row["text"]] for row in rows])
    names = np.array([rows[at]["author"].lower() for at in outcome.authors])
    scores = np.zeros((len(rows), len(rows)))
    scores[outcome.pairs.first, outcome.pairs.second] = outcome.pairs.score
    disputed = (scores + scores.T)[names == "disputed"]
    madison, hamilton = (disputed[:, names == name] for name in ("madison", "hamilton"))
    both = np.intersect1d(*(outcome.clusters[names == name] for name in ("madison", "hamilton")))
    return len(both), *(int(np.sum(by(madison, 1) > by(hamilton, 1))) for by in (np.mean, np.max))


def federalist():
    both, by_mean, by_best = federalist_figures()
    print(
        f"Federalist: {both} clusters hold both Hamilton and Madison; of 12 disputed essays, "
        f"{by_mean} are closer to Madison by mean score and {by_best} by strongest link"
    )


def approximation():
    """The first 5,000 posts by bloggers that the model was not fitted on."""
    rows = [row for row in data.rows("blogs-fit.jsonl.xz") if is_reserved(row["author"])][:5000]
    pool = pool_of((row["text"], row["author"]) for row in rows)
    exact = Outcome.of(Style(exact=len(rows)), pool, neighbours=40)
    for kept in (10, 40):
        closest = described([Outcome.of(Style(), pool, neighbours=kept)])
        every = described([replace(exact, pairs=thin(exact.pairs, kept))])
        print(f"5,000 posts, {kept} neighbours\n    closest pairs: {closest}\n    all: {every}")


def reliability():
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot((0, 1), (0, 1), "--", color="grey", label="exact")
    for suite in MEASURED[1:]:
        scores = np.concatenate([outcome.pairs.score for outcome in outcomes(suite)])
        same = np.concatenate([outcome.same for outcome in outcomes(suite)])
        bins = np.digitize(scores, (0.03, 0.1, 0.2, 0.35, 0.5, 0.7, SURE))
        filled = [bins == at for at in range(8) if np.sum(bins == at) >= 15]
        points = [(fmean(scores[own]), fmean(same[own])) for own in filled]
        axes.plot(*zip(*points, strict=True), "o-", label=suite)
        print(f"{suite}:", ", ".join(f"{score:.2f} → {right:.2f}" for score, right in points))
    axes.set(xlabel="Score", ylabel="Share of pairs with one author", xlim=(0, 1), ylim=(0, 1.02))
    axes.legend()
    figure.savefig(PLOT, dpi=110)


if __name__ == "__main__":
    every = (suites, lengths, genres, federalist, approximation, reliability, held_out)
    checks = {check.__name__: check for check in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", help=f"any of {', '.join(checks)}; all by default")
    chosen = parser.parse_args().checks or list(checks)
    if unknown := set(chosen) - set(checks):
        parser.error(f"no such check: {', '.join(sorted(unknown))}")
    for name in chosen:
        checks[name]()
