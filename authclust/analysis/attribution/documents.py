"""`identify` without a field: a text against the stored documents and their clusters."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from authclust.analysis.attribution import THRESHOLD, known
from authclust.analysis.attribution.posterior import posterior
from authclust.analysis.attribution.questions import (
    COPY,
    NOT_COMPARED,
    OTHER_GENRE,
    TOO_SHORT,
    Questioned,
    by_language,
)
from authclust.analysis.attribution.records import (
    Candidate,
    ClusterMatch,
    Identification,
    Identified,
    SharedWith,
)
from authclust.core.errors import UsageError
from authclust.core.progress import stage
from authclust.graph.view import View
from authclust.linking.evidence import likelihood_ratio
from authclust.linking.groups import attribute
from authclust.linking.method import Linked, NeedsRelink
from authclust.linking.pairs import Pairs
from authclust.linking.registry import DEFAULT, spec
from authclust.linking.spec import FEW_WORDS
from authclust.queries.listing import warnings_of
from authclust.state import scored
from authclust.state.case_cache import CaseCache
from authclust.state.sections import Scorer, Section, in_linking_order, scorers

FITS = 0.5
# So many documents are scored even for a short list, since a cluster's mean needs them.
_SCORED = 64
_MOST_OF_A_CLUSTER = 24
_UNLIKE = (
    "Its best scores assume that it is as likely as any stored text to have an author here. "
    "Against each cluster as a whole, it could still be a stranger's."
)


def among_documents(
    view: View, texts: Sequence[Questioned], top: int, threshold: float | None = None
) -> Identification:
    """Rank the stored documents for each text. Its best link must pass `threshold` to fit."""
    if any(text.parts and text.stored_ids for text in texts):
        raise UsageError("--together takes stored documents only with --by FIELD.")
    threshold = FITS if threshold is None else threshold
    head, index = view.head, view.index
    corpus = scored.load(view, DEFAULT)
    [scorer], _ = scorers(view, replace(head, neighbours=max(top, _SCORED)), [DEFAULT])
    members: dict[int, list[str]] = {}
    for id_, number in corpus.clusters.items():
        members.setdefault(number, []).append(id_)
    clusters = {id_: members[number] for id_, number in corpus.clusters.items()}

    answers: dict[Questioned, Identified] = {}
    bounds = spec(DEFAULT).ratio_bounds(head.model)
    warnings = warnings_of(view, DEFAULT) if corpus.as_stored else []
    with stage("Comparing with the corpus", len(texts)) as advance:
        for language, asked in by_language(texts).items():
            own = {id_: entry for id_, entry in index.items() if entry.language == language}
            if all(entry.reference for entry in own.values()):
                caution = NOT_COMPARED.format("No document is", language)
                answers |= {text: text.answer(cautions=(caution,)) for text in asked}
                continue
            section = corpus.sections[language]
            if not corpus.as_stored:
                warnings += section.linked.warnings
            for text in asked:
                placed = _placed(view, scorer, section, text)
                answers[text] = _answer(view, text, *placed, clusters, top, threshold, bounds)
                advance(1)
    found = tuple(answers[text] for text in texts)
    return Identification(by=None, texts=found, threshold=threshold, warnings=tuple(warnings))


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
            linked,
            [replace(text.text, questioned=True)],
            present=section.present,
            neighbours=scorer.neighbours,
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

    Where a few authors wrote everything, the method expects any further text to be by one of them.
    """
    closest: dict[str, list[str]] = {}
    for id_ in list(scores)[:_SCORED]:
        if (name := min(clusters[id_])) not in closest:
            ids = sorted(clusters[id_], key=lambda other: view.index[other].sha256)
            closest[name] = ids[:_MOST_OF_A_CLUSTER]
    language = text.text.language
    authors = known.authors_in(view, closest, language, less=text.stored_ids)
    if next(iter(closest)) not in authors:
        return False
    groups, background = known.texts_of(view, authors.values(), language)
    found = attribute([text.text], groups, background=background, fits=CaseCache(view.head.uid))
    [named] = posterior(found.ratios, found.bounds).named(THRESHOLD)
    return bool(named == list(authors).index(next(iter(closest))))


def _answer(
    view: View,
    text: Questioned,
    linked: Linked,
    ids: Sequence[str],
    position: int,
    clusters: Mapping[str, Sequence[str]],
    top: int,
    threshold: float,
    bounds: tuple[float, float],
) -> Identified:
    def candidate(id_: str, score: float) -> Candidate:
        ratio, genre = likelihood_ratio(score, linked.prior, bounds), view.index[id_].genre
        return Candidate(id_, score, linked.prior, ratio, 1, text.differs_from([genre]))

    def partners(pairs: Pairs) -> list[str]:
        return [ids[at] for at in (pairs.first + pairs.second - position).tolist()]

    pairs, shared = _ends(linked.pairs, position), _ends(linked.shared, position)
    scores = dict(zip(partners(pairs), pairs.score.tolist(), strict=True))
    ranked = tuple(candidate(*own) for own in list(scores.items())[:top])
    overlaps = tuple(
        SharedWith(id_, int(words), bool(copy))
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
    close = best is not None and best.best > threshold
    fits = close and _belongs(view, text, scores, clusters)
    cautions = {
        TOO_SHORT: unshared < FEW_WORDS and not (copy or close),
        COPY: copy,
        OTHER_GENRE: any(candidate.other_genre for candidate in ranked),
        _UNLIKE: close and not (fits or copy),
    }
    return text.answer(
        named=best.name if best and fits else None,
        candidates=ranked,
        clusters=tuple(matches.values())[:top],
        shared=overlaps,
        cautions=tuple(caution for caution, applies in cautions.items() if applies),
    )
