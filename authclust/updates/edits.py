"""Whether a new text is an edit of a stored one, or another text that has its id."""

import numpy as np

from authclust.linking.reuse.likeness import matched
from authclust.linking.reuse.words import Hashes, locate

_KEPT = 2 / 3
"""An edit keeps at least this share of the old words."""
# So few words may stand in any long text by chance.
_FEW = 12


def is_edit(old: str, new: str, *, neighbour: str = "") -> bool:
    """Whether most of the old words are still there, in their phrases.

    `neighbour` is another text of the same input. What that holds too is a footer or a template,
    and shows nothing.
    """
    before, after = locate(old)[0], locate(new)[0]
    if not len(before) or (len(before) < _FEW and len(after) > 2 * len(before) + 2):
        return not len(before) and not len(after)
    kept = matched(before, after, _size(before))
    own = ~matched(before, locate(neighbour)[0], max(_size(before), 4))
    return bool((kept[own] if own.any() else kept).mean() >= _KEPT)


def same_words(old: str, new: str) -> bool:
    """Whether two texts have the same words, in any order."""
    return np.array_equal(np.sort(locate(old)[0]), np.sort(locate(new)[0]))


def _size(words: Hashes) -> int:
    """Long texts share short phrases by chance, so they must match in longer ones."""
    return max((len(words) + 2).bit_length() // 2, 1)
