"""Which corpora the shipped model is fitted on. Their mix is its prior about any new corpus."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from authclust.training.distortions import diluted, distorted, edited, in_houses, with_topics
from authclust.training.draws import Dealer, Pool
from authclust.training.sources import Group, PanProblem, Sources
from authclust.training.subjects import Subjects

_SMALL = 30
"""A PAN problem of no more texts is one of paragraphs, too small to draw corpora from."""


@dataclass(frozen=True)
class Draw:
    kind: str
    corpus: Pool
    weight: float = 1
    group: Group | None = None
    """Whose PAN texts it uses, so that they can be held out."""


def draws(sources: Sources, dealer: Dealer) -> Iterator[Draw]:
    yield from ordinary(sources, dealer, 1250)
    yield from long_texts(sources, dealer, 280)
    yield from mixed_genres(sources, dealer, 210)
    yield from on_subjects(sources, dealer, 800)
    yield from in_factions(sources, dealer, 600)
    yield from paragraphs(sources, dealer, 600)
    yield from (replace(draw, weight=3 * draw.weight) for draw in large(sources, dealer))
    for problem in sources.pan:
        yield from from_pan(problem, dealer)


def ordinary(sources: Sources, dealer: Dealer, count: int) -> Iterator[Draw]:
    for turn in range(count):
        name, pool = ("blogs", sources.blogs) if turn % 5 else ("news", sources.news)
        density = dealer.density(strangers=2, sparse=3, mixed=2.5, dense=2.5, one_prolific=0.4)
        corpus = dealer.corpus(pool, dealer.sizes(round(dealer.between(8, 400)), density))
        yield Draw(f"{name}, {density}", distorted(dealer.varied(corpus), pool, dealer))


def long_texts(sources: Sources, dealer: Dealer, count: int) -> Iterator[Draw]:
    for turn in range(count):
        pool = sources.blogs if turn % 7 else sources.news
        if turn % 3:
            density = dealer.density(strangers=1, sparse=1, mixed=1, dense=4)
            sizes = dealer.sizes(round(dealer.between(20, 200)), density)
            corpus = dealer.joined(pool, sizes, round(dealer.between(2, 5)))
            yield Draw(f"long, {density}", distorted(corpus, pool, dealer, topics=0.7))
        else:
            sizes = dealer.sizes(round(dealer.between(40, 400)), "dense")
            parts, excerpts = round(dealer.between(1, 8)), round(dealer.between(2, 6))
            corpus = dealer.joined(pool, sizes, parts, excerpts=excerpts)
            yield Draw("books", with_topics(edited(corpus), pool, dealer, run=excerpts))


def mixed_genres(sources: Sources, dealer: Dealer, count: int) -> Iterator[Draw]:
    """A few texts of one kind among many of another, where being unlike the rest is no habit."""
    for turn in range(count):
        many, few = (sources.blogs, sources.news) if turn % 2 else (sources.news, sources.blogs)
        size = round(dealer.between(30, 200))
        most = dealer.sizes(size, dealer.density(strangers=1, sparse=1, mixed=1, dense=1))
        density = dealer.density(strangers=3, sparse=1, mixed=1)
        rest = dealer.sizes(max(round(size * dealer.between(0.04, 0.5)), 3), density)
        corpus = [*dealer.corpus(many, most), *dealer.corpus(few, rest)]
        yield Draw("mixed genres", dealer.varied(corpus))


def on_subjects(sources: Sources, dealer: Dealer, count: int) -> Iterator[Draw]:
    """Texts that were gathered for what they are about: many narrow subjects, or a few broad."""
    blogs, news, between = Subjects(sources.blogs), Subjects(sources.news), dealer.between
    for turn in range(count):
        if turn % 8 < 3:
            size, density = (
                round(between(36, 200)),
                dealer.density(strangers=2, sparse=4, mixed=1.5),
            )
            pool = blogs.pool(round(between(1.6, 6)), size * between(1.5, 5), dealer)
            corpus = dealer.corpus(pool, dealer.sizes(size, density))
            corpus = dealer.shortened(corpus, between(50, 400))
            corpus = diluted(corpus, pool, dealer) if dealer.chance(0.3) else corpus
        else:
            source, most = (news, 80) if turn % 8 == 3 else (blogs, 200)
            size = round(between(15, most))
            pool = source.pool(round(between(2, max(size / 4, 3))), size * between(2, 8), dealer)
            density = dealer.density(strangers=2, sparse=4, mixed=2, dense=1)
            corpus = dealer.varied(dealer.corpus(pool, dealer.sizes(size, density)))
        yield Draw(f"subjects, {density}", edited(corpus) if dealer.chance(0.65) else corpus)


def in_factions(sources: Sources, dealer: Dealer, count: int) -> Iterator[Draw]:
    """A few large sets of texts are alike in terms or typography, as a prolific author's are."""
    for turn in range(count):
        pool = sources.blogs if turn % 4 else sources.news
        density = dealer.density(strangers=2, sparse=3, mixed=2, dense=2)
        sizes = dealer.sizes(round(dealer.between(15, 160)), density)
        corpus = dealer.varied(dealer.corpus(pool, sizes))
        corpus = edited(corpus) if dealer.chance(0.5) else corpus
        corpus = diluted(corpus, pool, dealer) if dealer.chance(0.25) else corpus
        if turn % 3:
            corpus = with_topics(corpus, pool, dealer, count=round(dealer.between(1.6, 6)))
        yield Draw(f"factions, {density}", corpus if turn % 3 == 1 else in_houses(corpus, dealer))


def paragraphs(sources: Sources, dealer: Dealer, count: int) -> Iterator[Draw]:
    """A few short passages by a few authors, some of them from one text."""
    random = dealer.random
    articles = [problem for problem in sources.pan if sum(map(len, problem.pool)) > _SMALL]
    for turn in range(count):
        pool, group = sources.news if turn % 4 == 2 else sources.blogs, None
        if turn % 4 == 3:
            problem = articles[turn // 4 % len(articles)]
            pool, group = problem.pool, problem.group
        size = round(dealer.between(10, 32))
        authors = int(random.integers(max(size // 7, 2), size // 2 + 1))
        shares = random.dirichlet(np.full(authors, dealer.between(1, 20)))
        sizes = (1 + random.multinomial(size - authors, shares)).tolist()
        whole = dealer.corpus(pool, [3 if group else round(dealer.between(1, 8)) for _ in sizes])
        corpus = dealer.passages(whole, sizes, round(dealer.between(35, 130)))
        corpus = edited(corpus) if dealer.chance(0.7) else corpus
        corpus = diluted(corpus, pool, dealer) if dealer.chance(0.4) else corpus
        corpus = with_topics(corpus, pool, dealer) if dealer.chance(0.4) else corpus
        yield Draw("paragraphs", corpus, 2 if group else 1, group)


def large(sources: Sources, dealer: Dealer) -> Iterator[Draw]:
    for density in ("strangers", "sparse", "mixed", "dense") * 3:
        sizes = dealer.sizes(round(dealer.between(400, 1500)), density)
        corpus = dealer.varied(dealer.corpus(sources.blogs, sizes))
        yield Draw(f"large, {density}", distorted(corpus, sources.blogs, dealer))
    for words in (15, 30, 60):
        corpus = dealer.corpus(sources.blogs, dealer.sizes(2100, "mixed"))
        yield Draw("large, short", dealer.shortened(corpus, words), 0.5)
    for size in (500, 900):
        yield Draw("large, news", dealer.corpus(sources.news, dealer.sizes(size, "dense")))
    for size, density in ((2100, "sparse"), (3000, "mixed"), (8000, "mixed")):
        yield Draw("very large", dealer.corpus(sources.blogs, dealer.sizes(size, density)))


def from_pan(problem: PanProblem, dealer: Dealer) -> Iterator[Draw]:
    """The problem itself, and corpora of other densities in its language, plain and distorted."""
    pool, group = problem.pool, problem.group
    size = sum(map(len, pool))
    densities = ("strangers", "sparse", "mixed", "mixed") if size > _SMALL else ()
    for turn in range(3):
        for density in (None, *densities):
            corpus = pool
            if density:
                corpus = dealer.corpus(pool, dealer.sizes(round(dealer.between(15, size)), density))
            if turn and dealer.chance(0.5):
                corpus = with_topics(corpus, pool, dealer, count=round(dealer.between(1.6, 12)))
            if turn and dealer.chance(0.35):
                corpus = in_houses(corpus, dealer)
            if turn and densities and dealer.chance(0.4):
                corpus = dealer.shortened(corpus, dealer.between(60, 300))
            yield Draw(problem.suite, corpus, 2 if turn or density else 5, group)
