"""`validate`: the error rates of a stored corpus, on its own labels."""

from collections.abc import Sequence

from authclust.analysis.attribution import known, trials
from authclust.analysis.attribution.records import Validation
from authclust.core.errors import AuthclustError
from authclust.core.progress import stage
from authclust.graph.view import View
from authclust.linking.groups.identifying import NAMED, PRIOR_OF_NONE
from authclust.queries.listing import warnings_of
from authclust.state.grouping import field_name

_MOST_GROUPS, _MOST_OF_A_GROUP, _MOST_QUESTIONS = 1000, 200, 400
# Every turn learns the statistics anew, so a corpus of more groups gets one turn.
_FEW_GROUPS = 200
_FEW_TRIALS = 60


def validation(view: View, by: str, without: Sequence[str]) -> Validation:
    field = field_name(view, by)
    labelled = known.labels(view, field, without)
    if len(labelled) < 2 or all(len(ids) < 2 for ids in labelled.values()):
        raise AuthclustError(
            f"Validating needs two values of {field!r}, one of them with two documents or more; "
            f"this corpus has {len(labelled):,}, and the commonest has "
            f"{max(map(len, labelled.values()), default=0):,}. Add labelled texts."
        )
    method, sampled = view.head.methods[0], list[str]()
    cluster = {id_: ids[0] for ids in view.clusters(method) for id_ in ids}
    questions, halves, pairs = trials.Tally(), trials.Tally(), trials.Tally()
    for language in sorted({entry.language for entry in view.index.values()}):
        authors = known.authors_in(view, labelled, language)
        author = {entry.id: value for value, own in authors.items() for entry in own}
        rows = view.properties(list(author), ["words"])
        trials.clustered(
            ((row["words"], author[row["id"]], cluster[row["id"]]) for row in rows), tally=pairs
        )
        if len(authors) < 2:
            continue
        # Hashes order the groups and their texts, which makes the first ones a fixed sample.
        step = -(-len(authors) // _MOST_GROUPS)
        chosen = [own[:_MOST_OF_A_GROUP] for own in list(authors.values())[::step]]
        groups, background = known.texts_of(view, chosen, language)
        turns, cut = trials.TURNS if len(groups) <= _FEW_GROUPS else 1, False
        with stage("Hiding the labels", turns) as advance:
            for turn in range(turns):
                most = _MOST_QUESTIONS * 2 // (turns + 1)
                cut |= trials.question(groups, background, turn, most=most, tally=questions)
                trials.halve(groups, background, turn, tally=halves)
                advance(1)
        used = sum(map(len, groups))
        if cut or turns < trials.TURNS or used < len(author):
            sampled.append(
                f"In {language}, the trials are a sample with a fixed seed: {turns} of "
                f"{trials.TURNS} turns, among {used:,} of {len(author):,} documents and "
                f"{len(groups):,} of {len(authors):,} groups."
            )
    return Validation(
        by=field,
        groups=len(labelled),
        documents=sum(map(len, labelled.values())),
        identify=questions.rates(),
        group_links=halves.rates(),
        clusters=pairs.rates(),
        method=method,
        prior_of_none=PRIOR_OF_NONE,
        threshold=NAMED,
        sampled=bool(sampled),
        notes=(*sampled, *_notes(view, field, questions)),
        warnings=tuple(warnings_of(view, method)),
    )


def _notes(view: View, field: str, questions: trials.Tally) -> list[str]:
    notes = [
        f"Each value of {field!r} is taken to be one person, and no two the same: a true link "
        "between two values counts as false.",
        "Hidden texts come from the same source as their author's others. Expect more misses for "
        "a text of another genre, topic or time.",
    ]
    fewest = min((min(row.same, row.different) for row in questions.rates()[-1:]), default=0)
    if fewest < _FEW_TRIALS:
        notes.append(
            f"There were few trials. It takes {_FEW_TRIALS} without an error to show a rate "
            "under 5%."
        )
    if view.counts[1]["current"]:
        notes.append("The stored clusters obey verdicts, which flatter their figures.")
    return notes
