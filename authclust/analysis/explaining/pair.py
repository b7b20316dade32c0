"""Gather all that is known of one pair."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from authclust.analysis.explaining import cautions
from authclust.analysis.explaining.evidence import style_evidence
from authclust.analysis.explaining.excerpts import tidied
from authclust.analysis.explaining.habits import Habits
from authclust.analysis.explaining.origins import restored
from authclust.analysis.explaining.papers import Distances, Overlaps
from authclust.analysis.explaining.records import Explanation, Mark, Side, Standing
from authclust.analysis.explaining.scoring import Scoring
from authclust.core.records import Verdict
from authclust.graph.view import View
from authclust.linking.method import Text
from authclust.linking.pairs import Ints
from authclust.linking.reuse import passages
from authclust.linking.spatium.settings import recipe_of
from authclust.linking.style.explanation import Explainer
from authclust.linking.style.tokens import normalise
from authclust.state.sections import Section
from authclust.state.texts import Texts

_KEYS = ("language", "genre", "words", "reference", "text")
# A footer may have thousands of holders, and any one of them shows where it is.
_MOST_HOLDERS = 20


class Examiner:
    """Explains any number of pairs in one revision of a corpus."""

    def __init__(self, view: View) -> None:
        self._view, self.scoring = view, Scoring(view)

    def explain(self, id1: str, id2: str, methods: Sequence[str] = ()) -> Explanation:
        """By `methods`, of which the first is summed up; by default, by every stored one."""
        ids, view = (id1, id2), self._view
        view.require(ids)
        stored = list(view.properties(ids, _KEYS))
        references = [document["id"] for document in stored if document["reference"]]
        standings = tuple(self.scoring.standing(m, ids) for m in methods or self.scoring.methods)
        common = passages(stored[0]["text"], stored[1]["text"])
        first, second = (self._side(stored[n], [spans[n] for spans in common]) for n in (0, 1))
        found = Explanation(
            sides=(first, second),
            standings=standings,
            copies=self._copies(ids),
            shared_words=sum(len(first.text[slice(*spans[0])].split()) for spans in common),
            verdicts=cautions.verdicts_on(ids, self._verdicts),
        )
        for standing in standings:
            if standing.score is not None:
                found = self._with_evidence(found, standing)
        return replace(
            found,
            summary=cautions.summary(found, references),
            warnings=(*self.scoring.warnings, *found.warnings, *cautions.about_texts(found)),
        )

    def _with_evidence(self, found: Explanation, standing: Standing) -> Explanation:
        ids = [side.id for side in found.sides]
        home = self.scoring.methods[standing.method].find(ids)
        assert home is not None
        section, positions = home
        match self.scoring.memory(standing.method, section):
            case Explainer() as odds:
                return _with_style(
                    found, standing, odds, odds.rows(positions), section.linked.prior
                )
            case Distances() as distances:
                corpus = (
                    self._corpus(section) if recipe_of(distances.settings).topical_below else ()
                )
                keys = ("text", "language", "tokens")
                texts = [
                    Text(**{key: document[key] for key in keys})
                    for document in self._view.properties(ids, keys)
                ]
                return replace(found, spatium=distances.distances(ids, positions, texts, corpus))
            case Overlaps() as overlaps:
                return replace(found, beta=overlaps.overlap(positions))
        return found

    def _side(self, stored: dict[str, Any], common: Sequence[tuple[int, int]]) -> Side:
        """With the `common` passages marked, and those that it shares with any other document."""
        id_, text, copy_of, holders = stored["id"], stored["text"], None, []
        if "style" in self.scoring.methods and (home := self.scoring.methods["style"].find([id_])):
            section, [at] = home
            shared = section.linked.shared
            shared = shared[(shared.first == at) | (shared.second == at)]
            for edge in shared.best_first().tolist():
                other = section.ids[shared.first[edge] + shared.second[edge] - at]
                if not shared.proposed[edge]:
                    holders.append(other)
                elif (shared.details["first_holds"][edge] > 0) == (shared.first[edge] == at):
                    copy_of = other
        others = self._view.properties(holders[:_MOST_HOLDERS], ["text"])
        spans = [*common, *(own for other in others for own, _ in passages(text, other["text"]))]
        marks = tidied(Mark(*span, "shared") for span in spans)
        about = stored["language"], stored["genre"], stored["words"]
        return Side(id_, *about, documents=1, copy_of=copy_of, text=text, marks=marks)

    def _copies(self, ids: Sequence[str]) -> bool:
        style = self.scoring.methods.get("style")
        if style is None or (home := style.find(ids)) is None:
            return False
        odds = self.scoring.memory("style", home[0])
        return isinstance(odds, Explainer) and odds.copies(home[1])

    def _corpus(self, section: Section) -> list[Text]:
        ids = [section.ids[at] for at in np.flatnonzero(section.present).tolist()]
        return self._texts.of([self._view.index[id_] for id_ in ids])

    @cached_property
    def _texts(self) -> Texts:
        return Texts(self._view, ["tokens"])

    @cached_property
    def _verdicts(self) -> list[Verdict]:
        return list(self._view.verdicts().values())


def _with_style(
    found: Explanation, standing: Standing, odds: Explainer, rows: Ints, prior: float | None
) -> Explanation:
    sides = found.sides
    texts = [
        Text(s.text, language=s.language, ignored=[(mark.start, mark.end) for mark in s.marks])
        for s in sides
    ]
    space, read = odds.fitted.featuriser.vectoriser, [normalise(text) for text in texts]
    vectors = [odds.documents(row).vectors for row in rows[:, None]]
    style, marks = style_evidence(
        odds.shares(np.sort(rows), prior),
        Habits(space, vectors, read, texts[0].language),
        score=standing.score or 0,
        prior=prior,
        texts=len(odds.fitted.featuriser.documents),
    )
    first, second = (
        replace(side, marks=tidied([*side.marks, *restored(own, text)]))
        for side, own, text in zip(sides, marks, texts, strict=True)
    )
    found = replace(found, sides=(first, second), style=style)
    shortest = min(float(side.lengths[0]) for side in vectors)
    return replace(found, warnings=(*found.warnings, *cautions.about_style(found, shortest)))
