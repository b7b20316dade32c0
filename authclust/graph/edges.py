"""Links in the form in which they are written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

NodeId = str | tuple[str, str]
"""A document's id, or a group's field and value."""

_BATCH = 10_000


@dataclass(frozen=True)
class Edges:
    """Edges of one type, as parallel columns."""

    type: str
    starts: Sequence[Any]
    stops: Sequence[Any]
    properties: Mapping[str, Sequence[Any]]

    def __len__(self) -> int:
        return len(self.starts)

    def ends(self) -> list[tuple[NodeId, NodeId]]:
        return list(zip(self.starts, self.stops, strict=True))

    def rows(self) -> list[tuple[NodeId, NodeId, dict[str, Any]]]:
        columns = zip(self.starts, self.stops, *self.properties.values(), strict=True)
        return [(a, b, dict(zip(self.properties, row, strict=True))) for a, b, *row in columns]

    def batches(self, generation: int) -> Iterator[tuple[int, dict[str, Any]]]:
        """The size and parameters of each run of `store/edges_create`."""
        for start in range(0, len(self), _BATCH):
            part = slice(start, start + _BATCH)
            starts, stops = self.starts[part], self.stops[part]
            place = {id_: at for at, id_ in enumerate(dict.fromkeys([*starts, *stops]))}
            columns = [column[part] for column in self.properties.values()]
            edges = [
                (
                    place[a],
                    place[b],
                    dict(zip(self.properties, row, strict=True), generation=generation),
                )
                for a, b, *row in zip(starts, stops, *columns, strict=True)
            ]
            yield len(edges), {"type": self.type, "ids": list(place), "edges": edges}
