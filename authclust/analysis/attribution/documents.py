"""`identify` without a field: a text against the stored documents and their clusters."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from authclust.analysis.attribution import known
from authclust.analysis.attribution.questions import (
    COPY,
    NOT_COMPARED,
    OTHER_GENRE,
    TOO_SHORT,
    Questioned,
    by_language,
)
from authclust.analysis.attribution.records import ClusterMatch, Identification, Identified, Overlap
from authclust.core.progress import stage
from authclust.graph.view import View
from authclust.linking.groups.identifying import NAMED, attribute
from authclust.linking.method import Linked, NeedsRelink
from authclust.linking.pairs import Pairs
from authclust.linking.style.scoring import FEW_WORDS
from authclust.linking.thinning import components
from authclust.queries.listing import warnings_of
from authclust.state import methods, snapshot
from authclust.state.cache import Cache
from authclust.state.sections import Scorer, Section, in_linking_order
from authclust.state.texts import Texts

FITS = 0.5
# So many documents are scored even for a short list, since a cluster's mean needs them.
_SCORED = 64
_MOST_OF_A_CLUSTER = 24
_UNLIKE = (
    "Its best scores assume that it is as likely as any stored text to have an author here. "
    "Against each cluster as a whole, it could still be a stranger's."
)


def among_documents(view: View, texts: Sequence[Questioned], top: int) -> Identification:
    head, index = view.head, view.index
    scorer = Scorer("style", methods.build(head, "style"), Texts(view, ()), max(top, _SCORED))
    current = "style" in head.methods and not view.staleness()
    current = current and head.versions == methods.versions(head)
    cached = (snapshot.load(Cache(head.uid), head.snapshot) if current else None) or {}
    stored = view.clusters("style") if current else None

    answers: dict[Questioned, Identified] = {}
    warnings = warnings_of(view, "style") if current else []
    with stage("Comparing with the corpus", len(texts)) as advance:
        for language, asked in by_language(texts).items():
            own = {id_: entry for id_, entry in index.items() if entry.language == language}
            if all(entry.reference for entry in own.values()):
                caution = NOT_COMPARED.format("No document is", language)
                answers |= {text: text.answer(cautions=(caution,)) for text in asked}
                continue
            section = cached.get("style", {}).get(language) or scorer.link(own)[language]
            clusters = {id_: ids for ids in stored or _clusters(section) for id_ in ids}
            warnings += section.linked.warnings
            for text in asked:
                placed = _placed(view, scorer, section, text)
                answers[text] = _answer(view, text, *placed, clusters, top)
                advance(1)
    found = tuple(answers[text] for text in texts)
    return Identification(by=None, texts=found, threshold=FITS, warnings=tuple(warnings))


def _clusters(section: Section) -> list[list[str]]:
    joins = Pairs.union(
        [replace(p, details={}) for p in (section.linked.pairs, section.linked.shared)]
    )
    clusters: dict[int, list[str]] = {}
    for id_, label in zip(section.ids, components(joins, len(section.ids)).tolist(), strict=True):
        clusters.setdefault(label, []).append(id_)
    return list(clusters.values())


def _placed(
    view: View, scorer: Scorer, section: Section, text: Questioned
) -> tuple[Linked, Sequence[str], int]:
    """Links that include the text, the ids at their positions, and the text's own position."""
    ids, linked = section.ids, section.linked
    if text.stored:
        # An updated document has had two positions, and the later one is its own.
        return linked, ids, max(at for at, id_ in enumerate(ids) if id_ == text.id)
    with suppress(NeedsRelink):
        extended = scorer.method.extend(
            linked, [text.text], present=section.present, neighbours=scorer.neighbours
        )
        return extended, ids, len(ids)
    entries = in_linking_order(view.index.values(), references=True)[text.text.language]
    anew = scorer.method.link([*scorer.texts.of(entries), text.text], neighbours=scorer.neighbours)
    return anew, [entry.id for entry in entries], len(entries)


def _ends(pairs: Pairs, position: int) -> Pairs:
    own = pairs[(pairs.first == position) | (pairs.second == position)]
    return own[own.best_first()]


def _belongs(
    view: View, text: Questioned, scores: Mapping[str, float], clusters: Mapping[str, Sequence[str]]
) -> bool:
    """Whether the closest cluster, taken as a known author among the next closest, is named.

    Where a few authors wrote everything, `style` expects any further text to be by one of them.
    """
    closest: dict[str, list[str]] = {}
    for id_ in list(scores)[:_SCORED]:
        if (name := min(clusters[id_])) not in closest:
            ids = sorted(clusters[id_], key=lambda other: view.index[other].sha256)
            closest[name] = ids[:_MOST_OF_A_CLUSTER]
    language, hidden = text.text.language, [text.id] if text.stored else []
    authors = known.authors_in(view, closest, language, less=hidden)
    groups, background = known.texts_of(view, authors.values(), language)
    [found] = attribute([text.text], groups, background=background).probabilities
    return bool(dict(zip(authors, found, strict=True)).get(next(iter(closest)), 0) > NAMED)


def _answer(
    view: View,
    text: Questioned,
    linked: Linked,
    ids: Sequence[str],
    position: int,
    clusters: Mapping[str, Sequence[str]],
    top: int,
) -> Identified:
    def partners(pairs: Pairs) -> list[str]:
        return [ids[at] for at in (pairs.first + pairs.second - position).tolist()]

    pairs, shared = _ends(linked.pairs, position), _ends(linked.shared, position)
    scores = dict(zip(partners(pairs), pairs.score.tolist(), strict=True))
    ranked = tuple(
        text.candidate(id_, score, linked.prior, [view.index[id_].genre])
        for id_, score in list(scores.items())[:top]
    )
    overlaps = tuple(
        Overlap(id_, int(words), bool(copy))
        for id_, words, copy in zip(
            partners(shared), shared.details.get("words", ()), shared.proposed, strict=True
        )
    )
    matches: dict[str, ClusterMatch] = {}
    for id_, score in scores.items():
        if (name := min(clusters[id_])) not in matches:
            others = [other for other in clusters[id_] if not (text.stored and other == text.id)]
            mean = float(np.mean([scores.get(other, 0) for other in others]))
            matches[name] = ClusterMatch(name, len(clusters[id_]), score, mean)
    best = next(iter(matches.values()), None)
    copy = any(overlap.copy for overlap in overlaps)
    unshared = len(text.text.text.split()) - sum(overlap.words for overlap in overlaps)
    close = best is not None and best.best > FITS
    fits = close and _belongs(view, text, scores, clusters)
    cautions = {
        TOO_SHORT: unshared < FEW_WORDS and not (copy or close),
        COPY: copy,
        _UNLIKE: close and not (fits or copy),
        OTHER_GENRE: any(candidate.other_genre for candidate in ranked),
    }
    return text.answer(
        named=best.name if best and fits else None,
        candidates=ranked,
        clusters=tuple(matches.values())[:top],
        shared=overlaps,
        cautions=tuple(caution for caution, applies in cautions.items() if applies),
    )
