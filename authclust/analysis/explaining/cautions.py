"""What a reader must be told about one pair. No sentence here names a third document."""

import math
from collections.abc import Iterable, Iterator, Sequence

from authclust.analysis.attribution.records import OCR
from authclust.analysis.explaining import wording
from authclust.analysis.explaining.records import Explanation
from authclust.core.records import Verdict
from authclust.linking.evidence import Factor
from authclust.linking.groups import ACROSS_GENRES
from authclust.linking.groups.traits import SIGNATURE
from authclust.linking.network import to_probability
from authclust.linking.registry import gives_probabilities
from authclust.linking.spec import FEW_DOCUMENTS, FEW_WORDS

# Stored scores have six places, and the network works in single precision.
_REPRODUCED = 0.002
_TELLING = math.log(2)


def verdicts_on(ids: Sequence[str], verdicts: Iterable[Verdict]) -> tuple[Verdict, ...]:
    return tuple(v for v in verdicts if {v.document1, v.document2} == {*ids})


def summary(found: Explanation, references: Sequence[str] = ()) -> str:
    """Say in a sentence or two what the first method makes of the pair, or why it has no score."""
    first, second = found.sides
    standing = found.standings[0]
    if references:
        text = (
            f"{references[0]!r} is a reference text. It shows what is usual, and is never "
            "scored against another."
        )
    elif found.copies:
        text = (
            "The two are the same text, wholly or nearly. Style cannot tell who made a copy, so it "
            "gives them no score."
        )
    elif first.language != second.language and standing.score is None:
        text = (
            f"The two are in different languages, {first.language} and {second.language}, and are "
            "not compared. If one was misjudged, ingest it again with --language."
        )
    elif standing.score is None and found.by:
        text = "The two have no score, since one of them has no text that others do not have too."
    elif standing.score is None:
        text = f"The method {standing.method} has no score for these two."
        if gives_probabilities(standing.method):
            text += " One of them has no words of its own, or is a copy of a reference text."
    elif gives_probabilities(standing.method):
        source = f", by {standing.method}"
        if found.routines:
            source = f" by all the evidence, and {wording.score(found.style_score)} by style alone"
        ratio = found.style.likelihood_ratio if found.style else None
        headline = wording.headline(standing.score, ratio)
        text = f"{headline}: the probability is {wording.score(standing.score)}{source}."
    else:
        text = (
            f"The method {standing.method} scores them {wording.score(standing.score)}, which "
            "orders pairs and is no probability."
        )
    for verdict in found.verdicts:
        if verdict.state == "current" and verdict.kind != "clear":
            authors = "one author" if verdict.kind == "same" else "different authors"
            text += f" A verdict says that they have {authors}, and the clusters obey it."
    return text


def about_texts(found: Explanation) -> Iterator[str]:
    first, second = found.sides
    if not found.copies:
        for side in found.sides:
            if side.copy_of:
                yield f"{side.id!r} is a copy of another document, and style scored that one."
    if found.shared_words and not found.copies:
        yield (
            f"The two hold {found.shared_words:,} words of the same text. That may show contact or "
            "a common source, and is no part of the style score."
        ) + " The other methods do count it." * bool(found.spatium or found.beta or found.delta)
    if first.genre and second.genre and first.genre.casefold() != second.genre.casefold():
        yield f"The genres differ ({first.genre!r} and {second.genre!r}). {ACROSS_GENRES}"
    if first.ocr or second.ocr:
        yield OCR


def about_style(found: Explanation) -> Iterator[str]:
    if (style := found.style) is None:
        return
    standing = next(own for own in found.standings if gives_probabilities(own.method))
    score, shortest = standing.score or 0, min(style.words)
    halved = shortest < FEW_WORDS or style.texts < FEW_DOCUMENTS
    if shortest < FEW_WORDS:
        yield f"One has under {FEW_WORDS} words of its own, so the score was halved."
    elif halved:
        yield f"Fewer than {FEW_DOCUMENTS} texts show what is usual, so the score was halved."
    if abs(to_probability(style.log_odds, halved) - score) > _REPRODUCED:
        yield (
            "The corpus or authclust has changed since this pair was scored, so the evidence does "
            "not add up to its score; `authclust relink` scores it anew."
        )
    if any(part.name == SIGNATURE and part.log_odds > _TELLING for part in style.factors):
        yield "Their signatures are alike, but anybody can copy a signature."
    if (score >= 0.5 or standing.joins) and topic_carries(style.factors):
        yield (
            "This rests on the subject: names and content words count for more than habits of "
            "writing. Two people who write about one subject can look like this."
        )


def topic_carries(factors: Sequence[Factor]) -> bool:
    topic, habit = (sum(f.log_odds for f in factors if f.kind == k) for k in ("topic", "habit"))
    return topic > max(habit, _TELLING)
