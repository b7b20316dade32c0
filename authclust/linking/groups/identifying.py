"""How much likelier a questioned text is if a candidate wrote it than if no candidate did.

`candidates` gives the shipped networks' ratios, and `case` calibrates them on the case's own texts.
Last, the ratio is held within the bounds that both validations support (Vergeer et al. 2016).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from authclust.linking.groups.candidates import WEAK, Candidates, genre_of
from authclust.linking.groups.case import CaseFit, CaseTrials, Fits, trial_length
from authclust.linking.groups.comparing import REMEDY, few_groups_warning
from authclust.linking.groups.model import shipped
from authclust.linking.groups.profiles import Profiles
from authclust.linking.groups.reading import Groups, Reading
from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Floats, Ints, Pairs
from authclust.linking.spec import FEW_DOCUMENTS, FEW_WORDS
from authclust.linking.style.tokens import normalise

LENGTHS = (50, 150, 500)
"""Bands of length start at these numbers of words. Each band has its own bounds."""

# With too little text, the candidates can still be ranked, but none can be named.
_SLIGHT = 2.0


@dataclass(frozen=True)
class Attributed:
    unbounded: Floats
    """The probability of each text if each group's author wrote it, over its probability if no
    candidate did. The shape is (n_texts, n_groups). It is 1 where nothing could be compared."""
    bounds: Floats
    """The least and the greatest ratio that may be reported, of shape (n_texts, n_groups, 2)."""
    other_genre: BoolArray
    """Where the text is of another genre than the group's texts, as stated or as detected."""
    few_strangers: BoolArray
    """For each text, whether nobody but its best candidate shows what is usual in its genre."""
    compared: BoolArray
    """For each group, whether it had anything to read."""
    words: Floats
    """For each text, how many words were read."""
    trials: Ints
    """For each text, how many of the case's own trials calibrated its ratios."""
    shared: Pairs
    """The text that is in common. Questioned texts are numbered after the groups."""
    warnings: tuple[str, ...]

    @property
    def ratios(self) -> Floats:
        return np.clip(self.unbounded, self.bounds[..., 0], self.bounds[..., 1])


def attribute(
    questioned: Sequence[Text],
    groups: Groups,
    *,
    background: Sequence[Text] = (),
    fits: Fits | None = None,
) -> Attributed:
    """Compare each text with the groups, which are in its language and by different people.

    `background` are reference texts by still other people. A text's result is the same whatever
    else is questioned with it. To question several texts as one writer's, join them into one.
    """
    return Attribution(questioned, groups, background, fits).attributed()


class Attribution:
    """The candidates, fitted once, and the questioned texts as they are read."""

    def __init__(
        self,
        questioned: Sequence[Text],
        groups: Groups,
        background: Sequence[Text],
        fits: Fits | None = None,
    ) -> None:
        self._groups, known = len(groups), Reading.of(groups, background)
        self.read, shared = dict(known.texts), [known.shared]
        """See `Reading.texts`. Questioned texts are numbered after the groups."""
        for at, text in enumerate(questioned):
            own = Reading.after(known.index, [[text]], np.ones(len(groups), bool))
            self.read[len(groups) + at] = own.texts[len(groups)]
            shared.append(replace(own.shared, second=own.shared.second + at))
        self._shared = Pairs.union(shared)
        self.genres = [genre_of(text) for text in questioned]
        texts = (self.read[len(groups) + at][0] for at in range(len(questioned)))
        self.plain = [normalise(text) if text else "" for text in texts]
        self.profiles = Profiles.fit(known.texts)
        self._known, self._trials = known.texts, CaseTrials(known.texts, fits)
        self._compared = np.array(
            [any(text and normalise(text) for text in self.read[at]) for at in range(len(groups))],
            bool,
        )

    def attributed(self) -> Attributed:
        shape, profiles = (len(self.plain), self._groups), self.profiles
        ratios, bounds, other = np.ones(shape), np.ones((*shape, 2)), np.zeros(shape, bool)
        words = np.array([len(text.split()) for text in self.plain], float)
        alone, trials = np.zeros(len(words), bool), np.zeros(len(words), np.int64)
        lengths = np.array([trial_length(len(text)) if text else 0 for text in self.plain])
        for length in sorted({*lengths.tolist()} - {0}) if profiles else ():
            rows, fit = np.flatnonzero(lengths == length), self.fit(length)
            texts, candidates = [self.plain[row] for row in rows], self.candidates
            scores, words[rows] = candidates.scores(texts, [self.genres[row] for row in rows])
            deltas, coverage = candidates.deltas(texts, length)
            logs, untried = fit.log_ratios(scores, deltas), coverage < fit.least_coverage
            lone = scores.lone | (untried[:, None] & (scores.chances <= 0.5))
            cells, differs = (rows[:, None], candidates.profiles.positions), scores.chances > 0.5
            limits = _bounds(candidates.profiles, words[rows], differs | lone)
            bounds[cells], trials[rows] = limits.clip(min(fit.bounds), max(fit.bounds)), fit.trials
            ratios[cells], other[cells] = np.exp(logs), differs
            alone[rows] = lone[np.arange(len(rows)), logs.argmax(axis=1)]
        found = ratios, bounds, other, alone, self._compared, words, trials
        return Attributed(*found, self._shared, self._warnings())

    def fit(self, length: int) -> CaseFit:
        """Return what the case's own trials show of texts of so many characters."""
        return self._trials.fit(length)

    @cached_property
    def candidates(self) -> Candidates:
        assert self.profiles is not None
        return Candidates(self._known, self.profiles)

    def _warnings(self) -> tuple[str, ...]:
        chunks = int(self._compared.sum()) if self.profiles is None else len(self.profiles.owners)
        if self.profiles is None or chunks < FEW_DOCUMENTS:
            return (
                f"Too few texts to tell what is usual: {chunks}, and comparing groups needs "
                f"{FEW_DOCUMENTS} in a language. No likelihood ratio passes {_SLIGHT:g}. {REMEDY}",
            )
        return few_groups_warning(self.profiles)


def _bounds(profiles: Profiles, words: Floats, weak: BoolArray) -> Floats:
    """Return the bounds for texts of so many `words`, of shape (n_texts, n_profiles, 2)."""
    shorter = np.minimum.outer(words, profiles.words)
    widest = np.where(weak, WEAK, np.inf)
    widest[(shorter < FEW_WORDS) | (len(profiles.owners) < FEW_DOCUMENTS)] = _SLIGHT
    bounds = shipped().bounds[np.searchsorted(LENGTHS, shorter, "right")]
    return np.clip(bounds, 1 / widest[..., None], widest[..., None])
