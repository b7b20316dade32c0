"""Which corpora the shipped model is fitted on. Their mix is its prior about any new corpus."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from authclust.training.augmentation import diluted, distorted, edited, in_houses, with_topics
from authclust.training.sampling import Pool, Sampler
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


def draws(sources: Sources, sampler: Sampler) -> Iterator[Draw]:
    yield from ordinary(sources, sampler, 1250)
    yield from long_texts(sources, sampler, 280)
    yield from mixed_genres(sources, sampler, 210)
    yield from on_subjects(sources, sampler, 800)
    yield from in_factions(sources, sampler, 600)
    yield from paragraphs(sources, sampler, 600)
    yield from (replace(draw, weight=3 * draw.weight) for draw in large(sources, sampler))
    for problem in sources.pan:
        yield from from_pan(problem, sampler)


def ordinary(sources: Sources, sampler: Sampler, count: int) -> Iterator[Draw]:
    for turn in range(count):
        name, pool = ("blogs", sources.blogs) if turn % 5 else ("news", sources.news)
        density = sampler.density(strangers=2, sparse=3, mixed=2.5, dense=2.5, one_prolific=0.4)
        corpus = sampler.corpus(pool, sampler.sizes(round(sampler.between(8, 400)), density))
        yield Draw(f"{name}, {density}", distorted(sampler.varied(corpus), pool, sampler))


def long_texts(sources: Sources, sampler: Sampler, count: int) -> Iterator[Draw]:
    for turn in range(count):
        pool = sources.blogs if turn % 7 else sources.news
        if turn % 3:
            density = sampler.density(strangers=1, sparse=1, mixed=1, dense=4)
            sizes = sampler.sizes(round(sampler.between(20, 200)), density)
            corpus = sampler.joined(pool, sizes, round(sampler.between(2, 5)))
            yield Draw(f"long, {density}", distorted(corpus, pool, sampler, topics=0.7))
        else:
            sizes = sampler.sizes(round(sampler.between(40, 400)), "dense")
            parts, excerpts = round(sampler.between(1, 8)), round(sampler.between(2, 6))
            corpus = sampler.joined(pool, sizes, parts, excerpts=excerpts)
            yield Draw("books", with_topics(edited(corpus), pool, sampler, run=excerpts))


def mixed_genres(sources: Sources, sampler: Sampler, count: int) -> Iterator[Draw]:
    """A few texts of one kind among many of another, where being unlike the rest is no habit."""
    for turn in range(count):
        many, few = (sources.blogs, sources.news) if turn % 2 else (sources.news, sources.blogs)
        size = round(sampler.between(30, 200))
        most = sampler.sizes(size, sampler.density(strangers=1, sparse=1, mixed=1, dense=1))
        density = sampler.density(strangers=3, sparse=1, mixed=1)
        rest = sampler.sizes(max(round(size * sampler.between(0.04, 0.5)), 3), density)
        corpus = [*sampler.corpus(many, most), *sampler.corpus(few, rest)]
        yield Draw("mixed genres", sampler.varied(corpus))


def on_subjects(sources: Sources, sampler: Sampler, count: int) -> Iterator[Draw]:
    """Texts that were gathered for what they are about: many narrow subjects, or a few broad."""
    blogs, news, between = Subjects(sources.blogs), Subjects(sources.news), sampler.between
    for turn in range(count):
        if turn % 8 < 3:
            size, density = (
                round(between(36, 200)),
                sampler.density(strangers=2, sparse=4, mixed=1.5),
            )
            pool = blogs.pool(round(between(1.6, 6)), size * between(1.5, 5), sampler)
            corpus = sampler.corpus(pool, sampler.sizes(size, density))
            corpus = sampler.shortened(corpus, between(50, 400))
            corpus = diluted(corpus, pool, sampler) if sampler.chance(0.3) else corpus
        else:
            source, most = (news, 80) if turn % 8 == 3 else (blogs, 200)
            size = round(between(15, most))
            pool = source.pool(round(between(2, max(size / 4, 3))), size * between(2, 8), sampler)
            density = sampler.density(strangers=2, sparse=4, mixed=2, dense=1)
            corpus = sampler.varied(sampler.corpus(pool, sampler.sizes(size, density)))
        yield Draw(f"subjects, {density}", edited(corpus) if sampler.chance(0.65) else corpus)


def in_factions(sources: Sources, sampler: Sampler, count: int) -> Iterator[Draw]:
    """A few large sets of texts are alike in terms or typography, as a prolific author's are."""
    for turn in range(count):
        pool = sources.blogs if turn % 4 else sources.news
        density = sampler.density(strangers=2, sparse=3, mixed=2, dense=2)
        sizes = sampler.sizes(round(sampler.between(15, 160)), density)
        corpus = sampler.varied(sampler.corpus(pool, sizes))
        corpus = edited(corpus) if sampler.chance(0.5) else corpus
        corpus = diluted(corpus, pool, sampler) if sampler.chance(0.25) else corpus
        if turn % 3:
            corpus = with_topics(corpus, pool, sampler, count=round(sampler.between(1.6, 6)))
        yield Draw(f"factions, {density}", corpus if turn % 3 == 1 else in_houses(corpus, sampler))


def paragraphs(sources: Sources, sampler: Sampler, count: int) -> Iterator[Draw]:
    """A few short passages by a few authors, some of them from one text."""
    random = sampler.random
    articles = [problem for problem in sources.pan if sum(map(len, problem.pool)) > _SMALL]
    for turn in range(count):
        pool, group = sources.news if turn % 4 == 2 else sources.blogs, None
        if turn % 4 == 3:
            problem = articles[turn // 4 % len(articles)]
            pool, group = problem.pool, problem.group
        size = round(sampler.between(10, 32))
        authors = int(random.integers(max(size // 7, 2), size // 2 + 1))
        shares = random.dirichlet(np.full(authors, sampler.between(1, 20)))
        sizes = (1 + random.multinomial(size - authors, shares)).tolist()
        whole = sampler.corpus(pool, [3 if group else round(sampler.between(1, 8)) for _ in sizes])
        corpus = sampler.passages(whole, sizes, round(sampler.between(35, 130)))
        corpus = edited(corpus) if sampler.chance(0.7) else corpus
        corpus = diluted(corpus, pool, sampler) if sampler.chance(0.4) else corpus
        corpus = with_topics(corpus, pool, sampler) if sampler.chance(0.4) else corpus
        yield Draw("paragraphs", corpus, 2 if group else 1, group)


def large(sources: Sources, sampler: Sampler) -> Iterator[Draw]:
    for density in ("strangers", "sparse", "mixed", "dense") * 3:
        sizes = sampler.sizes(round(sampler.between(400, 1500)), density)
        corpus = sampler.varied(sampler.corpus(sources.blogs, sizes))
        yield Draw(f"large, {density}", distorted(corpus, sources.blogs, sampler))
    for words in (15, 30, 60):
        corpus = sampler.corpus(sources.blogs, sampler.sizes(2100, "mixed"))
        yield Draw("large, short", sampler.shortened(corpus, words), 0.5)
    for size in (500, 900):
        yield Draw("large, news", sampler.corpus(sources.news, sampler.sizes(size, "dense")))
    for size, density in ((2100, "sparse"), (3000, "mixed"), (8000, "mixed")):
        yield Draw("very large", sampler.corpus(sources.blogs, sampler.sizes(size, density)))


def from_pan(problem: PanProblem, sampler: Sampler) -> Iterator[Draw]:
    """The problem itself, and corpora of other densities in its language, plain and distorted."""
    pool, group = problem.pool, problem.group
    size = sum(map(len, pool))
    densities = ("strangers", "sparse", "mixed", "mixed") if size > _SMALL else ()
    for turn in range(3):
        for density in (None, *densities):
            corpus = pool
            if density:
                corpus = sampler.corpus(
                    pool, sampler.sizes(round(sampler.between(15, size)), density)
                )
            if turn and sampler.chance(0.5):
                corpus = with_topics(corpus, pool, sampler, count=round(sampler.between(1.6, 12)))
            if turn and sampler.chance(0.35):
                corpus = in_houses(corpus, sampler)
            if turn and densities and sampler.chance(0.4):
                corpus = sampler.shortened(corpus, sampler.between(60, 300))
            yield Draw(problem.suite, corpus, 2 if turn or density else 5, group)
