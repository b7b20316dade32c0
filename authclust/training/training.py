"""Fit the model round by round: each network learns to revise the beliefs of the one before."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from authclust.core.progress import stage
from authclust.linking.network import Network
from authclust.linking.pairs import Float32Array
from authclust.linking.style.features import (
    CORPUS_FEATURES,
    Graph,
    Neighbourhood,
    features,
    initial_logits,
)
from authclust.linking.style.model import Model
from authclust.linking.style.scoring import score_round
from authclust.training.examples import Example
from authclust.training.network import fit_network, mean_of

_Table = tuple[Float32Array, Float32Array, Float32Array]

ROUNDS = 3


def fit(
    folds: Sequence[Sequence[Example]],
    random: np.random.Generator,
    *,
    rows: int = 1_600_000,
    steps: int = 12_000,
    start: Model | None = None,
) -> Model:
    """Fit each round on about `rows` pairs, anew or by adjusting `start`.

    With several folds, a round is the mean of one network for each, fitted on the others. So the
    next round learns from beliefs that are as often wrong as they will be on a new corpus.
    """
    starts = start.rounds if start else (None,) * ROUNDS
    rounds_logits = [
        [initial_logits(example.batch.similarities.candidate_score) for example in fold]
        for fold in folds
    ]
    rounds = []
    with stage("Fitting", len(starts)) as advance:
        for earlier in starts:
            arounds = [list(map(_around, *both)) for both in zip(folds, rounds_logits, strict=True)]
            known = list(zip(folds, rounds_logits, arounds, strict=True))
            tables = [_table(*fold, rows // len(folds), random) for fold in known]
            networks = [
                fit_network(
                    *_without(at, tables),
                    random,
                    steps=steps,
                    corpus_features=CORPUS_FEATURES,
                    start=earlier,
                )
                for at in range(len(folds))
            ]
            rounds.append(mean_of(networks))
            if len(rounds) < len(starts):
                rounds_logits = [
                    _revised(n, *fold) for n, fold in zip(networks, known, strict=True)
                ]
            advance(1)
    # What is measured must be what is saved, and saving rounds the numbers.
    return Model.from_json(Model(tuple(rounds)).to_json())


def _without(fold: int, tables: list[_Table]) -> _Table:
    others = tables[:fold] + tables[fold + 1 :] or tables
    rows, same, weights = map(np.concatenate, zip(*others, strict=True))
    return rows, same, weights


def _revised(
    network: Network,
    examples: Sequence[Example],
    rounds_logits: Sequence[Float32Array],
    arounds: Sequence[Neighbourhood],
) -> list[Float32Array]:
    return [
        score_round(network, example.batch, logits, around, around.summary())
        for example, logits, around in zip(examples, rounds_logits, arounds, strict=True)
    ]


def _around(example: Example, logits: Float32Array) -> Neighbourhood:
    batch, near = example.batch, example.batch.similarities[example.batch.near]
    graph = Graph.of(near, logits[batch.near, None])
    return Neighbourhood(graph, len(batch.document_features), round_=0)


def _table(
    examples: Sequence[Example],
    rounds_logits: Sequence[Float32Array],
    arounds: Sequence[Neighbourhood],
    rows: int,
    random: np.random.Generator,
) -> _Table:
    """Features, labels and weights of a sample that favours surprising pairs. The weights undo
    the favour, so the fitted probabilities stay true."""
    needs = [
        example.weights * np.sqrt(np.abs(example.same - special.expit(logits)) + 0.003)
        for example, logits in zip(examples, rounds_logits, strict=True)
    ]
    factor = rows / sum(float(need.sum()) for need in needs)
    parts = []
    for example, logits, around, need in zip(examples, rounds_logits, arounds, needs, strict=True):
        # A pair that is wanted more than once is repeated.
        times = np.floor(need * factor + random.random(len(need))).astype(int)
        chosen, batch = np.flatnonzero(times), example.batch
        corpus_features = np.append(batch.corpus_features, around.summary())
        table = features(
            batch.similarities[chosen],
            logits[chosen],
            around,
            batch.document_features,
            corpus_features,
        )
        columns = (table, example.same[chosen], (example.weights / need)[chosen])
        parts.append([np.repeat(column, times[chosen], axis=0) for column in columns])
    table, same, weights = (
        np.concatenate(column, dtype=np.float32) for column in zip(*parts, strict=True)
    )
    return np.ascontiguousarray(table), same, weights
