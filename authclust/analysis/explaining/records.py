"""An explanation, as plain records. A tuple of two holds the first text's, then the second's."""

from dataclasses import dataclass
from typing import Literal

from authclust.core.records import Verdict

WordKind = Literal["punctuation", "function words", "content words"]
"""In a language with no list of function words, every word counts as content."""
FactorKind = Literal["start", "setting", "habit", "both", "topic", "company"]


@dataclass(frozen=True)
class Mark:
    """Characters of a text that show a shared habit, or that another document has too."""

    start: int
    end: int
    kind: WordKind | Literal["shared"]


@dataclass(frozen=True)
class Side:
    """One of the two documents, or groups."""

    id: str
    language: str
    genre: str | None
    words: int
    documents: int
    copy_of: str | None
    text: str
    """Of a group, what was read: its texts pooled, without the passages that others have."""
    marks: tuple[Mark, ...]
    """In order, and none inside another."""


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


@dataclass(frozen=True)
class Factor:
    """A part of `style`'s log-odds. Above zero it speaks for one author, and below, against."""

    name: str
    kind: FactorKind
    log_odds: float


@dataclass(frozen=True)
class Habit:
    """Something that both texts have and few others do."""

    text: str
    place: str
    """Such as `near the end`, if that is part of the habit; else empty."""
    kind: WordKind
    uses: tuple[int, int]
    holders: int
    """How many of the corpus's texts have it."""


@dataclass(frozen=True)
class Rate:
    """A common word that both texts use more than is usual, or only one does."""

    word: str
    kind: WordKind
    per_thousand: tuple[float, float]
    alike: bool


@dataclass(frozen=True)
class StyleEvidence:
    log_odds: float
    """The model's own, before the score is capped. The factors add up to it."""
    factors: tuple[Factor, ...]
    """The prior's log-odds, then the evidence from most in favour to most against."""
    prior: float | None
    likelihood_ratio: float | None
    """The score's odds over the prior's."""
    texts: int
    """How many texts the statistics come from; for groups, how many pieces of pooled text."""
    habits: tuple[Habit, ...]
    rates: tuple[Rate, ...]


@dataclass(frozen=True)
class Term:
    term: str
    kind: WordKind | Literal["characters"]
    frequencies: tuple[float, float]
    distance: float


@dataclass(frozen=True)
class Distance:
    """SPATIUM's distance over one text's profile. The terms add up to it."""

    source: str
    distance: float
    usual: float
    """The mean distance from that text to the others."""
    z: float
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Overlap:
    """What β-compact compared."""

    features: str
    n: int
    sizes: tuple[int, int]
    """How many distinct n-grams each text has."""
    shared: int
    measure: str
    similarity: float
    beta: float


@dataclass(frozen=True, kw_only=True)
class Explanation:
    by: str | None = None
    """The metadata field, if the sides are groups."""
    sides: tuple[Side, Side]
    summary: str = ""
    standings: tuple[Standing, ...]
    style: StyleEvidence | None = None
    spatium: tuple[Distance, ...] = ()
    beta: Overlap | None = None
    copies: bool = False
    """Whether the two are the same text, wholly or nearly."""
    shared_words: int
    """Of copies and long passages that both hold."""
    verdicts: tuple[Verdict, ...]
    warnings: tuple[str, ...] = ()
