"""Choose a winner on some problems, and measure it on texts that had no say."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from authclust.linking.method import Text
from authclust.linking.pairs import Floats
from authclust.tuning.beta.grid import score_grid

# Fewer, and a half would have a single author.
_AUTHORS_TO_HALVE = 4


@dataclass(frozen=True)
class Trial:
    """A problem, and how every setting did on it."""

    texts: Sequence[Text]
    authors: Sequence[Hashable]
    grid: Floats

    def shares_text(self, other: "Trial") -> bool:
        return not {text.text for text in self.texts}.isdisjoint(t.text for t in other.texts)


def best_cell(grids: Sequence[Floats], *, usable_on: Floats | None = None) -> tuple[int, int]:
    """The best setting tried on all of them. Ties go to the earliest row, and its middle β."""
    mean = np.mean(grids, axis=0).round(9)
    if usable_on is not None:
        mean[np.isnan(usable_on)] = np.nan
    row = int(np.nanargmax(mean)) // mean.shape[1]
    tied = np.flatnonzero(mean[row] == mean[row].max())
    return row, int(tied[len(tied) // 2])


def held_out(trial: Trial, others: Sequence[Trial]) -> float | None:
    """The trial's F under the winner of those others that share no text with it."""
    grids = [other.grid for other in others if not trial.shares_text(other)]
    return float(trial.grid[best_cell(grids, usable_on=trial.grid)]) if grids else None


def held_out_by_halves(trial: Trial) -> float | None:
    """Split the authors in two, and score each half under the other's winner."""
    side = {author: number % 2 for number, author in enumerate(dict.fromkeys(trial.authors))}
    if len(side) < _AUTHORS_TO_HALVE:
        return None
    halves = [[at for at, who in enumerate(trial.authors) if side[who] == half] for half in (0, 1)]
    one, other = (
        score_grid([trial.texts[at] for at in half], [trial.authors[at] for at in half])
        for half in halves
    )
    return fmean([one[best_cell([other])], other[best_cell([one])]])
