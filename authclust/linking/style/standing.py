"""How each document stands to the corpus, so that a similarity can be called high or low."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.blocks import map_blocks
from authclust.linking.pairs import Ints
from authclust.linking.style.space import PANEL
from authclust.linking.style.vectors import Bytes, Comparer, Singles, Vectors
from authclust.linking.style.views import VIEWS

BLENDS = np.array(
    [
        [0 if view.carries == "habit" else view.weight for view in VIEWS],
        [view.weight if view.carries == "habit" else 0 for view in VIEWS],
    ],
    np.float32,
)
"""Two fixed blends of the views: wording, which topic sways, and habits."""

_IS_DELTA = np.array([bool(view.commonest) for view in VIEWS])


@dataclass(frozen=True)
class Standing:
    """One row a document, measured against the panel."""

    means: Singles
    """By view: its mean cosine."""
    spreads: Singles
    """By view: the deviation of its cosines from those expected."""
    profiles: Bytes
    """By blend: how like each panel document it is, scaled to fill a byte."""

    def __getitem__(self, rows: Ints) -> Self:
        return type(self)(self.means[rows], self.spreads[rows], self.profiles[rows])

    def directions(self) -> Singles:
        """The profiles as unit vectors, by blend and document."""
        profiles = self.profiles.transpose(1, 0, 2).astype(np.float32, order="C")
        profiles /= np.maximum(np.linalg.norm(profiles, axis=2, keepdims=True), 1)
        return profiles


@dataclass(frozen=True)
class Norms:
    """The panel's own figures, which a corpus keeps while it grows."""

    means: Singles
    spreads: Singles

    @classmethod
    def learn(cls, cosines: Singles) -> Self:
        """From the panel's cosines with itself."""
        size = cosines.shape[1]
        own = np.arange(size)
        means = ((cosines.sum(axis=2) - cosines[:, own, own]) / (size - 1)).T
        norms = cls(means, np.zeros_like(means))
        residuals = norms.residuals(cosines, means, means)
        residuals[:, own, own] = 0
        return cls(means, _spreads(residuals, size - 1))

    def place(self, cosines: Singles, *, is_panel: bool) -> Standing:
        """The standing of the documents whose cosines with the panel these are."""
        own = np.arange(cosines.shape[1] if is_panel else 0)
        means = self.means if is_panel else cosines.mean(axis=2).T
        scores = self.residuals(cosines, means, self.means)
        scores[:, own, own] = 0
        spreads = self.spreads if is_panel else _spreads(scores, len(self.means))
        self.standardise(scores, spreads, self.spreads)
        # One near copy must not be all that a profile says.
        profiles = np.tensordot(BLENDS, np.clip(scores, -6, 6, out=scores), 1)
        profiles -= profiles.mean(axis=2, keepdims=True)
        profiles *= 127 / np.maximum(np.abs(profiles).max(axis=2, keepdims=True), 1e-6)
        return Standing(means, spreads, np.rint(profiles).astype(np.int8).transpose(1, 0, 2))

    def residuals(self, cosines: Singles, row_means: Singles, column_means: Singles) -> Singles:
        """Cosines less what two documents with these means would have by chance."""
        usual = self.means.mean(axis=0)
        result = np.empty_like(cosines)
        for view, (rows, columns) in enumerate(zip(row_means.T, column_means.T, strict=True)):
            if _IS_DELTA[view]:
                np.add.outer(rows - usual[view], columns, out=result[view])
            else:
                np.multiply.outer(rows / (usual[view] + 1e-6), columns, out=result[view])
        return np.subtract(cosines, result, out=result)

    def standardise(self, residuals: Singles, rows: Singles, columns: Singles) -> None:
        """Divide, in place, by the geometric mean of the two documents' spreads."""
        # A document that shares nothing in a view has no spread, and one chance match would soar.
        floor = 0.15 * self.spreads.mean(axis=0) + 1e-4
        residuals /= np.sqrt(rows + floor).T[:, :, None]
        residuals /= np.ascontiguousarray(np.sqrt(columns + floor).T)[:, None, :]


def place(vectors: Vectors, rows: Ints, panel: Comparer, norms: Norms) -> list[Standing]:
    """The standing of documents outside the panel, a block at a time."""
    return list(
        map_blocks(
            lambda block: norms.place(panel.cosines(vectors[rows[block]]), is_panel=False),
            len(rows),
            size=PANEL // 2,
            name="Normalising",
        )
    )


def _spreads(residuals: Singles, count: int) -> Singles:
    spreads: Singles = np.sqrt(np.einsum("vij,vij->iv", residuals, residuals) / count)
    return spreads
