"""Accuracy of comparing groups and of `identify --by`, on authors that were not fitted on.

python -m tests.benchmarks.groups [accounts] [few] [others] [suspects] [genres] [federalist]
[documents] [scale]
"""

import resource
import sys
import time
import uuid
from contextlib import contextmanager
from functools import cache

import numpy as np

from authclust import Corpus, Document, LinkOptions
from authclust.datasets.dataset import load_problems, load_truth
from authclust.linking.groups import attribute, compare_groups
from authclust.linking.groups.identifying import NAMED
from authclust.linking.method import Text
from authclust.training import is_reserved
from authclust.training.augmentation import edited
from authclust.training.groups.cases import by_topic
from authclust.training.sampling import pool_of
from tests import data
from tests.corpora import run_apart

DRAWS = 5
LINEUPS = 50


@cache
def bloggers():
    rows = data.rows("blogs-fit.jsonl.xz")
    return pool_of((row["text"], row["author"]) for row in rows if is_reserved(row["author"]))


@cache
def suite_authors(name):
    """Of the suite's largest English problem."""
    suite = data.suite(name)
    english = [problem for problem in load_problems(suite) if problem.language == "en"]
    problem = max(english, key=lambda problem: len(problem.documents))
    truth = load_truth(suite, problem)
    return pool_of((document.text, truth[document.id]) for document in problem.documents)


def deal(pool, sizes, random, words=400):
    """A different author for each size, with so many texts. The largest sizes come first."""
    free, drawn = random.permutation(len(pool)).tolist(), []
    for size in sizes:
        author = next(author for author in free if len(pool[author]) >= size)
        free.remove(author)
        chosen = random.permutation(len(pool[author]))[:size]
        drawn.append([" ".join(pool[author][at].split()[:words]) for at in chosen])
    return drawn


def texts(strings):
    return [Text(string) for string in strings]


def planted(random, count, pairs, *, posts=7, words=400, apart=False):
    """Scores, best first, and which are of planted pairs."""
    sizes = [2 * posts] * pairs + [posts] * (count - 2 * pairs)
    authors = deal(bloggers(), sizes, random, words)
    authors = [by_topic(own) if apart and len(own) > posts else own for own in authors]
    groups = [texts(own[at : at + posts]) for own in authors for at in range(0, len(own), posts)]
    found = compare_groups(groups, neighbours=None).pairs
    found = found[found.best_first()]
    return found.score, (found.first // 2 == found.second // 2) & (found.second < 2 * pairs)


def links_line(label, draws, pairs):
    scores, same = (np.concatenate(column) for column in zip(*draws, strict=True))
    line = f"{label:46}"
    if pairs:
        precisions = [
            (np.cumsum(right) / np.arange(1, len(right) + 1))[right].sum() / pairs
            for _, right in draws
        ]
        line += f" AP {np.mean(precisions):.2f} ({min(precisions):.2f}-{max(precisions):.2f})"
    for limit in (0.5, 0.9):
        line += f"; from {limit}: {same[scores >= limit].sum()} right"
        line += f", {(~same)[scores >= limit].sum()} false"
    most = max(int((~right)[own >= 0.9].sum()) for own, right in draws)
    print(f"{line} (at most {most} in a draw); {pairs * len(draws)} planted, {len(draws)} draws")


def accounts():
    """The unplanted case has fewer authors to draw on: all draws use nearly the same 600."""
    for label, pairs, options in (
        ("600 accounts, 400 words", 30, {}),
        ("600 accounts, 60 words", 30, {"words": 60}),
        ("600 accounts, none planted", 0, {}),
        ("600 accounts, pairs split by topic", 30, {"apart": True}),
    ):
        random = np.random.default_rng(1)
        links_line(label, [planted(random, 600, pairs, **options) for _ in range(DRAWS)], pairs)


def few():
    for count, pairs in ((2, 1), (2, 0), (3, 1), (3, 0), (8, 1), (8, 0), (40, 3), (40, 0)):
        random = np.random.default_rng(2)
        draws = [planted(random, count, pairs) for _ in range(LINEUPS if count < 40 else 15)]
        links_line(f"{count} accounts, {pairs} planted", draws, pairs)


def others():
    """Writers of other kinds, no two the same, where a genre or a beat may pass for an author."""
    for suite in ("prolific", "fanfic", "novels"):
        random, pool = np.random.default_rng(7), suite_authors(suite)
        draws = [deal(pool, [5] * count, random, 999) for count in (2, 3, 5, 8) * 10]
        found = [compare_groups(list(map(texts, own)), neighbours=None) for own in draws]
        scores = np.concatenate([linked.pairs.score for linked in found])
        likely, sure = (int(np.sum(scores >= least)) for least in (0.5, 0.9))
        print(f"{suite}: of {len(scores)} pairs of strangers, {likely} from 0.5, {sure} from 0.9")


def answers(lineups):
    """Each lineup is the known texts, the questioned ones, their writers or -1, and references."""
    best, right, present = [], [], []
    for known, questioned, writers, background in lineups:
        groups = list(map(texts, known))
        found = attribute(texts(questioned), groups, background=texts(background)).probabilities
        best += found.max(axis=1).tolist()
        right += (found.argmax(axis=1) == writers).tolist()
        present += [writer >= 0 for writer in writers]
    return np.array(best), np.array(right), np.array(present)


def lineup_line(label, lineups):
    best, right, present = answers(lineups)
    named_line(label, best > NAMED, right, present)


def named_line(label, named, right, present):
    line = f"{label:46}"
    if present.any():
        line += f" present ({present.sum()}): first {right[present].mean():.1%},"
        line += f" named {(named & right)[present].mean():.1%},"
        line += f" another named {(named & ~right)[present].mean():.1%};"
    print(f"{line} absent ({(~present).sum()}): named {named[~present].mean():.1%}")


def lineups(
    pool, count=8, known=10, *, words=400, asked=400, hard=False, strangers=8, draws=LINEUPS
):
    random = np.random.default_rng(3)
    for _ in range(draws):
        spare = 4 if hard else 1
        authors = deal(pool, [known + spare] * count + [1] * strangers, random, words)
        authors = [by_topic(own) if hard else own for own in authors]
        questioned = [" ".join(own[-1].split()[:asked]) for own in authors]
        yield (
            [own[:known] for own in authors[:count]],
            edited([questioned])[0] if hard else questioned,
            [*range(count), *[-1] * strangers],
            [],
        )


def suspects():
    lineup_line("8 bloggers of 10 posts", lineups(bloggers()))
    lineup_line("the same, 60 questioned words", lineups(bloggers(), asked=60))
    lineup_line("2 bloggers of 10 posts", lineups(bloggers(), 2))
    lineup_line("1 blogger of 10 posts", lineups(bloggers(), 1))
    lineup_line("8 bloggers of 2 posts", lineups(bloggers(), 8, 2))
    lineup_line("8 reporters of 10 stories", lineups(suite_authors("prolific"), strangers=4))
    lineup_line(
        "8 fan-fiction writers of 5 stories",
        lineups(suite_authors("fanfic"), 8, 5, words=999, asked=999),
    )


def genres():
    """No author here writes in two genres, so misses are measured on a stand-in."""
    lineup_line("8 bloggers, farthest post, edited", lineups(bloggers(), hard=True))

    def mixed(reporters, references):
        random = np.random.default_rng(4)
        for _ in range(LINEUPS):
            news = deal(suite_authors("prolific"), [10] * 12, random)
            known = [*news[:reporters], *deal(bloggers(), [10] * (8 - reporters), random)]
            background = [text for own in news[6:] for text in own[:references]]
            yield known, [text for own in news[1:6] for text in own[:2]], [-1] * 10, background

    lineup_line("news questioned, 8 bloggers", mixed(0, 0))
    lineup_line("news questioned, 7 bloggers and 1 reporter", mixed(1, 0))
    lineup_line("the same, with 60 reference stories", mixed(1, 10))


@contextmanager
def stored(documents):
    corpus = Corpus(f"benchmark-{uuid.uuid4().hex[:12]}")
    corpus.add(documents, linking=LinkOptions(methods=["style"]))
    try:
        yield corpus
    finally:
        corpus.drop()


def federalist():
    """By the real command."""
    rows = data.rows("federalist.jsonl")
    disputed = [row["id"] for row in rows if row["author"] == "disputed"]
    essays = [Document(row["id"], row["text"], metadata={"author": row["author"]}) for row in rows]
    with stored(essays) as corpus:
        for more in ((), ("--without", "joint")):
            print(
                run_apart(
                    "identify", *disputed, "--by", "author", *more, "--corpus", corpus.name
                ).out
            )


def documents():
    """`identify` without a field. A fit is right if the best document is by the writer."""
    for count, posts in ((8, 10), (40, 4), (300, 2)):
        random, found = np.random.default_rng(6), []
        for _ in range(DRAWS):
            authors = deal(bloggers(), [posts + 1] * count + [1] * 24, random)
            known = [
                Document(f"{author}/{at}", text, language="en")
                for author, own in enumerate(authors[:count])
                for at, text in enumerate(own[:posts])
            ]
            asked = [*range(min(count, 24)), *range(count, len(authors))]
            with stored(known) as corpus:
                letters = (Document(str(at), authors[at][-1], language="en") for at in asked)
                for text in corpus.identify(*letters).texts:
                    right = text.candidates[0].name.startswith(f"{text.id}/")
                    found.append((text.named is not None, right, int(text.id) < count))
        named_line(f"{count} bloggers of {posts} posts, no labels", *np.array(found).T)


def scale(count=20_000):
    """Groups of seven made-up posts, each spliced from short runs of one blogger's words."""
    random, groups = np.random.default_rng(5), []
    pool = [" ".join(own).split() for own in bloggers() if len(own) >= 4]
    for words in (pool[at] for at in random.integers(len(pool), size=count)):
        starts = random.integers(len(words) - 10, size=(7, 25)).tolist()
        posts = (" ".join(" ".join(words[at : at + 10]) for at in own) for own in starts)
        groups.append(texts(posts))
    began = time.process_time()
    compare_groups(groups, neighbours=10)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{count:,} groups: {time.process_time() - began:.0f} s of CPU, peak {peak:.1f} GiB")


if __name__ == "__main__":
    for name in sys.argv[1:] or (
        "accounts",
        "few",
        "others",
        "suspects",
        "genres",
        "federalist",
        "documents",
    ):
        globals()[name]()
