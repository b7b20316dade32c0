"""What every export format is given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from authclust.core.records import Link


@dataclass(frozen=True)
class Findings:
    clusters: Sequence[Sequence[str]]
    links: Sequence[Link]
    columns: Mapping[str, Mapping[str, object]]
    """What else is known of each id."""

    def rows(self) -> Iterator[dict[str, object]]:
        """A row for each id, cluster by cluster."""
        for members in self.clusters:
            for id_ in members:
                cluster = {"id": id_, "cluster": members[0], "cluster_size": len(members)}
                yield cluster | dict(self.columns.get(id_, {}))
