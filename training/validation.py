"""Measure the model on each source, as scored by the networks that were fitted without it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from authclust.core.records import SURE
from authclust.linking.pairs import BoolArray, Floats
from authclust.linking.style import Model
from training.scorer import HeldOut

_BANDS = (0.2, 0.5, SURE, 2)
_FEWEST_IN_A_BAND = 50


def miscalibration(scores: Floats, same: BoolArray) -> float:
    """Return the widest gap between the mean score and the share that is right, in any band."""
    bands = [(scores >= low) & (scores < high) for low, high in pairwise(_BANDS)]
    filled = [band for band in bands if band.sum() >= _FEWEST_IN_A_BAND]
    return max((abs(float(np.mean(scores[band] - same[band]))) for band in filled), default=0)


def left_out(held_out: Sequence[HeldOut], model: Model) -> dict[str, dict[str, float]]:
    """Return figures for each source, and for PAN's problems as they were published."""
    sources = defaultdict(list)
    for own in held_out:
        episode = own.example.episode
        sources[episode.kind if episode.kind.endswith("-train") else episode.source].append(own)
    return {name: _figures(sources[name], model) for name in sorted(sources)}


def _figures(held_out: Sequence[HeldOut], model: Model) -> dict[str, float]:
    each = [own.scores(model.calibration) for own in held_out]
    scores, same = np.concatenate(each), np.concatenate([own.example.same for own in held_out])
    f = np.mean([own.f(scores, model.cut) for own, scores in zip(held_out, each, strict=True)])
    return {
        "corpora": len(held_out),
        "F": round(float(f), 3),
        "likely": int(np.sum(scores >= 0.5)),
        "likely and right": int(same[scores >= 0.5].sum()),
        "sure": int(np.sum(scores >= SURE)),
        "sure and right": int(same[scores >= SURE].sum()),
        "miscalibration": round(miscalibration(scores, same), 3),
    }
