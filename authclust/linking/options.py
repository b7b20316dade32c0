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
    """How a corpus is linked. An option that is `None` keeps what the corpus had.

    Args:
        methods: The methods to link by. A new corpus has all but `delta`.
        neighbours: How many of each document's best links are stored, or `all`.
        settings: By method, or under `groups`. A settings object replaces the old settings, and a
            mapping changes only the ones that it names.
        model: A file from `calibrate`, or `default` for the shipped model.
        pipeline: A trained spaCy pipeline, or `none`.

    Example:
        >>> corpus.relink(LinkOptions(neighbours=20))  # doctest: +SKIP
    """

    methods: Sequence[str] | None = None
    neighbours: int | Literal["all"] | None = None
    settings: "Mapping[str, BetaSettings | SpatiumSettings | Mapping[str, Any]] | None" = None
    model: StrPath | None = None
    pipeline: str | None = None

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
