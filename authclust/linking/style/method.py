"""`style` in the shape that every linking method has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from authclust.linking.method import Linked, NeedsRelink, Text
from authclust.linking.pairs import Flags, Ints, Pairs
from authclust.linking.style import additions
from authclust.linking.style.clusters import cluster
from authclust.linking.style.memory import Memory, Roster
from authclust.linking.style.model import Model, shipped
from authclust.linking.style.scoring import FEW_DOCUMENTS, FEW_WORDS, infer, probabilities
from authclust.linking.style.survey import EXACT, Survey
from authclust.linking.style.tokens import normalise
from authclust.linking.thinning import thin


@dataclass(frozen=True)
class Style:
    """Scores a pair by the probability that it has one author. With no `model`, the shipped one."""

    model: Model | None = None
    exact: int = EXACT
    """Up to this many documents every pair is scored; above it, each document's closest."""

    def link(self, texts: Sequence[Text], *, neighbours: int | None) -> Linked:
        read, positions, findings = _readable(texts)
        blank = _findings(texts) - int(findings.sum())
        if len(read) < 2:
            return Linked(Pairs.empty(), {}, warnings=_warnings(len(read), blank))
        rows = np.flatnonzero(findings)
        survey, case = Survey.of(read, findings=rows, neighbours=neighbours, exact=self.exact)
        odds, beliefs = infer(self.model or shipped(), case)

        lengths, wanted = survey.documents.vectors.lengths, findings[case.evidence.first]
        wanted &= findings[case.evidence.second]
        first, second = case.evidence.first[wanted], case.evidence.second[wanted]
        scores = probabilities(odds[wanted], first, second, lengths, len(read))
        labels = cluster(first, second, scores, len(read))
        pairs = Pairs(first, second, scores, labels[first] == labels[second])

        roster = Roster(positions, findings, lengths, case.traits, labels)
        return Linked(
            _at(thin(pairs, neighbours), positions),
            Memory.fresh(survey, beliefs, roster).state(),
            prior=float(scores.sum() / (len(rows) * (len(rows) - 1) / 2)) if len(scores) else None,
            warnings=_warnings(len(read), blank + _short(roster)),
        )

    def extend(
        self, linked: Linked, texts: Sequence[Text], *, present: Flags, neighbours: int | None
    ) -> Linked:
        if not linked.state:
            raise NeedsRelink("Fewer than two texts gave no statistics to score against.")
        memory = Memory.load(linked.state)
        read, positions, findings = _readable(texts)
        revision = additions.add(
            self.model or shipped(),
            memory,
            read,
            positions=len(present) + positions,
            findings=findings,
            present=present[memory.roster.positions],
            neighbours=neighbours,
        )
        roster, old = revision.memory.roster, linked.pairs
        stale = np.isin(old.first, roster.positions[revision.touched])
        new = thin(Pairs.union([revision.pairs, revision.joins]), neighbours)
        pairs = Pairs.union(
            [replace(old, proposed=old.proposed & ~stale), _at(new, roster.positions)]
        )
        short = _findings(texts) - int(findings.sum()) + _short(roster)
        warnings = _warnings(len(memory.survey.documents), short)
        return Linked(pairs, revision.memory.state(), prior=linked.prior, warnings=warnings)


def _readable(texts: Sequence[Text]) -> tuple[list[str], Ints, Flags]:
    """The normalised texts that are not empty, their positions, and which are no reference."""
    read = [normalise(text) for text in texts]
    positions = [position for position, text in enumerate(read) if text]
    findings = np.array([not texts[position].reference for position in positions], bool)
    return [read[position] for position in positions], np.array(positions, np.int64), findings


def _findings(texts: Sequence[Text]) -> int:
    return sum(not text.reference for text in texts)


def _short(roster: Roster) -> int:
    return int(np.sum(roster.findings & (roster.labels >= 0) & (roster.lengths < FEW_WORDS)))


def _at(pairs: Pairs, positions: Ints) -> Pairs:
    return replace(pairs, first=positions[pairs.first], second=positions[pairs.second])


def _warnings(size: int, short: int) -> tuple[str, ...]:
    warnings = []
    if 0 < size < FEW_DOCUMENTS:
        warnings.append(
            f"Too few texts to tell what is usual: style needs {FEW_DOCUMENTS} in a language. "
            "No score passes 0.5. Add more texts of the same kind."
        )
    if short:
        subject = "1 text is" if short == 1 else f"{short:,} texts are"
        warnings.append(
            f"{subject} too short to judge, with under {FEW_WORDS} words that are not shared. "
            "No link of such a text scores over 0.5."
        )
    return tuple(warnings)
