"""`style`'s evidence as a record, for documents and groups alike."""

import math

from authclust.analysis.explaining import wording
from authclust.analysis.explaining.habits import Habits
from authclust.analysis.explaining.records import Factor, FactorKind, Mark, StyleEvidence
from authclust.linking.shapley import Shares
from authclust.linking.style.families import FAMILIES

_KINDS: dict[str, FactorKind] = {view.name: view.carries for view in FAMILIES}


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
