"""Compare groups of texts with each other, and questioned texts with groups.

`reading` sets aside the text that groups share, and `profiles` pools the rest and featurises it
as `style` does. `comparing` gives the probability that two groups have one author. `lineup` and
`identifying` give the likelihood ratio of a questioned text for each candidate. `model` holds
the networks of both, and `explaining` shares out their results among the evidence.
"""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from authclust.linking.groups.comparing import compare_groups, extend_groups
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
]

ACROSS_GENRES = (
    "Scores across genres are less reliable: one writer's texts of two genres can differ more "
    "than two writers' texts of one genre."
)

# Whatever needs NumPy or the model's file is imported on first use.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "comparing": ["compare_groups", "extend_groups"],
        "explaining": ["GroupExplainer", "QuestionExplainer"],
        "identifying": ["Attributed", "attribute"],
        "reading": ["Groups"],
        "version": ["VERSION"],
    },
)
