"""Where a pair stands by each method, whether or not its link was strong enough to store."""

from collections.abc import Sequence

import numpy as np

from authclust.analysis.explaining.records import Standing
from authclust.graph.view import View
from authclust.linking.pairs import Floats, grid
from authclust.state import scored

# Past this many documents, one's scores with all others are slow, and only its best are ranked.
_WHOLE_ROWS = 2_000


class Scoring:
    def __init__(self, view: View) -> None:
        self._view = view
        names = (*view.head.methods, *view.head.custom)
        self.methods = {name: scored.load(view, name) for name in names}

    def table(self, method: str, ids: Sequence[str]) -> Floats:
        """Return each document's score with each, with NaN where the method has none."""
        return self.methods[method].table(ids)

    def standing(self, method: str, ids: tuple[str, str]) -> Standing:
        known = self.methods[method]
        unscored = Standing(method, None, None, (None, None), 0, False, known.together(*ids))
        if (home := known.find(ids)) is None:
            return unscored
        section, positions = home
        pairs, present = section.linked.pairs, np.flatnonzero(section.present)
        whole = len(present) <= _WHOLE_ROWS
        rows = (
            known.scores(section, positions, present) if whole else grid(pairs, positions, present)
        )
        score = float(rows[0, present.searchsorted(positions[1])])
        if np.isnan(score) and not whole:
            score = known.scores(section, positions[:1], positions[1:]).item()
        if np.isnan(score):
            return unscored
        first, second = (1 + int((row > score).sum()) for row in rows)
        stored = (pairs.first == positions.min()) & (pairs.second == positions.max())
        sure = (
            len(present) if whole else (self._view.head.neighbours or len(present)) * stored.any()
        )
        return Standing(
            method,
            score,
            rank=known.rank(score) if stored.any() else None,
            places=(first if first <= sure else None, second if second <= sure else None),
            partners=int(np.isfinite(rows[0]).sum()) if whole else len(present) - 1,
            joins=bool(section.accepted[stored].any()),
            together=unscored.together,
        )
