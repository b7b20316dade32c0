"""Calibrate the likelihood ratios on the case's own texts, as forensic practice does.

One model for all cases cannot know how alike these candidates are. So their texts and the
reference texts are questioned in folds, at the questioned length: with their writer among the
candidates, and with them absent. A logistic regression on those trials weighs the shipped ratio
and Cosine Delta. It is shrunk towards the shipped ratio alone, and bounded by what the trials
support.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy import optimize, special

from authclust.linking.blocks import map_blocks
from authclust.linking.groups.candidates import Candidates, Scores, genre_of
from authclust.linking.groups.delta import MEASURES, pieces, spread
from authclust.linking.groups.profiles import Profiles
from authclust.linking.groups.reading import REFERENCE, Owned, digest
from authclust.linking.groups.version import VERSION
from authclust.linking.method import Text
from authclust.linking.pairs import Float32Array, Floats, Ints
from authclust.linking.spec import FEW_DOCUMENTS
from authclust.linking.style.tokens import normalise

_FOLDS = 4
_FEWEST_TRIALS = 12
"""With fewer trials of either kind, the shipped ratio stands as it is."""
_MOST_WRITERS, _MOST_TEXTS, _MOST_REFERENCES = 24, 24, 90
_PIECES_IF_PRESENT, _PIECES_IF_ABSENT = 6, 12
_SHIPPED = np.array([1, *[0] * len(MEASURES), 0], float)
_PENALTIES = np.array([8, *[8] * len(MEASURES), 2], float)
"""These hold the weights near the shipped ones. They were chosen on line-ups of fitting authors."""
_SHIPPED_TRIALS = 20
"""In the lower bound, the shipped validation counts as so many more trials of a true writer. The
upper bound, which guards the innocent, needs the case's own trials of strangers."""
_ODD = 0.02
"""So large a share of the trials may be lists, quotations or otherwise unlike the rest."""
_WIDEST = 1000
"""No bound is wider, as no score is higher than 0.999."""


class CaseFit(NamedTuple):
    """What the trials at one length gave."""

    weights: Sequence[float] = tuple(_SHIPPED.tolist())
    """Those of the shipped log ratio and of each of the Deltas, and then a constant."""
    bounds: Sequence[float] = (1 / _WIDEST, _WIDEST)
    trials: int = 0
    first: float = 0
    """The share of the trials with the writer present in which they came first."""
    least_coverage: float = 0
    """A text with fewer of the case's common words is of a kind that the trials did not try."""

    def log_ratios(self, scores: Scores, deltas: Float32Array) -> Floats:
        return scores.log_ratios(_inputs(scores, deltas) @ self.weights)


class Fits(Protocol):
    """Keeps fits under a hash of all that they depend on."""

    def get(self, key: str, /) -> CaseFit | None: ...

    def __setitem__(self, key: str, fit: CaseFit, /) -> None: ...


@dataclass(frozen=True)
class _Fold:
    candidates: Candidates
    hidden: Sequence[tuple[Sequence[Text], int]]
    """Each writer's questioned texts, and their column, or -1 if they are absent."""


class _Trials(NamedTuple):
    scores: Scores
    deltas: Float32Array
    coverage: Float32Array
    writers: Ints


class CaseTrials:
    """The folds of one case. They are fitted only once, and only if a fit is not at hand."""

    def __init__(self, texts: Owned, fits: Fits | None = None) -> None:
        self._fits: Fits = dict[str, CaseFit]() if fits is None else fits
        read = {owner: _read(own) for owner, own in texts.items()}
        self._references = spread(read.pop(REFERENCE, []), _MOST_REFERENCES)
        writers = sorted(filter(None, read.values()), key=lambda own: digest(own[0].text))
        self._writers = [spread(own, _MOST_TEXTS) for own in writers[:_MOST_WRITERS]]
        everything = [
            [(t.text, t.genre) for t in own] for own in (*self._writers, self._references)
        ]
        self._key = hashlib.sha256(json.dumps([VERSION, everything]).encode()).hexdigest()

    def fit(self, length: int) -> CaseFit:
        """Return the fit for questioned texts of so many characters."""
        key = f"{self._key}-{(length := trial_length(length))}"
        if (found := self._fits.get(key)) is None:
            folds = self._folds
            trials = map_blocks(
                lambda at: _questioned(folds[at.start], length),
                len(folds),
                size=1,
                name="Questioning the known texts",
            )
            found = self._fits[key] = _fitted(list(trials))
        return found

    @cached_property
    def _folds(self) -> list[_Fold]:
        turns = list(self._turns())
        folds = map_blocks(
            lambda at: self._fold(*turns[at.start]), len(turns), size=1, name="Hiding known texts"
        )
        return [*filter(None, folds)]

    def _turns(self) -> Iterator[tuple[int | None, Sequence[int]]]:
        """Yield each fold's number, if it hides texts of present writers, and who is absent."""
        count = len(self._writers)
        if count >= 2 * _FOLDS - 2:
            yield from ((turn, range(turn, count, _FOLDS)) for turn in range(_FOLDS))
        elif count > 2 or self._references:
            # A short line-up cannot spare writers in every fold.
            yield from ((turn, ()) for turn in range(_FOLDS - 1))
            yield from ((None, range(turn, count, 3)) for turn in range(3) if count > 2)

    def _fold(self, turn: int | None, absent: Sequence[int]) -> _Fold | None:
        known, hidden = {}, {}
        for owner, texts in enumerate([self._references, *self._writers], REFERENCE):
            run = range(len(texts) * (owner in absent))
            if turn is not None and owner not in absent and len(texts) > 1:
                # Each writer has a third hidden in each of the three folds that have them.
                third = (turn - owner - 1) % _FOLDS if absent else turn
                run = range(len(texts) * third // 3, min(len(texts) * (third + 1) // 3, len(texts)))
            known[owner] = [text for at, text in enumerate(texts) if at not in run]
            hidden[owner] = [texts[at] for at in run]
        profiles = Profiles.fit(known)
        if profiles is None or len(profiles.owners) < FEW_DOCUMENTS or not any(hidden.values()):
            return None
        columns = {owner: at for at, owner in enumerate(profiles.positions.tolist())}
        # Nobody knows which reference texts have one writer, so none is joined to another.
        asked = [([text], -1) for text in hidden.pop(REFERENCE)]
        asked += [(own, columns.get(owner, -1)) for owner, own in hidden.items() if own]
        return _Fold(Candidates(known, profiles), asked)


def trial_length(characters: int) -> int:
    """Round to a power of two, so that texts of about one length share their trials."""
    return 1 << max(round(np.log2(characters)), 7)


def empirical_bounds(own: Floats, strangers: Floats) -> tuple[float, float]:
    """Return the empirical lower and upper bound (ELUB) of Vergeer et al. (2016).

    The arguments are the ratios of validation trials whose candidate did and did not write the
    text. One more misleading trial is assumed on each side. The bounds are the thresholds up to
    which deciding by the ratio then still costs less than always deciding for the likelier side.
    """
    thresholds = np.geomspace(1, _WIDEST, 301)

    def reach(true: Floats, false: Floats) -> float:
        misses = (np.searchsorted(np.sort(true), thresholds, "right") + 1) / (len(true) + 1)
        alarms = (len(false) - np.searchsorted(np.sort(false), thresholds, "right") + 1) / (
            len(false) + 1
        )
        useful = np.logical_and.accumulate(misses + thresholds * alarms <= 1)
        return float(thresholds[useful].max(initial=1))

    return 1 / reach(1 / strangers, 1 / own), reach(own, strangers)


def _read(texts: Sequence[Text | None]) -> list[Text]:
    """Normalise texts, and put them in order of time: one of the same week is too easy a trial."""
    plain = (replace(text, text=normalise(text), ignored=()) for text in filter(None, texts))
    return sorted((t for t in plain if t.text), key=lambda t: (t.date or "", digest(t.text)))


def _questioned(fold: _Fold, length: int) -> _Trials:
    rows = []
    for texts, column in fold.hidden:
        genres = {genre_of(text) for text in texts}
        genre, cut = (
            genres.pop() if len(genres) == 1 else None,
            pieces([t.text for t in texts], length),
        )
        most = _PIECES_IF_ABSENT if column < 0 else _PIECES_IF_PRESENT
        rows += [(piece, genre, column) for piece in spread(cut, most)]
    asked, stated, writers = zip(*rows, strict=True)
    scores, _ = fold.candidates.scores(asked, stated)
    return _Trials(scores, *fold.candidates.deltas(asked, length), np.array(writers))


def _inputs(scores: Scores, deltas: Float32Array) -> Floats:
    return np.dstack((scores.same, deltas, np.ones(scores.same.shape)))


def _fitted(folds: Sequence[_Trials]) -> CaseFit:
    """Minimise the log loss of the posterior, with as much weight on absent writers as present."""
    present = np.concatenate([[], *(fold.writers >= 0 for fold in folds)]).astype(bool)
    counts = np.bincount(present, minlength=2)
    if counts.min() < _FEWEST_TRIALS:
        return CaseFit()
    wrote = [fold.writers[:, None] == np.arange(fold.deltas.shape[1]) for fold in folds]
    strangers = np.vstack([fold.deltas[~own] for fold, own in zip(folds, wrote, strict=True)])
    scales = np.array([1, *1 / (np.sqrt(np.mean(strangers**2, axis=0)) + 1e-3), 1])

    def log_posteriors(fold: _Trials, weights: Floats) -> Floats:
        """The last column is that of no candidate, so that the writer -1 finds it."""
        logs = CaseFit((weights * scales).tolist()).log_ratios(fold.scores, fold.deltas)
        logs = np.column_stack((logs - np.log(logs.shape[1]), np.zeros(len(logs))))
        return np.asarray(special.log_softmax(logs, axis=1))

    def loss(weights: Floats) -> float:
        own = [log_posteriors(f, weights)[np.arange(len(f.writers)), f.writers] for f in folds]
        total = np.concatenate(own) @ (counts.mean() / counts)[present.astype(int)]
        return float(_PENALTIES @ (weights - _SHIPPED) ** 2 - total)

    limits = optimize.Bounds(np.append(np.zeros(len(_SHIPPED) - 1), -np.inf))
    weights = optimize.minimize(loss, _SHIPPED, method="L-BFGS-B", bounds=limits).x.round(3)
    chances = [np.exp(log_posteriors(fold, weights)[:, :-1]) for fold in folds]
    # As `identify` reports them: each candidate against anybody else.
    ratios = np.concatenate([(p / (1 - p + 1e-12) * (2 * p.shape[1] - 1)).ravel() for p in chances])
    same = np.concatenate([own.ravel() for own in wrote])
    first = np.concatenate([p.argmax(1) == f.writers for p, f in zip(chances, folds, strict=True)])
    own, others = ratios[same] + 1e-12, ratios[~same] + 1e-12
    helped = np.append(own, np.full(_SHIPPED_TRIALS, _WIDEST))
    bounds = empirical_bounds(helped, others)[0], empirical_bounds(own, others)[1]
    least = float(np.quantile(np.concatenate([fold.coverage for fold in folds]), _ODD))
    found = len(present), float(first[present].mean()), least
    return CaseFit((weights * scales).tolist(), bounds, *found)
