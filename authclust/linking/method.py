"""The protocol of a linking method, and the records that pass through it.

A method sees the documents of one language, and knows each by its position among them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Protocol

from numpy.typing import NDArray

from authclust.linking.activity import Activity
from authclust.linking.evidence import Mark
from authclust.linking.pairs import BoolArray, Floats, Ints, Pairs

State = Mapping[str, NDArray[Any]]
"""What a method has fitted to a corpus, as named arrays that the feature cache can store."""


@dataclass(frozen=True)
class Text:
    """What a method may know of a document: never its id, its source or its stated writer."""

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
    date: str | None = None
    """When it was written, in ISO 8601. It tells which of two texts quotes the other."""
    ocr: bool = False
    """Whether it was read from a scan, whose errors pass for habits."""
    questioned: bool = False
    """A text that is only asked about, and changes nothing in the stored ones."""
    activity: Activity = field(default_factory=Activity)
    """It is filled in only where groups are compared by their behaviour."""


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


@dataclass(frozen=True)
class ScoredTexts:
    """Two documents that a method is asked to explain, in the order that the reader gave them."""

    positions: Ints
    texts: tuple[Text, Text]
    names: tuple[str, str]
    """What the evidence is to call them."""
    score: float


@dataclass(frozen=True)
class Evidence:
    """Why a pair has its score."""

    record: object
    """One of the records of `linking.evidence`, or a tuple of them."""
    marks: tuple[Sequence[Mark], Sequence[Mark]] = ((), ())
    """The places in each text that the record speaks of."""


class NeedsRelink(Exception):
    """This change cannot be made against frozen statistics, so everything must be linked anew."""


class NeedsRescoring(NeedsRelink):
    """The change can be made if the texts at these positions are removed and added with it."""

    def __init__(self, positions: Sequence[int]) -> None:
        super().__init__("The change alters what is read of some stored texts.")
        self.positions = positions


class Linker(Protocol):
    """Scores a corpus. Each document needs its `neighbours` best pairs, or with `None`, all."""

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


class Method(Linker, Protocol):
    """A linker that can also be asked about any pair of a corpus that it has linked."""

    needs: frozenset[str]
    """Which of a `Text`'s `tokens`, `lemmas` and `tags` it reads."""

    def score_pairs(self, linked: Linked, rows: Ints, columns: Ints) -> Floats:
        """Score each position of `rows` with each of `columns`, whether or not the pair was kept.

        The result has the shape (n_rows, n_columns), with NaN where the method gives no score.
        """
        ...

    def explain(self, linked: Linked, pair: ScoredTexts) -> Evidence:
        """Give the evidence behind the score of a pair that has one."""
        ...
