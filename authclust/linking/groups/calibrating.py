"""Calibrate the scores of groups on the corpus itself.

A corpus has labels of its own: the two halves of one account have one author. Their logits show
how one person scores here. The corpus's real pairs are a mixture of such pairs and of strangers, so
the two together tell how many are true, as in a presence-only logistic model (Ward et al. 2009).
Each kind of behaviour is then scaled so that its mean likelihood ratio among strangers is 1.
"""

import json
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy import special

from authclust.linking import models
from authclust.linking.groups.behaviour import Accounts, Behaviour, in_order
from authclust.linking.groups.scoring import StyleScorer
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Pairs

SHIFTS = np.linspace(-4, 4, 33)

_MOST_SPLIT, _FEWEST_POSTS = 100, 6
_MATCHED = -1.0
"""An account with a rival of this logit may have a second account already."""
_CLOSEST = 24
_SAMPLED_PAIRS = 3_000
_OUTLYING = 5.0
"""A larger log ratio is cut to this in the mean, since it is mostly that of a true pair."""


@dataclass(frozen=True, eq=False)
class Weights:
    """What was fitted on other corpora of accounts."""

    measures: Floats
    """The weight of each measure of each kind of behaviour."""
    trust: float
    """What one split account counts for, as a share of an independent trial."""
    spread: float
    """The deviation of the shift between corpora."""
    overlap: float
    """Strangers who write alike also behave more alike than others. This takes that much off."""

    def to_json(self) -> str:
        return json.dumps(vars(self) | {"measures": self.measures.round(3).tolist()}) + "\n"

    def log_ratios(self, measures: Float32Array) -> Floats:
        """Return each pair's log ratio by each kind, before it is scaled to the corpus."""
        return np.asarray((measures * self.measures).sum(axis=2))

    def offsets(self, sample: Float32Array) -> Floats:
        """Return what to take from each kind's log ratio, given a sample of a corpus's pairs."""
        logs = np.ma.masked_invalid(np.minimum(self.log_ratios(sample), _OUTLYING))
        level = np.ma.log(np.ma.exp(logs).mean(axis=0))
        # Among few accounts the mean is far below the level, and the best pair little above it.
        spread = np.ma.minimum(level - logs.mean(axis=0), logs.max(axis=0) - level)
        offsets: Floats = (level + self.overlap * spread).filled(np.nan)
        return offsets

    def shift(self, likelihoods: Floats) -> float:
        """Return the posterior mean of the shift, given the result of `shift_likelihoods`."""
        chances = special.softmax(self.trust * likelihoods - (SHIFTS / self.spread) ** 2 / 2)
        return round(float(chances @ SHIFTS), 6)


@cache
def shipped_weights() -> Weights:
    content = json.loads((models.folder / models.BEHAVIOUR).read_bytes())
    return Weights(np.array(content.pop("measures")), **content)


@dataclass(frozen=True)
class Calibration:
    shift: Floats
    """The one number that is added to every logit of style."""
    offsets: Floats
    """What is taken from each kind's log ratio. It is NaN for a kind that no pair had."""
    words: Floats
    found: BoolArray
    """For each split account, the words of its smaller half, and whether the halves passed 0.5."""

    @classmethod
    def fit(
        cls, logits: Floats, sizes: Floats, splits: tuple[Floats, Floats], behaviour: Behaviour
    ) -> Self:
        """Take each pair's logit and words, and the same of the halves of `split_trials`."""
        weights, (halves, words) = shipped_weights(), splits
        shift = weights.shift(shift_likelihoods(logits, sizes, halves, words))
        return cls(np.array([shift]), weights.offsets(sampled(behaviour)), words, halves > -shift)

    def log_ratios(self, measures: Float32Array) -> Floats:
        """Return each pair's log ratio by each kind of behaviour, or NaN where there is none."""
        return shipped_weights().log_ratios(measures) - self.offsets


def sampled(behaviour: Behaviour) -> Float32Array:
    """Return the measures of all pairs if they are few, and otherwise of a fixed sample."""
    count = len(behaviour.spans)
    if count * (count - 1) <= 2 * _SAMPLED_PAIRS:
        return behaviour.measures(*np.triu_indices(count, 1))
    first, step = np.random.default_rng(0).integers((0, 1), count, (_SAMPLED_PAIRS, 2)).T
    return behaviour.measures(first.copy(), (first + step) % count)


def shift_likelihoods(logits: Floats, sizes: Floats, halves: Floats, words: Floats) -> Floats:
    """For each of `SHIFTS`, return the log likelihood that the true pairs score as the halves do.

    The true pairs are the corpus's own, each weighed by its probability under that shift. Halves
    are small, so each is set beside the pairs whose smaller side has about as many words.
    """
    counts, *edges = np.histogram2d(np.log1p(sizes), logits, (56, 600), ((0, 14), (-30, 30)))
    log_sizes, levels = ((own[1:] + own[:-1]) / 2 for own in edges)
    nearness = np.exp(-2 * np.subtract.outer(log_sizes, np.log1p(words)) ** 2)
    expected = special.expit(SHIFTS[:, None] + levels) @ counts.T @ nearness
    own = special.expit(SHIFTS[:, None] + halves)
    return np.asarray(np.log(own / (expected + own)).sum(axis=1))


def split_trials(style: StyleScorer, accounts: Accounts) -> tuple[Floats, Floats]:
    """Split accounts into their earlier and later posts, and score the halves as two accounts.

    Returns each such pair's logit, and the words of its smaller half.
    """
    count, lone = len(accounts), style.context.rival_logits[:, -1, 0] < _MATCHED
    chosen = [at for at in range(count) if lone[at] and len(accounts[at]) >= _FEWEST_POSTS]
    halves = {}
    for at in chosen[: min(_MOST_SPLIT, count // 4)]:
        posts = in_order(accounts[at])
        halves[2 * at], halves[2 * at + 1] = posts[: len(posts) // 2], posts[len(posts) // 2 :]
    if not halves:
        return np.zeros(0), np.zeros(0)
    origins = {half: half // 2 for half in halves}
    trial = style.extended(halves, ~np.isin(np.arange(count), [*origins.values()]), origins)
    pairs, origin = trial.candidates(_CLOSEST, since=count), trial.context.origins
    twins = origin[pairs.first] == origin[pairs.second]
    rough = Pairs(pairs.first, pairs.second, pairs.initial_logits().astype(float), twins)
    kept = twins | rough.among_best(_CLOSEST, since=count)
    return trial.logits(pairs[kept], rank_since=count)[twins[kept]], trial.sizes(pairs[twins])
