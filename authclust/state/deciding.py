"""From one method's scores, and the verdicts, to its clusters and the pairs worth storing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from authclust.linking.joins import accept, joined, worth_storing
from authclust.linking.pairs import Pairs
from authclust.state.sections import Sections
from authclust.state.verdicts import Rules


def decide(
    sections: Sections, rules: Rules, *, neighbours: int | None, best_pairs: int | None
) -> tuple[Sections, dict[str, str]]:
    """The sections as they are to be stored, and each document's cluster by its smallest id.

    Verdicts may cross languages, so the sections are laid end to end and decided together.
    """
    if not sections:
        return {}, {}
    place: dict[str, int] = {}
    parts, size = [], 0
    for section in sections.values():
        place |= {section.ids[at]: size + at for at in np.flatnonzero(section.present).tolist()}
        pairs, shared = section.linked.pairs, section.linked.shared
        # A copy joins its representative before any score is heard.
        for part, score in ((pairs, pairs.score), (shared, np.full(len(shared), np.inf))):
            parts.append((part.first + size, part.second + size, score, part.proposed))
        size += len(section.ids)
    first, second, score, proposed = map(np.concatenate, zip(*parts, strict=True))

    def placed(ends: Sequence[tuple[str, str]]) -> list[tuple[int, int]]:
        return [(place[a], place[b]) for a, b in ends]

    same = placed(rules.same)
    accepted = accept(
        Pairs(first, second, score, proposed), size, same=same, different=placed(rules.different)
    )
    component = joined(first[accepted], second[accepted], size, same=same).tolist()
    names: dict[int, str] = {}
    clusters = {id_: names.setdefault(component[place[id_]], id_) for id_ in sorted(place)}

    flags = iter(np.split(accepted, np.cumsum([len(part[0]) for part in parts])))
    decided = {}
    for language, section in sections.items():
        pairs, joins, copies = section.linked.pairs, next(flags), next(flags)
        kept = worth_storing(pairs, joins, neighbours=neighbours, best_pairs=best_pairs)
        linked = replace(section.linked, pairs=pairs[kept])
        decided[language] = replace(
            section, linked=linked, accepted=joins[kept], copies_accepted=copies
        )
    return decided, clusters
