"""From cases to tables, and from tables to the model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from authclust.linking.groups.comparing import readable_groups
from authclust.linking.groups.identifying import PRIOR_OF_NONE
from authclust.linking.groups.lineup import Lineup, Table
from authclust.linking.groups.model import Model
from authclust.linking.groups.pooling import Pools
from authclust.linking.groups.scoring import Rivals, features, initial_logits, score_round
from authclust.linking.method import Text
from authclust.linking.network import Network
from authclust.linking.pairs import BoolArray, Floats
from authclust.linking.style import FEATURES
from authclust.training.groups.cases import Case
from authclust.training.network import fit_network, mean_of

_ROUNDS = 2
_NETWORKS = 4
_CONTEXT = 16


@dataclass(frozen=True)
class Example:
    table: Table
    same: BoolArray
    weights: Floats


def examples(case: Case) -> list[Example]:
    """The case's pairs of groups, and its questions, where it has them."""
    background, questioned = (list(map(Text, own)) for own in (case.background, case.questioned))
    pools = Pools.of([list(map(Text, texts)) for texts in case.groups], background, questioned)
    if len(pools.pieces) < 3 or not readable_groups(pools):
        return []
    lineup, found = Lineup.of(pools, neighbours=1), []
    if len(lineup.positions) > 1:
        table, authors = lineup.pairs, np.array(case.authors)[lineup.positions]
        same = authors[table.first] == authors[table.second]
        found.append(Example(table, same, np.full(len(same), table.groups**-0.5)))
    asked = [at for at, text in enumerate(pools.questioned) if text]
    writers = np.array(case.writers, int)[asked]
    present = np.isin(writers, lineup.positions)
    if 0 < present.sum() < len(present):
        table, _ = lineup.question([pools.questioned[at] for at in asked])
        counts = np.where(present, present.sum(), (~present).sum())
        weights = np.where(present, 1 - PRIOR_OF_NONE, PRIOR_OF_NONE) / counts * counts.min() ** 0.5
        same = writers[table.first] == lineup.positions[table.second]
        found.append(Example(table, same, weights[table.first]))
    return found


def fit(
    found: Sequence[Example], random: np.random.Generator, *, rows: int = 400_000, steps: int = 2000
) -> Model:
    pairs, questions = (
        _rounds([e for e in found if e.table.symmetric == symmetric], random, rows, steps)
        for symmetric in (True, False)
    )
    return Model(pairs, questions, FEATURES, probe())


def probe() -> list[float]:
    """The mean square of each feature in a small made-up case."""
    random = np.random.RandomState(0)  # unlike a Generator, it draws the same in every NumPy
    words = ["".join(random.choice(list("aeiklmnost"), size)) for size in 1 + np.arange(900) // 100]
    words[5:60:5] = [",", "The", "I", "so.", "it!", "(a)", "it's", "12", "OK", "...", '"No"']
    words[300::7] = [word.title() for word in words[300::7]]
    texts = [
        " ".join(words[int(at)] for at in random.random_sample(60 + 5 * size) ** 3 * len(words))
        for size in range(40)
    ]
    groups = [texts[at : at + 5] for at in range(0, 30, 5)]
    case = Case("", groups, [0, 0, 1, 2, 3, 4], texts[30:34], [2, 3, -1, -1], texts[34:])
    means = []
    for table in (example.table for example in examples(case)):
        logits = initial_logits(table.values)
        rows = features(
            table, np.arange(len(logits)), table.values, logits, Rivals.of(table, logits)
        )
        means += [round(float(mean), 4) for mean in np.square(rows).mean(axis=0)]
    return means


def _rounds(
    found: Sequence[Example], random: np.random.Generator, rows: int, steps: int
) -> tuple[Network, ...]:
    beliefs, networks = [initial_logits(example.table.values) for example in found], []
    for _ in range(_ROUNDS):
        rivals = [Rivals.of(e.table, logits) for e, logits in zip(found, beliefs, strict=True)]
        # Surprising pairs are drawn more often, and their weights undo the favour.
        needs = [
            example.weights * (np.abs(example.same - special.expit(logits)) + 1e-4) ** 0.6
            for example, logits in zip(found, beliefs, strict=True)
        ]
        factor, parts = rows / sum(float(need.sum()) for need in needs), []
        for example, logits, seen, need in zip(found, beliefs, rivals, needs, strict=True):
            times = (need * factor + random.random(len(need))).astype(int)
            pairs, table = np.repeat(np.arange(len(need)), times), example.table
            values = features(table, pairs, table.values[pairs], logits[pairs], seen)
            parts.append((values, example.same[pairs], (example.weights / need)[pairs]))
        values, same, weights = (np.concatenate(c, dtype="f4") for c in zip(*parts, strict=True))
        fits = [
            fit_network(values, same, weights, random, steps=steps, corpus_features=_CONTEXT)
            for _ in range(_NETWORKS)
        ]
        networks.append(mean_of(fits))
        beliefs = [
            score_round(networks[-1], example.table, logits, seen)
            for example, logits, seen in zip(found, beliefs, rivals, strict=True)
        ]
    return tuple(networks)
