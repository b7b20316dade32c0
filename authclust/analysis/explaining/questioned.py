"""The evidence between a questioned text and one of the known authors."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from authclust.analysis.attribution import Case, identify_in, known
from authclust.analysis.attribution.questions import Questioned
from authclust.analysis.attribution.records import OCR, Candidate, Identified
from authclust.analysis.concordance import rates_among
from authclust.analysis.explaining import wording
from authclust.analysis.explaining.excerpts import tidied
from authclust.analysis.explaining.groups import group_side
from authclust.analysis.explaining.records import Explanation, Side, Standing
from authclust.core.errors import UsageError
from authclust.core.progress import stage
from authclust.graph.groups import require_groups
from authclust.graph.view import View
from authclust.linking.evidence import Mark, StyleEvidence
from authclust.linking.groups import QuestionExplainer
from authclust.linking.groups.evidence import Compared, ReadText, group_evidence
from authclust.linking.registry import DEFAULT
from authclust.linking.shapley import Shares
from authclust.state.case_cache import CaseCache
from authclust.state.texts import Texts

_MOST_RATES = 10


@dataclass(frozen=True)
class _Comparison:
    """The candidates by name, and the texts that were questioned against them."""

    candidates: Mapping[str, Compared]
    texts: Sequence[Questioned]
    explainer: QuestionExplainer


class QuestionExaminer:
    """Explains answers of `identify`. Texts that hide the same known texts share one fit."""

    def __init__(
        self, view: View, field: str, without: Sequence[str], texts: Sequence[Questioned]
    ) -> None:
        self._view, self._field, self._texts = view, field, texts
        self.labelled = known.labels(view, field, without, {i for t in texts for i in t.stored_ids})
        self._known = {id_ for ids in self.labelled.values() for id_ in ids}
        self._fetched = Texts(view, ())
        self._comparisons: dict[tuple[str, frozenset[str]], _Comparison] = {}

    def explain(self, text: Questioned, answer: Identified, value: str) -> Explanation:
        """Explain the figures that `answer` has for one candidate, so that the two agree."""
        ranked = [candidate.name for candidate in answer.candidates]
        place = ranked.index(value) + 1 if value in ranked else None
        ids = [id_ for id_ in self.labelled[value] if id_ not in text.stored_ids]
        language, style = text.text.language, None
        read: list[list[ReadText]] = [[], []]
        candidate, rivals = answer.candidates[place - 1] if place else None, 0
        if candidate:
            comparison = self._comparison(text)
            explainer, rivals = (
                comparison.explainer,
                int(comparison.explainer.attributed.compared.sum()),
            )
            number, own = comparison.texts.index(text), comparison.candidates[value]
            if shares := explainer.shares(number, own.number):
                style, read = group_evidence(
                    explainer,
                    [Compared(len(comparison.candidates) + number, [text.id]), own],
                    [other.number for other in comparison.candidates.values() if other != own],
                    _as_odds(shares, candidate),
                    score=candidate.probability,
                    prior=candidate.prior,
                )
                style = replace(style, likelihood_ratio=candidate.likelihood_ratio)
        score, named = candidate.probability if candidate else None, answer.named == value
        known_side = group_side(self._view, value, language, ids, read[1])
        ocr = [OCR] if known_side.ocr and not text.has_ocr else []
        return Explanation(
            by=self._field,
            questioned=True,
            sides=(_side(text, read[0]), known_side),
            summary=wording.attribution(value, candidate, place, rivals, answer.named == value),
            standings=(Standing(DEFAULT, score, None, (place, None), rivals, False, named),),
            style=style,
            usage=self._usage(text, style, [*dict.fromkeys([value, *ranked])]) if style else {},
            copies=any(overlap.copy for overlap in answer.shared if overlap.name == value),
            shared_words=sum(overlap.words for overlap in answer.shared if overlap.name == value),
            verdicts=(),
            warnings=(*answer.cautions, *ocr, *answer.advice),
        )

    def _usage(
        self, text: Questioned, style: StyleEvidence, names: Sequence[str]
    ) -> dict[str, dict[str, float]]:
        """Count each habit in the leading candidates' known texts."""
        index, candidates = self._view.index, self._comparison(text).candidates
        texts = {
            name: [own.text for own in self._fetched.of([index[i] for i in candidates[name].ids])]
            for name in names[:_MOST_RATES]
        }
        phrases = [*(habit.text for habit in style.habits), *(rate.word for rate in style.rates)]
        return dict(rates_among(phrases, texts))

    def _comparison(self, text: Questioned) -> _Comparison:
        language, hidden = key = self._key(text)
        if key not in self._comparisons:
            texts = [other for other in self._texts if self._key(other) == key]
            authors = known.authors_in(self._view, self.labelled, language, less=hidden)
            groups, background = known.texts_of(
                self._view, authors.values(), language, self._fetched
            )
            with stage("Weighing the evidence"):
                explainer = QuestionExplainer(
                    [t.text for t in texts],
                    groups,
                    background=background,
                    fits=CaseCache(self._view.head.uid),
                )
            candidates = {
                name: Compared(at, [entry.id for entry in entries])
                for at, (name, entries) in enumerate(authors.items())
            }
            self._comparisons[key] = _Comparison(candidates, texts, explainer)
        return self._comparisons[key]

    def _key(self, text: Questioned) -> tuple[str, frozenset[str]]:
        return text.text.language, text.stored_ids.intersection(self._known)


def explain_case(view: View, case: Case, field: str, value: str) -> Explanation:
    """Identify the one questioned text of a case, and explain the result for one candidate."""
    asked = case.asked(view)
    if len(texts := asked.accepted()) > 1:
        raise UsageError(
            f"That holds {len(texts):,} texts, and an explanation is of one. Give a single text, "
            "or take them as one writer's with --together."
        )
    examiner = QuestionExaminer(view, field, case.without, texts)
    if value in case.without:
        raise UsageError(f"{value!r} cannot be both the candidate and left out with --without.")
    require_groups(field, [value], examiner.labelled)
    identified = identify_in(view, case, asked, len(examiner.labelled))
    found = examiner.explain(texts[0], identified.texts[0], value)
    return replace(found, warnings=(*found.warnings, *identified.warnings))


def _as_odds(shares: Shares, candidate: Candidate) -> Shares:
    """Turn shares of the ratio against a stranger into shares of the odds that are reported."""
    prior, ratio = candidate.prior or 0.5, candidate.likelihood_ratio or 1
    rest = math.log(ratio) - shares.base - sum(shares.parts.values())
    parts = {**shares.parts, "rivals and limits": rest}
    return Shares(shares.base + math.log(prior / (1 - prior)), parts)


def _side(text: Questioned, read: Sequence[ReadText]) -> Side:
    marks: list[Mark] = []
    for source, own in read:
        marks += [Mark(*span, "shared") for span in source.text.ignored]
        marks += [*source.pasted(), *source.restored(own)]
    about = text.text.language, text.text.genre, text.words, len(text.parts) or 1
    return Side(
        text.id, *about, copy_of=None, text=text.text.text, marks=tidied(marks), ocr=text.has_ocr
    )
