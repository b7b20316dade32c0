"""What a reader should know of a new revision: changed clusters, and doubtful ones."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Literal

import numpy as np

from authclust.core.records import ClusterChange, Link
from authclust.graph.view import Entry
from authclust.state.sections import Sections

_STRONGEST = 10
# A cluster coincides with a kind of document if each makes up this much of the other.
_COINCIDING = 0.75


def _members(clusters: Mapping[str, str]) -> dict[str, list[str]]:
    members: dict[str, list[str]] = {}
    for id_, cluster in clusters.items():
        members.setdefault(cluster, []).append(id_)
    return {cluster: ids for cluster, ids in members.items() if len(ids) > 1}


def cluster_changes(
    before: Mapping[str, Entry], clusters: Mapping[str, str]
) -> tuple[ClusterChange, ...]:
    """The clusters that appeared, grew or merged, largest first."""
    changes = []
    for cluster, ids in _members(clusters).items():
        was = {id_: before[id_].cluster for id_ in ids if id_ in before}
        parts = [part for part, size in Counter(was.values()).most_common() if part and size > 1]
        joined = tuple(id_ for id_ in ids if not parts or was.get(id_) != parts[0])
        if joined:
            kind: Literal["appeared", "grew", "merged"] = (
                "merged" if len(parts) > 1 else "grew" if parts else "appeared"
            )
            changes.append(ClusterChange(kind, cluster, len(ids), joined))
    return tuple(sorted(changes, key=lambda change: (-change.size, change.cluster)))


def strongest_links(sections: Sections, ids: Collection[str]) -> tuple[Link, ...]:
    links = []
    for section in sections.values():
        new, pairs = np.array([id_ in ids for id_ in section.ids], bool), section.linked.pairs
        touching = np.flatnonzero(new[pairs.first] | new[pairs.second])
        for at in touching[pairs[touching].best_first()[:_STRONGEST]]:
            ends = section.ids[pairs.first[at]], section.ids[pairs.second[at]]
            links.append(Link(*ends, float(pairs.score[at]), bool(section.accepted[at])))
    return tuple(sorted(links, key=lambda link: -link.score)[:_STRONGEST])


def coincidences(index: Mapping[str, Entry], clusters: Mapping[str, str]) -> Iterator[str]:
    """Warn of each cluster that is, in its language, much the same as a genre or a file type."""
    kinds: dict[str, Callable[[Entry], str | None]] = {
        "genre": lambda entry: entry.genre,
        "file type": lambda entry: PurePosixPath(entry.file).suffix.lower(),
    }
    entries = [entry for entry in index.values() if not entry.reference]
    languages = Counter(entry.language for entry in entries)
    members = _members(clusters)
    for name, kind_of in kinds.items():
        kind = {entry.id: (entry.language, kind_of(entry)) for entry in entries}
        sizes = Counter(kind.values())
        for cluster, ids in members.items():
            [((language, value), count)] = Counter(kind[id_] for id_ in ids).most_common(1)
            total = sizes[language, value]
            others = languages[language] - total
            if value and others and count >= _COINCIDING * max(len(ids), total):
                yield (
                    f"The cluster of {cluster!r} holds {count} of the {total} documents whose "
                    f"{name} is {value!r}; the {name}, and not an author, may be what they share."
                )
