"""Fit the model round by round: each network learns to revise the beliefs of the one before."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from authclust.fitting.examples import Example
from authclust.fitting.network import fit_network
from authclust.linking.style.features import Graph, Neighbourhood, features, opening
from authclust.linking.style.model import Model
from authclust.linking.style.scoring import revise
from authclust.linking.style.vectors import Singles
from authclust.progress import stage

ROUNDS = 3


def fit(
    examples: Sequence[Example],
    random: np.random.Generator,
    *,
    rows: int = 1_000_000,
    steps: int = 12_000,
    start: Model | None = None,
) -> Model:
    """Fit each round on about `rows` pairs, anew or by adjusting `start`."""
    starts = start.rounds if start else (None,) * ROUNDS
    beliefs = [opening(example.case.evidence.closeness) for example in examples]
    networks = []
    with stage("Fitting", len(starts)) as advance:
        for earlier in starts:
            arounds = [_around(*both) for both in zip(examples, beliefs, strict=True)]
            table = _table(examples, beliefs, arounds, rows, random)
            networks.append(fit_network(*table, random, steps=steps, start=earlier))
            if len(networks) < len(starts):
                beliefs = [
                    revise(networks[-1], example.case, odds, around, around.summary())
                    for example, odds, around in zip(examples, beliefs, arounds, strict=True)
                ]
            advance(1)
    # What is measured must be what is saved, and saving rounds the numbers.
    return Model.from_json(Model(tuple(networks)).to_json())


def _around(example: Example, odds: Singles) -> Neighbourhood:
    case, near = example.case, example.case.evidence[example.case.near]
    graph = Graph(near.first, near.second, near.closeness, odds[case.near, None])
    return Neighbourhood(graph, len(case.traits), round_=0)


def _table(
    examples: Sequence[Example],
    beliefs: Sequence[Singles],
    arounds: Sequence[Neighbourhood],
    rows: int,
    random: np.random.Generator,
) -> tuple[Singles, Singles, Singles]:
    """Features, labels and weights of a sample that favours surprising pairs. The weights undo
    the favour, so the fitted probabilities stay true."""
    needs = [
        example.weights * np.sqrt(np.abs(example.same - special.expit(odds)) + 0.003)
        for example, odds in zip(examples, beliefs, strict=True)
    ]
    factor = rows / sum(float(need.sum()) for need in needs)
    parts = []
    for example, odds, around, need in zip(examples, beliefs, arounds, needs, strict=True):
        # A pair that is wanted more than once is repeated.
        times = np.floor(need * factor + random.random(len(need))).astype(int)
        chosen, case = np.flatnonzero(times), example.case
        context = np.append(case.context, around.summary())
        table = features(case.evidence[chosen], odds[chosen], around, case.traits, context)
        columns = (table, example.same[chosen], (example.weights / need)[chosen])
        parts.append([np.repeat(column, times[chosen], axis=0) for column in columns])
    table, same, weights = (
        np.concatenate(column, dtype=np.float32) for column in zip(*parts, strict=True)
    )
    return np.ascontiguousarray(table), same, weights
