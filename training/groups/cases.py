"""The cases that the group model is fitted on. Their mix is its prior about any new case.

A case has groups, some of which share an author, questioned texts and perhaps reference texts.
No fitting author writes in two genres, so a change of genre is simulated: see `augmentation`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from authclust.linking.groups.scoring import MOST_FITTED
from authclust.linking.spec import FEW_WORDS
from authclust.linking.style.tokens import MOST_CHARACTERS
from authclust.tuning.sampling import Pool, Sampler
from training.augmentation import diluted, edited, in_genre, with_topics
from training.sources import GENRES, Post, Sources

_QUESTIONS = 14
"""About so many questioned texts of a case are by its groups' authors, and as many are not."""
_GENRE_OF = {source: genre for genre, sources in GENRES.items() for source in sources}
_GENRE_OF |= {"lesswrong": "blogs", "sms-en": "sms", "enron-pan11": "office mail"}


class Group(NamedTuple):
    texts: Sequence[str]
    author: int
    source: str


class Question(NamedTuple):
    text: str
    writer: int
    """The position of its author's only group, or -1 if its author has none."""
    source: str
    simulated: bool = False
    """Whether it was moved from its source into another genre."""


@dataclass(frozen=True)
class Case:
    kind: str
    groups: list[Group]
    questions: list[Question]
    background: Sequence[str] = field(default_factory=list)
    background_source: str = ""


def genre_of(source: str) -> str:
    return _GENRE_OF.get(source, source)


class Community:
    """The posts of one source, by author and in order of date, with one post to a thread."""

    def __init__(self, posts: Sequence[Post]) -> None:
        authors: dict[str, dict[object, Post]] = defaultdict(dict)
        for post in sorted(posts, key=lambda post: (post.date or "", post.text)):
            authors[post.author].setdefault(post.thread or post.text, post)
        self._authors = [list(authors[name].values()) for name in sorted(authors)]
        if np.median([len(post.text.split()) for post in posts]) < FEW_WORDS:
            # Single messages are too short to question, so they are taken a few at a time.
            self._authors = [
                [
                    own[at]._replace(text=text)
                    for at, text in enumerate(_joined([p.text for p in own], 5))
                ]
                for own in self._authors
            ]
        self.pool: Pool = [[post.text for post in own] for own in self._authors]

    def neighbours(self, count: int, sampler: Sampler) -> Pool:
        """Return authors who may share a list or room, and a period, as a real case's often do."""
        own = self._authors[sampler.random.integers(len(self._authors))]
        seed = own[sampler.random.integers(len(own))]
        authors = [[post for post in own if post.topic == seed.topic] for own in self._authors]
        authors = [own for own in authors if own]
        if len(authors) < count or sampler.chance(0.4):
            authors = self._authors
        if seed.date and sampler.chance(0.4):
            authors = sorted(authors, key=lambda own: own[len(own) // 2].date or "")
            start = sampler.random.integers(max(len(authors) - 2 * count, 0) + 1)
            authors = authors[start : start + 2 * count]
        return [[post.text for post in own] for own in authors]


def split(sources: Sources) -> tuple[Sources, Sources]:
    """Hold out every fifth author of each source. PAN's problems share authors, and all stay."""
    held_out = {
        name: set(sorted({post.author for post in posts})[::5])
        for name, posts in sources.posts.items()
    }

    def part(held: bool) -> Sources:
        blogs, news = (
            [texts for at, texts in enumerate(pool) if (at % 5 == 0) == held]
            for pool in (sources.blogs, sources.news)
        )
        posts = {
            name: [post for post in own if (post.author in held_out[name]) == held]
            for name, own in sources.posts.items()
        }
        return replace(
            sources, blogs=blogs, news=news, pan=[] if held else sources.pan, posts=posts
        )

    return part(False), part(True)


def cases(sources: Sources, sampler: Sampler, *, scale: float = 1) -> Iterator[Case]:
    """Yield about 2,000 cases times `scale`, each kind in turn."""
    communities = {name: Community(posts) for name, posts in sources.posts.items() if posts}
    pools = {"blogs": sources.blogs, "news": sources.news} | {
        n: f.pool for n, f in communities.items()
    }
    between, random = sampler.between, sampler.random
    prolific = {
        name: [by_topic(texts) for texts in pools[name] if len(texts) >= 45]
        for name in ("blogs", "news", "lesswrong")
    }

    def source(*, unlike: str = "") -> str:
        """A source with more authors comes more often, though less than in proportion."""
        names = [name for name in pools if genre_of(name) != genre_of(unlike)]
        shares = np.array([min(len(pools[name]), 600) ** 0.5 for name in names])
        return names[random.choice(len(names), p=shares / shares.sum())]

    def plain(name: str, count: float, kind: str = "", references: float = 0.3) -> Case:
        count = min(round(count), max(len(pools[name]) * 2 // 3, 1))
        pool = (
            communities[name].neighbours(count + 12, sampler)
            if name in communities
            else pools[name]
        )
        size = (
            between(2, 9) if count > 40 else between(1.5, 12 if name in ("blogs", "news") else 20)
        )
        return draw(kind or genre_of(name), name, pool, count, size, sampler, references=references)

    def two_sources() -> Case:
        first = source()
        second = source(unlike=first) if sampler.chance(0.7) else source()
        many = plain(first, between(1.5, 14), "two sources")
        few = plain(second, 1 if sampler.chance(0.5) else between(1, 8))
        return many if first == second else merged(many, few, sampler)

    def odd_one_out() -> Case:
        """One candidate is known from another genre than the rest, often one with a house style."""
        name = "news" if sampler.chance(0.6) else source()
        rest = "blogs" if genre_of(name) != "blogs" and sampler.chance(0.5) else source(unlike=name)
        many = plain(rest, between(2, 12), "odd one out", references=0)
        return merged(many, plain(name, 1, references=0), sampler)

    def two_registers() -> Case:
        """Some writers of one source are moved into another genre, with all their texts."""
        name = "blogs" if sampler.chance(0.3) else source()
        pool = [pools[name][at] for at in random.permutation(len(pools[name]))]
        size, counts = between(2, 8), random.permutation([between(1, 1.8), between(1.5, 8)])
        one, other = (
            draw("two registers", name, pool[half::2], round(count), size, sampler, references=0.15)
            for half, count in enumerate(counts)
        )
        move = in_genre(pools[source(unlike=name)], sampler, kept=random.uniform(0.5, 1))
        return merged(one, _moved(other, move, f"{name}, moved"), sampler)

    def across_genres() -> Case:
        name = "blogs" if sampler.chance(0.2) else source()
        case = plain(name, between(1, 12), "across genres", references=0.5)
        other = plain(target := source(unlike=name), 1, references=0.2)
        move = in_genre(pools[target], sampler, kept=random.uniform(0.4, 1))
        strangers = [one for one in other.questions if one.writer < 0][: _QUESTIONS // 3]
        moved = [one._replace(text=move(one.text), simulated=True) for one in case.questions]
        case = replace(case, questions=[*case.questions[::2], *moved, *strangers])
        if other.background:
            return replace(case, background=other.background, background_source=target)
        background = list(map(move, case.background))
        return replace(case, background=background, background_source=f"{name}, moved")

    def long(*, sizes: tuple[int, int] = (3, 12), most: int = 6) -> Case:
        name = ("blogs", "news", "lesswrong")[random.choice(3, p=(0.45, 0.35, 0.2))]
        parts = 1 if name == "lesswrong" else round(between(2, 5)) * (2 if name == "blogs" else 1)
        foreign = random.uniform(0.2, 0.85) if parts > 3 and sampler.chance(0.7) else 0
        pool = [_joined(texts, parts) for texts in _blended(prolific[name], foreign, sampler)]
        count, size = round(between(2, most)), between(*sizes)
        return draw("long", name, pool, count, size, sampler, cut=False, references=0.1)

    def alike() -> Case:
        name = "blogs" if sampler.chance(0.5) else "news"
        pool = _blended(prolific[name], random.uniform(0.3, 0.85), sampler)
        case = draw("alike", name, pool, round(between(2, 12)), between(3, 16), sampler)
        # Blending leaves a group its author, but a single text may now be anybody's.
        return replace(case, questions=[])

    def repetitive() -> Case:
        pool = _repetitive(sampler.corpus(sources.blogs, [round(between(1, 6))] * 45), sampler)
        return draw("repetitive", "blogs", pool, round(between(3, 24)), between(2, 9), sampler)

    def accounts() -> Case:
        """A whole community's accounts, of which a few have one writer."""
        name = large[random.integers(len(large))]
        count = min(round(between(80, 400)), len(pools[name]) * 9 // 10)
        case = draw(
            "accounts", name, pools[name], count, between(3, 9), sampler, references=0, sparse=True
        )
        return replace(case, questions=[])

    def pan() -> Case:
        problem = repeated[random.integers(len(repeated))]
        repeaters = sum(len(texts) > 1 for texts in problem.pool)
        count = round(between(max(repeaters / 3, 2), repeaters * 0.8))
        return draw(problem.suite, problem.suite, problem.pool, count, between(2, 5), sampler)

    large = [name for name in pools if len(pools[name]) >= min(60 * scale, len(sources.blogs))]
    repeated = [one for one in sources.pan if sum(len(texts) > 1 for texts in one.pool) >= 3]
    mix: Sequence[tuple[int, Callable[[], Case]]] = (
        (550, lambda: plain(source(), between(1, 32))),
        (170, two_sources),
        (200, two_registers),
        (230, across_genres),
        (110, long),
        (40, alike),
        (70, repetitive),
        (110 * bool(repeated), pan),
        (90, lambda: plain(source(), between(40, 400), "many")),
        (2, lambda: plain("blogs", random.uniform(600, MOST_FITTED), "very many")),
        (100, lambda: long(sizes=(10, 26), most=4)),
        (160, accounts),
        (170, odd_one_out),
    )
    for count, make in mix:
        yield from (make() for _ in range(round(count * scale)))


def draw(
    kind: str,
    source: str,
    pool: Pool,
    count: int,
    size: float,
    sampler: Sampler,
    *,
    cut: bool = True,
    references: float = 0.3,
    sparse: bool = False,
) -> Case:
    """Draw about `count` groups of about `size` texts from a pool that is in order of date.

    `references` is the chance that the case has reference texts. In a `sparse` case, a few authors
    have two groups and the rest have one.
    """
    random, spread = sampler.random, sampler.random.choice([0, 0.4, 0.9])
    sizes = [
        np.clip(np.rint(size * np.exp(random.normal(0, spread, own))), 1, 50).astype(int)
        for own in _accounts(count, sampler, sparse=sparse)
    ]
    asked = min(-(-_QUESTIONS // len(sizes)), 4)
    wanted = [(int(own[0]), int(own[1:].sum()) or asked) for own in sizes]
    # Strangers are drawn like candidates, or a prolific writer's manner would pass for evidence.
    strangers = min(_QUESTIONS // 2, asked * len(sizes), max(len(pool) - len(sizes), 0))
    wanted += [wanted[at] for at in random.integers(len(sizes), size=strangers)]
    background = round(sampler.between(4, 80)) if sampler.chance(references) else 0
    each = int(random.choice([1, 1, 3, 6]))
    wanted += [(each, 0)] * -(-background // each)
    authors = _authors(pool, wanted, len(sizes) + strangers, sampler)
    authors[len(sizes) :] = [
        texts[-2:] if at < strangers else texts for at, texts in enumerate(authors[len(sizes) :])
    ]
    drawn = _distorted(_cut(authors, sampler) if cut else authors, pool, sampler)

    groups, questions = list[Group](), list[Question]()
    by_subject = source in ("blogs", "news") and sampler.chance(0.5)
    for author, (texts, own) in enumerate(zip(drawn, sizes, strict=False)):
        texts = by_topic(texts) if by_subject else list(texts)
        held = min(asked, len(texts) // 2)
        if held and len(own) == 1 and random.random() * len(sizes) < 2 * _QUESTIONS:
            questions += [Question(text, len(groups), source) for text in texts[-held:]]
            del texts[-held:]
        ends = np.rint(np.cumsum(own) * min(len(texts) / own.sum(), 1)).astype(int)
        parts = (texts[start:end] for start, end in zip([0, *ends], ends, strict=False))
        groups += [Group(part, author, source) for part in parts if part]
    others = drawn[len(sizes) :]
    questions += [Question(text, -1, source) for texts in others[:strangers] for text in texts]
    if sampler.chance(0.15):
        [short] = sampler.shortened([[one.text for one in questions]], sampler.between(20, 200))
        questions = [one._replace(text=text) for one, text in zip(questions, short, strict=True)]
    elif sampler.chance(0.12):
        questions = _together(questions)
    if sampler.chance(0.1):
        # Each account has subjects of its own, whoever runs it.
        steered = with_topics([group.texts for group in groups], pool, sampler, run=50)
        groups = [group._replace(texts=own) for group, own in zip(groups, steered, strict=True)]
    return Case(kind, groups, questions, [t for own in others[strangers:] for t in own], source)


def merged(one: Case, other: Case, sampler: Sampler) -> Case:
    """Join two cases that have no author in common. One of them gives the reference texts."""
    authors, groups = 1 + max((group.author for group in one.groups), default=0), len(one.groups)
    return replace(
        one if sampler.chance(0.4) else other,
        kind=one.kind,
        groups=[*one.groups, *(g._replace(author=g.author + authors) for g in other.groups)],
        questions=[
            *one.questions,
            *(q._replace(writer=q.writer + groups * (q.writer >= 0)) for q in other.questions),
        ],
    )


def by_topic(texts: Sequence[str]) -> list[str]:
    """Order one author's texts along their main axis of vocabulary, so that the two ends differ
    most, as two accounts do, or a suspect's known texts and a letter."""
    if len(texts) < 3:
        return list(texts)
    bags = [set(re.findall(r"\w{5,}", text[:3000].lower())) for text in texts]
    holders = Counter(word for bag in bags for word in bag)
    columns = {word: at for at, word in enumerate(sorted(w for w in holders if holders[w] > 1))}
    rows = np.zeros((len(bags), len(columns)))
    for row, bag in zip(rows, bags, strict=True):
        row[[columns[word] for word in bag if word in columns]] = (len(bag) + 1) ** -0.5
    rows -= rows.mean(axis=0)
    axis = np.linalg.eigh(rows @ rows.T)[1][:, -1]
    return [texts[at] for at in np.argsort(axis * np.copysign(1, axis[0]), kind="stable")]


def _accounts(count: int, sampler: Sampler, *, sparse: bool) -> list[int]:
    """Return how many groups each author has."""
    random = sampler.random
    share = 0 if random.random() < 0.25 else sampler.between(min(3 / count, 0.4), 0.7) ** 1.3
    further = random.geometric(random.uniform(0.4, 1), count) * (random.random(count) < share)
    if sparse:
        further = (random.random(count) < sampler.between(0.02, 0.2)).astype(int)
    ends = np.minimum(np.cumsum(1 + further), count)
    return [own for own in np.diff(ends, prepend=0).tolist() if own]


def _authors(
    pool: Pool, wanted: list[tuple[int, int]], first: int, sampler: Sampler
) -> list[Sequence[str]]:
    """Give each wish for early and late texts a different author, or none once the pool runs out.

    The `first` so many choose first. The texts are spread at random over the author's time, or
    are consecutive, or come from its two ends.
    """
    random, authors = sampler.random, list[Sequence[str]]([[]] * len(wanted))
    order, manner = random.permutation(len(pool)), random.choice(3, p=(0.35, 0.15, 0.5))
    left = np.array([len(pool[author]) for author in order])
    for place in [*random.permutation(first), *range(first, len(wanted))][: len(pool)]:
        early, late = wanted[place]
        chosen = int(np.argmax(np.minimum(left, early + late)))
        texts, left[chosen] = pool[order[chosen]][:: random.choice((-1, 1))], 0
        size, at = min(early + late, len(texts)), np.arange(len(texts))
        if manner == 0:
            at = random.permutation(at)[:size]
        elif manner == 1:
            at = at[random.integers(len(texts) - size + 1) :][:size]
        else:
            early = size * early // (early + late)
            at = np.append(at[:early], at[len(texts) - size + early :])
        authors[place] = [texts[one] for one in at.tolist()]
    return authors


def _cut(authors: Pool, sampler: Sampler) -> Pool:
    chance = sampler.random.random()
    if chance > 0.6 and sum(map(len, authors)) < 200:
        return authors
    words = sampler.between(20, 200) if chance < 0.2 else sampler.between(200, 500)
    return sampler.shortened(authors, words, spread=sampler.random.choice([0, 0.5]))


def _distorted(authors: Pool, pool: Pool, sampler: Sampler) -> Pool:
    chances = sampler.random.random(3)
    if chances[0] < 0.08:
        authors = diluted(authors, pool, sampler)
    if chances[1] < 0.2:
        authors = with_topics(authors, pool, sampler)
    return edited(authors) if chances[2] < 0.15 else authors


def _together(questions: Sequence[Question]) -> list[Question]:
    """Join each writer's questioned texts in twos, as a user may do with several letters."""
    pairs = zip(questions[::2], questions[1::2], strict=False)
    return [a._replace(text=f"{a.text} {b.text}") for a, b in pairs if a.writer == b.writer]


def _moved(case: Case, move: Callable[[str], str], source: str) -> Case:
    return Case(
        case.kind,
        [Group(list(map(move, group.texts)), group.author, source) for group in case.groups],
        [Question(move(one.text), one.writer, source) for one in case.questions],
        list(map(move, case.background)),
        source,
    )


def _blended(pool: Pool, share: float, sampler: Sampler) -> Pool:
    """Let that share of everybody's texts change hands, so that authors differ as little as trained
    writers on one subject do. Otherwise, groups that are hard to tell apart pass for one person."""
    texts = [text for own in pool for text in own]
    moved = np.flatnonzero(sampler.random.random(len(texts)) < share)
    order = np.arange(len(texts))
    order[moved] = sampler.random.permutation(moved)
    ends = np.cumsum([len(own) for own in pool])
    return [[texts[at] for at in own] for own in np.split(order, ends[:-1])]


def _repetitive(pool: Pool, sampler: Sampler) -> Pool:
    """Make writers who say the same things again and again, as spammers and campaigners do."""
    run, length, stock = (round(sampler.between(*ends)) for ends in ((1, 5), (80, 300), (80, 1500)))
    authors = []
    for texts in pool:
        words = " ".join(texts).split()[:stock]
        starts = sampler.random.integers(len(words), size=(24, length // run)).tolist()
        authors.append([" ".join(" ".join(words[at : at + run]) for at in own) for own in starts])
    return authors


def _joined(texts: Sequence[str], parts: int) -> list[str]:
    """Make long texts, each of so many neighbours, which are near in topic."""
    starts = range(0, len(texts) - parts + 1, parts)
    return [" ".join(texts[at : at + parts])[:MOST_CHARACTERS] for at in starts]
