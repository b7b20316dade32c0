"""From one method's scores, and the verdicts, to its clusters and the pairs worth storing.

Verdicts may cross languages, so the sections are laid end to end and decided together.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from authclust.linking.joins import accept, joined, worth_storing
from authclust.linking.pairs import Pairs
from authclust.state.sections import Sections
from authclust.state.verdicts import Ends, Rules


def decide(
    sections: Sections, rules: Rules, *, neighbours: int | None, best_pairs: int | None
) -> tuple[Sections, dict[str, str]]:
    """The sections as they are to be stored, and each document's cluster by its smallest id."""
    if not sections:
        return {}, {}
    pairs, place, size = _end_to_end(sections)
    same, different = _positions(rules.same, place), _positions(rules.different, place)
    accepted = accept(pairs, size, same=same, different=different)
    lengths = [len(part) for s in sections.values() for part in (s.linked.pairs, s.linked.shared)]
    flags = iter(np.split(accepted, np.cumsum(lengths)))
    decided = {}
    for language, section in sections.items():
        own, joins, copies = section.linked.pairs, next(flags), next(flags)
        kept = worth_storing(own, joins, neighbours=neighbours, best_pairs=best_pairs)
        linked = replace(section.linked, pairs=own[kept])
        decided[language] = replace(
            section, linked=linked, accepted=joins[kept], copies_accepted=copies
        )
    return decided, _names(pairs[accepted], place, size, same)


def cluster_names(decided: Sections, rules: Rules, *, min_score: float) -> dict[str, str]:
    """The cluster of each document that accepted links of `min_score` or more leave not alone."""
    if not decided:
        return {}
    pairs, place, size = _end_to_end(decided)
    flags = [part for s in decided.values() for part in (s.accepted, s.copies_accepted)]
    joins = pairs[np.concatenate(flags) & (pairs.score >= min_score)]
    names = _names(joins, place, size, _positions(rules.same, place))
    shared = {name for id_, name in names.items() if name != id_}
    return {id_: name for id_, name in names.items() if name in shared}


def _end_to_end(sections: Sections) -> tuple[Pairs, dict[str, int], int]:
    """Each section's pairs and then its copies, each id's position, and the number of positions."""
    place: dict[str, int] = {}
    parts, size = [], 0
    for section in sections.values():
        place |= {section.ids[at]: size + at for at in np.flatnonzero(section.present).tolist()}
        pairs, shared = section.linked.pairs, section.linked.shared
        # A copy joins its representative before any scored pair is considered.
        for part, score in ((pairs, pairs.score), (shared, np.full(len(shared), np.inf))):
            parts.append((part.first + size, part.second + size, score, part.proposed))
        size += len(section.ids)
    first, second, score, proposed = map(np.concatenate, zip(*parts, strict=True))
    return Pairs(first, second, score, proposed), place, size


def _positions(ends: Sequence[Ends], place: Mapping[str, int]) -> list[tuple[int, int]]:
    return [(place[a], place[b]) for a, b in ends if a in place and b in place]


def _names(
    joins: Pairs, place: Mapping[str, int], size: int, same: Sequence[tuple[int, int]]
) -> dict[str, str]:
    component = joined(joins.first, joins.second, size, same=same).tolist()
    names: dict[int, str] = {}
    return {id_: names.setdefault(component[place[id_]], id_) for id_ in sorted(place)}
