"""Gather all that is known of two of the groups that a metadata field makes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from authclust.analysis.attribution import known
from authclust.analysis.explaining import cautions
from authclust.analysis.explaining.excerpts import tidied, written_on
from authclust.analysis.explaining.records import Explanation, Part, Side, Standing
from authclust.core.caching import cached_property
from authclust.core.document import is_ocr
from authclust.core.progress import stage
from authclust.core.records import Link
from authclust.graph.groups import GroupView, require_groups
from authclust.graph.view import View
from authclust.linking.evidence import Mark, Routine
from authclust.linking.groups import GroupExplainer
from authclust.linking.groups.evidence import (
    Compared,
    ReadText,
    group_evidence,
    read_texts,
    routines,
)
from authclust.linking.pairs import Floats
from authclust.linking.registry import DEFAULT
from authclust.state import cache, group_cache
from authclust.state.grouping import members
from authclust.state.texts import Texts

# Past this many groups, one's scores with all others are slow, and only its links are ranked.
_WHOLE_ROWS = 300


@dataclass(frozen=True)
class _Comparison:
    """The groups of one language, by value, and the explainer that has fitted them."""

    groups: Mapping[str, Compared]
    explainer: GroupExplainer


class GroupExaminer:
    """Explains any number of pairs. The fitted groups are kept until their documents change."""

    def __init__(self, groups: GroupView) -> None:
        self._groups, self._view, self._nodes = groups, groups.view, groups.groups()
        self.members = members_of(groups.view, groups.field)
        self.priors = groups.view.head.groups[groups.field]["prior"]

    @cached_property
    def links(self) -> list[Link]:
        return self._groups.links()

    def explain(self, value1: str, value2: str) -> Explanation:
        values = value1, value2
        require_groups(self._groups.field, values, self._nodes.keys() & self.members)
        standing = self._standing(values)
        comparisons = [self._comparison(self._nodes[value]["language"]) for value in values]
        sides = [own.groups[value] for own, value in zip(comparisons, values, strict=True)]
        explainer, style, by_style, shown = (
            comparisons[0].explainer,
            None,
            None,
            tuple[Routine, ...](),
        )
        if standing.score is not None and (shares := explainer.shares(*(s.number for s in sides))):
            others = [own.number for own in comparisons[0].groups.values() if own not in sides]
            prior = self.priors.get(self._nodes[value1]["language"])
            style, read = group_evidence(
                explainer, sides, others, shares, score=standing.score, prior=prior
            )
            numbers = (np.array([side.number]) for side in sides)
            by_style = explainer.scores(*numbers, by_style=True).item()
            if group_cache.evidence_of(self._view.head) == "all":
                shown = routines(explainer, sides)
        else:
            read = [read_texts(c.explainer, s) for c, s in zip(comparisons, sides, strict=True)]
        first, second = (
            group_side(self._view, value, self._nodes[value]["language"], self.members[value], own)
            for value, own in zip(values, read, strict=True)
        )
        found = Explanation(
            by=self._groups.field,
            sides=(first, second),
            standings=(standing,),
            style=style,
            style_score=by_style,
            routines=shown,
            shared_words=self._shared_words.get(frozenset(values), 0),
            verdicts=cautions.verdicts_on(values, self._groups.verdicts().values()),
        )
        warnings = (*cautions.about_style(found), *cautions.about_texts(found))
        return replace(found, summary=cautions.summary(found), warnings=warnings)

    def table(self, values: Sequence[str]) -> Floats:
        """Return each group's score with each, with NaN where there is none."""
        table = np.full((len(values), len(values)), np.nan)
        for language in {self._nodes[value]["language"] for value in values}:
            comparison = self._comparison(language)
            inside = [at for at, value in enumerate(values) if value in comparison.groups]
            rows = np.array([comparison.groups[values[at]].number for at in inside], np.int64)
            table[np.ix_(inside, inside)] = comparison.explainer.scores(rows, rows)
        return table

    def _standing(self, values: tuple[str, str]) -> Standing:
        together = self._stored[values[0]][1] == self._stored[values[1]][1]
        link = next(iter(self._groups.links(among=values)), None)
        score = link.score if link else float(self.table(values)[0, 1])
        if np.isnan(score):
            return Standing(DEFAULT, None, None, (None, None), 0, False, together)
        comparison = self._comparison(self._nodes[values[0]]["language"])
        first, second = (self._place(comparison, *pair, score) for pair in (values, values[::-1]))
        rank = 1 + int((self._link_scores() > score).sum()) if link else None
        joins, partners = bool(link and link.accepted), len(comparison.groups) - 1
        return Standing(DEFAULT, score, rank, (first, second), partners, joins, together)

    def _place(self, comparison: _Comparison, value: str, other: str, score: float) -> int | None:
        """Return the pair's place among the pairs of `value`, if that is known."""
        if len(comparison.groups) <= _WHOLE_ROWS:
            rest = [own.number for v, own in comparison.groups.items() if v not in (value, other)]
            row = np.array([comparison.groups[value].number])
            scores = comparison.explainer.scores(row, np.array(rest, np.int64))
            return 1 + int((scores > score).sum())
        best = self._groups.links(value=value, top=self._view.head.neighbours)
        listed = any(other in (link.document1, link.document2) for link in best)
        return 1 + sum(link.score > score for link in best) if listed else None

    def _link_scores(self) -> Floats:
        def scores() -> Floats:
            return np.array([link.score for link in self.links])

        name = "group links", self._groups.field
        return cache.remembered(self._view.head.uid, name, self._version, scores)

    def _comparison(self, language: str) -> _Comparison:
        name = "groups", self._groups.field, language
        uid = self._view.head.uid
        return cache.remembered(uid, name, self._version, lambda: self._compare(language))

    def _compare(self, language: str) -> _Comparison:
        view, field = self._view, self._groups.field
        mine = {v: ids for v, ids in self.members.items() if self._language(v) == language}
        entries = known.authors_in(view, mine, language)
        values: Sequence[str | None] = list(entries)
        # Groups that were added to a cached comparison are explained as they were scored then.
        section = (group_cache.stored_sections(view, field) or {}).get(language)
        if section:
            values = [
                v if kept else None for v, kept in zip(section.ids, section.present, strict=True)
            ]
        own = [entries.get(value, []) if value is not None else [] for value in values]
        texts, background = known.texts_of(view, own, language, Texts(view, (), activity=True))
        with stage(f"Comparing the groups of {field}"):
            explainer = GroupExplainer(
                texts,
                background=background,
                neighbours=view.head.neighbours,
                evidence=group_cache.evidence_of(view.head),
                state=section.linked.state if section else None,
            )
        groups = {
            value: Compared(at, [entry.id for entry in own[at]])
            for at, value in enumerate(values)
            if value is not None
        }
        return _Comparison(groups, explainer)

    def _language(self, value: str) -> str | None:
        return self._nodes[value]["language"] if value in self._nodes else None

    @cached_property
    def _stored(self) -> dict[str, tuple[str | None, str]]:
        return self._groups.digests()

    @cached_property
    def _version(self) -> tuple[object, ...]:
        """What the groups' scores depend on. A verdict makes a new revision, and changes none."""
        head, digests = self._view.head, [digest for digest, _ in self._stored.values()]
        return head.group_generation, head.linked_at, self._view.counts[0], *digests

    @cached_property
    def _shared_words(self) -> dict[frozenset[str], int]:
        shared = self._groups.shared_text()
        return {frozenset((s.holder, s.representative)): s.words for s in shared}


def members_of(view: View, field: str) -> dict[str, list[str]]:
    """Return the ids that have each value. The result is shared, so do not change it."""
    version = view.head.revision, view.counts[0]
    return cache.remembered(
        view.head.uid, ("members", field), version, lambda: members(view, field)
    )


def group_side(
    view: View, value: str, language: str, ids: Sequence[str], read: Sequence[ReadText]
) -> Side:
    """Describe the group of these `ids`, with what was read of it in the order of its dates."""
    stored = {one["id"]: one for one in view.properties(ids, ["words", "genre"], metadata=True)}
    dates = {id_: written_on(one["metadata"]) for id_, one in stored.items()}
    read = sorted(read, key=lambda own: (str(dates[own.source.name] or "later"), own.source.name))
    parts, marks, start = [], [], 0
    for source, own in read:
        parts.append(Part(source.name, dates[source.name], start, start + len(source.read)))
        marks += [Mark(start + mark.start, start + mark.end, mark.kind) for mark in own]
        start += len(source.read) + 2
    genres = {one["genre"] for one in stored.values()}
    return Side(
        id=value,
        language=language,
        genre=genres.pop() if len(genres) == 1 else None,
        words=sum(one["words"] for one in stored.values()),
        documents=len(stored),
        copy_of=None,
        text="\n\n".join(source.read for source, _ in read),
        marks=tidied(marks),
        parts=tuple(parts),
        ocr=any(is_ocr(one["metadata"]) for one in stored.values()),
    )
