"""Copies, quotations and boilerplate: found in near-linear time, and kept out of style.

`words` hashes texts, `copies` and `quotations` compare the hashes, `finding` joins the two,
`state` and `additions` do so for a growing corpus, and `method` wraps another method in it all.
"""

from authclust.linking.reuse.alignment import passages
from authclust.linking.reuse.finding import Reuse, find_shared_text
from authclust.linking.reuse.method import WithoutSharedText
from authclust.linking.reuse.state import ignored_spans, inner_state

VERSION = "2"
"""Changes whenever the same texts would give other spans, edges or state."""

__all__ = [
    "VERSION",
    "Reuse",
    "WithoutSharedText",
    "find_shared_text",
    "ignored_spans",
    "inner_state",
    "passages",
]
