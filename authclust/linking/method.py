"""The one shape that every linking method has."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Protocol

from numpy.typing import NDArray

from authclust.linking.pairs import BoolArray, Pairs

State = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Text:
    """What a method may know of a document: never its id, source or metadata."""

    text: str
    _: KW_ONLY
    language: str = "en"
    genre: str | None = None
    tokens: Sequence[str] = ()
    lemmas: Sequence[str] = ()
    tags: Sequence[str] = ()
    ignored: Sequence[tuple[int, int]] = ()
    """Character spans of `text` that count as no evidence of style."""
    reference: bool = False
    """A background text: it informs the statistics and is in no pair."""


@dataclass(frozen=True)
class Linked:
    """A method's result for the documents of one language."""

    pairs: Pairs
    """At least each document's best neighbours, and enough proposed pairs to join each cluster."""
    state: State
    """What `extend` needs, as plain arrays. They may come back as read-only memory maps, and
    the cache rewrites only those that `extend` replaced."""
    shared: Pairs = field(default_factory=Pairs.empty)
    """Pairs with text in common. The score is the share; `proposed` marks a copy."""
    prior: float | None = None
    """The share of same-author pairs that the scores assume, if they are probabilities."""
    warnings: tuple[str, ...] = ()


class NeedsRelink(Exception):
    """This change cannot be made against frozen statistics, so everything must be linked anew."""


class Method(Protocol):
    """`neighbours` is how many best pairs each document needs; `None` asks for all."""

    def link(self, texts: Sequence[Text], *, neighbours: int | None) -> Linked:
        """Learn the corpus's statistics and score it. `texts` come ordered by their hash."""
        ...

    def extend(
        self, linked: Linked, texts: Sequence[Text], *, present: BoolArray, neighbours: int | None
    ) -> Linked:
        """Score more texts against frozen statistics; they take the next positions.

        `present` says which earlier positions still hold a document, and `linked.pairs` are the
        stored pairs among those. The result has those pairs too, with their scores unchanged, and
        proposals revised in the clusters that the change touches.
        """
        ...
