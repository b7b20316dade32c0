"""The fitted model: one small network a round, stored as JSON."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Self

from authclust.core.errors import AuthclustError
from authclust.linking.network import Network
from authclust.linking.style import FEATURES, SHIPPED, features

_FORMAT = "authclust style model"
_MOST_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Model:
    """Each round's network revises the beliefs of the round before."""

    rounds: tuple[Network, ...]

    def to_json(self) -> str:
        rounds = [network.to_dict() for network in self.rounds]
        content = {"format": _FORMAT, "features": FEATURES, "rounds": rounds}
        return json.dumps(content, separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            content = json.loads(text.removeprefix("\ufeff"))
            if content["format"] != _FORMAT:
                raise ValueError(content["format"])
            if content["features"] != FEATURES:
                raise AuthclustError(
                    f"This style model is for features of version {content['features']!r}, and "
                    f"this authclust has version {FEATURES}. Run `authclust calibrate` again."
                )
            if not 0 < len(content["rounds"]) <= _MOST_ROUNDS:
                raise ValueError(len(content["rounds"]))
            return cls(
                tuple(
                    Network.from_dict(entry, inputs=features.COUNT) for entry in content["rounds"]
                )
            )
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
            raise AuthclustError(
                "This is not a style model, or it is damaged. "
                "Give a file that `authclust calibrate` wrote."
            ) from error


@cache
def shipped() -> Model:
    return Model.from_json(SHIPPED.read_text("utf-8"))
