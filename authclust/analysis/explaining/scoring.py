"""Any pair's score by any method, whether or not its link was strong enough to store."""

from collections.abc import Sequence

import numpy as np

from authclust.analysis.explaining import scored
from authclust.analysis.explaining.papers import Distances, Overlaps
from authclust.analysis.explaining.records import Standing
from authclust.graph.view import View
from authclust.linking.pairs import Floats, Ints, grid
from authclust.linking.style.explanation import Explainer
from authclust.linking.style.featuriser import EXACT
from authclust.linking.style.model import Model, shipped
from authclust.state.sections import Section
from authclust.state.settings import settings_of

Memory = Explainer | Distances | Overlaps

_SCORED_ANEW = (
    "The corpus was scored anew for this evidence, which may differ from the stored links; "
    "`authclust relink` brings those up to date."
)


class Scoring:
    def __init__(self, view: View) -> None:
        self._view = view
        self._memories: dict[int, Memory | None] = {}
        self.methods, as_stored = scored.load(view)
        self.warnings = () if as_stored else (_SCORED_ANEW,)

    def memory(self, method: str, section: Section) -> Memory | None:
        """`None` for a user's own method, of which only the scores are known."""
        if id(section) not in self._memories:
            self._memories[id(section)] = self._recalled(method, section)
        return self._memories[id(section)]

    def table(self, method: str, ids: Sequence[str]) -> Floats:
        """Each document's score with each; NaN where the method has none."""
        table = np.full((len(ids), len(ids)), np.nan)
        homes = [self.methods[method].find([id_]) for id_ in ids]
        for section in self.methods[method].sections.values():
            inside = {
                at: home[1][0] for at, home in enumerate(homes) if home and home[0] is section
            }
            if len(inside) > 1:
                positions = np.array(list(inside.values()))
                cells = np.ix_(list(inside), list(inside))
                table[cells] = self._scores(method, section, positions, positions)
        return table

    def standing(self, method: str, ids: tuple[str, str]) -> Standing:
        known = self.methods[method]
        unscored = Standing(method, None, None, (None, None), 0, False, known.together(*ids))
        if (home := known.find(ids)) is None:
            return unscored
        section, positions = home
        pairs, present = section.linked.pairs, np.flatnonzero(section.present)
        # Past this size a document's whole row is slow to score, and only its best are ranked.
        whole = len(present) <= EXACT
        if whole:
            rows = self._scores(method, section, positions, present)
            score = float(rows[0, present.searchsorted(positions[1])])
        else:
            rows = grid(pairs, positions, present)
            score = float(self._scores(method, section, positions, positions)[0, 1])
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

    def _scores(self, method: str, section: Section, positions: Ints, others: Ints) -> Floats:
        scores, memory = grid(section.linked.pairs, positions, others), self.memory(method, section)
        missing = np.isnan(scores) & (positions[:, None] != others)
        if memory and missing.any():
            scores[missing] = memory.scores(positions, others)[missing]
        return scores

    def _recalled(self, method: str, section: Section) -> Memory | None:
        head, state = self._view.head, section.linked.state
        if method in head.custom:
            return None
        if method == "style":
            return Explainer(Model.from_json(head.model) if head.model else shipped(), state)
        settings = settings_of(method, head.settings.get(method, {}))
        return Distances(settings, state) if method == "spatium" else Overlaps(settings, state)
