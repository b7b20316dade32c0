"""How a corpus is to be linked. The corpus remembers each option that it is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from authclust.core.errors import UsageError
from authclust.linking.registry import METHODS as METHODS

if TYPE_CHECKING:
    from authclust.linking.beta import BetaSettings
    from authclust.linking.spatium import SpatiumSettings

StrPath = str | PathLike[str]

_MOST_NEIGHBOURS = 100_000


@dataclass(frozen=True, kw_only=True)
class LinkOptions:
    """`None` keeps what the corpus had."""

    methods: Sequence[str] | None = None
    neighbours: int | Literal["all"] | None = None
    """How many of each document's best links are stored."""
    settings: "Mapping[str, BetaSettings | SpatiumSettings | Mapping[str, Any]] | None" = None
    """By method: a settings object replaces the old settings, and a mapping changes some."""
    model: StrPath | None = None
    """A file from `calibrate`, or `default` for the shipped model."""
    pipeline: str | None = None
    """A trained spaCy pipeline, or `none`."""

    def __post_init__(self) -> None:
        if self.methods is not None:
            unknown = [method for method in self.methods if method not in METHODS]
            if unknown or not self.methods:
                raise UsageError(
                    f"methods is {self.methods!r}; list one or more of {', '.join(METHODS)}."
                )
        count = self.neighbours
        if count not in (None, "all") and not (
            type(count) is int and 0 < count <= _MOST_NEIGHBOURS
        ):
            raise UsageError(
                f"neighbours is {count!r}; give a number from 1 to {_MOST_NEIGHBOURS:,}, or all."
            )
