"""Cosine Delta (Smith and Aldridge 2011) between a text and the mean of each candidate's texts.

It has no fitted weights. So where the networks were fitted on nothing like a case, as with long
essays on one subject, the case's own trials can give it the weight that they lose.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self, TypeVar

import numpy as np

from authclust.linking.blocks import slices
from authclust.linking.pairs import Float32Array, Floats, Ints
from authclust.linking.style.tokens import Hashes, mix, tokenise

Item = TypeVar("Item")

MEASURES = {"Delta on common words": 300, "Delta on character 3-grams": 3_000}
"""The kinds of term, and how many of the commonest are compared."""

_MOST_PIECES, _MOST_OF_A_WRITER = 1_500, 120
_SAMPLED_CHARACTERS = 300_000


@dataclass(frozen=True)
class Delta:
    """Frequencies depend on a text's length, so all texts are cut or joined to pieces of one."""

    length: int
    terms: tuple[Hashes, ...]
    scales: Float32Array
    centre: Float32Array
    means: Float32Array
    """Each writer's standardised frequencies."""

    @classmethod
    def fit(cls, writers: Sequence[Sequence[str]], length: int) -> Self:
        """Take each writer's normalised texts, and the characters of a piece."""
        most = min(max(_MOST_PIECES // len(writers), 4), _MOST_OF_A_WRITER)
        cut = [spread(pieces(texts, length), most) for texts in writers]
        texts, sizes = [piece for own in cut for piece in own], np.array([*map(len, cut)])
        terms = _commonest(texts, np.repeat(1 / sizes, sizes))
        roots = _roots(texts, terms)
        means = np.add.reduceat(roots, np.cumsum(sizes) - sizes) / sizes[:, None].astype("f4")
        deviations = roots.std(axis=0)
        scales = 1 / (deviations + 0.1 * deviations.mean() + 1e-9)
        # Every writer counts alike in the centre, however much they wrote.
        centre = means.mean(axis=0)
        return cls(length, terms, scales, centre, (means - centre) * scales)

    def compare(self, texts: Sequence[str]) -> tuple[Float32Array, Float32Array]:
        """Return the cosines, of shape (n_texts, n_writers, n_measures), and each text's coverage.

        That is the share of its words that are among the commonest here. Both are means over the
        text's pieces.
        """
        cut = [_split(text, self.length) for text in texts]
        roots = _roots([piece for own in cut for piece in own], self.terms)
        sizes, bounds = np.array([*map(len, cut)]), np.cumsum([*map(len, self.terms)])[:-1]
        sides = (
            np.split(own, bounds, 1) for own in ((roots - self.centre) * self.scales, self.means)
        )
        found = np.stack([_units(a) @ _units(b).T for a, b in zip(*sides, strict=True)], axis=-1)
        covered, starts = np.square(roots[:, : bounds[0]]).sum(axis=1), np.cumsum(sizes) - sizes
        return (
            np.asarray(np.add.reduceat(found, starts) / sizes[:, None, None], np.float32),
            np.asarray(np.add.reduceat(covered, starts) / sizes, np.float32),
        )


def pieces(texts: Sequence[str], length: int) -> list[str]:
    """Join one writer's short texts and split the long ones, to about so many characters."""
    found, joined = [], ""
    for text in texts:
        joined = f"{joined} {text}".lstrip()
        if len(joined) >= 0.7 * length:
            found += _split(joined, length)
            joined = ""
    return found or [joined]


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """Return at most so many of the items, evenly spaced."""
    return [items[at * len(items) // most] for at in range(most)] if items[most:] else [*items]


def _split(text: str, length: int) -> list[str]:
    count = max(round(len(text) / length), 1)
    cuts = (len(text) * at // count for at in range(count + 1))
    return [text[start:end].strip() for start, end in pairwise(cuts)]


def _units(rows: Float32Array) -> Float32Array:
    units: Float32Array = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
    return units


def _terms(texts: Sequence[str]) -> Iterator[tuple[Hashes, Ints]]:
    """For each of `MEASURES`, yield every term in the texts and the number of its text."""
    tokens = tokenise(texts)
    yield tokens.words, tokens.owners[tokens.starts]
    codes, whole = tokens.codes, tokens.owners[:-2] == tokens.owners[2:]
    trigrams = mix(mix(mix(codes[:-2], codes[:-2]), codes[1:-1]), codes[2:])
    yield trigrams[whole], tokens.owners[2:][whole]


def _commonest(texts: Sequence[str], weights: Floats) -> tuple[Hashes, ...]:
    """Terms are ranked by how many pieces have them, so that no one text's subject gets in."""
    step, found = sum(map(len, texts)) // _SAMPLED_CHARACTERS + 1, []
    for most, (terms, owners) in zip(MEASURES.values(), _terms(texts[::step]), strict=True):
        known, which = np.unique(terms, return_inverse=True)
        cells = np.sort(which * len(texts) + owners)
        columns, rows = np.divmod(cells[np.diff(cells, prepend=-1) > 0], len(texts))
        holders = np.bincount(columns, weights[::step][rows])
        found.append(np.sort(known[np.argsort(-holders, kind="stable")[:most]]))
    return tuple(found)


def _roots(texts: Sequence[str], chosen: Sequence[Hashes]) -> Float32Array:
    """Return the roots of the terms' relative frequencies, of shape (n_texts, n_terms)."""
    blocks = []
    for block in slices(len(texts), 128):
        size, parts = block.stop - block.start, []
        for known, (terms, owners) in zip(chosen, _terms(texts[block]), strict=True):
            places = known.searchsorted(terms)
            kept = np.append(known, np.uint64(0))[places] == terms
            kept &= places < len(known)
            counts = np.bincount(owners[kept] * len(known) + places[kept], None, size * len(known))
            totals = np.maximum(np.bincount(owners, minlength=size), 1)
            parts.append(np.sqrt(counts.reshape(size, len(known)) / totals[:, None]))
        blocks.append(np.hstack(parts, dtype=np.float32))
    return np.vstack(blocks)
