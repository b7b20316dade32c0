"""A method that hides shared text from another method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from authclust.core.progress import stage
from authclust.core.spool import Lazy
from authclust.linking.method import Linked, Linker, Text
from authclust.linking.pairs import BoolArray, Ints, Pairs
from authclust.linking.reuse import additions, finding
from authclust.linking.reuse.state import ReuseState, Roles, WordIndex, inner_state
from authclust.linking.reuse.words import Span, Words, places


@dataclass(frozen=True)
class WithoutSharedText:
    """`method` is given no copies, and is told to ignore the passages that texts share."""

    method: Linker

    def link(self, texts: Sequence[Text], *, neighbours: int | None) -> Linked:
        with stage("Finding shared text"):
            words = Words.read(Lazy(lambda at: texts[at].text, range(len(texts))))
            index = WordIndex.of(words)
            found = finding.compare(texts, words, index.sketches)
        roles = Roles(
            found.representative,
            finding.seniority(words.counts),
            finding.references(texts),
            np.ones(len(texts), bool),
            finding.times(texts),
            finding.hidden(found.held, found.spans, 0, 0),
        )
        spans, edges = found.spans, found.edges
        del found  # What each text holds of others takes memory that the method needs.
        originals = Lazy(lambda at: _ignoring(texts[at], spans[at]), roles.originals())
        inner = self.method.link(originals, neighbours=neighbours)
        known = ReuseState(index, WordIndex.of(Words.of([])), roles)
        return _with_copies(inner, known, edges, Pairs.empty(), neighbours)

    def extend(
        self, linked: Linked, texts: Sequence[Text], *, present: BoolArray, neighbours: int | None
    ) -> Linked:
        before = ReuseState.load(linked.state)
        with stage("Finding shared text"):
            frozen = any(text.questioned for text in texts)
            known, spans, edges = additions.add(
                before, linked.shared, texts, present, frozen=frozen
            )
        state, inside = inner_state(linked.state)
        original = before.roles.representative == np.arange(len(present))
        own = original[linked.pairs.first] & original[linked.pairs.second]
        fresh = known.roles.originals()[original.sum() :] - len(present)
        inner = self.method.extend(
            Linked(_renumbered(linked.pairs[own], inside), state, prior=linked.prior),
            [_ignoring(texts[at], spans[at]) for at in fresh.tolist()],
            present=present[original],
            neighbours=neighbours,
        )
        return _with_copies(inner, known, edges, linked.pairs[~own], neighbours)


def _ignoring(text: Text, spans: Sequence[Span]) -> Text:
    if not spans:
        return text
    merged: list[Span] = []
    for start, end in sorted([*text.ignored, *spans]):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return replace(text, ignored=tuple(merged))


def _with_copies(
    inner: Linked, known: ReuseState, edges: Pairs, inherited: Pairs, neighbours: int | None
) -> Linked:
    roles = known.roles
    pairs = _renumbered(inner.pairs, roles.originals())
    copy = roles.representative != np.arange(len(roles.present))
    copies = np.flatnonzero(copy & roles.present & ~roles.reference)
    warnings = inner.warnings
    if len(copies):
        if len(pairs):
            fresh = _inherited(pairs, copies, roles.representative, neighbours)
            pairs = Pairs.union([pairs, inherited, fresh])
        warnings += (_copies_warning(len(copies)),)
    return replace(
        inner, pairs=pairs, state=known.state(inner.state), shared=edges, warnings=warnings
    )


def _renumbered(pairs: Pairs, rising: Ints) -> Pairs:
    return replace(pairs, first=rising[pairs.first], second=rising[pairs.second])


def _inherited(pairs: Pairs, copies: Ints, representative: Ints, neighbours: int | None) -> Pairs:
    """Pair each copy with its representative's best partners, with no proposal to join them."""
    sources = representative[copies]
    pairs = pairs[np.isin(pairs.first, sources) | np.isin(pairs.second, sources)]
    pairs = pairs[pairs.best_first()]
    ends = np.column_stack((pairs.first, pairs.second)).ravel()
    by_end = np.argsort(ends, kind="stable")
    start, stop = np.searchsorted(ends[by_end], [sources, sources + 1])
    counts = stop - start if neighbours is None else np.minimum(stop - start, neighbours)
    chosen = by_end[np.repeat(start, counts) + places(counts)]
    copy, partner = np.repeat(copies, counts), ends[chosen ^ 1]
    return replace(
        pairs[chosen // 2],
        first=np.minimum(copy, partner),
        second=np.maximum(copy, partner),
        proposed=np.zeros(len(chosen), bool),
    )


def _copies_warning(count: int) -> str:
    subject = "1 document is a copy" if count == 1 else f"{count:,} documents are copies"
    return (
        f"{subject} of another, whole or nearly. A copy is scored through the text that it "
        "repeats and joins its cluster, which does not show who made the copy."
    )
