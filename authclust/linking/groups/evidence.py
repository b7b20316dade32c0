"""The evidence of a comparison of groups, in the record that `style` gives for two documents."""

from collections.abc import Sequence
from typing import NamedTuple

from authclust.linking.evidence import Mark, StyleEvidence
from authclust.linking.groups.explaining import GroupExplainer, QuestionExplainer
from authclust.linking.shapley import Shares
from authclust.linking.style.factors import style_evidence
from authclust.linking.style.habits import Side
from authclust.linking.style.origins import Source

_OTHERS_CHARACTERS = 600_000
"""About so much of the other groups' text shows how often writers usually use a word."""


class ReadText(NamedTuple):
    """One document as it was read, and the marks of habits in that."""

    source: Source
    marks: Sequence[Mark] = ()


class Compared(NamedTuple):
    """A group or a questioned text: its number in the explainer, and its documents' ids."""

    number: int
    ids: Sequence[str]


def read_texts(explainer: GroupExplainer | QuestionExplainer, side: Compared) -> list[ReadText]:
    """Return the documents of a side that had anything to read."""
    texts = zip(side.ids, explainer.read(side.number), strict=True)
    sources = (Source(id_, text) for id_, text in texts if text)
    return [ReadText(source) for source in sources if source.read]


def group_evidence(
    explainer: GroupExplainer | QuestionExplainer,
    sides: Sequence[Compared],
    others: Sequence[int],
    shares: Shares,
    *,
    score: float,
    prior: float | None,
) -> tuple[StyleEvidence, list[list[ReadText]]]:
    """Return the record, and each side's marked documents. `others` are the remaining groups."""
    read = [
        Side([text.source for text in read_texts(explainer, side)], explainer.vectors(side.number))
        for side in sides
    ]
    usual = _sample(explainer, others)
    record, marks = style_evidence(
        shares, explainer.vectoriser, read, score=score, prior=prior, others=usual
    )
    return record, [[ReadText(one, marks[one]) for one in side.sources] for side in read]


def _sample(explainer: GroupExplainer | QuestionExplainer, groups: Sequence[int]) -> list[str]:
    """Take about as much text from each of up to 200 groups, whose order follows their hashes."""
    texts, groups = [], groups[:200]
    for group in groups:
        room = _OTHERS_CHARACTERS // len(groups)
        for text in filter(None, explainer.read(group)):
            if room > 0:
                texts.append(Source("", text).read)
                room -= len(texts[-1])
    return texts
