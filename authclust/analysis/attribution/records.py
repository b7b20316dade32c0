"""What `identify` and `validate` answer with."""

from dataclasses import dataclass

from authclust.core.document import Refusal


class StoredId(str):
    """The id of a stored document. Unlike a plain string, it is never tried as a path."""


@dataclass(frozen=True)
class Candidate:
    """A known author, or without `by` a stored document."""

    name: str
    probability: float
    """That it has the questioned text's author."""
    prior: float | None
    """That probability before the texts were read."""
    likelihood_ratio: float | None
    """By how much the texts multiplied the prior odds."""
    documents: int
    other_genre: bool
    """Whether its genres are known, and the questioned text's is another."""


@dataclass(frozen=True)
class ClusterMatch:
    """A stored cluster, named after its smallest id."""

    name: str
    size: int
    best: float
    """The highest probability of any member."""
    mean: float
    """Over all members; those too unlike the text to be scored count as zero."""


@dataclass(frozen=True)
class Overlap:
    """Words that the questioned text has in common with a candidate or another questioned text."""

    name: str
    words: int
    copy: bool


@dataclass(frozen=True, kw_only=True)
class Identified:
    id: str
    stored: bool
    language: str
    genre: str | None
    words: int
    named: str | None = None
    """The author, or without `by` the cluster, if one fits well enough to be named."""
    candidates: tuple[Candidate, ...] = ()
    """The `top` best, best first."""
    others: float | None = None
    """With `by`: the probability of the remaining candidates together."""
    none: float | None = None
    """With `by`: that of none of them. The candidates, `others` and `none` add up to 1."""
    clusters: tuple[ClusterMatch, ...] = ()
    """Without `by`."""
    shared: tuple[Overlap, ...] = ()
    cautions: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Identification:
    by: str | None
    texts: tuple[Identified, ...]
    threshold: float
    """Only a probability above this names a candidate."""
    prior_of_none: float | None = None
    """With `by`: the assumed chance that the author is none of the candidates."""
    refused: tuple[Refusal, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Rates:
    """Errors among the trials of one band of length. A rate is `None` where it had no trials."""

    words: str
    """The band, such as `100-299`, or `all`."""
    different: int
    """Trials in which any link is false."""
    false_links: int
    false_link_rate: float | None
    same: int
    """Trials in which there is a link to find."""
    misses: int
    miss_rate: float | None
    wrong: int
    """Of `identify`'s misses, those that named another author."""


@dataclass(frozen=True, kw_only=True)
class Validation:
    """Each table has a row for each band that had trials, then one for all; or no rows."""

    by: str
    groups: int
    documents: int
    identify: tuple[Rates, ...]
    """Hidden texts, with their author among the candidates and without; by the text's length."""
    group_links: tuple[Rates, ...]
    """Pairs of groups, some of them the halves of one; by the shorter one's length."""
    clusters: tuple[Rates, ...]
    """Pairs of documents in the stored clusters; by the shorter one's length."""
    method: str
    """Whose clusters those are."""
    prior_of_none: float
    threshold: float
    """Above which `identify` names an author."""
    sampled: bool
    notes: tuple[str, ...]
    """How to read the figures, and what was sampled."""
    warnings: tuple[str, ...] = ()
