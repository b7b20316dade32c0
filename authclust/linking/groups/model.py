"""The fitted networks and bounds, and their JSON form."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from authclust.linking import models
from authclust.linking.network import Network
from authclust.linking.pairs import Float32Array, Floats

Features = Mapping[str, ArrayLike]
"""Named arrays that broadcast to one shape, with one cell for each pair."""

CORPUS = "corpus: "
"""The names of the features that describe a whole corpus start with this."""
_SCORERS = ("genre", "same_genre", "across_genres")


def stacked(features: Features, names: Sequence[str]) -> Float32Array:
    """Return the named features as the last axis of one array."""
    shape = np.broadcast_shapes(*map(np.shape, features.values()))
    columns = np.empty((len(names), *shape), np.float32)
    for column, name in zip(columns, names, strict=True):
        column[...] = features[name]
    return np.moveaxis(columns, 0, -1)


@dataclass(frozen=True, eq=False)
class Scorer:
    """A network, and the names of the features that it was fitted on."""

    names: tuple[str, ...]
    network: Network

    def __call__(self, features: Features) -> Float32Array:
        """Return a logit for each pair, in the shape that the features broadcast to."""
        rows = stacked(features, self.names)
        return self.network(rows.reshape(-1, len(self.names))).reshape(rows.shape[:-1])

    def to_dict(self) -> dict[str, Any]:
        return {"names": self.names, **self.network.to_dict(digits=4)}

    @classmethod
    def from_dict(cls, entry: dict[str, Any]) -> Self:
        return cls(tuple(entry["names"]), Network.from_dict(entry, inputs=len(entry["names"])))


@dataclass(frozen=True, eq=False)
class Model:
    rounds: tuple[Scorer, ...]
    """The stacked networks that give the logit that two groups have one author."""
    genre: Scorer
    """The logit that a questioned text is of another genre than a candidate's texts."""
    same_genre: Scorer
    across_genres: Scorer
    """The log likelihood ratio if the genres are the same, and if they are not."""
    bounds: Floats
    """The least and greatest ratio for each band of `identifying.LENGTHS`, shape (n_bands, 2)."""

    def to_json(self) -> str:
        content: dict[str, Any] = {name: getattr(self, name).to_dict() for name in _SCORERS}
        content["rounds"] = [scorer.to_dict() for scorer in self.rounds]
        content["bounds"] = self.bounds.tolist()
        return json.dumps(content, separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        content = json.loads(text)
        return cls(
            rounds=tuple(map(Scorer.from_dict, content["rounds"])),
            bounds=np.array(content["bounds"], float),
            **{name: Scorer.from_dict(content[name]) for name in _SCORERS},
        )


@cache
def shipped() -> Model:
    return Model.from_json((models.folder / models.GROUPS).read_text("utf-8"))
