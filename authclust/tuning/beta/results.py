"""What tuning found, as plain records. Every figure is a mean BCubed F over problems."""

from collections.abc import Mapping
from dataclasses import dataclass

from authclust.core.document import Refusal
from authclust.linking.beta.settings import Choice, Features, Similarity


@dataclass(frozen=True)
class TuningFigures:
    problems: int
    in_sample: float
    """The winner, on the problems that chose it: an overestimate."""
    cross_validated: float | None
    """Each problem under the winner of the others of its kind that share no text with it."""
    group_held_out: float | None
    """Each language and genre under the winner of all the others; `None` if there is only one."""
    paper: float
    singletons: float


@dataclass(frozen=True)
class Curve:
    """F in sample at each of `Tuning.betas`."""

    features: Features
    n: int
    similarity: Similarity
    f: tuple[float, ...]


@dataclass(frozen=True)
class Winner:
    language: str
    genre: str | None
    choice: Choice
    paper: Choice
    figures: TuningFigures
    curves: tuple[Curve, ...]


@dataclass(frozen=True)
class Tuning:
    winners: tuple[Winner, ...]
    overall: TuningFigures
    betas: tuple[float, ...]
    choices: Mapping[str, Choice]
    """For `BetaSettings`: the winners, and each language's best for texts of any other genre."""
    notes: tuple[str, ...]
    """Sentences that the user should read beside the figures."""
    refused: tuple[Refusal, ...]
