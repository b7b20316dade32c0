"""The training episodes: corpora drawn from the labelled texts.

Their mix is the shipped model's prior about any new corpus.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from authclust.tuning.sampling import Author, Pool, Sampler, pool_of
from training.augmentation import (
    at_desks,
    diluted,
    distorted,
    edited,
    in_genre,
    in_houses,
    mannered,
    narrated,
    on_questions,
    with_topics,
)
from training.posts import Posts
from training.sources import MAILBOXES, Sources
from training.subjects import Subjects

FOLDS = (
    ("r-lists", "reddit", "sms-en", "en articles", "el reviews"),
    ("python-dev", "reddit-college", "lesswrong", "nl articles"),
    ("enron-pan11", "forum-urho3d", "irc-ubuntu", "news", "nl reviews"),
    ("gitter", "reviews-amazon", "en reviews", "el articles"),
)
"""The sources, and PAN's languages and genres, that are left out together. Blogs are in all."""

_SMALL = 30
"""A PAN problem of no more texts is one of paragraphs, too small to draw corpora from."""


@dataclass(frozen=True)
class Episode:
    kind: str
    corpus: Pool
    source: str = "blogs"
    """Any other sources that it uses are blogs, or of the same fold."""
    weight: float = 1
    genres: Mapping[str, str] = field(default_factory=dict)
    """The genre of each text, if they are stated."""
    leans: bool = False
    """Whether it stands for genres that the encoder half knows."""
    ranks: bool = True
    """See `Kind.ranks`."""


def of_posts(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Mail, forums, chat and reviews, in which strangers share a subject and a manner."""
    posts = _posts(sources) | {name: Posts(own) for name, own in sources.mailboxes.items()}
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
        yield Episode(f"posts, {density}", corpus, MAILBOXES.get(name, name))


def reviewers(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Reviews and essays as they are. Their writers keep to a few subjects, which is evidence."""
    posts = _posts(sources)
    for turn in range(count):
        name = "reviews-amazon" if turn % 3 else "lesswrong"
        size = round(sampler.between(60, 400 if turn % 3 else 150))
        sizes = sampler.sizes(size, sampler.density(sparse=1, mixed=4))
        corpus = sampler.corpus(posts[name].pool(10_000, sampler), sizes)
        yield Episode("reviewers", sampler.shortened(corpus, sampler.between(80, 500)), name)


def communities(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Short posts, a few writers with many and many with a few. They often fall into groups."""
    posts = _posts(sources)
    for name in _source_names(posts, count, sampler):
        size = round(sampler.between(35, 160))
        pool = posts[name].pool(size, sampler)
        corpus = sampler.corpus(pool, sampler.sizes(size, "skewed"))
        if sampler.chance(0.5):
            corpus = sampler.shortened(corpus, sampler.between(25, 70), spread=0.6)
        if sampler.chance(0.5):
            # The others type alike, so the few who stand out make them look like one writer.
            apart = sampler.random.random(len(corpus)) < 0.25
            corpus = [
                own if stands else edited([own])[0]
                for own, stands in zip(corpus, apart, strict=True)
            ]
        yield Episode(
            "communities", in_houses(corpus, sampler) if sampler.chance(0.3) else corpus, name
        )


def dominated(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """One author wrote much or all of the corpus, so their habits look usual."""
    posts = _posts(sources)
    others = {"blogs": sources.blogs, "news": sources.news}
    names = [*posts, "lesswrong", "blogs", "blogs", "news"]
    for turn in range(count):
        name = names[turn % len(names)]
        pool = others.get(name) or posts[name].pool(10_000, sampler)
        sizes = sampler.sizes(round(sampler.between(14, 64)), "dominant")
        corpus = sampler.corpus(pool, sizes)
        if name in others and sampler.chance(0.4):
            corpus = sampler.joined(pool, [min(size, 40) for size in sizes], 2)
        elif name not in posts or (name == "lesswrong" and sampler.chance(0.3)):
            corpus = sampler.varied(corpus)
        if sampler.chance(0.25):
            corpus = distorted(corpus, pool, sampler)
        yield Episode("dominated", corpus, name)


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
        yield Episode(f"{name}, {density}", distorted(sampler.varied(corpus), pool, sampler), name)


def bloggers(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Blog posts as they are, since nothing misleads in many corpora."""
    for _ in range(count):
        size, density = round(sampler.between(80, 900)), sampler.density(sparse=1, mixed=2)
        yield Episode("bloggers", sampler.corpus(sources.blogs, sampler.sizes(size, density)))


def long_texts(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    for turn in range(count):
        name, pool = ("blogs", sources.blogs) if turn % 7 else ("news", sources.news)
        if turn % 3:
            density = sampler.density(strangers=1, sparse=1, mixed=1, dense=4)
            sizes = sampler.sizes(round(sampler.between(20, 200)), density)
            corpus = sampler.joined(pool, sizes, round(sampler.between(2, 5)))
            yield Episode(f"long, {density}", distorted(corpus, pool, sampler, topics=0.7), name)
        else:
            sizes = sampler.sizes(round(sampler.between(40, 400)), "dense")
            parts, excerpts = round(sampler.between(1, 8)), round(sampler.between(2, 6))
            corpus = sampler.joined(pool, sizes, parts, excerpts=excerpts)
            yield Episode("books", with_topics(edited(corpus), pool, sampler, run=excerpts), name)


def stories(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Long, edited texts by many authors, which also differ broadly for other reasons."""
    between, blogs = sampler.between, sources.blogs
    registers = [sources.news, *(own.pool(10_000, sampler) for own in _posts(sources).values())]
    for turn in range(count):
        size, each = between(30, 170), between(2.5, 14)
        sizes = [round(each * between(0.7, 1.4)) for _ in range(max(round(size / each), 6))]
        if turn % 4 == 0:
            sizes = sampler.sizes(round(size / 2), sampler.density(strangers=1, sparse=2, mixed=1))
        corpus = sampler.joined(blogs, sizes, round(between(1.5, 5)))
        corpus = sampler.shortened(corpus, between(400, 1300))
        chosen = sampler.random.choice(len(registers), sampler.random.integers(1, 3))
        corpus = narrated(corpus, [registers[at] for at in chosen], sampler)
        corpus = edited(corpus) if sampler.chance(0.6) else corpus
        corpus = in_houses(corpus, sampler) if sampler.chance(0.5) else corpus
        yield Episode("stories", with_topics(corpus, blogs, sampler) if turn % 2 else corpus)


def colleagues(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Many texts by each of some reporters, essayists or bloggers."""
    between, essays = sampler.between, _posts(sources)["lesswrong"].pool(10_000, sampler)
    pools = {"news": sources.news, "lesswrong": essays, "blogs": sources.blogs}
    for turn in range(count):
        name = ("news", "blogs", "news", "lesswrong", "blogs")[turn % 5]
        each = between(5, 60 if name == "news" else 20)
        sizes = [round(each * between(0.7, 1.4)) for _ in range(round(between(5, 14)))]
        corpus = sampler.corpus(pools[name], sizes)
        yield Episode("colleagues", sampler.shortened(corpus, between(150, 900)), name)


def mixed_genres(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Texts of several kinds, where being like the others of one's kind is no habit."""
    posts = _posts(sources)
    others = {"blogs": sources.blogs, "news": sources.news}
    for turn in range(count):
        fold = FOLDS[sampler.random.integers(len(FOLDS))]
        names = list(others) if turn % 3 == 0 else ["blogs", *sorted({*fold} & {*others, *posts})]
        kinds = sampler.random.permutation(names)[: round(sampler.between(2, 5))].tolist()
        size, even = round(sampler.between(10, 120)), turn % 3 == 1
        corpus, genres = list[Author](), dict[str, str]()
        for at, name in enumerate(kinds):
            own = size // 3 + 5 if even else size * sampler.between(0.04, 0.5) if at else size + 20
            density = sampler.density(strangers=3, sparse=1, mixed=1, dense=0 if at else 1)
            pool = others.get(name) or posts[name].pool(size, sampler)
            drawn = sampler.corpus(pool, sampler.sizes(max(round(own), 3), density))
            drawn = sampler.varied(drawn) if name in (*others, "lesswrong") else drawn
            corpus += drawn
            genres |= {text: name for texts in drawn for text in texts}
        source = next(name for name in kinds if name != "blogs")
        yield Episode("mixed genres", corpus, source, 1, genres if sampler.chance(0.35) else {})


def rare_genres(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """A few texts, mostly by strangers, among many of another kind: blogs and news or essays."""
    between, essays = sampler.between, _posts(sources)["lesswrong"].pool(10_000, sampler)
    for turn in range(count):
        name, pool = ("news", sources.news) if turn % 3 else ("lesswrong", essays)
        few = sampler.sizes(round(between(5, 20)), sampler.density(strangers=5, sparse=1, mixed=1))
        if turn % 4:
            many = [round(between(5, 14))] * round(between(6, 16))
            corpus = [*sampler.corpus(sources.blogs, few), *sampler.corpus(pool, many)]
        else:
            many = sampler.sizes(round(between(40, 150)), sampler.density(strangers=2, mixed=1))
            corpus = [*sampler.corpus(pool, few), *sampler.corpus(sources.blogs, many)]
        yield Episode("rare genres", sampler.shortened(corpus, between(250, 900)), name)


def desks(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Many strangers write to one house style, each for one of its desks, as in a newsroom.

    The fitting reporters each have a beat, so on their stories alone a desk passes for an author.
    """
    blogs, between = Subjects(sources.blogs), sampler.between
    for turn in range(count):
        size, words = between(40, 320), between(80, 400)
        pool = blogs.pool(round(between(3, 20)), 2 * size, sampler) if turn % 2 else sources.blogs
        density = sampler.density(strangers=5, sparse=2, mixed=1)
        corpus = sampler.sized(pool, sampler.sizes(round(size), density), words)
        corpus = at_desks(corpus, sources.news, sampler, count=round(between(3, 22)))
        yield Episode("desks", edited(corpus), "news", leans=True)


def set_tasks(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Among other writers, some sets of strangers each write in one manner, on one subject.

    So do people who imitate one novelist, hide their style alike or use one language model.
    """
    between, essays = sampler.between, _posts(sources)["lesswrong"].pool(10_000, sampler)
    pools = {"news": sources.news, "lesswrong": essays, "blogs": sources.blogs}
    for turn in range(count):
        name, words = [*pools][turn % 3], between(150, 700)
        each = between(3, 12) if name != "blogs" or turn % 2 else 1
        sizes = [round(each * between(0.7, 1.4)) for _ in range(round(between(60, 250) / each))]
        corpus = [*sampler.sized(pools[name], sizes, words)]
        for _ in range(sampler.random.integers(1, 3)):
            strangers = sampler.sized(sources.blogs, [1] * round(between(8, 40)), words)
            strangers = at_desks(strangers, sources.blogs, sampler, count=1)
            corpus += edited(strangers) if sampler.chance(0.7) else strangers
        yield Episode("set tasks", edited(corpus) if name == "blogs" else corpus, name, leans=True)


def coursework(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """A few writers answer the same questions in several genres, as a class of students does.

    No fitting author writes in two genres. So a writer is one author from each of several sources,
    and each of their texts also has a passage by one blogger, who is what they have in common.
    """
    posts, between, random = _posts(sources), sampler.between, sampler.random
    others = {"blogs": sources.blogs, "news": sources.news}
    for turn in range(count):
        fold = sorted({*FOLDS[turn % len(FOLDS)]} & {*others, *posts})
        kinds = random.permutation(["blogs", *fold])[: random.integers(2, 5)].tolist()
        writers, each = round(between(6, 16)), 1 if turn % 5 < 2 else round(between(2, 8))
        common = sampler.corpus(sources.blogs, [len(kinds) * each] * writers)
        rows, share = list[tuple[int, str, str]](), random.uniform(0, 0.3)
        for at, name in enumerate(kinds):
            pool, words = others.get(name) or posts[name].pool(10_000, sampler), between(200, 800)
            drawn = sampler.sized(pool, [each] * writers, words, spread=0.3)
            typed = in_genre(pool, sampler, kept=random.uniform(0.6, 1))
            for writer, own in enumerate(drawn):
                for text, passage in zip(own, common[writer][at * each :], strict=False):
                    added = passage.split()[: round(share * len(text.split()))]
                    rows.append((writer, name, typed(" ".join([text, *added]))))
        [texts] = on_questions([[row[2] for row in rows]], sources.blogs, sampler)
        corpus = pool_of(zip(texts, (row[0] for row in rows), strict=True))
        genres = {text: row[1] for text, row in zip(texts, rows, strict=True)}
        source = next(name for name in kinds if name != "blogs")
        stated = genres if sampler.chance(0.3) else {}
        yield Episode("coursework", corpus, source, genres=stated, leans=True)


def with_strangers(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """A few regular writers, each in a genre of their own or all in one, and a few strangers.

    The strangers are of another genre, so they are alike in being unlike the rest.
    """
    posts, between, random = _posts(sources), sampler.between, sampler.random
    pools = {"blogs": sources.blogs, "news": sources.news}
    pools |= {name: own.pool(10_000, sampler) for name, own in posts.items()}
    for turn in range(count):
        fold = random.permutation(["blogs", *sorted({*FOLDS[turn % len(FOLDS)]} & {*pools})])
        odd, *usual = fold.tolist()
        usual, words = usual[: random.choice([1, len(usual)])], between(120, 500)
        regulars = [round(between(2.6, 6)) for _ in range(round(between(3, 8)))]
        wanted = [(name, regulars[at :: len(usual)]) for at, name in enumerate(usual)]
        wanted[0][1].extend([1] * int(random.integers(3)))
        wanted.append((odd, [1] * round(between(1.6, 4)) if sampler.chance(0.9) else [2]))
        corpus = [own for name, sizes in wanted for own in sampler.sized(pools[name], sizes, words)]
        strangers = len(wanted[-1][1])
        if sampler.chance(0.75):
            strength = random.uniform(0.2, 1)
            corpus[:-strangers] = [mannered(own, strength, sampler) for own in corpus[:-strangers]]
        if sampler.chance(0.5):
            corpus[-strangers:] = edited(corpus[-strangers:])
        if sampler.chance(0.5):
            # They keep to one model of such a text, as those who write rules or reports do.
            model = [max(pools[odd], key=lambda own: len(own) * random.random())]
            corpus[-strangers:] = diluted(corpus[-strangers:], model, sampler)
        if sampler.chance(0.4):
            corpus[-strangers:] = with_topics(corpus[-strangers:], pools[odd], sampler, count=1)
        yield Episode("with strangers", corpus, odd if odd != "blogs" else usual[0])


def tiny(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Too few texts to show what is usual."""
    posts = _posts(sources)
    for name in _source_names(posts, count // 2, sampler) + ["blogs"] * (count // 2):
        pool = posts[name].pool(50, sampler) if name in posts else sources.blogs
        density = sampler.density(strangers=2, sparse=2, mixed=1)
        corpus = sampler.corpus(pool, sampler.sizes(int(sampler.random.integers(2, 10)), density))
        yield Episode("tiny", sampler.varied(corpus), name)


def on_subjects(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Texts that were gathered for what they are about: many narrow subjects, or a few broad."""
    blogs, news, between = Subjects(sources.blogs), Subjects(sources.news), sampler.between
    for turn in range(count):
        name = "news" if turn % 8 == 3 else "blogs"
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
            source, most = (news, 80) if name == "news" else (blogs, 200)
            size = round(between(15, most))
            pool = source.pool(round(between(2, max(size / 4, 3))), size * between(2, 8), sampler)
            density = sampler.density(strangers=2, sparse=4, mixed=2, dense=1)
            corpus = sampler.varied(sampler.corpus(pool, sampler.sizes(size, density)))
        yield Episode(
            f"subjects, {density}", edited(corpus) if sampler.chance(0.65) else corpus, name
        )


def confounded(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """A few large sets of texts are alike in terms or typography, as a prolific author's are."""
    for turn in range(count):
        name, pool = ("blogs", sources.blogs) if turn % 4 else ("news", sources.news)
        density = sampler.density(strangers=2, sparse=3, mixed=2, dense=2)
        sizes = sampler.sizes(round(sampler.between(15, 160)), density)
        corpus = sampler.varied(sampler.corpus(pool, sizes))
        corpus = edited(corpus) if sampler.chance(0.5) else corpus
        corpus = diluted(corpus, pool, sampler) if sampler.chance(0.25) else corpus
        if turn % 3:
            corpus = with_topics(corpus, pool, sampler, count=round(sampler.between(1.6, 6)))
        yield Episode(
            f"confounded, {density}", corpus if turn % 3 == 1 else in_houses(corpus, sampler), name
        )


def paragraphs(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """A few short passages by a few authors, some of them from one text."""
    random = sampler.random
    articles = [problem for problem in sources.pan if sum(map(len, problem.pool)) > _SMALL]
    for turn in range(count):
        name, pool = ("news", sources.news) if turn % 4 == 2 else ("blogs", sources.blogs)
        if of_pan := turn % 4 == 3:
            problem = articles[turn // 4 % len(articles)]
            name, pool = problem.source, problem.pool
        size = round(sampler.between(10, 32))
        authors = int(random.integers(max(size // 7, 2), size // 2 + 1))
        shares = random.dirichlet(np.full(authors, sampler.between(1, 20)))
        sizes = (1 + random.multinomial(size - authors, shares)).tolist()
        whole = sampler.corpus(pool, [3 if of_pan else round(sampler.between(1, 8)) for _ in sizes])
        words, spread = sampler.between(35, 110), random.choice([0, 0.3, 0.45])
        corpus = sampler.passages(whole, sizes, round(words * (1 + spread)))
        corpus = sampler.shortened(corpus, words, spread=spread)
        corpus = edited(corpus) if sampler.chance(0.7) else corpus
        corpus = diluted(corpus, pool, sampler) if sampler.chance(0.4) else corpus
        corpus = with_topics(corpus, pool, sampler) if sampler.chance(0.4) else corpus
        yield Episode("paragraphs", corpus, name, 2 if of_pan else 1)


def large(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Hundreds of texts, and the thousands at which only candidates are scored."""
    posts, blogs, between = _posts(sources), sources.blogs, sampler.between
    for turn in range(count):
        density, name = ("strangers", "sparse", "mixed", "dense")[turn % 4], "blogs"
        if turn % 11 < 4:
            corpus = sampler.corpus(blogs, sampler.sizes(round(between(400, 1500)), density))
            corpus = distorted(sampler.varied(corpus), blogs, sampler)
        elif turn % 11 == 4:
            corpus = sampler.corpus(blogs, sampler.sizes(2100, "mixed"))
            corpus = sampler.shortened(corpus, between(15, 60))
        elif turn % 11 == 5:
            name, sizes = "news", sampler.sizes(round(between(500, 900)), "dense")
            corpus = sampler.corpus(sources.news, sizes)
        elif turn % 11 < 9:
            size = 9000 if turn == 6 else round(between(2100, 4000))
            corpus = sampler.corpus(blogs, sampler.sizes(size, density))
        else:
            fold = [own for own in FOLDS[turn % len(FOLDS)] if own in posts]
            size, name = round(between(2500, 5000)), fold[0]
            pool = [author for own in fold for author in posts[own].pool(size, sampler)]
            corpus = sampler.corpus(pool, sampler.sizes(size, "dense" if turn % 2 else "mixed"))
        yield Episode("large", corpus, name)


def from_pan(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """Each problem `count` times, with corpora of other densities in its language, distorted."""
    for problem in sources.pan * count:
        size = sum(map(len, problem.pool))
        densities = ("strangers", "sparse", "mixed", "mixed") if size > _SMALL else ()
        for density in (None, *densities):
            corpus = pool = problem.pool
            if density:
                sizes = sampler.sizes(round(sampler.between(15, size)), density)
                corpus = sampler.corpus(pool, sizes)
            if sampler.chance(0.35):
                corpus = with_topics(corpus, pool, sampler, count=round(sampler.between(1.6, 12)))
            if sampler.chance(0.25):
                corpus = in_houses(corpus, sampler)
            if densities and sampler.chance(0.3):
                corpus = sampler.shortened(corpus, sampler.between(60, 300))
            yield Episode("PAN, distorted", corpus, problem.source)


def pan_problems(sources: Sources, sampler: Sampler, count: int) -> Iterator[Episode]:
    """The problems as they were published, `count` times."""
    yield from (Episode(own.suite, own.pool, own.source) for own in sources.pan * count)


@dataclass(frozen=True)
class Kind:
    draw: Callable[[Sources, Sampler, int], Iterator[Episode]]
    count: int
    weight: float
    """What each of its episodes counts for in the loss."""
    ranks: bool = True
    """If not, only the correction is fitted on it. Ranking rounds that are fitted on strangers who
    can hardly be told from one author come to doubt every link in an unfamiliar genre."""


MIX = (
    Kind(ordinary, 440, 3),
    Kind(bloggers, 100, 3),
    Kind(long_texts, 150, 4),
    Kind(stories, 300, 3),
    Kind(colleagues, 200, 4.5),
    Kind(on_subjects, 340, 1.9),
    Kind(confounded, 280, 1.8),
    Kind(paragraphs, 1400, 1.3),
    Kind(of_posts, 1500, 1.5),
    Kind(reviewers, 120, 6),
    Kind(communities, 500, 2),
    Kind(mixed_genres, 260, 2),
    Kind(coursework, 320, 10),
    Kind(with_strangers, 1000, 3),
    Kind(tiny, 400, 0.5),
    Kind(dominated, 560, 2.5),
    Kind(large, 22, 8),
    Kind(from_pan, 2, 2.5),
    Kind(pan_problems, 1, 5),
    Kind(rare_genres, 200, 4),
    Kind(desks, 200, 1.2, ranks=False),
    Kind(set_tasks, 150, 3, ranks=False),
)
