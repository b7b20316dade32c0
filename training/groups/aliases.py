"""Fit the weights of behaviour.

The corpora are drawn from the accounts of the fitting authors whom the encoder has not seen. On a
mailing list, a person's two accounts are two addresses that they really used. Elsewhere one
writer's posts are split by time or by thread.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Self

import numpy as np
from scipy import optimize, special

from authclust.linking.groups.behaviour import KINDS, SPAN, Behaviour, in_order
from authclust.linking.groups.calibrating import Weights, sampled, shift_likelihoods, split_trials
from authclust.linking.groups.comparing import accounts_of, by_size
from authclust.linking.groups.profiles import Profiles
from authclust.linking.groups.reading import Reading
from authclust.linking.groups.scoring import StyleScorer
from authclust.linking.groups.traits import MAILER, ZONE
from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Float32Array, Floats
from training.parallel import in_parallel
from training.sources import Post, Sources

Account = list[Text]
Person = list[Account]

_TABLES = (
    *("r-lists", "python-dev", "reddit", "reddit-college", "forum-urho3d"),
    *("gitter", "irc-ubuntu", "reviews-amazon"),
)
_DRAWS = ((1, 0.33), (1, 0.25), (1, 0.05), (1, 0), (0.25, 0.2), (0.16, 0), (0.05, 0.1))
"""For each corpus of a source, its share of the people, and the share with two accounts."""
_FEWEST_POSTS, _MOST_PEOPLE = 3, 350
_STRANGERS = 1_500
"""About so many of a corpus's easy pairs stand for all of them."""
_PENALTY = 0.1
_LEAST_WEIGHTS = (0.15, 0.15, 0.15, 0, 0, 0)
"""These keep a trait's ratio rising with its agreement, so that a rarer value weighs more."""
_TRUSTS, _SPREADS, _OVERLAPS = (0.25, 0.5, 1), (1, 1.5, 2), (0, 0.15, 0.3, 0.45, 0.6)


@dataclass(frozen=True)
class Example:
    """A weighted sample of one corpus's pairs, and what calibrating on that corpus would see."""

    logits: Floats
    measures: Float32Array
    same: BoolArray
    weights: Floats
    sample: Float32Array
    likelihoods: Floats

    @classmethod
    def of(cls, people: Sequence[Person], seed: int) -> Self:
        authors = np.repeat(np.arange(len(people)), [*map(len, people)])
        texts, _ = by_size(Reading.of([account for own in people for account in own]).texts)
        profiles = Profiles.fit(texts)
        assert profiles is not None
        style, accounts = StyleScorer.of(profiles), accounts_of(texts, profiles)
        pairs, behaviour = style.candidates(None), Behaviour.fit(accounts)
        logits, authors = style.logits(pairs, rank_since=0), authors[profiles.positions]
        same = authors[pairs.first] == authors[pairs.second]
        chances = np.minimum(same + _STRANGERS / len(same) + 5 * special.expit(logits) ** 0.5, 1)
        kept = np.random.default_rng(seed).random(len(same)) < chances
        return cls(
            logits[kept],
            behaviour.measures(pairs.first[kept], pairs.second[kept]),
            same[kept],
            1 / chances[kept] / np.sqrt(same.sum() + 3),
            sampled(behaviour),
            shift_likelihoods(logits, style.sizes(pairs), *split_trials(style, accounts)),
        )

    def loss(self, weights: Weights) -> float:
        ratios = weights.log_ratios(self.measures) - weights.offsets(self.sample)
        logits = self.logits + weights.shift(self.likelihoods) + np.nansum(ratios, axis=1)
        return float(self.weights @ np.logaddexp(0, np.where(self.same, -logits, logits)))


def fit_behaviour(sources: Sources, random: np.random.Generator) -> Weights:
    seeds = iter(random.integers(1 << 30, size=1_000).tolist())
    posts = [*(sources.posts[name] for name in _TABLES), *sources.mailboxes.values()]
    corpora = (
        drawn(people, max(round(min(len(people), _MOST_PEOPLE) * part), 12), share, next(seeds))
        for people in map(_people, posts)
        for part, share in _DRAWS
    )
    return fitted(in_parallel([partial(Example.of, own, next(seeds)) for own in corpora]))


def _people(posts: Iterable[Post]) -> list[Person]:
    people = defaultdict[str, defaultdict[object, Account]](lambda: defaultdict(list))
    for post in posts:
        people[post.author][post.address].append(Text(post.text, activity=post.activity))
    found = (
        [in_order(a) for a in own.values() if len(a) >= _FEWEST_POSTS] for own in people.values()
    )
    return [*filter(None, found)]


def drawn(people: Sequence[Person], size: int, share: float, seed: int) -> list[Person]:
    """Draw so many people, of whom about `share` have two accounts."""
    random, real = np.random.default_rng(seed), sum(len(own) > 1 for own in people) > 20

    def some(posts: Account) -> Account:
        count = random.integers(_FEWEST_POSTS, 26) if random.random() < 0.7 else 60
        return [posts[at] for at in sorted(random.permutation(len(posts))[:count])]

    def split(posts: Account) -> Person:
        if random.random() < 0.5:
            turns = defaultdict[str, float](random.random)
            posts = sorted(posts, key=lambda post: turns[post.activity.thread or post.text])
        cut = random.integers(_FEWEST_POSTS, len(posts) - _FEWEST_POSTS + 1)
        return [posts[:cut], posts[cut:]]

    shuffled = [people[at] for at in random.permutation(len(people))]
    able = [own for own in shuffled if (len(own) > 1 if real else len(own[0]) >= 2 * _FEWEST_POSTS)]
    twice = able[: round(size * share)]
    once = [own for own in shuffled if not any(own is other for other in twice)]
    chosen = [[own[at] for at in random.permutation(len(own))] for own in twice + once][:size]
    accounts = [own[:2] if real else split(own[0]) for own in chosen[: len(twice)]]
    return [[*map(some, own)] for own in accounts + [own[:1] for own in chosen[len(twice) :]]]


def fitted(examples: Sequence[Example]) -> Weights:
    """Fit the measures' weights with a free intercept for each corpus, and then the rest."""
    labelled = [own for own in examples if own.same.sum() > 2]
    corpus = np.repeat(np.arange(len(labelled)), [len(own.same) for own in labelled])
    logits, measures, same, counts = (
        np.concatenate([getattr(own, name) for own in labelled])
        for name in ("logits", "measures", "same", "weights")
    )
    shape, size = measures.shape[1:], measures[0].size
    # The offsets follow the weights. Centred measures take up most of that, so few turns will do.
    means = np.array([np.ma.masked_invalid(own.sample).mean(axis=0).filled(0) for own in labelled])
    rows = np.nan_to_num(measures - means[corpus]).reshape(len(same), size)
    penalties = np.append(np.full(size, _PENALTY), np.full(len(labelled), _PENALTY / 10))
    lowest = np.where(np.array(KINDS)[:, None] == SPAN, -np.inf, _LEAST_WEIGHTS)
    bounds = optimize.Bounds(np.append(lowest, np.full(len(labelled), -np.inf)))

    def loss(values: Floats, start: Floats) -> tuple[float, Floats]:
        own = start + rows @ values[:size] + values[size:][corpus]
        errors = counts * (special.expit(own) - same)
        total = counts @ np.logaddexp(0, np.where(same, -own, own)) + penalties @ values**2
        return total, np.append(errors @ rows, np.bincount(corpus, errors)) + 2 * penalties * values

    values, weights = (
        np.zeros(len(penalties)),
        Weights(np.zeros(shape), trust=0, spread=1, overlap=0),
    )
    for _ in range(4):
        offsets = [weights.offsets(own.sample) for own in labelled] - weights.log_ratios(means)
        start = logits - np.nansum(np.where(np.isnan(measures[..., 0]), 0, offsets[corpus]), axis=1)
        values = optimize.minimize(loss, values, (start,), "L-BFGS-B", jac=True, bounds=bounds).x
        weights = replace(weights, measures=values[:size].reshape(shape).copy())
    # No fitting mail names its program. Like a time zone, that is a setting of the sender's.
    weights.measures[KINDS.index(MAILER)] = weights.measures[KINDS.index(ZONE)]
    tried = (Weights(weights.measures, *own) for own in product(_TRUSTS, _SPREADS, _OVERLAPS))
    return min(tried, key=lambda own: sum(example.loss(own) for example in examples))
