"""Fit stacked networks round by round. The models for documents and for groups share this loop."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np
from scipy import special

from authclust.linking.blocks import slices
from authclust.linking.network import Ensemble, Network
from authclust.linking.pairs import BoolArray, Float32Array, Ints
from training.network import Recipe, fit_network
from training.parallel import in_parallel

Features = Callable[[Ints], Float32Array]
"""Gives the network's inputs for some of an example's pairs, in rising order."""
_Table = tuple[Float32Array, Float32Array, Float32Array]


class Example(Protocol):
    """The labelled pairs of one corpus."""

    @property
    def same(self) -> BoolArray: ...

    @property
    def weights(self) -> Float32Array:
        """What each pair counts for in the loss."""

    @property
    def ranks(self) -> bool:
        """If not, only a round that corrects is fitted on it."""

    def initial_logits(self) -> Float32Array: ...

    def features(self, logits: Float32Array) -> Features:
        """Prepare a round, given every pair's logit from the round before."""


class Stacked(NamedTuple):
    rounds: tuple[tuple[Network, ...], ...]
    """Each round has a network for each fold, which was fitted on the other folds."""
    before: list[list[Float32Array]]
    after: list[list[Float32Array]]
    """Each fold's logits before and after the last round, by networks that never saw that fold."""


def fit_rounds(
    folds: Sequence[Sequence[Example]],
    random: np.random.Generator,
    recipes: Sequence[Recipe],
    *,
    rows: int,
    after: Sequence[Ensemble] = (),
) -> Stacked:
    """Fit a round for each of the `recipes`, on about `rows` pairs, to follow those `after`.

    The next round learns from each fold's held-out logits, which are as often wrong as they will
    be on a new corpus.
    """
    before = logits = [[example.initial_logits() for example in fold] for fold in folds]
    for kept in after:
        logits = in_parallel(
            [partial(_scored, kept, *both) for both in zip(folds, logits, strict=True)]
        )
    fitted = []
    for recipe in recipes:
        every = recipe.corrects is not None
        taught = [
            [(example, own) for example, own in zip(*fold, strict=True) if every or example.ranks]
            for fold in zip(folds, logits, strict=True)
        ]
        factor = rows / sum(float(_needs(*both).sum(dtype=float)) for both in chain(*taught))
        tables = in_parallel(
            [
                partial(_table, *fold, factor)
                for fold in zip(taught, random.spawn(len(folds)), strict=True)
            ]
        )
        origins = np.repeat(np.arange(len(folds)), [len(same) for _, same, _ in tables])
        table, same, weights = map(np.concatenate, zip(*tables, strict=True))
        del tables
        networks = in_parallel(
            [
                partial(
                    fit_network,
                    table,
                    same,
                    weights,
                    own,
                    recipe,
                    among=np.flatnonzero(origins != at),
                )
                for at, own in enumerate(random.spawn(len(folds)))
            ]
        )
        tasks = [partial(_scored, *fold) for fold in zip(networks, folds, logits, strict=True)]
        before, logits = logits, in_parallel(tasks)
        fitted.append(tuple(networks))
    return Stacked(tuple(fitted), before, logits)


def _scored(
    network: Network | Ensemble, examples: Sequence[Example], logits: Sequence[Float32Array]
) -> list[Float32Array]:
    found = []
    for example, own in zip(examples, logits, strict=True):
        features, pairs = example.features(own), np.arange(len(own))
        found.append(np.concatenate([network(features(pairs[b])) for b in slices(len(own), 4096)]))
    return found


def _needs(example: Example, logits: Float32Array) -> Float32Array:
    surprise = np.sqrt(np.abs(example.same - special.expit(logits)) + 0.003)
    return np.asarray(example.weights * surprise)


def _table(
    scored: Sequence[tuple[Example, Float32Array]],
    random: np.random.Generator,
    factor: float,
) -> _Table:
    """Return the features, labels and weights of a sample that favours surprising pairs.

    This is importance sampling: the weights undo the favour, so the probabilities stay true.
    """
    parts = []
    for example, own in scored:
        need = _needs(example, own)
        # A pair that is wanted more than once is repeated.
        times = np.floor(need * factor + random.random(len(need))).astype(int)
        chosen = np.flatnonzero(times)
        columns = (
            example.features(own)(chosen),
            example.same[chosen],
            (example.weights / need)[chosen],
        )
        parts.append([np.repeat(column, times[chosen], axis=0) for column in columns])
    table, same, weights = (
        np.concatenate(column, dtype=np.float32) for column in zip(*parts, strict=True)
    )
    return np.ascontiguousarray(table), same, weights
