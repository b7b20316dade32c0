"""Which corpora the shipped model is fitted on. Their mix is its prior about any new corpus."""

from collections.abc import Iterator
from dataclasses import dataclass

from authclust.fitting.distortions import distorted, edited, with_topics
from authclust.fitting.draws import Dealer, Pool
from authclust.fitting.sources import Group, PanProblem, Sources


@dataclass(frozen=True)
class Draw:
    kind: str
    corpus: Pool
    weight: float = 1
    group: Group | None = None
    """Whose PAN texts it uses, so that they can be held out."""


def draws(sources: Sources, dealer: Dealer) -> Iterator[Draw]:
    yield from ordinary(sources, dealer, 450)
    yield from long_texts(sources, dealer, 120)
    yield from mixed_genres(sources, dealer, 90)
    yield from large(sources, dealer)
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
    """The problem itself, and corpora of other densities and lengths in its language."""
    pool, group = problem.pool, problem.group
    size = sum(map(len, pool))
    yield Draw(problem.suite, pool, 3 if size > 30 else 2, group)
    if size > 30:
        for density in ("strangers", "sparse", "mixed", "mixed"):
            corpus = dealer.corpus(pool, dealer.sizes(round(dealer.between(15, size)), density))
            yield Draw(f"PAN, {density}", corpus, 1, group)
        prolific = [texts for texts in pool if len(texts) > 1]
        for _ in range(4):
            sizes = dealer.sizes(round(dealer.between(15, 80)), "dense")
            corpus = dealer.passages(prolific, sizes, round(dealer.between(40, 200)))
            yield Draw("PAN, passages", corpus, 1, group)
