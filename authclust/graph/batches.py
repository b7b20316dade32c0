"""How much of a write one transaction may take.

To change any property of a node, or to delete it, Neo4j may load its text and tokens: some ten
bytes of heap for each character. So a batch is bounded by characters, and not only by nodes.
"""

from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

ROOM = 12_000_000
"""The weight that one transaction can bear in the smallest heap."""
_NODES = 500


def weight(*, stored: int = 0, sent: int = 0) -> int:
    """The cost in heap of changing a node that has `stored` characters, and sending it `sent`."""
    return 200 + stored + 5 * sent


def batches(weighed: Iterable[tuple[Item, int]]) -> Iterator[list[Item]]:
    """Split items, each given with its weight, into lists that one transaction can take."""
    batch: list[Item] = []
    total = 0
    for item, own in weighed:
        if batch and (len(batch) >= _NODES or total + own > ROOM):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += own
    if batch:
        yield batch
