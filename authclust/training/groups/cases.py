"""Which cases the model is fitted on. Their mix is its prior about any new one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from authclust.linking.groups.scoring import MOST_FITTED
from authclust.linking.style.tokens import MOST_CHARACTERS
from authclust.training.augmentation import diluted, edited, with_topics
from authclust.training.sampling import Pool, Sampler
from authclust.training.sources import Sources

_QUESTIONS = 18
"""About so many questioned texts of a case are by its groups' authors, and as many are not."""


@dataclass(frozen=True)
class Case:
    kind: str
    groups: Pool
    authors: list[int]
    questioned: list[str]
    writers: list[int]
    """For each questioned text, its author's only group, or -1."""
    background: list[str]


def cases(sources: Sources, sampler: Sampler) -> Iterator[Case]:
    blogs, news, between = sources.blogs, sources.news, sampler.between
    for _ in range(400):
        yield draw("blogs", [blogs], round(between(1, 30)), between(1.5, 16), sampler)
    for _ in range(160):
        yield draw("news", [news], round(between(1, 14)), between(1.5, 12), sampler)
    for turn in range(100):
        pools = [blogs, news] if turn % 3 else [news, blogs]
        yield draw("two genres", pools, round(between(3, 14)), between(2, 10), sampler)
    prolific = [[by_topic(texts) for texts in pool if len(texts) >= 50] for pool in (blogs, news)]
    for turn in range(260):
        parts = round(between(2, 7)) * (1 if turn % 2 else 2)
        foreign = sampler.random.uniform(0.4, 0.95) if sampler.chance(0.7) else 0
        pool = _blended(prolific[turn % 2], foreign, sampler)
        pool = [_joined(texts, parts) for texts in pool]
        case = draw("long", [pool], round(between(2, 9)), between(3, 14), sampler)
        yield _unquestioned(case) if foreign else case
    for turn in range(160):
        pool = _blended(prolific[turn % 2], sampler.random.uniform(0.3, 0.85), sampler)
        yield _unquestioned(draw("alike", [pool], round(between(2, 12)), between(3, 16), sampler))
    for _ in range(36):
        yield draw("many", [blogs], round(between(40, 300)), between(1.5, 8), sampler)
    for size in (400, 600, 700, MOST_FITTED):
        yield draw("very many", [blogs], size, between(2, 7), sampler)
    for problem in sources.pan:
        repeaters = sum(len(texts) > 1 for texts in problem.pool)
        for _ in range(4 if problem.suite == "pan16-train" else 1):
            if repeaters >= 3:
                size = round(between(max(repeaters / 3, 2), repeaters * 0.8))
                yield draw(problem.suite, [problem.pool], size, between(2, 5), sampler)
    for _ in range(200):
        pool = _repetitive(sampler.corpus(blogs, [round(between(1, 6))] * 45), sampler)
        yield draw("repetitive", [pool], round(between(3, 24)), between(2, 9), sampler)


def draw(kind: str, pools: Sequence[Pool], count: int, size: float, sampler: Sampler) -> Case:
    """About `count` groups of about `size` texts. With two pools, a few are of the second."""
    random, spread = sampler.random, sampler.random.choice([0, 0.4, 0.9])
    accounts = _accounts(count, sampler)
    sizes = [
        np.clip(np.rint(size * np.exp(random.normal(0, spread, own))), 1, 40).astype(int)
        for own in accounts
    ]
    asked = min(-(-_QUESTIONS // len(sizes)), 4)
    wanted = [int(own.sum()) + asked for own in sizes]
    wanted += [1] * int(random.choice([0, round(sampler.between(8, 100))], p=[0.7, 0.3]))
    known = len(wanted)
    wanted += [2] * min(_QUESTIONS // 2, asked * len(sizes))
    authors = _authors(pools, wanted, known, sampler)
    authors = _distorted(authors if kind == "long" else _cut(authors, sampler), pools[0], sampler)

    case, apart = Case(kind, [], [], [], [], []), random.random() < 0.5
    groups: list[list[str]] = []
    for author, (texts, own) in enumerate(zip(authors, sizes, strict=False)):
        texts = by_topic(texts) if apart else list(texts)
        held = min(asked, len(texts) // 2)
        if held and len(own) == 1 and random.random() * len(sizes) < 2 * _QUESTIONS:
            case.questioned.extend(texts[-held:])
            case.writers.extend([len(groups)] * held)
            del texts[-held:]
        for end, length in zip(np.cumsum(own), own, strict=True):
            if group := texts[end - length : end]:
                groups.append(group)
                case.authors.append(author)
    case.background.extend(text for texts in authors[len(sizes) : known] for text in texts)
    strangers = [text for texts in authors[known:] for text in texts]
    questioned = [*case.questioned, *strangers]
    if random.random() < 0.25:
        questioned = list(sampler.shortened([questioned], sampler.between(20, 200), spread=0.5)[0])
    if random.random() < 0.15:
        # Each account has subjects of its own, whoever runs it.
        groups = list(map(list, with_topics(groups, pools[0], sampler, run=40)))
    writers = case.writers + [-1] * len(strangers)
    return Case(kind, groups, case.authors, questioned, writers, case.background)


def _accounts(count: int, sampler: Sampler) -> list[int]:
    """How many groups each author has."""
    random = sampler.random
    share = 0 if random.random() < 0.25 else sampler.between(min(3 / count, 0.4), 0.7) ** 1.3
    further = random.geometric(random.uniform(0.4, 1), count) * (random.random(count) < share)
    ends = np.minimum(np.cumsum(1 + further), count)
    return [own for own in np.diff(ends, prepend=0).tolist() if own]


def _authors(pools: Sequence[Pool], wanted: list[int], known: int, sampler: Sampler) -> Pool:
    """A different author for each number of texts, or no texts once the pool has run out."""
    random, second = sampler.random, np.zeros(len(wanted), bool)
    if len(pools) > 1:
        second = random.random(len(wanted)) < np.where(np.arange(len(wanted)) < known, 0.25, 0.5)
    authors: list[Sequence[str]] = [[] for _ in wanted]
    for pool, places in zip(pools, (np.flatnonzero(~second), np.flatnonzero(second)), strict=False):
        # Strangers come before reference texts where authors are few.
        ordered = sorted(places.tolist(), key=lambda place: -wanted[place])
        for place, texts in zip(
            ordered, sampler.corpus(pool, [wanted[place] for place in ordered]), strict=False
        ):
            authors[place] = texts
    return authors


def _cut(authors: Pool, sampler: Sampler) -> Pool:
    chance = sampler.random.random()
    if chance > 0.6 and sum(map(len, authors)) < 300:
        return authors
    words = sampler.between(20, 200) if chance < 0.3 else sampler.between(200, 600)
    return sampler.shortened(authors, words, spread=sampler.random.choice([0, 0.5]))


def _distorted(authors: Pool, pool: Pool, sampler: Sampler) -> Pool:
    chances = sampler.random.random(3)
    if chances[0] < 0.12:
        authors = diluted(authors, pool, sampler)
    if chances[1] < 0.3:
        authors = with_topics(authors, pool, sampler)
    return edited(authors) if chances[2] < 0.25 else authors


def by_topic(texts: Sequence[str]) -> list[str]:
    """One author's texts along their main axis of vocabulary, so that the two ends differ most,
    as two accounts do, or a suspect's known texts and a letter."""
    if len(texts) < 3:
        return list(texts)
    bags = [set(re.findall(r"\w{5,}", text.lower())) for text in texts]
    holders = Counter(word for bag in bags for word in bag)
    columns = {word: at for at, word in enumerate(sorted(w for w in holders if holders[w] > 1))}
    rows = np.zeros((len(bags), len(columns)))
    for row, bag in zip(rows, bags, strict=True):
        row[[columns[word] for word in bag if word in columns]] = (len(bag) + 1) ** -0.5
    rows -= rows.mean(axis=0)
    axis = np.linalg.eigh(rows @ rows.T)[1][:, -1]
    return [texts[at] for at in np.argsort(axis * np.copysign(1, axis[0]), kind="stable")]


def _blended(pool: Pool, share: float, sampler: Sampler) -> Pool:
    """That share of everyone's texts change hands, so that authors differ as little as trained
    writers on one subject do. Otherwise, groups that are hard to tell apart pass for one person."""
    texts = [text for own in pool for text in own]
    moved = np.flatnonzero(sampler.random.random(len(texts)) < share)
    order = np.arange(len(texts))
    order[moved] = sampler.random.permutation(moved)
    ends = np.cumsum([len(own) for own in pool])
    return [[texts[at] for at in own] for own in np.split(order, ends[:-1])]


def _repetitive(pool: Pool, sampler: Sampler) -> Pool:
    """Writers who say the same things again and again, as spammers and campaigners do."""
    run, length, stock = (round(sampler.between(*ends)) for ends in ((1, 5), (80, 300), (80, 1500)))
    authors = []
    for texts in pool:
        words = " ".join(texts).split()[:stock]
        starts = sampler.random.integers(len(words), size=(24, length // run)).tolist()
        authors.append([" ".join(" ".join(words[at : at + run]) for at in own) for own in starts])
    return authors


def _unquestioned(case: Case) -> Case:
    """Blending leaves a group its author, but a single text may now be anyone's."""
    return replace(case, writers=[-1] * len(case.writers))


def _joined(texts: Sequence[str], parts: int) -> list[str]:
    """Long texts, each of so many neighbours, which are near in topic."""
    starts = range(0, len(texts) - parts + 1, parts)
    return [" ".join(texts[at : at + parts])[:MOST_CHARACTERS] for at in starts]
