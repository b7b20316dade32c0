"""The records that `identify` and `validate` return. Their fields are also the JSON keys."""

from dataclasses import dataclass, field
from typing import Any

from authclust.analysis.attribution import scale
from authclust.core.display import Record, columns_of, html_table
from authclust.core.document import Refusal
from authclust.core.formatting import counted
from authclust.core.frames import Library, frame_of

Interval = tuple[float, float]
"""The lower and upper limits of a 95% confidence interval."""

OCR = (
    "Some of the text was read by OCR. A misread letter can pass for a habit, and one scanner's "
    "errors can make strangers look alike. Check the evidence against the originals."
)
"""The caution that answers and explanations both give."""


class StoredId(str):
    """The id of a stored document. Unlike a plain string, it is never tried as a path."""


@dataclass(frozen=True)
class Candidate(Record):
    """A known author or, without `by`, a stored document."""

    name: str
    probability: float
    """The probability that this candidate wrote the questioned text."""
    prior: float | None
    """That probability before the texts were read."""
    likelihood_ratio: float | None
    """The factor from the prior odds to the final odds: this candidate against anybody else."""
    documents: int
    other_genre: bool
    """Whether the candidate's known texts are all of another genre than the questioned text."""
    support: str = field(init=False)
    """The likelihood ratio in words, on the ENFSI verbal scale."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "support", scale.support(self.likelihood_ratio))


@dataclass(frozen=True)
class Closest(Record):
    """The answer to "if it is one of these, which?". It does not say that it is any of them."""

    name: str
    probability: float
    """The probability that this candidate wrote the text, given that one of them did."""


@dataclass(frozen=True)
class ClusterMatch(Record):
    """A stored cluster, named after its smallest id."""

    name: str
    size: int
    best: float
    """The highest probability of any member."""
    mean: float
    """The mean over all members. Those too unlike the text to be scored count as zero."""


@dataclass(frozen=True)
class SharedWith(Record):
    """Words that the questioned text has in common with a candidate or another questioned text."""

    name: str
    words: int
    copy: bool


@dataclass(frozen=True, kw_only=True)
class Identified(Record):
    """The answer for one questioned text, or for several that were taken as one writer's."""

    id: str
    stored: bool
    language: str
    genre: str | None
    words: int
    named: str | None = None
    """The author or, without `by`, the cluster, if one fits well enough to be named."""
    candidates: tuple[Candidate, ...] = ()
    """The `top` best, best first."""
    others: float | None = None
    """With `by`, the probability of the remaining candidates together."""
    none: float | None = None
    """With `by`, the probability of no candidate. It, `others` and the candidates add up to 1."""
    clusters: tuple[ClusterMatch, ...] = ()
    """Without `by`, the closest clusters."""
    shared: tuple[SharedWith, ...] = ()
    cautions: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    """The further texts that would help, where the evidence leaves the question open."""
    parts: tuple[str, ...] = ()
    """With `together`, the ids of the texts that this answer is about."""
    label: str | None = None
    """The candidate under whom a stored text is filed. It was hidden from their known texts."""
    closest: Closest | None = None
    """With `by`, the likeliest candidate if the writer is one of them. `named` says if they are."""
    trials: int = 0
    """With `by`, how many trials on the known texts calibrated the ratios. It is 0 if too few."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Identification(Record):
    """The answers of `identify`, and the assumptions behind them."""

    by: str | None
    texts: tuple[Identified, ...]
    threshold: float
    """Only a probability above this names a candidate."""
    prior_of_none: float | None = None
    """With `by`, the assumed probability that the writer is none of the candidates."""
    scale: str = scale.NAME
    """The verbal scale of each candidate's `support`."""
    refused: tuple[Refusal, ...] = ()
    warnings: tuple[str, ...] = ()

    def to_frame(self, library: Library = "pandas") -> Any:
        """A data frame with a row for each questioned text and listed candidate.

        Args:
            library: `pandas`, `polars` or `pyarrow`. It must be installed.

        Example:
            frame = corpus.identify("letters/", by="author").to_frame()
            frame.pivot(index="text", columns="candidate", values="likelihood_ratio")
        """
        rows = [_row(text, one) for text in self.texts for one in text.candidates or [None]]
        return frame_of(columns_of(rows), library)

    def __repr__(self) -> str:
        named = sum(text.named is not None for text in self.texts)
        return f"<Identification of {counted(len(self.texts), 'text')}, {named:,} of them named>"

    def _repr_html_(self) -> str:
        rows = [_row(text, next(iter(text.candidates), None)) for text in self.texts]
        notes = [f"Each row has a text's best candidate. A name needs over {self.threshold:g}."]
        notes += [f"{', '.join(ids)}: {remark}" for remark, ids in remarks(self.texts).items()]
        notes += [f"Refused {refusal.source}: {refusal.cause}." for refusal in self.refused]
        return html_table(rows, notes)


def _row(text: Identified, candidate: Candidate | None) -> dict[str, Any]:
    keys = ("probability", "likelihood_ratio", "support", "other_genre")
    return {
        "text": text.id,
        "words": text.words,
        "named": text.named,
        "candidate": candidate and candidate.name,
        **{key: candidate and getattr(candidate, key) for key in keys},
        "none": text.none,
        "closest": text.closest and text.closest.name,
    }


def remarks(texts: tuple[Identified, ...]) -> dict[str, list[str]]:
    """Each caution and piece of advice once, with the ids of the texts that it is about."""
    found: dict[str, list[str]] = {}
    for text in texts:
        for remark in (*text.cautions, *text.advice):
            found.setdefault(remark, []).append(text.id)
    return found


@dataclass(frozen=True, kw_only=True)
class Rates(Record):
    """Errors among the trials of one band of length. A rate is `None` where it had no trials."""

    words: str
    """The band, such as `100-299`, or `all`."""
    different: int
    """The number of trials in which any link is false."""
    false_links: int
    false_link_rate: float | None
    same: int
    """The number of trials in which there is a link to find."""
    misses: int
    miss_rate: float | None
    wrong: int
    """How many of `identify`'s misses named another author."""
    false_link_interval: Interval | None = None
    miss_interval: Interval | None = None


@dataclass(frozen=True, kw_only=True)
class Misleading(Record):
    """How often a likelihood ratio pointed the wrong way, by more than some factor."""

    evidence: str
    """The kind of misleading evidence, in words."""
    same_author: bool
    """Whether the trials were against the true writer, or against somebody else."""
    beyond: float
    """A ratio counts if it is under this for the true writer, or over it for somebody else."""
    count: int
    trials: int
    rate: float
    interval: Interval


@dataclass(frozen=True, kw_only=True, repr=False)
class RatioValidation(Record):
    """How good `identify`'s likelihood ratios were on texts whose writers are known."""

    cllr: float
    """The log-likelihood-ratio cost: 0 is perfect, and 1 is no better than always saying 1."""
    cllr_min: float
    """The cost after the best recalibration in hindsight. The gap to `cllr` is miscalibration."""
    misleading: tuple[Misleading, ...]
    same_author: tuple[float, ...]
    """The ratio of each trial against the text's true writer, in rising order."""
    different_author: tuple[float, ...]
    """The same against other candidates. These two lists make the Tippett plot."""

    def __repr__(self) -> str:
        return f"<RatioValidation: Cllr {self.cllr:.3f}, its minimum {self.cllr_min:.3f}>"


@dataclass(frozen=True, kw_only=True)
class Validation(Record):
    """Error rates on a corpus's own labels.

    Each of the three tables has a row for each band of length that had trials, and then one for
    all of them. A table without trials has no rows.
    """

    by: str
    groups: int
    documents: int
    identify: tuple[Rates, ...]
    """Hidden texts, with their author among the candidates and without, by the text's length."""
    group_links: tuple[Rates, ...]
    """Pairs of groups, some of them the halves of one, by the shorter one's length."""
    clusters: tuple[Rates, ...]
    """Pairs of documents in the stored clusters, by the shorter one's length."""
    method: str
    """The method that made those clusters."""
    prior_of_none: float
    threshold: float
    """The probability above which `identify` named an author in the trials."""
    sampled: bool
    notes: tuple[str, ...]
    """How to read the figures, what the trials were matched to, and what was sampled."""
    warnings: tuple[str, ...] = ()
    ratios: RatioValidation | None = None
    """The quality of the likelihood ratios, if there were trials of both kinds."""
    like: tuple[str, ...] = ()
    """The questioned texts whose length and genre the trials were matched to."""
    genre_matched: bool | None = None
    """Whether the trials had those texts' genre, or `None` if no genre was stated or detected."""

    def to_frame(self, library: Library = "pandas") -> Any:
        """A data frame of the three tables. The column `task` says which one a row is from.

        Args:
            library: `pandas`, `polars` or `pyarrow`. It must be installed.

        Example:
            corpus.validate(by="author").to_frame().query("task == 'identify'")
        """
        return frame_of(columns_of(self._rows()), library)

    def _rows(self) -> list[dict[str, Any]]:
        tasks = ("identify", "group_links", "clusters")
        return [{"task": task, **vars(row)} for task in tasks for row in getattr(self, task)]

    def _repr_html_(self) -> str:
        ratios = ""
        if self.ratios:
            cost = f"Cllr is {self.ratios.cllr:.3f}, and its minimum {self.ratios.cllr_min:.3f}."
            ratios = html_table([vars(row) for row in self.ratios.misleading], [cost])
        return ratios + html_table(self._rows(), self.notes)
