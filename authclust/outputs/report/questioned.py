"""The results and evidence for a report's questioned texts, less whoever is outside its limit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from authclust.analysis.attribution import Case, identify_in
from authclust.analysis.attribution.questions import Asked
from authclust.analysis.attribution.records import Candidate, Identification, Identified
from authclust.analysis.attribution.rolling import roll
from authclust.analysis.explaining.questioned import QuestionExaminer
from authclust.analysis.explaining.records import Explanation
from authclust.core.progress import stage
from authclust.outputs.plots import ratios
from authclust.outputs.plots.figure import Plot
from authclust.outputs.report.subjects import Subjects

_LISTED, _MOST_CANDIDATES = 10, 200
# The longest few texts of at least this many words get a rolling plot.
_MOST_ROLLED, _LONG = 3, 1_000

Inside = Callable[[str], bool]
"""Whether a report may name this document or group."""


class Compared(NamedTuple):
    text: Identified
    candidate: str
    evidence: Explanation


@dataclass(frozen=True)
class Casework:
    identification: Identification
    candidates: dict[str, list[str]]
    """With a field, the ids of each candidate's known texts."""
    evidence: Sequence[Compared]
    rolling: Plot | None
    warnings: Sequence[str]
    """They are apart from the rest, since they may name anybody."""

    def address(self, text: Identified, candidate: Candidate) -> str | None:
        """Where in the page the evidence between the two is, if it is there."""
        pairs = [(one.text.id, one.candidate) for one in self.evidence]
        pair = text.id, candidate.name
        return f"#case-{pairs.index(pair) + 1}" if pair in pairs else None


def casework(subjects: Subjects, case: Case, asked: Asked, inside: Inside, most: int) -> Casework:
    """Identify the texts, and explain up to `most` of their comparisons."""
    view, field, texts = subjects.view, subjects.field, asked.accepted()
    if field is None:
        case = replace(case, by=None, without=(), closed=False, prior_none=None)
    found = identify_in(view, case, asked, _MOST_CANDIDATES if field else _LISTED)
    own = {text.id for text in texts}

    def limited(whole: Identification) -> Identification:
        answers = (_limited(text, lambda id_: id_ in own or inside(id_)) for text in whole.texts)
        return replace(whole, texts=tuple(answers), warnings=())

    # Every text's best candidate comes first, then any runner-up whom the evidence favours too.
    wanted = [
        (number, candidate.name)
        for place in (0, 1)
        for number, answer in enumerate(found.texts)
        for candidate in [c for c in answer.candidates if inside(c.name)][place : place + 1]
        if (field or (texts[number].stored and not texts[number].parts))
        and (not place or (field and (candidate.likelihood_ratio or 0) > 1))
    ][:most]
    examiner = field and QuestionExaminer(view, field, case.without, texts)
    evidence = []
    with stage("Explaining the questioned texts", len(wanted)) as advance:
        for number, name in sorted(wanted, key=lambda pair: pair[0]):
            text, answer = texts[number], found.texts[number]
            if examiner:
                explained = without_outsiders(examiner.explain(text, answer, name), inside)
            else:
                explained = without_outsiders(subjects.explain(text.id, name), inside)
            evidence.append(Compared(answer, name, explained))
            advance(1)

    candidates, rolled = {}, []
    if examiner:
        candidates = {value: ids for value, ids in examiner.labelled.items() if inside(value)}
        explained_texts = {texts[number] for number, _ in wanted}
        long = [t for t in texts if t in explained_texts and t.words >= _LONG and not t.parts]
        for text in sorted(long, key=lambda text: -text.words)[:_MOST_ROLLED]:
            one = roll(view, case, text)
            rolled.append(one._replace(found=limited(one.found)))
    plot = ratios.rolling(rolled) if rolled else None
    return Casework(limited(found), candidates, evidence, plot, found.warnings)


def without_outsiders(evidence: Explanation, inside: Inside) -> Explanation:
    """An explanation names others as the original of a copy, and rivals with their rates."""
    first, second = (
        side if inside(side.copy_of or side.id) else replace(side, copy_of=None)
        for side in evidence.sides
    )
    usage = {
        habit: {name: rate for name, rate in rates.items() if inside(name)}
        for habit, rates in evidence.usage.items()
    }
    return replace(evidence, sides=(first, second), usage=usage)


def _limited(text: Identified, inside: Inside) -> Identified:
    """If the one who is named is outside, the name becomes empty: that is not to say nobody."""
    hidden = sum(c.probability for c in text.candidates if not inside(c.name))
    best = text.candidates[0].name if text.candidates and text.named is not None else None
    return replace(
        text,
        named=best if best is None or inside(best) else "",
        candidates=tuple(c for c in text.candidates if inside(c.name)),
        others=None if text.others is None else text.others + hidden,
        closest=(own := text.closest) and replace(own, name=own.name * inside(own.name)),
        clusters=(),
        label=text.label if text.label and inside(text.label) else None,
        shared=tuple(s if inside(s.name) else replace(s, name="") for s in text.shared),
    )
