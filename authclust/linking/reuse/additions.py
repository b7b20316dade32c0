"""Compare new texts with the few stored ones that they may share text with."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from authclust.linking.method import NeedsRelink, NeedsRescoring, Text
from authclust.linking.pairs import BoolArray, Ints, Pairs
from authclust.linking.reuse import finding
from authclust.linking.reuse.copies import find_copies, sketch
from authclust.linking.reuse.quotations import Held, find_quotations
from authclust.linking.reuse.state import ReuseState, Roles, WordIndex
from authclust.linking.reuse.words import Span, Words


def add(
    known: ReuseState, stored: Pairs, texts: Sequence[Text], present: BoolArray, *, frozen: bool
) -> tuple[ReuseState, list[tuple[Span, ...]], Pairs]:
    """Return the state with `texts` in it, their shared spans, and all edges, `stored` ones too.

    If the stored texts are `frozen`, what a new text shares with them is ignored in it alone.
    """
    old = known.roles
    # A text that has gone may have stood for copies, whose own style was never read.
    if copies := np.flatnonzero(present & ~present[old.representative]).tolist():
        raise NeedsRescoring(copies)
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
    order = np.lexsort((rank, position >= len(present)))
    representative, copied = find_copies(words, sketch(words), order)
    settled = np.searchsorted(earlier, old.representative[earlier])
    if not np.array_equal(representative[: len(earlier)], settled):
        if not frozen:
            raise NeedsRelink("The new texts show that stored ones are not the copies they seemed.")
        representative[: len(earlier)] = settled
        representative = representative[representative]
    if (reference[position[representative]] & ~reference[position]).any():
        raise NeedsRelink("A new text is a copy of a reference text, and must take its place.")
    kept, times = (
        representative == np.arange(len(position)),
        np.append(old.times, finding.times(texts)),
    )

    def may_be_source(quoted: int, quoting: int) -> bool:
        return not (frozen or times[position[quoted]] > times[position[quoting]])

    held = find_quotations(words, np.where(kept, rank, -1), may_be_source)
    if not frozen:
        _require_spans(old.hidden, held, earlier, orphan, words.counts)

    wanted = np.append(orphan[earlier], np.ones(len(texts), bool))
    held = {at: own for at, own in held.items() if wanted[at]}
    copied[: len(earlier)] = 0
    found = finding.edges(representative, copied, held, words.counts, reference[position])
    found = replace(found, first=position[found.first], second=position[found.second])
    first_holds = old.seniority[stored.first] > old.seniority[stored.second]
    holder = np.where(first_holds, stored.first, stored.second)
    stored = stored[present[stored.first] & present[stored.second] & ~orphan[holder]]
    spans = finding.spans(texts, held, offset=len(earlier))
    roles = Roles(
        np.append(old.representative, position[representative[len(earlier) :]]),
        seniority,
        reference,
        np.append(present, np.ones(len(texts), bool)),
        times,
        np.vstack([old.hidden, finding.hidden(held, spans, len(earlier), len(present))]),
    )
    gone, size = old.present & ~present, len(known.base.counts)
    base, added = known.base.without(gone[:size]), known.added.without(gone[size:])
    edges = Pairs.union([found, stored]) if len(stored) else found
    return ReuseState(base, added.then(index), roles), spans, edges


def _require_spans(
    hidden: Ints, held: Mapping[int, Held], earlier: Ints, whole: BoolArray, counts: Ints
) -> None:
    """Have the stored texts scored again whose shared words are no longer those that were ignored.

    Only a `whole` one was compared with all that it shares text with, so others may ignore more.
    """
    hidden, outdated = hidden[np.isin(hidden[:, 0], earlier)], []
    bounds = np.searchsorted(hidden[:, 0], [earlier, earlier + 1]).T
    for at, (start, stop) in enumerate(bounds.tolist()):
        was, now = np.zeros((2, counts[at]), bool)
        for flags, ranges in (
            (was, hidden[start:stop, 1:3]),
            (now, held[at].ranges if at in held else ()),
        ):
            for first, end in ranges:
                flags[first:end] = True
        if (now != was if whole[earlier[at]] else now & ~was).any():
            outdated.append(int(earlier[at]))
    if outdated:
        raise NeedsRescoring(outdated)
