"""Gather all that is known of one pair of documents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from authclust.analysis.explaining import cautions
from authclust.analysis.explaining.excerpts import tidied
from authclust.analysis.explaining.records import Explanation, Side, Standing
from authclust.analysis.explaining.scoring import Scoring
from authclust.core.caching import cached_property
from authclust.core.document import is_ocr
from authclust.core.records import Verdict
from authclust.graph.view import View
from authclust.linking import registry
from authclust.linking.evidence import Mark
from authclust.linking.method import ScoredTexts, Text
from authclust.linking.reuse import ignored_spans, passages

_KEYS = ("language", "genre", "words", "reference", "text")
_SCORED_ANEW = (
    "The corpus was scored anew for this evidence, which may differ from the stored links; "
    "`authclust relink` brings those up to date."
)


class Examiner:
    """Explains any number of pairs in one revision of a corpus."""

    def __init__(self, view: View) -> None:
        self._view, self.scoring = view, Scoring(view)

    def explain(self, id1: str, id2: str, methods: Sequence[str] = ()) -> Explanation:
        """Explain by `methods`, or else by every stored one. The summary is of the first."""
        ids, view, scored = (id1, id2), self._view, self.scoring.methods
        view.require(ids)
        needs = {need for own in scored.values() if own.method for need in own.method.needs}
        stored = list(view.properties(ids, [*_KEYS, *sorted(needs)], metadata=True))
        references = [document["id"] for document in stored if document["reference"]]
        common = passages(stored[0]["text"], stored[1]["text"])
        first, second = (self._side(stored[n], [spans[n] for spans in common]) for n in (0, 1))
        found = Explanation(
            sides=(first, second),
            standings=tuple(self.scoring.standing(name, ids) for name in methods or scored),
            copies=(first.copy_of or id1) == (second.copy_of or id2),
            shared_words=sum(len(first.text[slice(*spans[0])].split()) for spans in common),
            verdicts=cautions.verdicts_on(ids, self._verdicts),
        )
        texts = [
            Text(
                side.text,
                language=side.language,
                ignored=[(mark.start, mark.end) for mark in side.marks],
                **{need: document[need] for need in needs if document[need]},
            )
            for side, document in zip(found.sides, stored, strict=True)
        ]
        for standing in found.standings:
            found = self._with_evidence(found, standing, (texts[0], texts[1]))
        anew = [] if all(own.as_stored for own in scored.values()) else [_SCORED_ANEW]
        return replace(
            found,
            summary=cautions.summary(found, references),
            warnings=(*anew, *cautions.about_style(found), *cautions.about_texts(found)),
        )

    def _with_evidence(
        self, found: Explanation, standing: Standing, texts: tuple[Text, Text]
    ) -> Explanation:
        scored, ids = self.scoring.methods[standing.method], (found.sides[0].id, found.sides[1].id)
        if standing.score is None or not scored.method or not (home := scored.find(ids)):
            return found
        section, positions = home
        pair = ScoredTexts(positions, texts, ids, standing.score)
        evidence = scored.method.explain(section.linked, pair)
        first, second = (
            replace(side, marks=tidied([*side.marks, *marks]))
            for side, marks in zip(found.sides, evidence.marks, strict=True)
        )
        record: dict[str, Any] = {registry.spec(scored.name).evidence_field: evidence.record}
        return replace(found, sides=(first, second), **record)

    def _side(self, stored: dict[str, Any], common: Sequence[tuple[int, int]]) -> Side:
        """Describe a document, and mark the `common` passages and those that any other holds."""
        id_, text, copy_of, spans = stored["id"], stored["text"], None, list(common)
        for scored in self.scoring.methods.values():
            if registry.finds_shared_text(scored.name) and (home := scored.find([id_])):
                section, [at] = home
                spans += ignored_spans(section.linked.state, at)
                copies = section.linked.shared[section.linked.shared.proposed]
                holds = np.where(copies.details.get("first_holds", 0), copies.first, copies.second)
                for other in (copies.first + copies.second - at)[holds == at].tolist():
                    copy_of = section.ids[other]
        marks = tidied(Mark(*span, "shared") for span in spans)
        about = stored["language"], stored["genre"], stored["words"]
        ocr = is_ocr(stored["metadata"])
        return Side(id_, *about, documents=1, copy_of=copy_of, text=text, marks=marks, ocr=ocr)

    @cached_property
    def _verdicts(self) -> list[Verdict]:
        return list(self._view.verdicts().values())
