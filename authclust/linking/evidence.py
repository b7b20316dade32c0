"""The records in which a method gives its evidence on a pair.

A tuple of two holds the first text's value and then the second's. The fields are public JSON keys.
"""

from dataclasses import dataclass
from datetime import date
from typing import Literal

WordKind = Literal["punctuation", "function words", "content words"]
"""In a language with no list of function words, every word counts as content."""
FactorKind = Literal["start", "setting", "habit", "both", "topic", "company", "behaviour"]


@dataclass(frozen=True)
class Mark:
    """Characters of a text that show a habit, or that were set aside.

    A `shared` passage is in another document too, and a `pasted` one is code, a log or a table.
    """

    start: int
    end: int
    kind: WordKind | Literal["shared", "pasted"]


@dataclass(frozen=True)
class Example:
    """A sentence in which a habit occurs, as its document has it but for line breaks."""

    document: str
    sentence: str
    start: int
    end: int
    """The habit is `sentence[start:end]`."""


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
    examples: tuple[Example | None, Example | None] = (None, None)


@dataclass(frozen=True)
class Rate:
    """A common word or mark whose frequencies speak for one author, or against."""

    word: str
    kind: WordKind
    per_thousand: tuple[float, float]
    alike: bool
    """Whether it speaks for one author."""
    uses: tuple[int, int] = (0, 0)
    others: float | None = None
    """Its uses per 1,000 words by the other writers, where the sides are known authors."""
    examples: tuple[Example | None, Example | None] = (None, None)


@dataclass(frozen=True)
class StyleEvidence:
    """How `style` reached its probability, and the habits that a reader can check."""

    log_odds: float
    """The model's own, before the score is capped. The factors add up to it."""
    factors: tuple[Factor, ...]
    """The prior's log-odds, then the evidence from most in favour to most against."""
    prior: float | None
    likelihood_ratio: float | None
    """The score's odds over the prior's, within what validation supports."""
    texts: int
    """How many texts the statistics come from; for groups, how many samples of pooled text."""
    habits: tuple[Habit, ...]
    rates: tuple[Rate, ...]
    words: tuple[float, float] = (0, 0)
    """How many words of each side were read, without shared passages."""
    bounded: bool = False
    """Whether the score suggests a likelihood ratio beyond what validation supports."""


@dataclass(frozen=True)
class Routine:
    """When, where and how one group posts. Each list has its commonest values first."""

    hours: tuple[int, ...]
    """The posts in each hour of the day, in UTC where the zone is known. It may be empty."""
    span: tuple[date, date] | None
    """The days of its first and last posts."""
    zones: tuple[str, ...]
    channels: tuple[str, ...]
    mailers: tuple[str, ...]
    signature: str
    """The one that is most like any of the other group's."""


@dataclass(frozen=True)
class Term:
    """One term of a SPATIUM profile, and its part of the distance."""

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
class WordScore:
    """One of Cosine Delta's words: its z-score in each text, and its part of the cosine."""

    word: str
    z_scores: tuple[float, ...]
    part: float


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


def likelihood_ratio(
    probability: float, share: float | None, bounds: tuple[float, float]
) -> float | None:
    """Return a score's odds over those of the prior `share`, within the model's `bounds`.

    It is `None` if either has no odds.
    """
    if share is None or not 0 < share < 1 or probability >= 1:
        return None
    least, most = bounds
    return min(max(probability / (1 - probability) * (1 - share) / share, least), most)
