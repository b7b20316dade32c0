"""`style` in the shape that every linking method has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from authclust.core.spool import Lazy, Spool
from authclust.core.system import release_memory
from authclust.linking.blocks import map_tasks, slices
from authclust.linking.method import Linked, NeedsRelink, Text
from authclust.linking.pairs import BoolArray, Float32Array, Floats, Ints, Pairs
from authclust.linking.shards import blockwise
from authclust.linking.spec import FEW_DOCUMENTS, FEW_WORDS
from authclust.linking.style import additions
from authclust.linking.style.clusters import cluster
from authclust.linking.style.featuriser import Featuriser, is_uniform
from authclust.linking.style.limits import DEFAULT_LIMITS, Limits
from authclust.linking.style.model import Model, shipped
from authclust.linking.style.ranking import Ranking
from authclust.linking.style.scoring import infer, is_doubtful
from authclust.linking.style.state import DocumentTable, FittedState
from authclust.linking.style.tokens import normalise
from authclust.linking.thinning import thin

_FEWEST_TO_WARN = 20
_ONE_WRITER = 0.25
"""From this share of same-author pairs, one writer seems to have over half of the texts."""


@dataclass(frozen=True)
class Style:
    """Scores a pair by the probability that it has one author. With no `model`, the shipped one."""

    model: Model | None = None
    limits: Limits = DEFAULT_LIMITS

    def link(self, texts: Sequence[Text], *, neighbours: int | None) -> Linked:
        read, genres, positions, is_target, blank = _readable(texts)
        if len(read) < 2:
            return Linked(Pairs.empty(), {}, warnings=_warnings(len(read), blank))
        rows, model = np.flatnonzero(is_target), self.model or shipped()
        featuriser, batch = Featuriser.fit_transform(
            read,
            genres=genres,
            targets=rows,
            neighbours=neighbours,
            encoder_weight=model.encoder_weight,
            limits=self.limits,
        )
        logits, rounds_logits = infer(model, batch)
        release_memory()

        lengths, compared = featuriser.documents.vectors.lengths, batch.similarities
        conditions = rounds_logits.conditions(batch.corpus_features)

        def scored(first: Ints, second: Ints, logits: Float32Array) -> tuple[Ints, Ints, Floats]:
            wanted = is_target[first] & is_target[second]
            first, second = first[wanted], second[wanted]
            doubtful = is_doubtful(first, second, lengths, len(read))
            return first, second, model.calibration.scores(logits[wanted], conditions, doubtful)

        first, second, scores = blockwise(scored, compared.first, compared.second, logits)
        prior = float(scores.sum() / (len(rows) * (len(rows) - 1) / 2)) if len(scores) else None
        [sharpened] = blockwise(lambda own: (model.cut.sharpened(own, prior or 0),), scores)
        labels = cluster(first, second, sharpened, len(read))
        [proposed] = blockwise(lambda one, other: (labels[one] == labels[other],), first, second)
        pairs = Pairs(first, second, scores, proposed)
        if neighbours is not None:  # This leaves `thin` few enough to hold in memory.
            pairs = pairs[proposed | Ranking.of(first, second, scores).among_best(neighbours)]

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
        read, genres, positions, is_target, blank = _readable(texts)
        revision = additions.add(
            self.model or shipped(),
            fitted,
            read,
            genres=genres,
            positions=len(present) + positions,
            is_target=is_target,
            present=present[fitted.table.positions],
            prior=linked.prior or 0,
            neighbours=neighbours,
            limits=self.limits,
        )
        table, old = revision.fitted.table, linked.pairs
        stale = np.isin(old.first, table.positions[revision.touched])
        new = thin(Pairs.union([revision.pairs, revision.joins]), neighbours)
        pairs = Pairs.union(
            [replace(old, proposed=old.proposed & ~stale), _at(new, table.positions)]
        )
        short = blank + _short(table)
        warnings = _warnings(len(fitted.featuriser.documents), short)
        warnings += _uniformity(fitted.featuriser, table, linked.prior)
        return Linked(pairs, revision.fitted.state(), prior=linked.prior, warnings=warnings)


class _Readable(NamedTuple):
    """The normalised texts that are not empty."""

    texts: Sequence[str]
    genres: list[str | None]
    positions: Ints
    is_target: BoolArray
    """Whether each is no reference text."""
    blank: int
    """The number of empty texts that are no reference texts."""


def _readable(texts: Sequence[Text]) -> _Readable:
    tasks = Lazy(texts.__getitem__, slices(len(texts), 1024))
    read, genres, flags = Spool[str](), [], bytearray()
    for text, genre, reference in chain.from_iterable(
        map_tasks(_normalised, tasks, name="Reading", total=len(tasks))
    ):
        flags += bytes((bool(text), not reference))
        if text:
            read.add(text)
            genres.append(genre)
    kept, is_target = np.frombuffer(flags, bool).reshape(-1, 2).T
    blank = int(np.sum(is_target & ~kept))
    return _Readable(
        Lazy(read.get, range(len(read))), genres, np.flatnonzero(kept), is_target[kept], blank
    )


def _normalised(texts: Sequence[Text]) -> list[tuple[str, str | None, bool]]:
    return [(normalise(text), text.genre, text.reference) for text in texts]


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
            f"look the same, and its links may be wrong together. {remedy}",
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
