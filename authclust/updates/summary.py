"""What a reader should know of a new revision: changed clusters, strong links and warnings."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Literal

import numpy as np

from authclust.core.formatting import counted, first_few
from authclust.core.records import ClusterChange, Link
from authclust.graph.verdicts import Decisions
from authclust.graph.view import STRONGEST, Entry
from authclust.state.sections import Sections

_SHOWN = 10
# A cluster coincides with a kind of document if each makes up this much of the other.
_COINCIDING = 0.75
# A language is a minor one if it has under this share of the commonest language's documents.
_MINOR = 0.2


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


def strongest_links(
    sections: Sections, ids: Collection[str], decisions: Decisions
) -> tuple[Link, ...]:
    """The best few links of these documents."""
    links = []
    for section in sections.values():
        new, pairs = np.array([id_ in ids for id_ in section.ids], bool), section.linked.pairs
        touching = np.flatnonzero(new[pairs.first] | new[pairs.second])
        if len(touching) > _SHOWN:  # Sorting all the links of a first ingest would take long.
            scores = pairs.score[touching]
            touching = touching[scores >= np.partition(scores, -_SHOWN)[-_SHOWN]]
        for at in touching[pairs[touching].best_first()[:_SHOWN]]:
            ends = section.ids[pairs.first[at]], section.ids[pairs.second[at]]
            links.append(decisions.link(*ends, float(pairs.score[at]), bool(section.accepted[at])))
    return tuple(sorted(links, key=lambda link: -link.score)[:_SHOWN])


def starts_of_strongest(sections: Sections, index: Mapping[str, Entry]) -> list[str]:
    """The documents at which the first links of the ranking start, in links.cypher's order."""
    links = []
    for section in sections.values():
        pairs = section.linked.pairs
        if len(pairs) > STRONGEST:
            pairs = pairs[pairs.score >= np.partition(pairs.score, -STRONGEST)[-STRONGEST]]
        for first, second, score in zip(pairs.first, pairs.second, pairs.score, strict=True):
            a, b = index[section.ids[first]], index[section.ids[second]]
            links.append((-score, a.sha256, b.sha256, a.id, b.id))
    return sorted({link[3] for link in sorted(links)[:STRONGEST]})


def _minor(sections: Sections) -> Sections:
    """The sections that have warnings and only a few of the documents."""
    most = max((section.present.sum() for section in sections.values()), default=0)
    return {
        language: section
        for language, section in sections.items()
        if section.linked.warnings and section.present.sum() < _MINOR * most
    }


def method_warnings(sections: Sections) -> list[str]:
    """The method's warnings on the main languages, each once."""
    minor = _minor(sections)
    where: dict[str, list[str]] = {}
    for language, section in sections.items():
        for warning in () if language in minor else section.linked.warnings:
            where.setdefault(warning, []).append(language)
    if len(sections) - len(minor) == 1:
        return list(where)
    return [f"Among the texts in {', '.join(codes)}: {text}" for text, codes in where.items()]


def minor_languages_warning(sections: Sections) -> list[str]:
    """One sentence for all the warnings on minor languages, which names their documents."""
    minor = _minor(sections)
    named = [
        f"{section.ids[at]!r} ({language})"
        for language, section in minor.items()
        for at in np.flatnonzero(section.present).tolist()
    ]
    if not named:
        return []
    return [
        f"The corpus has {counted(len(named), 'document')} in other languages, where there is too "
        f"little text to judge them all: {first_few(named, 5)}. Documents are compared only "
        "within their language; if it was detected wrongly, ingest them again with --language."
    ]


def coincidences(index: Mapping[str, Entry], clusters: Mapping[str, str]) -> Iterator[str]:
    """Warn of each cluster that is, in its language, much the same as a genre or a file type."""
    file_type = lru_cache(lambda file: PurePosixPath(file).suffix.lower())
    kinds: dict[str, Callable[[Entry], str | None]] = {
        "genre": lambda entry: entry.genre,
        "file type": lambda entry: file_type(entry.file),
    }
    entries = [entry for entry in index.values() if not entry.reference]
    languages = Counter(entry.language for entry in entries)
    members = _members(clusters)
    for name, kind_of in kinds.items():
        sizes = Counter((entry.language, kind_of(entry)) for entry in entries)
        if len(sizes) == len(languages):  # Each language has one kind, which so parts nothing.
            continue
        for cluster, ids in members.items():
            own = Counter((index[id_].language, kind_of(index[id_])) for id_ in ids)
            [((language, value), count)] = own.most_common(1)
            total = sizes[language, value]
            others = languages[language] - total
            if value and others and count >= _COINCIDING * max(len(ids), total):
                yield (
                    f"The cluster of {cluster!r} holds {count} of the {total} documents whose "
                    f"{name} is {value!r}; the {name}, and not an author, may be what they share."
                )
