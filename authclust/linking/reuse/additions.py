"""Compare new texts with the few stored ones that they may share text with."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from authclust.linking.method import NeedsRelink, Text
from authclust.linking.pairs import BoolArray, Pairs
from authclust.linking.reuse import finding
from authclust.linking.reuse.copies import find_copies, sketch
from authclust.linking.reuse.quotations import find_quotations
from authclust.linking.reuse.state import ReuseState, Roles, WordIndex
from authclust.linking.reuse.words import Span, Words


def add(
    known: ReuseState, stored: Pairs, texts: Sequence[Text], present: BoolArray
) -> tuple[ReuseState, list[tuple[Span, ...]], Pairs]:
    """Return the state with `texts` in it, their shared spans, and all edges, `stored` ones too."""
    old = known.roles
    if not present[old.representative[present]].all():
        raise NeedsRelink("A removed text stood for copies, whose own style was never read.")
    new = Words.read([text.text for text in texts])
    index = WordIndex.of(new)
    original = old.representative == np.arange(len(present))

    # Holders of a removed text's passages may need another representative.
    removed = known.words(np.flatnonzero(old.present & ~present & original))
    orphan = known.may_share_passages(removed) & present & original
    asking = [*known.words(np.flatnonzero(orphan)), *new.each()]
    near = known.may_share_passages(asking) | known.may_be_copies(index.sketches)
    near &= present
    near[old.representative[near]] = True

    # From here on, texts are numbered among the near ones and the new ones alone.
    earlier = np.flatnonzero(near)
    position = np.append(earlier, len(present) + np.arange(len(texts)))
    words = Words.of([*known.words(earlier), *new.each()])
    seniority = np.append(old.seniority, len(present) + finding.seniority(new.counts))
    reference = np.append(old.reference, finding.references(texts))
    rank = finding.ranks(reference[position], seniority[position])
    representative, copied = find_copies(
        words,
        sketch(words),
        np.lexsort((rank, position >= len(present))),
        np.searchsorted(earlier, old.representative[earlier]).tolist(),
    )
    if (reference[position[representative]] & ~reference[position]).any():
        raise NeedsRelink("A new text is a copy of a reference text, and must take its place.")
    kept = representative == np.arange(len(position))
    wanted = kept & np.append(orphan[earlier], np.ones(len(texts), bool))
    held = find_quotations(words, np.where(kept, rank, -1), wanted)

    found = finding.edges(representative, copied, held, words.counts, reference[position])
    found = replace(found, first=position[found.first], second=position[found.second])
    first_holds = old.seniority[stored.first] > old.seniority[stored.second]
    holder = np.where(first_holds, stored.first, stored.second)
    stored = stored[present[stored.first] & present[stored.second] & ~orphan[holder]]
    roles = Roles(
        np.append(old.representative, position[representative[len(earlier) :]]),
        seniority,
        reference,
        np.append(present, np.ones(len(texts), bool)),
    )
    return (
        ReuseState(known.base, known.added.then(index), roles),
        finding.spans(texts, held, offset=len(earlier)),
        Pairs.union([found, stored]) if len(stored) else found,
    )
