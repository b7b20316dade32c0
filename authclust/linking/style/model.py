"""The fitted scorer: one small network for each round, stored as JSON."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from authclust.core.errors import AuthclustError
from authclust.linking.network import Network
from authclust.linking.style.features import FEATURE_NAMES, OF_ENCODER
from authclust.linking.style.version import FEATURES, SHIPPED

_FORMAT = "authclust style model"
_MOST_ROUNDS = 8
_INPUTS = {
    1: ~OF_ENCODER,
    FEATURES: np.ones(len(FEATURE_NAMES), bool),
}
"""Which features the networks of each version take. Users have calibrated models of version 1."""


@dataclass(frozen=True, eq=False)
class Model:
    """Each round's network revises the logits of the round before."""

    rounds: tuple[Network, ...]
    features: int = FEATURES

    @property
    def uses_encoder(self) -> bool:
        return self.features > 1

    def to_json(self) -> str:
        rounds = [network.narrowed(_INPUTS[self.features]).to_dict() for network in self.rounds]
        content = {"format": _FORMAT, "features": self.features, "rounds": rounds}
        return json.dumps(content, separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            content = json.loads(text.removeprefix("\ufeff"))
            if content["format"] != _FORMAT:
                raise ValueError(content["format"])
            version, rounds = content["features"], content["rounds"]
            if version not in _INPUTS:
                raise AuthclustError(
                    f"This style model is for features of version {version!r}, and this authclust "
                    f"has version {FEATURES}. Run `authclust calibrate` again."
                )
            if not 0 < len(rounds) <= _MOST_ROUNDS:
                raise ValueError(len(rounds))
            used = _INPUTS[version]
            networks = (Network.from_dict(entry, inputs=int(used.sum())) for entry in rounds)
            return cls(tuple(network.widened(used) for network in networks), version)
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
            raise AuthclustError(
                "This is not a style model, or it is damaged. "
                "Give a file that `authclust calibrate` wrote."
            ) from error


@cache
def shipped() -> Model:
    return Model.from_json(SHIPPED.read_text("utf-8"))
