"""Gather all that is known of two of the groups that a metadata field makes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from authclust.analysis.attribution import known
from authclust.analysis.explaining import cautions
from authclust.analysis.explaining.excerpts import tidied
from authclust.analysis.explaining.records import Explanation, Side, Standing
from authclust.core.progress import stage
from authclust.graph.groups import GroupView, require_groups
from authclust.linking.groups import GroupExplainer
from authclust.linking.method import Text
from authclust.linking.pairs import Floats, grid
from authclust.linking.registry import DEFAULT
from authclust.linking.shapley import Shares
from authclust.linking.style.factors import style_evidence
from authclust.linking.style.habits import Side as ReadSide
from authclust.linking.style.origins import Source
from authclust.state.grouping import members


class GroupExaminer:
    """Explains any number of pairs. Groups have no cache, so each language is compared anew."""

    def __init__(self, groups: GroupView) -> None:
        self._groups, self._view, self._nodes = groups, groups.view, groups.groups()
        self.members = members(groups.view, groups.field)
        self.links = groups.links()
        self.priors = groups.view.head.groups[groups.field]["prior"]
        self._compared: dict[str, tuple[dict[str, int], GroupExplainer]] = {}

    def explain(self, value1: str, value2: str) -> Explanation:
        values = value1, value2
        require_groups(self._groups.field, values, self._nodes.keys() & self.members)
        standing = self._standing(values)
        found = Explanation(
            by=self._groups.field,
            sides=(self._side(value1), self._side(value2)),
            standings=(standing,),
            shared_words=self._shared_words.get(frozenset(values), 0),
            verdicts=cautions.verdicts_on(values, self._groups.verdicts().values()),
        )
        if standing.score is not None:
            found = self._with_style(found, standing.score)
        warnings = (*found.warnings, *cautions.about_texts(found))
        return replace(found, summary=cautions.summary(found), warnings=warnings)

    def table(self, values: Sequence[str]) -> Floats:
        """Each group's score with each; NaN where there is none."""
        table = np.full((len(values), len(values)), np.nan)
        for language in {self._nodes[value]["language"] for value in values}:
            numbers, explainer = self._comparison(language)
            inside = [at for at, value in enumerate(values) if value in numbers]
            rows = np.array([numbers[values[at]] for at in inside], np.int64)
            table[np.ix_(inside, inside)] = grid(explainer.pairs, rows, rows)
        return table

    def _standing(self, values: tuple[str, str]) -> Standing:
        together = any({*values} <= {*cluster} for cluster in self._clusters)
        score = float(self.table(values)[0, 1])
        if np.isnan(score):
            return Standing(DEFAULT, None, None, (None, None), 0, False, together)
        numbers, explainer = self._comparison(self._nodes[values[0]]["language"])
        own = np.array([numbers[value] for value in values])
        rows = grid(explainer.pairs, own, np.arange(len(numbers)))
        first, second = (1 + int((row > score).sum()) for row in rows)
        link = next((k for k in self.links if {k.document1, k.document2} == {*values}), None)
        if link is None:
            return Standing(
                DEFAULT, score, None, (first, second), len(numbers) - 1, False, together
            )
        rank = 1 + sum(other.score > link.score for other in self.links)
        return Standing(
            DEFAULT, link.score, rank, (first, second), len(numbers) - 1, link.accepted, together
        )

    def _side(self, value: str) -> Side:
        node, text = self._nodes[value], ""
        numbers, explainer = self._comparison(node["language"])
        if value in numbers:
            text = explainer.texts[numbers[value]]
        genres = {self._view.index[id_].genre for id_ in self.members[value]}
        genre = genres.pop() if len(genres) == 1 else None
        return Side(
            value, node["language"], genre, node["words"], node["documents"], None, text, ()
        )

    def _with_style(self, found: Explanation, score: float) -> Explanation:
        language = found.sides[0].language
        numbers, explainer = self._comparison(language)
        own = [numbers[side.id] for side in found.sides]
        weighed = explainer.explain(*own)
        sources = [Source(side.id, Text(side.text, language=language)) for side in found.sides]
        style, marks = style_evidence(
            Shares(weighed.base, weighed.contributions),
            explainer.vectoriser,
            [ReadSide([sources[n]], explainer.vectors(own[n])) for n in (0, 1)],
            score=score,
            prior=self.priors.get(language),
        )
        first, second = (
            replace(s, marks=tidied(sources[n].restored(marks[sources[n]])))
            for n, s in enumerate(found.sides)
        )
        found = replace(found, sides=(first, second), style=style)
        return replace(found, warnings=tuple(cautions.about_style(found)))

    def _comparison(self, language: str) -> tuple[dict[str, int], GroupExplainer]:
        """The number of each group that is compared in this language, and their comparison."""
        if language not in self._compared:
            mine = {v for v, node in self._nodes.items() if node["language"] == language}
            labelled = {value: ids for value, ids in self.members.items() if value in mine}
            entries = known.authors_in(self._view, labelled, language)
            texts, background = known.texts_of(self._view, entries.values(), language)
            with stage(f"Comparing the groups of {self._groups.field}"):
                explainer = GroupExplainer(
                    texts, background=background, neighbours=self._view.head.neighbours
                )
            self._compared[language] = {value: at for at, value in enumerate(entries)}, explainer
        return self._compared[language]

    @cached_property
    def _clusters(self) -> list[list[str]]:
        return self._groups.clusters()

    @cached_property
    def _shared_words(self) -> dict[frozenset[str], int]:
        shared = self._groups.shared_text()
        return {frozenset((s.holder, s.representative)): s.words for s in shared}
