"""`identify --by`: questioned texts against the known authors."""

from collections.abc import Iterator, Mapping, Sequence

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
from authclust.analysis.attribution.records import Identification, Identified, Overlap
from authclust.core.errors import AuthclustError
from authclust.core.progress import stage
from authclust.graph.view import Entry, View
from authclust.linking.groups.identifying import NAMED, PRIOR_OF_NONE, Attributed, attribute
from authclust.linking.style.scoring import FEW_WORDS

# From this share of its words on, a text is called a copy.
_COPIED = 0.8
_SPLIT = (
    "Two candidates fit, so neither is named. If they may be one person, compare them with "
    "`explain --by`."
)
_OWN_LABEL = (
    "Its own label is one of the best two candidates. If that label names no one person, leave it "
    "out with --without."
)


def among_authors(
    view: View, texts: Sequence[Questioned], field: str, without: Sequence[str], top: int
) -> Identification:
    labelled = known.labels(view, field, without)
    hidden = {text.id for text in texts if text.stored}
    if all(hidden.issuperset(ids) for ids in labelled.values()):
        raise AuthclustError(
            f"No document but the questioned and reference texts has the field {field!r}, so "
            "there are no candidates. Ingest texts whose authors are known."
        )
    answers: dict[Questioned, Identified] = {}
    warnings: list[str] = []
    for language, asked in by_language(texts).items():
        authors = known.authors_in(view, labelled, language, less=hidden)
        if not authors:
            caution = NOT_COMPARED.format("No candidate has a text", language)
            answers |= {text: text.answer(cautions=(caution,)) for text in asked}
            continue
        groups, background = known.texts_of(view, authors.values(), language)
        with stage("Comparing with the known authors"):
            found = attribute([text.text for text in asked], groups, background=background)
        answers |= zip(asked, _answers(asked, labelled, authors, found, top), strict=True)
        warnings += found.warnings
        unread = {name for name, read in zip(authors, found.compared, strict=True) if not read}
        unread |= {
            value
            for value, ids in labelled.items()
            if value not in authors and not hidden.issuperset(ids)
        }
        if unread:
            names = ", ".join(sorted(unread)[:5]) + (" and others" if len(unread) > 5 else "")
            warnings.append(
                f"Not compared in {language}, for want of unshared text in that language, and so "
                f"not ruled out: {names}."
            )
    return Identification(
        by=field,
        texts=tuple(answers[text] for text in texts),
        threshold=NAMED,
        prior_of_none=PRIOR_OF_NONE,
        warnings=tuple(warnings),
    )


def _answers(
    asked: Sequence[Questioned],
    labelled: Mapping[str, Sequence[str]],
    authors: Mapping[str, Sequence[Entry]],
    found: Attributed,
    top: int,
) -> Iterator[Identified]:
    names, shared = [*authors, *(text.id for text in asked)], found.shared
    genres = [[entry.genre for entry in entries] for entries in authors.values()]
    for row, text in enumerate(asked):
        scores, own = found.probabilities[row], len(authors) + row
        ranked = [
            text.candidate(names[at], float(scores[at]), found.prior, genres[at])
            for at in np.argsort(-scores, kind="stable").tolist()
            if found.compared[at]
        ]
        edges = shared[(shared.first == own) | (shared.second == own)]
        most = _COPIED * len(text.text.text.split())
        overlaps = tuple(
            Overlap(names[other], int(words), bool(words >= most))
            for other, words in zip(
                edges.first + edges.second - own, edges.details["words"], strict=True
            )
        )
        best = [candidate.probability for candidate in ranked[:2]]
        named = ranked[0].name if best and best[0] > NAMED else None
        leaders = [labelled[candidate.name] for candidate in ranked[:2]]
        cautions = {
            TOO_SHORT: found.words[row] < FEW_WORDS,
            COPY: any(overlap.copy for overlap in overlaps),
            OTHER_GENRE: any(candidate.other_genre for candidate in ranked),
            _SPLIT: named is None and sum(best) > NAMED and min(best) > 1 - NAMED,
            _OWN_LABEL: text.stored and any(text.id in ids for ids in leaders),
        }
        yield text.answer(
            named=named,
            candidates=tuple(ranked[:top]),
            others=float(sum(candidate.probability for candidate in ranked[top:])),
            none=1 - float(scores.sum()),
            shared=overlaps,
            cautions=tuple(caution for caution, applies in cautions.items() if applies),
        )
