"""`validate`: the error rates of a stored corpus, on its own labels."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from authclust.analysis.attribution import Case, known, trials
from authclust.analysis.attribution.questions import Questioned, by_language
from authclust.analysis.attribution.records import Validation
from authclust.core.errors import AuthclustError, UsageError
from authclust.core.progress import stage
from authclust.graph.view import View
from authclust.linking.groups import Groups, attribute
from authclust.linking.method import Text
from authclust.queries.listing import warnings_of
from authclust.state.case_cache import CaseCache
from authclust.state.grouping import field_name

_MOST_GROUPS, _MOST_OF_A_GROUP, _MOST_QUESTIONS = 1000, 200, 400
# Every fold fits the statistics anew, so a corpus of more groups gets one fold.
_FEW_GROUPS = 200
_FEW_TRIALS, _FEW_AUTHORS = 60, 10

UNMATCHED = (
    "The known texts are not of the questioned texts' genre, so the trials could not be either. "
    "These figures do not hold for the questioned texts, and the true errors are probably higher."
)


class TooFewLabels(AuthclustError):
    """The corpus has too few labelled texts for any trial."""


def validation(
    view: View, case: Case, like: Sequence[Questioned], *, links: bool = True
) -> Validation:
    """Run the trials, matched to the texts `like`. Without `links`, only those of `identify`."""
    if case.by is None:
        raise UsageError("Validating needs --by FIELD, the field that names the known authors.")
    field = field_name(view, case.by)
    labelled = known.labels(view, field, case.without, {i for t in like for i in t.stored_ids})
    if len(labelled) < 2 or all(len(ids) < 2 for ids in labelled.values()):
        raise TooFewLabels(
            f"Validating needs two values of {field!r}, one of them with two documents or more; "
            f"this corpus has {len(labelled):,}, and the commonest has "
            f"{max(map(len, labelled.values()), default=0):,}. Add labelled texts."
        )
    method, samples, matches = view.head.methods[0], list[str](), set[bool | None]()
    cluster = {id_: ids[0] for ids in view.clusters(method) for id_ in ids}
    fits, halves, pairs = CaseCache(view.head.uid), trials.Tally(), trials.Tally()
    questioning = trials.Questioning(case, fits)
    questioned = by_language(like)
    for language in sorted(questioned or {entry.language for entry in view.index.values()}):
        authors = known.authors_in(view, labelled, language)
        author = {entry.id: value for value, own in authors.items() for entry in own}
        rows = {row["id"]: row for row in view.properties(list(author), ["words"], metadata=True)}
        if links:
            documents = ((row["words"], author[id_], cluster[id_]) for id_, row in rows.items())
            trials.clustered(documents, tally=pairs)
        if len(authors) < 2:
            continue
        # Hashes order the groups and their texts, which makes the first ones a fixed sample.
        step = -(-len(authors) // _MOST_GROUPS)
        chosen = [
            sorted(own[:_MOST_OF_A_GROUP], key=lambda entry: _written(rows[entry.id]))
            for own in list(authors.values())[::step]
        ]
        groups, background = known.texts_of(view, chosen, language)
        models = [text.text for text in questioned.get(language, ())]
        genres, matched = _genres(models, groups, background, fits)
        matches.add(matched)
        count = trials.FOLDS if len(groups) <= _FEW_GROUPS else 1
        with stage("Hiding the labels", count) as advance:
            for turn in range(count):
                for fold in trials.folds(groups, genres, turn):
                    questioning.run(fold, background, models, _MOST_QUESTIONS * 2 // (count + 1))
                if links:
                    trials.halve(groups, background, turn, tally=halves)
                advance(1)
        used = sum(map(len, groups))
        if questioning.sampled or count < trials.FOLDS or used < len(author):
            samples.append(
                f"In {language}, the trials are a sample with a fixed seed: {count} of "
                f"{trials.FOLDS} folds, among {used:,} of {len(author):,} documents and "
                f"{len(groups):,} of {len(authors):,} values of {field!r}."
            )
    matched = False if False in matches else True in matches or None
    return Validation(
        by=field,
        groups=len(labelled),
        documents=sum(map(len, labelled.values())),
        identify=questioning.tally.rates(),
        ratios=questioning.ratios(),
        group_links=halves.rates(),
        clusters=pairs.rates(),
        method=method,
        prior_of_none=case.prior_of_none,
        threshold=case.naming,
        sampled=bool(samples),
        like=tuple(text.id for text in like),
        genre_matched=matched,
        notes=(
            *_matching(like, questioning.words, matched),
            *samples,
            *_limits(view, field, questioning.tally, len(labelled)),
        ),
        warnings=(*warnings_of(view, method), *[UNMATCHED] * (matched is False)),
    )


def _written(row: Mapping[str, Any]) -> tuple[str, list[str | int]]:
    """Orders documents by their date, and else by their ids with numbers read as numbers."""
    dates = [
        v.isoformat() for _, v in sorted(row["metadata"].items()) if isinstance(v, datetime.date)
    ]
    parts = re.split(r"([0-9]{1,18})", row["id"])
    return next(iter(dates), ""), [int(p) if at % 2 else p for at, p in enumerate(parts)]


def _genres(
    like: Sequence[Text], groups: Groups, background: Sequence[Text], fits: CaseCache
) -> tuple[frozenset[str], bool | None]:
    """The genres to draw trials from, or none for all, and whether that matches the texts."""
    wanted = {genre for text in like if (genre := trials.genre_of(text))}
    stated = {trials.genre_of(text) for texts in groups for text in texts}
    if wanted & stated:
        return frozenset(wanted & stated), wanted <= stated
    if wanted and None not in stated:
        return frozenset(), False
    found = attribute(like, groups, background=background, fits=fits) if like else None
    return frozenset(), False if found and found.other_genre.mean() > 0.5 else None


def _matching(
    like: Sequence[Questioned], words: Sequence[int], matched: bool | None
) -> Iterator[str]:
    if not like:
        yield (
            "The hidden texts are like their authors' other texts. Expect more errors for a text "
            "of another length, genre, subject or time; --like matches the trials to your texts."
        )
        return
    if words:
        yield (
            "The hidden texts were cut or joined to the lengths of the questioned texts. Their "
            f"median is {median(words):,.0f} words, and that of the questioned texts is "
            f"{median(text.words for text in like):,.0f}."
        )
    yield {
        True: "Only texts of the questioned texts' genre were hidden and questioned.",
        False: UNMATCHED,
        None: "The trials take the questioned texts to be of the known texts' genre. If they are "
        "not, expect more errors, and state the genres with --genre.",
    }[matched]


def _limits(view: View, field: str, questions: trials.Tally, authors: int) -> Iterator[str]:
    yield (
        f"Each value of {field!r} is taken to be one person, and no two the same: a true link "
        "between two values counts as false."
    )
    fewest = min((min(row.same, row.different) for row in questions.rates()[-1:]), default=0)
    if fewest < _FEW_TRIALS:
        yield (
            f"There were few trials. It takes {_FEW_TRIALS} without an error to show a rate "
            "under 5%."
        )
    if authors < _FEW_AUTHORS:
        yield f"The trials have only {authors} writers, so they say little about any other."
    if view.counts[1]["current"]:
        yield "The stored clusters obey verdicts, which flatter their figures."
