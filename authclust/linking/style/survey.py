"""From texts to all that the model is told of them. Nothing here depends on the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from authclust.linking.pairs import Flags, Ints
from authclust.linking.style.arrays import stack
from authclust.linking.style.evidence import LEVEL_VIEWS, Documents, Evidence, Tile
from authclust.linking.style.search import Search
from authclust.linking.style.space import PANEL, Space
from authclust.linking.style.standing import BLENDS, Norms, place
from authclust.linking.style.vectors import Comparer, Singles

NEAR = 64
"""Each document's so many closest pairs form the graph that the model reasons over."""
EXACT = 2000
"""Up to this many documents every pair is scored; above it, only the near ones."""

# Enough to keep MAP within 0.01 of scoring every pair, on 5,000 posts.
_SCORED_PER_KEPT = 16


@dataclass(frozen=True)
class Case:
    """The model's input."""

    evidence: Evidence
    near: Flags
    """Which of those pairs are in the graph."""
    traits: Singles
    """For each document: see `traits`."""
    context: Singles
    """For the corpus: see `_context`."""


@dataclass(frozen=True)
class Survey:
    space: Space
    norms: Norms
    documents: Documents
    context: Singles

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        *,
        findings: Ints | None = None,
        neighbours: int | None = NEAR,
        exact: int = EXACT,
    ) -> tuple[Self, Case]:
        """Survey two or more normalised texts, none empty. The case has all pairs of `findings`
        (by default, of every text) if they are few, and otherwise the closest."""
        space, vectors = Space.learn(texts)
        rows = np.arange(len(texts))
        panel = Comparer(vectors[rows[:PANEL]], space.layout)
        cosines = panel.cosines(panel.vectors)
        norms = Norms.learn(cosines)
        own = norms.place(cosines, is_panel=True)
        documents = Documents(vectors, stack([own, *place(vectors, rows[PANEL:], panel, norms)]))
        context = _context(Tile.of(cosines, own, own, norms), documents, norms)

        search = Search([documents], space.layout, norms, cosines)
        evidence = search.closest(rows, breadth(len(rows), neighbours, exact))
        if findings is not None and len(findings) < len(rows) > exact:
            theirs = search.closest(findings, breadth(len(findings), neighbours, exact))
            evidence = Evidence.union([evidence, theirs])
        case = Case(evidence, evidence.nearest(NEAR), traits(documents, norms), context)
        return cls(space, norms, documents, context), case

    def place(self, texts: Sequence[str]) -> Documents:
        """Further normalised texts in this corpus's space. They change none of its statistics."""
        if not texts:
            return self.documents[np.zeros(0, np.int64)]
        vectors = self.space.embed(texts)
        panel = Comparer(
            self.documents.vectors[np.arange(len(self.norms.means))], self.space.layout
        )
        return Documents(vectors, stack(place(vectors, np.arange(len(texts)), panel, self.norms)))


def breadth(size: int, neighbours: int | None, exact: int = EXACT) -> int | None:
    """How many pairs each of `size` documents gets scored; `None` is all.

    The further down a ranking, the more the rough score and the model differ on what belongs in it.
    """
    if size <= exact:
        return None
    affordable = EXACT**2 // size
    wanted = (
        max(neighbours, min(_SCORED_PER_KEPT * neighbours, affordable))
        if neighbours
        else affordable
    )
    return min(size, max(NEAR, wanted))


def traits(documents: Documents, norms: Norms) -> Singles:
    """Each document's length, and how typical and how varied its similarities are."""
    standing, usual = documents.standing, norms.means.mean(axis=0)
    levels = standing.means[:, LEVEL_VIEWS] / (usual[LEVEL_VIEWS] + 1e-4)
    spreads = standing.spreads / (norms.spreads.mean(axis=0) + 1e-4) @ BLENDS.T / BLENDS.sum(axis=1)
    columns = (np.log1p(documents.vectors.lengths), np.log(levels + 0.1), np.log(spreads + 0.1))
    return np.column_stack(columns).astype(np.float32)


def _context(panel: Tile, documents: Documents, norms: Norms) -> Singles:
    """The corpus's size and text length, and signs of how often its authors repeat."""
    size = len(norms.means)
    others = ~np.eye(size, dtype=bool)
    wording, habits = np.tensordot(BLENDS, np.clip(panel.scores, -6, 6), 1)[:, others]
    lengths = np.log1p(documents.vectors.lengths)
    shapes = [_shape(values) for values in (wording, habits)]
    return np.array(
        [
            np.log(len(documents)),
            lengths.mean(),
            lengths.std(),
            *(number for shape in shapes for number in shape),
            # Repeat authors make independent views agree, most of all at the top.
            np.mean(wording * habits) / (wording.std() * habits.std() + 1e-3),
            np.arcsinh(np.mean(wording * habits * (wording + habits))),
            *np.log(panel.likeness[:, others].std(axis=1) + 0.01),
        ],
        np.float32,
    )


def _shape(values: Singles) -> tuple[float, float]:
    centred = values - values.mean()
    deviation = float(centred.std()) + 1e-3
    return deviation, float(np.arcsinh(np.mean(centred * centred * centred) / deviation**3))
