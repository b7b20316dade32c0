"""Accuracy of comparing groups and of `identify --by`, on authors that were not fitted on.

python -m tests.benchmarks.groups [tables] [accounts] [few] [others] [mail] [across] [alone]
[suspects] [genres] [hamilton] [federalist] [documents] [scale] [additions]
"""

import sys
import time
import uuid
from contextlib import contextmanager
from functools import cache
from itertools import permutations

import numpy as np

from authclust import Corpus, Document, LinkOptions
from authclust.analysis.attribution import THRESHOLD
from authclust.analysis.attribution.measures import cllr
from authclust.analysis.attribution.posterior import closest, posterior
from authclust.datasets.dataset import load_problems, load_truth
from authclust.linking.groups import attribute, compare_groups, extend_groups
from authclust.linking.method import Text
from authclust.tuning.sampling import pool_of
from tests import data
from tests.corpora import run_apart
from training.augmentation import edited
from training.groups.cases import by_topic
from training.sources import is_reserved

DRAWS = 5
LINEUPS = 50
GENRES = ("blog", "chat", "email", "essay")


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


@cache
def table(name):
    """The accounts of a table, and the author of each."""
    found = {}
    for row in data.rows(f"accounts-{name}.jsonl"):
        found.setdefault((row["account"], row["author"]), []).append(row["text"])
    return list(found.values()), np.array([author for _, author in found])


def tables():
    for name in ("forum", "chat", "mail"):
        groups, authors = table(name)
        found = compare_groups(list(map(texts, groups)), neighbours=None).pairs
        found = found[found.best_first()]
        same = authors[found.first] == authors[found.second]
        label = f"accounts-{name}, scores sum to {found.score.sum():.1f}"
        links_line(label, [(found.score, same)], len(authors) - len(set(authors)))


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


def believed(known, questioned, background):
    """The ratios that `identify` reports by default, the probabilities, and other genres."""
    found = attribute(questioned, known, background=background)
    result = posterior(found.unbounded, found.bounds)
    return result.ratios, result.probabilities, found.other_genre


def answers(lineups):
    """Each line-up is the known texts, the questioned ones, their writers or -1, and references."""
    best, right, present = [], [], []
    for known, questioned, writers, background in lineups:
        found = believed(list(map(texts, known)), texts(questioned), texts(background))[1]
        best += found.max(axis=1).tolist()
        right += (found.argmax(axis=1) == writers).tolist()
        present += [writer >= 0 for writer in writers]
    return np.array(best), np.array(right), np.array(present)


def lineup_line(label, lineups):
    best, right, present = answers(lineups)
    named_line(label, best > THRESHOLD, right, present)


def trials(lineups):
    """The ratio, truth and mark of another genre of each text with each candidate."""
    found = []
    for known, questioned, writers, background in lineups:
        ratios, _, other = believed(known, questioned, background)
        wrote = np.array(writers)[:, None] == np.arange(len(known))
        found.append((ratios.ravel(), wrote.ravel(), other.ravel()))
    return [np.concatenate(column) for column in zip(*found, strict=True)]


def ratios_line(label, lineups):
    ratios, wrote, other = trials(lineups)
    own, rest = ratios[wrote], ratios[~wrote]
    print(
        f"{label:46} Cllr {cllr(own, rest):.3f}; of {len(own)} true writers, {np.mean(own < 1):.1%}"
        f" under 1 and {np.mean(own < 0.1):.1%} under 1/10; others over 10 {np.mean(rest > 10):.1%}"
        f"; marked as another genre {other.mean():.0%}"
    )


def mail_lineups(count=LINEUPS):
    """Eight senders of four mails. One mail each is questioned, and one from eight outsiders."""
    (groups, authors), random = table("mail"), np.random.default_rng(8)
    pool = [groups[at] for at in np.unique(authors, return_index=True)[1]]
    for _ in range(count):
        drawn = deal(pool, [5] * 16, random, 9999)
        questioned = texts(own[4] for own in drawn)
        yield [texts(own[:4]) for own in drawn[:8]], questioned, [*range(8), *[-1] * 8], []


def mail():
    ratios_line("8 senders of 4 mails", mail_lineups())


def in_genres(random, stated):
    """Eleven writers in a random order, with six texts in each genre, in one order of topic."""
    rows = data.rows("genres.jsonl")
    topics = random.permutation(sorted({row["topic"] for row in rows})).tolist()
    writers = {author: {} for author in random.permutation(sorted({r["author"] for r in rows}))}
    for row in sorted(rows, key=lambda row: topics.index(row["topic"])):
        text = Text(row["text"], genre=row["genre"] if stated else None)
        writers[row["author"]].setdefault(row["genre"], []).append(text)
    return list(writers.values())


def across_lineups(pairs, *, stated=False, references=False):
    """Six suspects are known from four topics of one genre, and questioned on two in another."""
    random = np.random.default_rng(9)
    for known, asked in pairs:
        writers = in_genres(random, stated)
        yield (
            [own[known][:4] for own in writers[:6]],
            [text for own in writers[:8] for text in own[asked][4:]],
            np.repeat([*range(6), -1, -1], 2),
            [text for own in writers[8:] for text in own[asked]] if references else [],
        )


def across():
    pairs = [*permutations(GENRES, 2)] * 2
    ratios_line("6 suspects, the same genre", across_lineups([(own, own) for own in GENRES] * 3))
    for stated in (False, True):
        for references in (False, True):
            label = f"across genres, {'stated' if stated else 'not stated'}"
            lineups = across_lineups(pairs, stated=stated, references=references)
            ratios_line(label + ", with references" * references, lineups)
    lineups = across_lineups([("chat", "email")] * 4, references=True)
    ratios_line("chat to e-mail, not stated, with references", lineups)


def alone_trials(others, *, stated=False, count=4):
    """Of four suspects only the first is known from e-mail. Other people's are questioned."""
    random, found = np.random.default_rng(10), []
    for _ in range(count):
        writers = in_genres(random, stated)
        known = [own[genre] for own, genre in zip(writers, ("email", *others), strict=False)]
        letters = [text for own in writers[4:] for text in own["email"][:3]]
        ratios, probabilities, _ = believed(known, letters, [])
        found.append((ratios[:, 0], probabilities[:, 0] > THRESHOLD))
    return [np.concatenate(column) for column in zip(*found, strict=True)]


def alone():
    for stated in (False, True):
        for others in (("chat",) * 3, ("essay",) * 3, ("blog",) * 3, ("blog", "chat", "essay")):
            ratios, named = alone_trials(others, stated=stated)
            print(
                f"the others known from {', '.join(dict.fromkeys(others))}; stated: {stated}."
                f" Of {len(ratios)} e-mails, the innocent's ratio is over 10 for"
                f" {np.mean(ratios > 10):.0%}, and he is named for {named.sum()}"
            )


def hamilton():
    """Each known essay, left out in turn, and then the disputed ones."""
    essays = {name: [] for name in ("Hamilton", "Madison", "Jay", "disputed")}
    for row in data.rows("federalist.jsonl"):
        essays.get(row["author"], []).append(Text(row["text"]))
    disputed = essays.pop("disputed")

    def line(label, column, answers):
        shares, open_set = (
            np.concatenate([judge(found.unbounded, found.bounds) for found in answers])
            for judge in (closest, lambda *both: posterior(*both).probabilities)
        )
        named = open_set > THRESHOLD
        print(
            f"{label}: of {len(shares)} essays, closest for {np.sum(shares.argmax(1) == column)},"
            f" from 0.8 for {np.sum(shares[:, column] >= 0.8)}, named for {named[:, column].sum()};"
            f" another named for {named.sum() - named[:, column].sum()}",
            flush=True,
        )

    line("Madison, disputed", 1, [attribute(disputed, [*essays.values()])])
    for column, (name, own) in enumerate(essays.items()):
        rests = ([*(essays | {name: own[:at] + own[at + 1 :]}).values()] for at in range(len(own)))
        line(name, column, [attribute([text], rest) for text, rest in zip(own, rests, strict=True)])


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


def spliced(count, posts):
    """Groups of made-up posts, each spliced from short runs of one blogger's words."""
    random, groups = np.random.default_rng(5), []
    pool = [" ".join(own).split() for own in bloggers() if len(own) >= 4]
    for words in (pool[at] for at in random.integers(len(pool), size=count)):
        starts = random.integers(len(words) - 10, size=(posts, 25)).tolist()
        groups.append(
            texts(" ".join(" ".join(words[at : at + 10]) for at in own) for own in starts)
        )
    return groups


def scale(count=20_000):
    import resource  # not on Windows, where the tests also import this module

    groups, began = spliced(count, 7), time.process_time()
    compare_groups(groups, neighbours=10)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{count:,} groups: {time.process_time() - began:.0f} s of CPU, peak {peak:.1f} GiB")


def additions(count=2000):
    """Ten of so many accounts of ten posts gain a post."""
    groups, began = spliced(count, 11), time.process_time()
    linked = compare_groups([own[:10] for own in groups], neighbours=10)
    compared = time.process_time()
    extend_groups(linked, groups[:10], present=np.arange(count) >= 10, neighbours=10)
    print(
        f"{count:,} accounts: {compared - began:.1f} s of CPU to compare, and"
        f" {time.process_time() - compared:.2f} s to add ten posts"
    )


if __name__ == "__main__":
    DEFAULT = "tables accounts few others mail across alone suspects genres hamilton federalist"
    for name in sys.argv[1:] or [*DEFAULT.split(), "documents"]:
        globals()[name]()
