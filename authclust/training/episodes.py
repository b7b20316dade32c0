"""The training episodes: corpora drawn from the labelled texts.

Their mix is the shipped model's prior about any new corpus.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from authclust.training.augmentation import diluted, distorted, edited, in_houses, with_topics
from authclust.training.posts import Posts
from authclust.training.sampling import Author, Pool, Sampler
from authclust.training.sources import PanProblem, Sources
from authclust.training.subjects import Subjects

_SMALL = 30
"""A PAN problem of no more texts is one of paragraphs, too small to draw corpora from."""


@dataclass(frozen=True)
class Episode:
    kind: str
    corpus: Pool
    weight: float = 1
    sources: tuple[str, ...] = ()
    """The sources of posts, or PAN's language and genre, that it uses. They can be held out."""


def episodes(sources: Sources, sampler: Sampler) -> Iterator[Episode]:
    """Yield so many episodes of each kind, with the weight that the kind has in the loss."""
    for drawn, weight in (
        (ordinary(sources, sampler, 520), 1.7),
        (long_texts(sources, sampler, 170), 1.7),
        (on_subjects(sources, sampler, 380), 1.7),
        (confounded(sources, sampler, 300), 1.7),
        (paragraphs(sources, sampler, 500), 1),
        (of_posts(sources, sampler, 1500), 0.8),
        (mixed_genres(sources, sampler, 260), 1.5),
        (dominated(sources, sampler, 420), 0.36),
        (large(sources, sampler), 5.1),
    ):
        yield from (replace(episode, weight=weight * episode.weight) for episode in drawn)
    for problem in sources.pan:
        yield from from_pan(problem, sampler)


def of_posts(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Mail, forums, chat and reviews, in which strangers share a subject and a manner."""
    posts = _posts(sources)
    for name in _source_names(posts, count, sampler):
        density = sampler.density(strangers=2.5, sparse=2, mixed=4, dense=1.2, one_prolific=0.4)
        most = 60 if name == "lesswrong" else 1200 if sampler.chance(0.1) else 300
        size = round(sampler.between(most / 30 + 8, most))
        pool = posts[name].pool(size, sampler)
        corpus = sampler.corpus(pool, sampler.sizes(size, density))
        if sampler.chance(0.2):
            corpus = distorted(corpus, pool, sampler, topics=0.7)
        if sampler.chance(0.1):
            corpus = in_houses(corpus, sampler)
        if sampler.chance(0.6 if name == "lesswrong" else 0.1):
            corpus = sampler.varied(corpus)
        yield Episode(f"posts, {density}", corpus, 1, (name,))


def dominated(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """One author wrote much or all of the corpus, so their habits look usual."""
    posts = _posts(sources)
    others = {"blogs": sources.blogs, "news": sources.news}
    names = [*posts, "lesswrong", "blogs", "blogs", "news"]
    for turn in range(count):
        name = names[turn % len(names)]
        pool = others.get(name) or posts[name].pool(10_000, sampler)
        sizes = sampler.sizes(round(sampler.between(14, 90)), "dominant")
        corpus = sampler.corpus(pool, sizes)
        if name in others and sampler.chance(0.4):
            corpus = sampler.joined(pool, [min(size, 40) for size in sizes], 2)
        elif name not in posts or (name == "lesswrong" and sampler.chance(0.3)):
            corpus = sampler.varied(corpus)
        if sampler.chance(0.25):
            corpus = distorted(corpus, pool, sampler)
        yield Episode("dominated", corpus, 1, (name,) if name in posts else ())


def _posts(sources: Sources) -> dict[str, Posts]:
    return {name: Posts(posts) for name, posts in sources.posts.items()}


def _source_names(posts: dict[str, Posts], count: int, sampler: Sampler) -> list[str]:
    """Draw sources. One with more authors comes up more often, though far from in proportion."""
    chances = np.array([own.authors for own in posts.values()]) ** 0.3
    return list(map(str, sampler.random.choice(list(posts), count, p=chances / chances.sum())))


def ordinary(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    for turn in range(count):
        name, pool = ("blogs", sources.blogs) if turn % 5 else ("news", sources.news)
        density = sampler.density(strangers=2, sparse=3, mixed=2.5, dense=2.5, one_prolific=0.4)
        corpus = sampler.corpus(pool, sampler.sizes(round(sampler.between(8, 400)), density))
        yield Episode(f"{name}, {density}", distorted(sampler.varied(corpus), pool, sampler))


def long_texts(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    for turn in range(count):
        pool = sources.blogs if turn % 7 else sources.news
        if turn % 3:
            density = sampler.density(strangers=1, sparse=1, mixed=1, dense=4)
            sizes = sampler.sizes(round(sampler.between(20, 200)), density)
            corpus = sampler.joined(pool, sizes, round(sampler.between(2, 5)))
            yield Episode(f"long, {density}", distorted(corpus, pool, sampler, topics=0.7))
        else:
            sizes = sampler.sizes(round(sampler.between(40, 400)), "dense")
            parts, excerpts = round(sampler.between(1, 8)), round(sampler.between(2, 6))
            corpus = sampler.joined(pool, sizes, parts, excerpts=excerpts)
            yield Episode("books", with_topics(edited(corpus), pool, sampler, run=excerpts))


def mixed_genres(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Texts of several kinds, where being like the others of one's kind is no habit."""
    posts = _posts(sources)
    others = {"blogs": sources.blogs, "news": sources.news}
    for turn in range(count):
        names = list(others) if turn % 3 == 0 else [*others, *posts]
        kinds = sampler.random.permutation(names)[: round(sampler.between(2, 5))].tolist()
        size, even = round(sampler.between(10, 120)), turn % 3 == 1
        corpus: list[Author] = []
        for at, name in enumerate(kinds):
            own = size // 3 + 5 if even else size * sampler.between(0.04, 0.5) if at else size + 20
            density = sampler.density(strangers=3, sparse=1, mixed=1, dense=0 if at else 1)
            pool = others.get(name) or posts[name].pool(size, sampler)
            drawn = sampler.corpus(pool, sampler.sizes(max(round(own), 3), density))
            corpus += sampler.varied(drawn) if name in (*others, "lesswrong") else drawn
        used = tuple(name for name in kinds if name in posts)
        yield Episode("mixed genres", corpus, 1, used)


def on_subjects(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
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
        yield Episode(f"subjects, {density}", edited(corpus) if sampler.chance(0.65) else corpus)


def confounded(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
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
        yield Episode(
            f"confounded, {density}", corpus if turn % 3 == 1 else in_houses(corpus, sampler)
        )


def paragraphs(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """A few short passages by a few authors, some of them from one text."""
    random = sampler.random
    articles = [problem for problem in sources.pan if sum(map(len, problem.pool)) > _SMALL]
    for turn in range(count):
        pool, group = sources.news if turn % 4 == 2 else sources.blogs, tuple[str, ...]()
        if turn % 4 == 3:
            problem = articles[turn // 4 % len(articles)]
            pool, group = problem.pool, (problem.source,)
        size = round(sampler.between(10, 32))
        authors = int(random.integers(max(size // 7, 2), size // 2 + 1))
        shares = random.dirichlet(np.full(authors, sampler.between(1, 20)))
        sizes = (1 + random.multinomial(size - authors, shares)).tolist()
        whole = sampler.corpus(pool, [3 if group else round(sampler.between(1, 8)) for _ in sizes])
        corpus = sampler.passages(whole, sizes, round(sampler.between(35, 130)))
        corpus = edited(corpus) if sampler.chance(0.7) else corpus
        corpus = diluted(corpus, pool, sampler) if sampler.chance(0.4) else corpus
        corpus = with_topics(corpus, pool, sampler) if sampler.chance(0.4) else corpus
        yield Episode("paragraphs", corpus, 2 if group else 1, group)


def large(sources: Sources, sampler: Sampler) -> Iterator[Episode]:
    for density in ("strangers", "sparse", "mixed", "dense") * 2:
        sizes = sampler.sizes(round(sampler.between(400, 1500)), density)
        corpus = sampler.varied(sampler.corpus(sources.blogs, sizes))
        yield Episode(f"large, {density}", distorted(corpus, sources.blogs, sampler))
    for words in (15, 30, 60):
        corpus = sampler.corpus(sources.blogs, sampler.sizes(2100, "mixed"))
        yield Episode("large, short", sampler.shortened(corpus, words), 0.5)
    for size in (500, 900):
        yield Episode("large, news", sampler.corpus(sources.news, sampler.sizes(size, "dense")))
    for size, density in ((2100, "sparse"), (3000, "mixed"), (4000, "dense"), (12_000, "mixed")):
        yield Episode("very large", sampler.corpus(sources.blogs, sampler.sizes(size, density)))
    for size, density in ((2500, "mixed"), (5000, "dense")) * 2:
        posts = _posts(sources)
        pool = [
            own for name in posts if name != "lesswrong" for own in posts[name].pool(size, sampler)
        ]
        corpus = sampler.corpus(pool, sampler.sizes(size, density))
        yield Episode("very large, posts", corpus, 1, tuple(posts))


def from_pan(problem: PanProblem, sampler: Sampler) -> Iterator[Episode]:
    """The problem itself, and corpora of other densities in its language, plain and distorted."""
    pool = problem.pool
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
            yield Episode(problem.suite, corpus, 2 if turn or density else 5, (problem.source,))
