"""Compare groups of texts with each other, and questioned texts with groups.

`reading` sets aside the text that groups share, and `profiles` pools the rest and featurises it
as `style` does. `scoring` compares two groups by style, and `behaviour` by the `traits` of their
posts. `calibrating` fits both to the corpus, and `comparing` gives the probability that two groups
have one author. `lineup`, `candidates` and `delta` compare a questioned text with each candidate,
`case` calibrates that on the known texts, and `identifying` gives the likelihood ratios. `model`
holds the networks, and `explaining` shares out the results among the evidence.
"""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from authclust.linking.groups.comparing import compare_groups, extend_groups, split_outcomes
    from authclust.linking.groups.explaining import GroupExplainer, QuestionExplainer
    from authclust.linking.groups.identifying import Attributed, attribute
    from authclust.linking.groups.reading import Groups
    from authclust.linking.groups.version import VERSION

__all__ = [
    "ACROSS_GENRES",
    "VERSION",
    "Attributed",
    "GroupExplainer",
    "Groups",
    "QuestionExplainer",
    "attribute",
    "compare_groups",
    "extend_groups",
    "split_outcomes",
]

ACROSS_GENRES = (
    "Scores across genres are less reliable: one writer's texts of two genres can differ more "
    "than two writers' texts of one genre."
)

# Whatever needs NumPy or the model's file is imported on first use.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "comparing": ["compare_groups", "extend_groups", "split_outcomes"],
        "explaining": ["GroupExplainer", "QuestionExplainer"],
        "identifying": ["Attributed", "attribute"],
        "reading": ["Groups"],
        "version": ["VERSION"],
    },
)
