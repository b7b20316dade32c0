"""Shared text must not pass for shared authorship: python -m tests.benchmarks.shared_text"""

import argparse
import random
import sys
import time
import tracemalloc
from dataclasses import replace
from statistics import mean

import numpy as np

from authclust.datasets.dataset import load_problems, load_truth
from authclust.datasets.measures import bcubed
from authclust.linking.method import Linked, Text
from authclust.linking.pairs import Pairs
from authclust.linking.reuse import WithoutSharedText, find_shared_text
from authclust.linking.thinning import components
from tests import data

MOST_LOST = 0.02
FOOTER = (
    "This message, with anything attached to it, is meant only for the people named above and may "
    "hold private information. If it reached you by mistake, please tell the sender at once and "
    "delete every copy. Opinions given here are the writer's own, not those of the company, which "
    "accepts no liability for any harm that they might cause you."
)


def contaminated(documents, rng):
    """A tenth get the footer, and another tenth quote 80 words of some other text."""
    texts = [document.text for document in documents]
    tenth = len(texts) // 10
    chosen = rng.sample(range(len(texts)), 2 * tenth)
    for at in chosen[:tenth]:
        texts[at] += f"\n\n{FOOTER}"
    for at in chosen[tenth:]:
        others = [document.text.split() for document in documents if document is not documents[at]]
        source = rng.choice([words for words in others if len(words) >= 80])
        start = rng.randrange(len(source) - 79)
        cut = texts[at].find(" ", rng.randrange(len(texts[at]) // 2))
        quote = " ".join(source[start : start + 80])
        texts[at] = f'{texts[at][:cut]} "{quote}"{texts[at][cut:]}'
    return [replace(document, text=text) for document, text in zip(documents, texts, strict=True)]


def f_score(method, documents, truth):
    documents = sorted(documents, key=lambda document: (document.sha256, document.id))
    linked = method.link([Text(d.text, language=d.language) for d in documents], neighbours=10)
    joins = Pairs.union([replace(pairs, details={}) for pairs in (linked.pairs, linked.shared)])
    clusters = components(joins, len(documents))
    return bcubed(truth, dict(zip((d.id for d in documents), clusters, strict=True))).f


def accuracy():
    from authclust.linking.style import Style

    path, guarded, rows = data.suite("strangers"), WithoutSharedText(Style()), []
    print("strangers: F clean, with shared text, and with it but without the guard")
    for problem in load_problems(path):
        truth, clean = load_truth(path, problem), problem.documents
        dirty = contaminated(clean, random.Random(0))
        runs = ((guarded, clean), (guarded, dirty), (Style(), dirty))
        rows.append([f_score(method, documents, truth) for method, documents in runs])
        print(f"{len(clean):>6} texts", *(f"{f:.3f}" for f in rows[-1]), flush=True)
    means = [mean(column) for column in zip(*rows, strict=True)]
    print(f"{'mean':>12}", *(f"{f:.3f}" for f in means))
    if means[0] - means[1] > MOST_LOST:
        sys.exit(f"F fell by {means[0] - means[1]:.3f}; the limit is {MOST_LOST}.")


def found():
    for name in ("prolific", "mixed"):
        path = data.suite(name)
        for problem in load_problems(path):
            truth = load_truth(path, problem)
            authors = np.array([truth[document.id] for document in problem.documents])
            edges = find_shared_text([Text(document.text) for document in problem.documents]).edges
            same = authors[edges.first] == authors[edges.second]
            for kind, chosen in (("copies", edges.proposed), ("passages", ~edges.proposed)):
                print(
                    f"{name}, {len(authors)} texts: {chosen.sum()} edges for {kind}, "
                    f"{same[chosen].sum()} within one author"
                )


def edits():
    rng, posts = random.Random(0), [row["text"] for row in data.rows("blogs-fit.jsonl.xz", 1000)]
    vocabulary = " ".join(posts).split()
    for share in (0.01, 0.05, 0.1, 0.15, 0.2):
        edited = []
        for words in map(str.split, posts):
            for at in sorted(rng.sample(range(len(words)), round(share * len(words))))[::-1]:
                new = rng.choice(vocabulary)
                words[at : at + 1] = rng.choice([[], [new], [words[at], new]])
            edited.append(" ".join(words))
        source = find_shared_text([Text(text) for text in posts + edited]).representative
        print(f"{share:.0%} of words edited: {np.equal(*source.reshape(2, -1)).mean():.1%} found")


class NoMethod:
    """Leaves the wrapper's own cost."""

    def link(self, texts, *, neighbours):
        return Linked(Pairs.empty(), {})

    def extend(self, linked, texts, *, present, neighbours):
        return linked


def cost():
    posts = [Text(row["text"]) for row in data.rows("blogs-fit.jsonl.xz")]
    method = WithoutSharedText(NoMethod())
    for count in (5000, 20_000, len(posts) - 10):
        start = time.process_time()
        linked = method.link(posts[:count], neighbours=10)
        middle = time.process_time()
        method.extend(linked, posts[-10:], present=np.ones(count, bool), neighbours=10)
        end = time.process_time()
        tracemalloc.start()
        method.link(posts[:count], neighbours=10)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        state = sum(array.nbytes for array in linked.state.values())
        print(
            f"{count} posts: {middle - start:.1f} s of CPU, {end - middle:.2f} s for 10 more, "
            f"{peak / 1e6:.0f} MB at peak, {state / 1e6:.0f} MB of state"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (found, edits, cost, accuracy)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="all of them by default")
    asked = parser.parse_args().part
    for name in [asked] if asked else parts:
        parts[name]()
