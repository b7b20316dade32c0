"""`style`'s evidence as a record, for documents and groups alike."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from authclust.analysis.explaining import wording
from authclust.analysis.explaining.habits import Habits
from authclust.analysis.explaining.records import Factor, FactorKind, Mark, StyleEvidence
from authclust.linking.style.views import VIEWS

_KINDS: dict[str, FactorKind] = {view.name: view.carries for view in VIEWS}


@dataclass(frozen=True)
class Shares:
    """A pair's log-odds, shared out."""

    base: float
    """With no evidence taken into account."""
    parts: Mapping[str, float]
    """By view. Any other name is of evidence that third texts give."""


def style_evidence(
    shares: Shares, reader: Habits, *, score: float, prior: float | None, texts: int
) -> tuple[StyleEvidence, list[list[Mark]]]:
    """The record, and the habits' marks in each text as it was read."""
    start = math.log(prior / (1 - prior)) if prior and prior < 1 else shares.base
    parts = [Factor(name, _KINDS.get(name, "company"), part) for name, part in shares.parts.items()]
    parts.append(Factor("setting", "setting", shares.base - start))
    parts.sort(key=lambda part: -part.log_odds)
    habits, marks = reader.rare()
    evidence = StyleEvidence(
        log_odds=shares.base + sum(shares.parts.values()),
        factors=(Factor("start", "start", start), *parts),
        prior=prior,
        likelihood_ratio=wording.likelihood_ratio(score, prior),
        texts=texts,
        habits=habits,
        rates=reader.rates(),
    )
    return evidence, marks
