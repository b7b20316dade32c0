"""The fitted model of `style`, and its JSON file. Files of older versions are converted here."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from authclust.core.errors import AuthclustError
from authclust.linking import models
from authclust.linking.network import Ensemble, Network, checked
from authclust.linking.style.calibration import Calibration
from authclust.linking.style.clusters import Cut
from authclust.linking.style.features import FEATURE_NAMES
from authclust.linking.style.version import FEATURES

_FORMAT = "authclust style model"
_MOST_ROUNDS = _MOST_NETWORKS = 8
_INPUTS_OF_2 = [name for name in FEATURE_NAMES if "stated genres" not in name]
_OLDER_INPUTS = {1: [name for name in _INPUTS_OF_2 if "encoder" not in name], 2: _INPUTS_OF_2}
"""The files of these versions do not name their networks' inputs."""


@dataclass(frozen=True, eq=False)
class Model:
    rounds: tuple[Ensemble, ...]
    """Each revises the logits of the round before. The last is the calibration's correction."""
    calibration: Calibration
    cut: Cut
    encoder_weight: float = 1
    """How far the encoder counts in the candidate score that the networks were fitted on."""

    def to_json(self) -> str:
        content = {
            "format": _FORMAT,
            "features": FEATURES,
            "inputs": FEATURE_NAMES,
            "encoder_weight": float(self.encoder_weight),
            "calibration": self.calibration.to_dict(),
            "cut": self.cut,
            "rounds": [[one.to_dict(packed=True) for one in own.networks] for own in self.rounds],
        }
        return json.dumps(content, separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            content = json.loads(text.removeprefix("\ufeff"))
            if content["format"] != _FORMAT:
                raise ValueError(content["format"])
            if content["features"] != FEATURES:
                return cls._converted(content)
            return cls(
                _rounds(content["rounds"], content["inputs"]),
                Calibration.from_dict(content["calibration"]),
                Cut(*checked(content["cut"], len(Cut._fields)).tolist()),
                float(checked(content["encoder_weight"])),
            )
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
            raise AuthclustError(
                "This is not a style model, or it is damaged. "
                "Give a file that `authclust calibrate` wrote."
            ) from error

    @classmethod
    def _converted(cls, content: dict[str, Any]) -> Self:
        """An older file has only its networks, and gets the shipped calibration after them."""
        if (version := content["features"]) not in _OLDER_INPUTS:
            raise AuthclustError(
                f"This style model is for features of version {version!r}, and this authclust "
                f"has version {FEATURES}. Run `authclust calibrate` again."
            )
        own, model = [[network] for network in content["rounds"]], shipped()
        rounds = *_rounds(own, _OLDER_INPUTS[version]), model.rounds[-1]
        return cls(rounds, model.calibration, model.cut, encoder_weight=float(version > 1))


@cache
def shipped() -> Model:
    return Model.from_json((models.folder / models.STYLE).read_text("utf-8"))


def _rounds(entries: list[list[Any]], inputs: list[str]) -> tuple[Ensemble, ...]:
    """Read networks that take these inputs. Any of today's that they lack gets no weight."""
    used = np.array([name in inputs for name in FEATURE_NAMES])
    if np.array(FEATURE_NAMES)[used].tolist() != inputs:
        raise ValueError(inputs)
    if not (
        0 < len(entries) <= _MOST_ROUNDS and all(0 < len(e) <= _MOST_NETWORKS for e in entries)
    ):
        raise ValueError("an impossible number of networks")
    return tuple(
        Ensemble(tuple(Network.from_dict(one, inputs=len(inputs)).widened(used) for one in own))
        for own in entries
    )
