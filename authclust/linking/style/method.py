"""`style` in the shape that every linking method has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from authclust.core.system import release_memory
from authclust.linking.blocks import map_tasks, slices
from authclust.linking.method import Linked, NeedsRelink, Text
from authclust.linking.pairs import BoolArray, Ints, Pairs
from authclust.linking.spec import FEW_DOCUMENTS, FEW_WORDS
from authclust.linking.style import additions
from authclust.linking.style.clusters import cluster
from authclust.linking.style.encoder import Encoder
from authclust.linking.style.features import habit_margins, habit_scores, supports
from authclust.linking.style.featuriser import Featuriser, is_uniform
from authclust.linking.style.limits import DEFAULT_LIMITS, Limits
from authclust.linking.style.model import Model, shipped
from authclust.linking.style.scoring import cautious, infer, probabilities
from authclust.linking.style.state import DocumentTable, FittedState
from authclust.linking.style.tokens import normalise
from authclust.linking.thinning import thin

_FEWEST_TO_WARN = 20
_ONE_WRITER = 0.3
"""From this share of same-author pairs, one writer seems to have over half of the texts."""


@dataclass(frozen=True)
class Style:
    """Scores a pair by the probability that it has one author. With no `model`, the shipped one."""

    model: Model | None = None
    limits: Limits = DEFAULT_LIMITS
    encoder: Encoder | None = None
    """Another encoder than the shipped one, for `link` alone. Training measures with it."""

    def link(self, texts: Sequence[Text], *, neighbours: int | None) -> Linked:
        read, positions, is_target = _readable(texts)
        blank = _targets(texts) - int(is_target.sum())
        if len(read) < 2:
            return Linked(Pairs.empty(), {}, warnings=_warnings(len(read), blank))
        rows, model = np.flatnonzero(is_target), self.model or shipped()
        featuriser, batch = Featuriser.fit_transform(
            read,
            genres=[texts[at].genre for at in positions.tolist()],
            targets=rows,
            neighbours=neighbours,
            use_encoder=model.uses_encoder,
            encoder=self.encoder,
            limits=self.limits,
        )
        logits, rounds_logits = infer(model, batch)
        release_memory()

        lengths, wanted = featuriser.documents.vectors.lengths, is_target[batch.similarities.first]
        wanted &= is_target[batch.similarities.second]
        first, second = batch.similarities.first[wanted], batch.similarities.second[wanted]
        logits, habits = logits[wanted], habit_scores(supports(batch.similarities, wanted))
        lowered = cautious(logits, habits, model, rounds_logits, batch.corpus_features)
        # Clusters are the best guess, so they are cut before the scores are made cautious.
        expected, scores = (
            probabilities(own, first, second, lengths, len(read)) for own in (logits, lowered)
        )
        margins = habit_margins(habits, batch.similarities.candidate_score[wanted])
        labels = cluster(first, second, expected, len(read), shown=scores, margins=margins)
        prior = float(expected.sum() / (len(rows) * (len(rows) - 1) / 2)) if len(scores) else None
        pairs = Pairs(first, second, scores, labels[first] == labels[second])

        table = DocumentTable(positions, is_target, lengths, batch.document_features, labels)
        return Linked(
            _at(thin(pairs, neighbours), positions),
            FittedState.fresh(featuriser, rounds_logits, table).state(),
            prior=prior,
            warnings=_warnings(len(read), blank + _short(table))
            + _uniformity(featuriser, table, prior),
        )

    def extend(
        self, linked: Linked, texts: Sequence[Text], *, present: BoolArray, neighbours: int | None
    ) -> Linked:
        if not linked.state:
            raise NeedsRelink("Fewer than two texts gave no statistics to score against.")
        fitted = FittedState.load(linked.state)
        read, positions, is_target = _readable(texts)
        revision = additions.add(
            self.model or shipped(),
            fitted,
            read,
            genres=[texts[at].genre for at in positions.tolist()],
            positions=len(present) + positions,
            is_target=is_target,
            present=present[fitted.table.positions],
            neighbours=neighbours,
            limits=self.limits,
        )
        table, old = revision.fitted.table, linked.pairs
        stale = np.isin(old.first, table.positions[revision.touched])
        new = thin(Pairs.union([revision.pairs, revision.joins]), neighbours)
        pairs = Pairs.union(
            [replace(old, proposed=old.proposed & ~stale), _at(new, table.positions)]
        )
        short = _targets(texts) - int(is_target.sum()) + _short(table)
        warnings = _warnings(len(fitted.featuriser.documents), short)
        warnings += _uniformity(fitted.featuriser, table, linked.prior)
        return Linked(pairs, revision.fitted.state(), prior=linked.prior, warnings=warnings)


def _readable(texts: Sequence[Text]) -> tuple[list[str], Ints, BoolArray]:
    """The normalised texts that are not empty, their positions, and which are no reference."""
    tasks = [texts[block] for block in slices(len(texts), 1024)]
    read = [*chain(*map_tasks(_normalised, tasks, name="Reading", total=len(tasks)))]
    positions = [position for position, text in enumerate(read) if text]
    is_target = np.array([not texts[position].reference for position in positions], bool)
    return [read[position] for position in positions], np.array(positions, np.int64), is_target


def _normalised(texts: Sequence[Text]) -> list[str]:
    return [normalise(text) for text in texts]


def _targets(texts: Sequence[Text]) -> int:
    return sum(not text.reference for text in texts)


def _short(table: DocumentTable) -> int:
    return int(np.sum(table.is_target & (table.labels >= 0) & (table.lengths < FEW_WORDS)))


def _at(pairs: Pairs, positions: Ints) -> Pairs:
    return replace(pairs, first=positions[pairs.first], second=positions[pairs.second])


def _uniformity(
    featuriser: Featuriser, table: DocumentTable, prior: float | None
) -> tuple[str, ...]:
    """Warn of a corpus that cannot show what is usual, unless reference texts do that."""
    remedy = "Add texts of the same kind by other people, with `ingest --reference`."
    if table.is_target.sum() < _FEWEST_TO_WARN or not table.is_target.all() or prior is None:
        return ()
    if prior > _ONE_WRITER:
        return (
            "This corpus looks as if one writer wrote much of it. Writers who share a manner can "
            f"look the same, so its scores are held low. {remedy}",
        )
    if is_uniform(featuriser.corpus_features):
        return (
            "These texts are too uniform to judge well: they may be one writer's, or of one narrow "
            f"kind. Texts that stay apart may still share an author. {remedy}",
        )
    return ()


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
            "No link of such a text, taken alone, scores over 0.5. To pool each writer's texts, "
            "use `authclust links --by FIELD`."
        )
    return tuple(warnings)
