"""How far two accounts agree in behaviour: when, where and with what they post, and how they sign.

For each of the `TRAITS`, an account has a distribution of values. A second account of its owner is
taken to draw from a mixture of that and the corpus's distribution, and a stranger from the corpus's
alone. The mean log ratio of the two is the agreement. So a value weighs by how rare it is here, as
in Splink's term-frequency adjustment. The mixture's weight is the trait's persistence: how well the
accounts' earlier posts predict their own later ones in this corpus.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import Self

import numpy as np

from authclust.linking.compiled import Array, compiled_exactly
from authclust.linking.groups.reading import digest
from authclust.linking.groups.traits import CHANNELS, HOURS, THREADS, TRAITS
from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints

SPAN = "active span"
KINDS = (*TRAITS, SPAN)

Accounts = Sequence[Sequence[Text]]

_MOST_POSTS, _MOST_SPLIT = 200, 400
"""So many of an account's posts are read, and so many accounts show the persistence."""
_PERSISTENCES = np.linspace(0, 0.9, 19)
# A field mirrors how the data was gathered if it never varies within so many of the accounts.
_NEARLY_ALL = 0.95
_KIND_SHIFT = 32
_DAY = 86_400


@dataclass(frozen=True)
class Distributions:
    """Each account's values, as sparse rows. A key is a trait's number and the hash of a value."""

    offsets: Ints
    keys: Ints
    shares: Floats
    posts: Ints
    """How many posts showed each trait, of shape (n_accounts, n_traits)."""

    @classmethod
    def of(cls, accounts: Accounts) -> Self:
        rows = [_values(posts) for posts in accounts]
        entries = [entry for values, _ in rows for entry in sorted(values.items())]
        return cls(
            np.cumsum([0, *(len(values) for values, _ in rows)]),
            np.array([key for key, _ in entries], np.int64),
            np.array([share for _, share in entries], float),
            np.array([posts for _, posts in rows], np.int64).reshape(-1, len(TRAITS)),
        )

    def joined(self, more: Self) -> Self:
        return type(self)(
            np.append(self.offsets, self.offsets[-1] + more.offsets[1:]),
            np.append(self.keys, more.keys),
            np.append(self.shares, more.shares),
            np.vstack((self.posts, more.posts)),
        )

    @property
    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self.posts)), np.diff(self.offsets))

    def usual(self, keys: Ints, present: BoolArray) -> Floats:
        """Return each key's mean share among the present accounts, which must have them all."""
        known, which = np.unique(self.keys, return_inverse=True)
        totals = np.bincount(which, self.shares * present[self.owners])
        holders = np.maximum((self.posts[present] > 0).sum(axis=0), 1)
        usual: Floats = totals[known.searchsorted(keys)] / holders[keys >> _KIND_SHIFT]
        return usual


@dataclass(frozen=True)
class Behaviour:
    """The accounts' behaviour, by the numbers of their profiles."""

    distributions: Distributions
    gains: Floats
    """For each entry, what the value adds to the log ratio, as of the account's arrival."""
    persistence: Floats
    """For each trait. At zero, the trait counts for nothing."""
    spans: Floats
    """The first and last time of each account, in seconds, or NaN."""
    times: Floats
    """All those times in order, as fitted. There are none if the spans count for nothing."""

    @classmethod
    def fit(cls, accounts: Accounts) -> Self:
        accounts = [*map(in_order, accounts)]
        found, spans = Distributions.of(accounts), _spans(accounts)
        persistence = _persistence(accounts, found)
        gains = _gains(found, found, np.ones(len(accounts), bool), persistence)
        times = np.zeros(0) if _one_period_each(accounts) else np.sort(spans[~np.isnan(spans)])
        return cls(found, gains, persistence, spans, times)

    def extended(self, accounts: Accounts, present: BoolArray) -> Self:
        """Add accounts. `present` says which of the earlier ones still count."""
        accounts = [*map(in_order, accounts)]
        new = Distributions.of(accounts)
        whole, present = self.distributions.joined(new), np.append(present, [True] * len(accounts))
        gains = _gains(new, whole, present.astype(bool), self.persistence)
        spans = np.vstack((self.spans, _spans(accounts)))
        return replace(self, distributions=whole, gains=np.append(self.gains, gains), spans=spans)

    def measures(self, first: Ints, second: Ints) -> Float32Array:
        """Describe each pair by each of `KINDS`, in the shape (n_pairs, n_kinds, n_measures).

        A kind that either account lacks has NaN. More of any measure but the span's is more alike.
        """
        own = self.distributions
        sums = _products(first, second, own.offsets, own.keys, own.shares, self.gains, len(TRAITS))
        agreement = (sums / 2 + np.log1p(-self.persistence)).astype(np.float32)
        posts = np.minimum(own.posts[first], own.posts[second])
        agreement[(posts == 0) | (self.persistence == 0)] = np.nan
        # Neighbours and colleagues share the rarest values too, so the last part grows slowly.
        rare = np.log1p(np.maximum(agreement - 1, 0))
        parts = np.minimum(agreement, 0), np.clip(agreement, 0, 1), rare
        # One post is a poor sample of an account, and twenty are about as good as any more.
        sureness = np.log(np.clip(posts, 1, 20), dtype=np.float32) / 3
        traits = np.stack([*parts, *(part * sureness for part in parts)], axis=-1)
        return np.concatenate((traits, self._span_measures(first, second)[:, None]), axis=1)

    def _span_measures(self, first: Ints, second: Ints) -> Float32Array:
        """Times are ranks among all the accounts' first and last, so a close fit is a rare one."""
        size = max(len(self.times), 1)
        ranks = sum(self.times.searchsorted(self.spans, side) for side in ("left", "right")) / 2
        ranks = np.where(np.isnan(self.spans) | (size == 1), np.nan, ranks / size)
        one, other = ranks[first], ranks[second]
        (start, end), (later_start, later_end) = np.minimum(one, other).T, np.maximum(one, other).T
        gap = later_start - end

        def nearness(distance: Floats) -> Floats:
            return -np.log(np.abs(distance) + 0.01 + 2 / size)

        apart = np.heaviside(gap, 0)
        columns = (
            *(apart, np.maximum(gap, 0), nearness(gap) * apart, nearness(gap) * (1 - apart)),
            nearness(later_start - start) + nearness(later_end - end),
            np.maximum(-gap, 0) / (later_end - start + 2 / size),
        )
        return np.column_stack(columns).astype(np.float32)


def in_order(posts: Sequence[Text]) -> list[Text]:
    """Sort posts by time, and else by their hashes. A time that all of them have is no post's."""
    if len(posts) > 1 and len({post.activity.time for post in posts}) == 1:
        posts = [replace(post, activity=post.activity._replace(time=None)) for post in posts]
    return sorted(posts, key=lambda post: (seconds(post.activity.time) or 0, digest(post.text)))


def seconds(time: datetime | date | None) -> float | None:
    """Return a time since 1970. One without a zone counts as UTC, and a day as its noon."""
    if time is None:
        return None
    if not isinstance(time, datetime):
        time = datetime(time.year, time.month, time.day, 12)
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()


def _times(posts: Sequence[Text]) -> list[float]:
    return [time for post in posts if (time := seconds(post.activity.time)) is not None]


def _spans(accounts: Accounts) -> Floats:
    ends = [(own[0], own[-1]) if (own := _times(posts)) else (np.nan,) * 2 for posts in accounts]
    return np.array(ends, float).reshape(-1, 2)


def _values(posts: Sequence[Text]) -> tuple[dict[int, float], list[int]]:
    """Return an account's share of each value, and how many of its posts show each trait."""
    posts = posts[:: -(-len(posts) // _MOST_POSTS) or 1]
    # The hours of a single day may be those at which the data was gathered.
    days = len({time // _DAY for time in _times(posts)})
    shares, counts = defaultdict[int, float](float), []
    for number, (kind, trait) in enumerate(TRAITS.items()):
        shown = [values for values in trait(posts) if values and (kind != HOURS or days > 1)]
        sums = defaultdict[str, float](float)
        for values in shown:
            total = sum(values.values()) * len(shown)
            for value, weight in values.items():
                sums[value] += weight / total
        for value, share in sums.items():
            shares[number << _KIND_SHIFT | zlib.crc32(value.encode(errors="replace"))] += share
        counts.append(min(len(shown), days) if kind == HOURS else len(shown))
    return shares, counts


def _gains(own: Distributions, among: Distributions, present: BoolArray, weights: Floats) -> Floats:
    odds = (weights / (1 - weights))[own.keys >> _KIND_SHIFT]
    return np.asarray(np.log1p(odds * own.shares / among.usual(own.keys, present)))


def _persistence(accounts: Accounts, whole: Distributions) -> Floats:
    """Choose, for each trait, the weight with which earlier posts best predict the later ones."""
    split = [posts for posts in accounts if len(posts) > 1][:_MOST_SPLIT]
    early = Distributions.of([posts[: len(posts) // 2] for posts in split])
    late = Distributions.of([posts[len(posts) // 2 :] for posts in split])
    cells, wanted = (own.owners << 40 | own.keys for own in (early, late))
    places = cells.searchsorted(wanted)
    before = np.where(np.append(cells, -1)[places] == wanted, np.append(early.shares, 0)[places], 0)
    both = early.joined(late)
    ratios = before / both.usual(late.keys, np.ones(len(both.posts), bool))
    kinds = late.keys >> _KIND_SHIFT
    counted = late.shares * (early.posts[late.owners, kinds] > 0)
    likelihoods = [
        np.bincount(kinds, counted * np.log1p(weight * (ratios - 1)), len(TRAITS)).round(9)
        for weight in _PERSISTENCES
    ]
    persistence: Floats = _PERSISTENCES[np.argmax(likelihoods, axis=0)]
    for number in map(KINDS.index, (CHANNELS, THREADS)):
        values = np.bincount(whole.owners, whole.keys >> _KIND_SHIFT == number, len(whole.posts))
        several = whole.posts[:, number] > 1
        persistence[number] *= np.sum(several & (values == 1)) < _NEARLY_ALL * several.sum()
    return persistence


def _one_period_each(accounts: Accounts) -> bool:
    """Whether each account was gathered from one day, month or year, and not all from the same."""
    days = [[str(p.activity.time)[:10] for p in posts if p.activity.time] for posts in accounts]
    days = [own for own in days if len(own) > 1]
    for length in (10, 7, 4):
        periods = Counter(own[0][:length] for own in days if own[0][:length] == own[-1][:length])
        if len(periods) > 1 and periods.total() >= _NEARLY_ALL * len(days):
            return True
    return False


@compiled_exactly
def _products(
    first: Ints, second: Ints, offsets: Array, keys: Array, shares: Array, gains: Array, kinds: int
) -> Floats:
    """For each pair and trait, sum each account's shares times the other's gains."""
    sums = np.zeros((len(first), kinds))
    for pair in range(len(first)):
        one, other = offsets[first[pair]], offsets[second[pair]]
        while one < offsets[first[pair] + 1] and other < offsets[second[pair] + 1]:
            key, other_key = keys[one], keys[other]
            if key == other_key:
                both = shares[one] * gains[other] + shares[other] * gains[one]
                sums[pair, key >> _KIND_SHIFT] += both
            one += key <= other_key
            other += other_key <= key
    return sums
