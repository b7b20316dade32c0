"""The fitted networks, stored as JSON."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from authclust.linking.groups import SHIPPED
from authclust.linking.network import Network


@dataclass(frozen=True, eq=False)
class Model:
    pairs: tuple[Network, ...]
    """The rounds for two groups."""
    questions: tuple[Network, ...]
    """The rounds for a questioned text and a group."""
    features: int
    """The version of `style`'s features that it was fitted on."""
    probe: list[float]
    """Those features for a made-up case, by which a test sees a change that kept the version."""

    def to_json(self) -> str:
        def plain(value: Any) -> Any:
            if not isinstance(value, np.ndarray):
                return vars(value)
            return (
                list(value) if value.ndim > 1 else [float(f"{x:.4g}") or 0 for x in value.tolist()]
            )

        return json.dumps(self, default=plain, separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        content = json.loads(text)
        rounds = {key: tuple(map(_network, content[key])) for key in ("pairs", "questions")}
        return cls(**content | rounds)


@cache
def shipped() -> Model:
    return Model.from_json(SHIPPED.read_text("utf-8"))


def _network(entry: dict[str, Any]) -> Network:
    layers = tuple((np.array(w, "f4"), np.array(b, "f4")) for w, b in entry["layers"])
    return Network(np.array(entry["low"], "f4"), np.array(entry["high"], "f4"), layers)
