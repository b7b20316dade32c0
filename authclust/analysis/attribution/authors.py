"""`identify --by`: questioned texts against the known authors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from authclust.analysis.attribution import PRIOR_OF_NONE, THRESHOLD, known
from authclust.analysis.attribution.posterior import closest, posterior
from authclust.analysis.attribution.questions import (
    COPY,
    NOT_COMPARED,
    OTHER_GENRE,
    TOO_SHORT,
    Questioned,
)
from authclust.analysis.attribution.records import (
    Candidate,
    Closest,
    Identification,
    Identified,
    SharedWith,
)
from authclust.core.errors import AuthclustError, UsageError
from authclust.core.progress import stage
from authclust.graph.view import Entry, View
from authclust.linking.groups import Attributed, attribute
from authclust.linking.spec import FEW_WORDS
from authclust.state.case_cache import CaseCache
from authclust.state.texts import Texts

# From this share of its words on, a text is called a copy.
_COPIED = 0.8
# Advice is given where a questioned text, a candidate's known texts or the line-up is under these.
_AMPLE_WORDS, _AMPLE_DOCUMENTS, _AMPLE_CANDIDATES = 500, 10, 5

# No caution or advice names anybody, since a limited report prints them.
_SPLIT = (
    "Two candidates fit, so neither is named. If they may be one person, compare them with "
    "`explain --by`."
)
_OWN_LABEL = (
    "Its own label is one of the best two candidates. If that label names no one person, leave it "
    "out with --without."
)
_FORCED = (
    "The name rests on the assumption that the writer is among the candidates. The text itself "
    "fits this candidate no better than it fits a stranger."
)
_NO_STRANGERS = (
    "Too few other writers show what is usual in its kind of text, so a likeness may be the "
    "genre's and not the writer's. The ratios are held low for that reason."
)
_UNCALIBRATED = (
    "The known texts are too few to calibrate on, so the ratios are those of the shipped model, "
    "which cannot know how alike these candidates are."
)
_SAME_GENRE = "It would help most to have texts of its own genre by every candidate."
_LONGER = (
    "More text by its writer would help. If several texts surely have one writer, question them "
    "with --together."
)
_MORE_KNOWN = "More known texts by the leading candidates would help."
_REFERENCES = "Texts of its kind by other people would help; ingest them with --reference."


def among_authors(
    view: View,
    texts: Sequence[Questioned],
    field: str,
    without: Sequence[str],
    top: int,
    *,
    prior_of_none: float = PRIOR_OF_NONE,
    threshold: float = THRESHOLD,
) -> Identification:
    """Rank the values of `field` for each text. A stored text is hidden from its own author."""
    labelled = known.labels(view, field, without, {i for text in texts for i in text.stored_ids})
    label_of = {id_: value for value, ids in labelled.items() for id_ in ids}
    # Texts that hide the same known texts, which is usually none, share one comparison.
    batches: dict[tuple[str, frozenset[str]], list[Questioned]] = {}
    for text in texts:
        hidden = frozenset(id_ for id_ in text.stored_ids if id_ in label_of)
        batches.setdefault((text.text.language, hidden), []).append(text)

    answers: dict[Questioned, Identified] = {}
    warnings: list[str] = []
    fetched, fits = Texts(view, ()), CaseCache(view.head.uid)
    with stage("Comparing with the known authors", len(batches)) as advance:
        for (language, hidden), asked in batches.items():
            left = [value for value, ids in labelled.items() if not hidden.issuperset(ids)]
            if not left:
                raise AuthclustError(
                    f"No document but the questioned and reference texts has the field {field!r}, "
                    "so there are no candidates. Ingest texts whose authors are known."
                )
            authors = known.authors_in(view, labelled, language, less=hidden)
            groups, background = known.texts_of(view, authors.values(), language, fetched)
            questioned = [text.text for text in asked]
            found = (
                attribute(questioned, groups, background=background, fits=fits) if groups else None
            )
            advance(1)
            if found is None or not found.compared.any():
                caution = NOT_COMPARED.format("No candidate has a text", language)
                answers |= {text: text.answer(cautions=(caution,)) for text in asked}
                continue
            unread = {*left} - {name for at, name in enumerate(authors) if found.compared[at]}
            # A candidate who could not be compared counts with "none", even in a closed set.
            none = max(prior_of_none, len(unread) / len(left))
            if not none and len(left) == 1:
                raise UsageError("A closed set needs two candidates or more; leave out --closed.")
            ranking = _Ranking(asked, authors, found, label_of, references=bool(background))
            answers |= zip(asked, ranking.answers(none, threshold, top), strict=True)
            warnings += found.warnings
            if unread:
                names = ", ".join(sorted(unread)[:5]) + (" and others" if len(unread) > 5 else "")
                warnings.append(
                    f"Not compared in {language}, for want of unshared text in that language, and "
                    f"so not ruled out: {names}."
                )
    return Identification(
        by=field,
        texts=tuple(answers[text] for text in texts),
        threshold=threshold,
        prior_of_none=prior_of_none,
        warnings=tuple(dict.fromkeys(warnings)),
    )


@dataclass(frozen=True)
class _Ranking:
    """Turns one comparison of texts with candidates into records."""

    asked: Sequence[Questioned]
    authors: Mapping[str, Sequence[Entry]]
    found: Attributed
    label_of: Mapping[str, str]
    references: bool

    def answers(self, prior_of_none: float, threshold: float, top: int) -> Iterator[Identified]:
        found, names = self.found, list(self.authors)
        columns = np.flatnonzero(found.compared)
        believed = posterior(found.unbounded[:, columns], found.bounds[:, columns], prior_of_none)
        shares = closest(found.unbounded[:, columns], found.bounds[:, columns])
        ratios, chosen = believed.ratios, believed.named(threshold, found.words)
        for row, text in enumerate(self.asked):
            ranked = []
            order = np.lexsort((-found.unbounded[row, columns], -believed.probabilities[row]))
            for at in order:
                name = names[columns[at]]
                genres = [entry.genre for entry in self.authors[name]]
                other = bool(found.other_genre[row, columns[at]]) or text.differs_from(genres)
                figures = float(believed.probabilities[row, at]), believed.prior
                ranked.append(Candidate(name, *figures, float(ratios[row, at]), len(genres), other))
            named = ranked[0].name if chosen[row] >= 0 else None
            best = [candidate.probability for candidate in ranked[:2]]
            labels = {self.label_of[id_] for id_ in text.stored_ids if id_ in self.label_of}
            overlaps = self._overlaps(row)
            cautions = {
                COPY: any(overlap.copy for overlap in overlaps),
                TOO_SHORT: found.words[row] < FEW_WORDS,
                OTHER_GENRE: any(candidate.other_genre for candidate in ranked),
                _NO_STRANGERS: found.few_strangers[row],
                _UNCALIBRATED: not found.trials[row],
                _SPLIT: not named and sum(best) > threshold and self._both_fit(row),
                _FORCED: named and found.ratios[row, columns[chosen[row]]] <= 1,
                _OWN_LABEL: any(candidate.name in labels for candidate in ranked[:2]),
            }
            yield text.answer(
                named=named,
                closest=Closest(ranked[0].name, float(shares[row, order[0]])),
                trials=int(found.trials[row]),
                candidates=tuple(ranked[:top]),
                others=float(sum(candidate.probability for candidate in ranked[top:])),
                none=float(believed.none[row]),
                shared=overlaps,
                cautions=tuple(caution for caution, applies in cautions.items() if applies),
                advice=() if named else self._advice(row, ranked),
                label=labels.pop() if len(labels) == 1 else None,
            )

    def _both_fit(self, row: int) -> bool:
        """Whether two candidates are each clearly likelier than a stranger."""
        return bool((self.found.ratios[row] > 2).sum() > 1)

    def _overlaps(self, row: int) -> tuple[SharedWith, ...]:
        """In `found.shared`, the questioned texts are numbered after the candidates."""
        names, shared = [*self.authors, *(text.id for text in self.asked)], self.found.shared
        own = len(self.authors) + row
        edges = shared[(shared.first == own) | (shared.second == own)]
        others = edges.first + edges.second - own
        most = _COPIED * self.asked[row].words
        return tuple(
            SharedWith(names[other], int(words), bool(words >= most))
            for other, words in zip(others, edges.details.get("words", ()), strict=True)
        )

    def _advice(self, row: int, ranked: Sequence[Candidate]) -> tuple[str, ...]:
        other_genre = any(candidate.other_genre for candidate in ranked)
        scarce = other_genre or len(ranked) < _AMPLE_CANDIDATES
        advice = {
            _SAME_GENRE: other_genre,
            _LONGER: self.found.words[row] < _AMPLE_WORDS,
            _MORE_KNOWN: any(candidate.documents < _AMPLE_DOCUMENTS for candidate in ranked[:2]),
            _REFERENCES: self.found.few_strangers[row] or (scarce and not self.references),
        }
        # With ample texts of every kind, more known texts are what is left to try.
        return tuple(one for one, applies in advice.items() if applies) or (_MORE_KNOWN,)
