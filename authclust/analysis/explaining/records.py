"""An explanation, as plain records. A tuple of two holds the first text's, then the second's."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field

from authclust.core.display import Record
from authclust.core.records import Verdict
from authclust.linking.evidence import Distance, Mark, Overlap, Routine, StyleEvidence, WordScore


@dataclass(frozen=True)
class Part:
    """One of a group's documents, which is `text[start:end]` of its side."""

    id: str
    date: datetime.date | None
    """Its `date` field, or else its first field that holds a date."""
    start: int
    end: int


@dataclass(frozen=True)
class Side:
    """One of the two documents or groups, or a questioned text."""

    id: str
    language: str
    genre: str | None
    words: int
    documents: int
    copy_of: str | None
    text: str
    """Of a group, what was read: a paragraph a document, without the passages that others have."""
    marks: tuple[Mark, ...]
    """In order, and none inside another."""
    parts: tuple[Part, ...] = ()
    """Of a group, the documents that were read, oldest first."""
    ocr: bool = False
    """Whether any of it was read by OCR."""


@dataclass(frozen=True)
class Standing:
    """What one method makes of the pair."""

    method: str
    score: float | None
    """`None` if the method does not compare these two."""
    rank: int | None
    """Its place among all stored links; `None` if it is too weak to be stored."""
    places: tuple[int | None, int | None]
    """Its place among each document's own pairs. In a large corpus only the best are known."""
    partners: int
    """How many pairs each document has."""
    joins: bool
    """Whether this link itself is accepted."""
    together: bool
    """Whether the two are in one cluster, by any links and verdicts."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Explanation(Record):
    """The evidence for and against one author of two sides."""

    by: str | None = None
    """The metadata field, if the second side or both are groups."""
    questioned: bool = False
    """Whether the first side is a questioned text, and the second a candidate author."""
    sides: tuple[Side, Side]
    summary: str = ""
    standings: tuple[Standing, ...]
    style: StyleEvidence | None = None
    style_score: float | None = None
    """Of two groups, the probability from style alone."""
    routines: tuple[Routine, ...] = ()
    """Of two groups, what their behaviour was compared by."""
    spatium: tuple[Distance, ...] = ()
    beta: Overlap | None = None
    delta: tuple[WordScore, ...] = ()
    usage: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For a questioned text, each habit's uses per 1,000 words by each leading candidate."""
    copies: bool = False
    """Whether the two are the same text, wholly or nearly."""
    shared_words: int
    """Of copies and long passages that both hold."""
    verdicts: tuple[Verdict, ...]
    warnings: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Explanation of {self.sides[0].id!r} and {self.sides[1].id!r}: {self.summary}>"
