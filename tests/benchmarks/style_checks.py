"""The figures of docs/evaluation.md: `python -m tests.benchmarks.style_checks [CHECK ...]`."""

import argparse
import hashlib
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np

from authclust.core.records import SURE
from authclust.datasets.labelled import load_labelled
from authclust.linking import models
from authclust.linking.cutting import cut_into
from authclust.linking.method import Text
from authclust.linking.pairs import Pairs
from authclust.linking.reuse import WithoutSharedText
from authclust.linking.style import Style
from authclust.linking.style.limits import Limits
from authclust.linking.thinning import components, thin
from authclust.tuning.measuring import Figures, Outcome
from authclust.tuning.sampling import Sampler, pool_of
from tests import data
from tests.benchmarks.accuracy import SUITES
from training.validation import miscalibration

PLOT = Path(__file__).parents[2] / "docs" / "images" / "reliability.png"
MEASURED = ("mail", "forum", "chat", "reviews", "dominant", "mixed", "prolific", "novels", "fanfic")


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


def right(outcome, least):
    """How many links score `least` or more, and how many of those are right."""
    same = outcome.same[outcome.pairs.score >= least]
    return len(same), int(same.sum())


def miscalibration_of(found):
    """Over all the problems' links together."""
    scores, same = zip(*((own.pairs.score, own.same) for own in found), strict=True)
    return miscalibration(np.concatenate(scores), np.concatenate(same))


def suites():
    """The manual's table, with no graph. `tests.benchmarks.accuracy` goes through `pan`."""
    for suite in SUITES:
        found = outcomes(suite)
        figures = Figures.of(found)
        alone = fmean(replace(own, clusters=np.arange(len(own.authors))).f() for own in found)
        cells = [f"`{suite}`", f"{alone:.3f}", f"{figures.f:.3f}"]
        cells.append("" if figures.map is None else f"{figures.map:.3f}")
        for least in (SURE, 0.5):
            counts = [right(own, least) for own in found]
            total, correct = np.sum(counts, axis=0)
            shares = [own / count for count, own in counts if count >= 20]
            worst = f" ({min(shares):.0%})" if shares else ""
            cells.append(f"{correct:,} of {total:,}{worst}" if total else "none")
        cells.append(f"{gap:.2f}" if (gap := miscalibration_of(found)) else "")
        print("|", " | ".join(cells), "|", flush=True)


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


def solved(rows, *, genres=False, style=None, neighbours=None):
    """The rows in linking order, and `style`'s outcome for them."""
    rows = sorted(rows, key=lambda row: hashlib.sha256(row["text"].encode()).digest())
    texts = [Text(row["text"], genre=row["genre"] if genres else None) for row in rows]
    linked = WithoutSharedText(style or Style()).link(texts, neighbours=neighbours)
    authors = np.unique([row["author"] for row in rows], return_inverse=True)[1]
    clusters = components(Pairs.union([linked.pairs, linked.shared]), len(rows))
    return rows, Outcome(authors, clusters, linked.pairs)


def column(rows, key):
    return np.array([row[key] for row in rows])


def federalist_figures():
    """The disputed essays count as Madison's, and the joint ones as a fourth author's."""
    rows = [row | {"label": row["author"].lower()} for row in data.rows("federalist.jsonl")]
    rows = [row | {"author": row["label"].replace("disputed", "madison")} for row in rows]
    rows, outcome = solved(rows)
    names, pairs = column(rows, "label"), outcome.pairs
    scores = np.zeros((len(rows), len(rows)))
    scores[pairs.first, pairs.second] = pairs.score
    disputed = (scores + scores.T)[names == "disputed"]
    madison, hamilton = (disputed[:, names == name] for name in ("madison", "hamilton"))
    both = np.intersect1d(*(outcome.clusters[names == name] for name in ("madison", "hamilton")))
    stored = thin(pairs, 10)
    three = cut_into(3, stored.first, stored.second, stored.score, len(rows))
    return {
        "F": outcome.f(),
        "F, cut into three": replace(outcome, clusters=three).f(),
        "clusters with both Hamilton and Madison": len(both),
        "disputed essays closer to Madison by mean": int(
            np.sum(madison.mean(1) > hamilton.mean(1))
        ),
        "by strongest link": int(np.sum(madison.max(1) > hamilton.max(1))),
        "links of 0.9 or more, right": right(outcome, SURE),
        "links of 0.5 or more, right": right(outcome, 0.5),
    }


def federalist():
    print("Federalist:", federalist_figures())


def given_genres():
    """Eleven writers in four genres on six topics, with and without the genres' names."""
    for genres in (False, True):
        rows, outcome = solved(data.rows("genres.jsonl"), genres=genres)
        genre, pairs = column(rows, "genre"), outcome.pairs
        across = replace(outcome, pairs=pairs[genre[pairs.first] != genre[pairs.second]])
        print(
            f"genres {'given' if genres else 'not given'}: {described([outcome])}; at 0.5 "
            f"{right(outcome, 0.5)}, of which across genres {right(across, 0.5)}"
        )


def disguise():
    rows, outcome = solved(data.rows("disguise.jsonl"))
    kinds, pairs = column(rows, "kind"), outcome.pairs
    scores = np.zeros((len(rows), len(rows)))
    scores[pairs.first, pairs.second] = pairs.score
    scores, same = scores + scores.T, outcome.authors[:, None] == outcome.authors
    for kind in sorted({*kinds}):
        own, natural = kinds == kind, kinds == "natural"
        known, true = scores[own][:, natural], same[own][:, natural]
        first = true[np.arange(len(known)), known.argmax(axis=1)]
        among = np.triu(scores * ~same)[own][:, own]
        print(
            f"{own.sum()} {kind}: the best natural partner is right for {first.sum()}; linked "
            f"at 0.5 to the writer {((known >= 0.5) & true).any(1).sum()}, and to another "
            f"{((known >= 0.5) & ~true).any(1).sum()}; false links among themselves: "
            f"{(among >= 0.5).sum()} at 0.5, {(among >= SURE).sum()} at {SURE}"
        )


def among_machines(genre, count):
    """The scores of each kind of pair, with texts by three language models among 200 people's."""
    rows = [row for row in data.rows("machine.jsonl") if row["genre"] == genre]
    rows = [rows[at] for at in np.random.default_rng(0).permutation(len(rows))]
    people, machines = ([row for row in rows if row["kind"] == kind] for kind in ("human", "llm"))
    chosen, outcome = solved(people[:200] + machines[:count])
    made, pairs = column(chosen, "kind") == "llm", outcome.pairs
    both, neither = (side[pairs.first] & side[pairs.second] for side in (made, ~made))
    kinds = {"one model": outcome.same & both, "two models": both & ~outcome.same}
    return {name: pairs.score[own] for name, own in (kinds | {"two people": neither}).items()}


def machine():
    """The models stand for strangers who use them."""
    for genre, count in product(("news", "story"), (30, 150)):
        found = (
            f"{name} {np.sum(own >= 0.5)} and {np.sum(own >= SURE)} of {len(own):,}"
            for name, own in among_machines(genre, count).items()
        )
        print(f"{count} machine texts among 200 of {genre}, at 0.5 and {SURE}:", "; ".join(found))


def approximation(size=20_000):
    """The candidate search against comparing every pair. Two thirds of the posts are in sample."""
    rows = data.rows("blogs-fit.jsonl.xz", size)
    exact, found = (
        solved(rows, style=Style(limits=Limits(exhaustive=every)), neighbours=10)[1]
        for every in (True, False)
    )
    sure = exact.pairs[exact.pairs.score >= SURE]
    print(f"{size:,} posts\n    all pairs: {described([exact])}\n    search: {described([found])}")
    for least in (0, 0.5, SURE):
        kept = np.isin(sure.keys(), found.pairs[found.pairs.score >= least].keys())
        print(f"    of those sure links, stored with {least} or more: {kept.mean():.1%}")
    joined = found.clusters[sure.first] == found.clusters[sure.second]
    print(f"    and in one cluster: {joined.mean():.1%}")


def reliability():
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot((0, 1), (0, 1), "--", color="grey", label="exact")
    for suite in MEASURED:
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
    every = (suites, lengths, genres, given_genres, federalist, disguise, machine)
    every += (approximation, reliability)
    checks = {check.__name__: check for check in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", help=f"any of {', '.join(checks)}; all by default")
    parser.add_argument("--models", type=Path, default=models.folder, help="a training's output")
    arguments = parser.parse_args()
    chosen, models.folder = arguments.checks or list(checks), arguments.models
    if unknown := set(chosen) - set(checks):
        parser.error(f"no such check: {', '.join(sorted(unknown))}")
    for name in chosen:
        checks[name]()
