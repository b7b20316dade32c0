"""The features of a questioned text with each candidate.

A text's similarity to a candidate means little alone. So it is placed between two distributions:
that of the candidate's own chunks with the rest of them, and that of other people's chunks with
the candidate. The second is Z-norm in speaker recognition, and the comparison with the text's
similarity to the other candidates is T-norm (Auckenthaler et al. 2000).

Arrays here have one column for each candidate, and a last one for the reference texts, if any.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.groups.model import CORPUS, Features
from authclust.linking.groups.profiles import (
    ENOUGH_CHUNKS,
    SUMMARY_NAMES,
    Profiles,
    averaging,
    compressed,
    summaries,
)
from authclust.linking.groups.reading import REFERENCE
from authclust.linking.pairs import BoolArray, Float32Array, Ints
from authclust.linking.style.featuriser import CORPUS_FEATURE_NAMES, DOCUMENT_FEATURE_NAMES
from authclust.linking.style.similarities import Documents

# A sample of so many chunks includes all those of every candidate who has several.
_SAMPLE = 2 * ENOUGH_CHUNKS
# Nobody knows how many people wrote the reference texts, so this many count as one stranger.
_REFERENCES_A_STRANGER = 4


@dataclass(frozen=True)
class Questions:
    values: Float32Array
    """Each text's similarities with each chunk, of shape (n_texts, n_chunks, n_values)."""
    features: Float32Array
    """Of shape (n_texts, len(DOCUMENT_FEATURE_NAMES))."""

    @classmethod
    def blocks(cls, profiles: Profiles, documents: Documents) -> Iterator[tuple[Ints, Self]]:
        """Compare questioned texts with every chunk. Yield blocks of rows, of bounded size."""
        features = profiles.featuriser.document_features(documents)
        for rows, values in profiles.compare(documents, profiles.featuriser.documents):
            yield rows, cls(values, features[rows])


@dataclass(frozen=True)
class Lineup:
    """What is known of the candidates before any text is questioned."""

    candidates: int
    columns: Ints
    """For each chunk, its column."""
    features: Float32Array
    """The mean features of each column's chunks, and last the logarithm of its words."""
    corpus_features: Float32Array
    sampled: Ints
    """For each chunk of a sample, its column."""
    known: Float32Array
    """Each sampled chunk's summaries with each column's other chunks, of shape
    (n_summaries, n_sampled, n_columns)."""

    @classmethod
    def of(cls, profiles: Profiles) -> Self:
        featuriser, is_reference = profiles.featuriser, profiles.owners == REFERENCE
        columns = np.where(is_reference, len(profiles), profiles.owners)
        sizes = np.bincount(columns)
        means = averaging(columns, len(sizes))
        words = np.log1p(np.bincount(columns, profiles.lengths))
        features = np.column_stack(
            (means @ featuriser.document_features(featuriser.documents), words)
        )

        parts = (
            np.flatnonzero(~is_reference)[:_SAMPLE],
            np.flatnonzero(is_reference)[:ENOUGH_CHUNKS],
        )
        sample, blocks = np.sort(np.concatenate(parts)), []
        for rows, values in profiles.compare(featuriser.documents[sample], featuriser.documents):
            values[np.arange(len(rows)), sample[rows]] = 0
            others = sizes - (columns[sample[rows], None] == np.arange(len(sizes)))
            scales = (sizes / np.maximum(others, 1)).astype(np.float32)
            blocks.append(summaries(_by_column(values, columns) * scales[:, :, None]))
        known = np.ascontiguousarray(np.moveaxis(np.concatenate(blocks), -1, 0))
        described = features.astype(np.float32), featuriser.corpus_features
        return cls(len(profiles), columns, *described, columns[sample], known)

    @property
    def writers(self) -> Float32Array:
        """How many people each column stands for."""
        writers = (np.bincount(self.columns) / _REFERENCES_A_STRANGER).astype(np.float32)
        writers[: self.candidates] = 1
        return writers

    def pair_features(self, questions: Questions) -> Features:
        """Return features that broadcast to the shape (n_texts, n_columns)."""
        values, sizes = _by_column(questions.values, self.columns), np.bincount(self.columns)
        inside = self.sampled[:, None] == np.arange(len(sizes))
        within, several, shares = inside & (sizes > 1), sizes > 1, sizes / len(self.columns)
        by_chunk = np.moveaxis(summaries(questions.values), -1, 0)[..., self.columns.argsort()]
        closest = np.maximum.reduceat(by_chunk, np.cumsum(sizes) - sizes, axis=2)
        features = dict[str, np.typing.ArrayLike](compressed(values))
        all_asked = np.moveaxis(summaries(values), -1, 0)
        for name, asked, best, known in zip(
            SUMMARY_NAMES, all_asked, closest, self.known, strict=True
        ):
            own, own_spread = _moments(known, within)
            other, other_spread = _moments(known, ~inside)
            gap = np.maximum(own - other, 0) * several
            features |= {
                name: asked,
                # The cohort's mean is subtracted, and it is close to a candidate who fills it.
                f"{name}: allowing for the share": np.arcsinh(asked / (1.1 - shares) ** 2),
                f"{name}: way from others to own": np.clip((asked - other) / (gap + 0.1), -1, 2),
                f"{name}: separation": np.arcsinh(gap / (own_spread + other_spread + 0.04)),
                f"{name}: closest chunk": best,
                f"{name}: own mean": own,
                f"{name}: own deviation": own_spread,
                f"{name}: others' mean": other,
                f"{name}: others' deviation": other_spread,
                f"{name}: z-score among own": np.arcsinh((asked - own) / (own_spread + 0.04))
                * several,
                f"{name}: z-score among others": np.arcsinh(
                    (asked - other) / (other_spread + 0.04)
                ),
                f"{name}: everybody's own mean": own.sum() / max(several.sum(), 1),
            }
            features |= {f"{name}: {n}": own for n, own in self._structure(asked, known).items()}
        names = DOCUMENT_FEATURE_NAMES
        corpus = zip(CORPUS_FEATURE_NAMES, self.corpus_features, strict=True)
        return {
            **features,
            **{
                f"text's {n}": own[:, None]
                for n, own in zip(names, questions.features.T, strict=True)
            },
            **{
                f"candidate's {name}": own
                for name, own in zip((*names, "log words"), self.features.T, strict=True)
            },
            "candidate's log chunks": np.log(sizes),
            "candidate's share of the chunks": shares,
            "is the reference texts": np.arange(len(sizes)) >= self.candidates,
            "log candidates": np.log(self.candidates),
            **{CORPUS + name: value for name, value in corpus},
        }

    def stranger_features(self, features: Features, weights: Float32Array) -> Features:
        """Compare each column with the other columns that count as its strangers.

        `weights`, of shape (n_texts, n_columns), say how far each column counts for each text.
        """
        people = weights * self.writers
        count = _of_others(people)
        outside = (self.sampled[:, None] != np.arange(weights.shape[1])).astype(np.float32)
        by_chunk = weights[:, self.sampled]
        chunks = by_chunk @ outside + 0.5
        found = {"log strangers": np.log(count + 0.25), "log strangers' chunks": np.log(chunks)}
        for name, known in zip(SUMMARY_NAMES, self.known, strict=True):
            asked = np.asarray(features[name], np.float32)
            # The lead shrinks to zero as the strangers become few.
            lead = (count * asked - _of_others(people * asked)) / (count + 0.25)
            mean = _of_others(people * asked) / (count + 0.01)
            squares = _of_others(people * asked * asked) / (count + 0.01)
            spread = np.sqrt(np.maximum(squares - mean * mean, 0))
            ranked = np.sort(np.where(weights > 0.5, asked, -np.inf), axis=1)
            top, second = ranked[:, -1:], ranked[:, -2:-1] if ranked.shape[1] > 1 else -np.inf
            rival = np.where((asked == top) & (weights > 0.5), second, top)
            usual = by_chunk @ (known * outside) / chunks
            deviation = np.sqrt(np.maximum(by_chunk @ (known**2 * outside) / chunks - usual**2, 0))
            found |= {
                f"{name}: lead over the strangers": lead,
                f"{name}: deviation of the strangers": spread,
                f"{name}: T-norm": np.arcsinh(lead / (spread + 0.1)),
                f"{name}: lead over the best stranger": np.where(rival > -np.inf, asked - rival, 0),
                f"{name}: strangers' chunks' mean": usual,
                f"{name}: Z-norm": np.arcsinh((asked - usual) / (deviation + 0.04))
                * (1 - 0.5 / chunks),
            }
        return {**features, **found}

    def _structure(self, asked: Float32Array, known: Float32Array) -> Features:
        """Describe how the columns fall into kinds, which shows genres that nobody stated."""
        count, own = self.candidates, np.arange(known.shape[1])
        rows, places = np.unique(self.sampled, return_inverse=True)
        means, apart = averaging(places, len(rows)) @ known, rows[:, None] != own
        among = apart & (own < count)
        # How much more like the column each other writer is than like the remaining candidates.
        sums, sizes = (means * among).sum(axis=1)[:, None], among.sum(axis=1)[:, None] - among
        gaps = np.where(sizes > 0, means - (sums - means * among) / np.maximum(sizes, 1), 0)
        with_candidates, _ = _moments(means, apart & (rows < count)[:, None])
        has_references, usual = count < len(own), asked[:, :count].mean(axis=1, keepdims=True)
        with_references = (means[-1] - with_candidates) * has_references * (count > 1)
        return {
            "closest other column": means.max(axis=0, where=apart, initial=-2),
            "gap of the closest peer": gaps.max(axis=0, where=apart, initial=-2) * (count > 1),
            "mean gap of the peers": _moments(gaps, apart)[0],
            "candidates' mean with each other": with_candidates[:count].mean(),
            "gap of the references": with_references,
            "mean gap of the references": with_references[:count].mean(),
            "the text's highest": asked.max(axis=1, keepdims=True),
            "the text's mean with the candidates": usual,
            "the text's gap with the references": (asked[:, -1:] - usual) * has_references,
        }

    def strangers(self, counted: BoolArray) -> Float32Array:
        """For each text and column, count the people that the other `counted` ones stand for."""
        return _of_others(counted * self.writers)


def _by_column(values: Float32Array, columns: Ints) -> Float32Array:
    """Average the second axis, of chunks, for each column."""
    sizes = np.bincount(columns)
    sums = np.add.reduceat(
        values[:, columns.argsort(kind="stable")], np.cumsum(sizes) - sizes, axis=1
    )
    return np.asarray(sums / sizes.astype(np.float32)[:, None], np.float32)


def _of_others(values: Float32Array) -> Float32Array:
    """For each cell, return the sum of the other cells in its row."""
    sums: Float32Array = values.sum(axis=1, keepdims=True) - values
    return sums


def _moments(values: Float32Array, chosen: BoolArray) -> tuple[Float32Array, Float32Array]:
    """Return the mean and deviation of each column's chosen cells, or zeros if it has none."""
    counts = np.maximum(chosen.sum(axis=0), 1)
    means = values.sum(axis=0, where=chosen) / counts
    return means, np.sqrt(np.square(values - means).sum(axis=0, where=chosen) / counts)
