"""`style` as the registry builds it: with shared text hidden, and able to explain a pair."""

from collections.abc import Sequence

import numpy as np

from authclust.linking.method import Evidence, Linked, ScoredTexts, State, Text
from authclust.linking.pairs import BoolArray, Floats, Ints
from authclust.linking.reuse import WithoutSharedText
from authclust.linking.spec import MethodOptions
from authclust.linking.style.explanation import Explainer
from authclust.linking.style.factors import style_evidence
from authclust.linking.style.habits import Side
from authclust.linking.style.limits import Limits
from authclust.linking.style.method import Style
from authclust.linking.style.model import Model, shipped
from authclust.linking.style.origins import Source


class StyleMethod:
    """Implements `Method`, by `Style` for linking and by `Explainer` for single pairs."""

    needs = frozenset[str]()

    def __init__(self, options: MethodOptions) -> None:
        self._model = Model.from_json(options.model) if options.model else None
        self._all_pairs = options.all_pairs
        self._explainers: dict[int, tuple[State, Explainer]] = {}

    def link(self, texts: Sequence[Text], *, neighbours: int | None) -> Linked:
        style = (
            Style(self._model, Limits(exact=len(texts))) if self._all_pairs else Style(self._model)
        )
        return WithoutSharedText(style).link(texts, neighbours=neighbours)

    def extend(
        self, linked: Linked, texts: Sequence[Text], *, present: BoolArray, neighbours: int | None
    ) -> Linked:
        method = WithoutSharedText(Style(self._model))
        return method.extend(linked, texts, present=present, neighbours=neighbours)

    def score_pairs(self, linked: Linked, rows: Ints, columns: Ints) -> Floats:
        return self._explainer(linked.state).scores(rows, columns)

    def explain(self, linked: Linked, pair: ScoredTexts) -> Evidence:
        explainer = self._explainer(linked.state)
        rows = explainer.rows(pair.positions)
        sources = [Source(*named) for named in zip(pair.names, pair.texts, strict=True)]
        record, marks = style_evidence(
            explainer.shares(np.sort(rows), linked.prior),
            explainer.fitted.featuriser.vectoriser,
            [Side([sources[n]], explainer.documents(rows[n : n + 1]).vectors) for n in (0, 1)],
            score=pair.score,
            prior=linked.prior,
            bounds=(self._model or shipped()).calibration.bounds,
        )
        first, second = ([*source.pasted(), *source.restored(marks[source])] for source in sources)
        return Evidence(record, (first, second))

    def _explainer(self, state: State) -> Explainer:
        # Holding the state keeps its id from being reused.
        if id(state) not in self._explainers:
            self._explainers[id(state)] = state, Explainer(self._model or shipped(), state)
        return self._explainers[id(state)][1]
