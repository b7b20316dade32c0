"""The texts of a tree or a map: which they are, how each is drawn, and how far apart they lie."""

import datetime
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from authclust.analysis import delta
from authclust.analysis.attribution import Case, known
from authclust.analysis.attribution.questions import Questioned
from authclust.core.errors import AuthclustError, TooLargeError, UsageError
from authclust.graph.view import View
from authclust.linking.pairs import Floats
from authclust.outputs.labels import shortened
from authclust.outputs.plots import DELTA, PlotOptions
from authclust.outputs.plots.figure import GREY, INK, Look, look, printable
from authclust.state import scored
from authclust.state.grouping import field_name
from authclust.state.texts import Texts

MOST = 1_000
FEWEST = 3
SCORE_LIMIT = 1e-4
"""Scores are taken to lie no nearer than this to 0 and to 1."""

QUESTIONED, NO_VALUE = Look("questioned", INK, "*"), Look("", GREY, ".")
_MOST_IN_LEGEND, _LABEL_WIDTH = 36, 26
_BUILT_IN = ("cluster", "genre", "language")
# For a field of numbers or dates, from low to high.
_RANGE_COLOURS = ("#440154", "#3b528b", "#21918c", "#4f9d2f", "#c99700")


class TooFewTexts(AuthclustError):
    """There are too few texts of one language to draw."""


@dataclass(frozen=True)
class Selection:
    labels: list[str]
    looks: list[Look]
    """One for each text."""
    legend: list[Look]
    field: str
    distances: Floats
    z_scores: Floats | None
    """The word frequencies behind Cosine Delta, or `None` if the distances are from scores."""
    measure: str
    """What the distances are, in words."""
    warnings: list[str]


def select(
    view: View,
    case: Case,
    questioned: Sequence[Questioned],
    options: PlotOptions,
    clusters: Mapping[str, int] | None = None,
) -> Selection:
    """The chosen stored texts of one language, and the questioned texts.

    The distances are the corpus's own scores, unless some text has none or Cosine Delta is asked
    for. `clusters` gives the documents' cluster numbers, where the colours must agree with those.
    """
    stored, questioned, warnings = _chosen(view, case, questioned, options)
    outside = [text for text in questioned if not text.stored or text.parts]
    ids = [*stored, *(text.id for text in outside)]
    if len(ids) < FEWEST:
        raise TooFewTexts(f"A plot needs {FEWEST} texts of one language, and has {len(ids)}.")
    field, values = _values(view, options.colour or case.by or "cluster", stored)
    if clusters is not None:
        field, values = "cluster", {i: f"cluster {clusters[i]}" for i in stored if i in clusters}
    marked = {text.id for text in questioned if text not in outside}
    palette = _palette({id_: value for id_, value in values.items() if id_ not in marked})
    looks = [QUESTIONED if id_ in marked else palette.get(id_, NO_VALUE) for id_ in stored]
    legend = [QUESTIONED] * bool(questioned) + _legend(list(dict.fromkeys(palette.values())))

    z_scores = None
    method = options.method or (
        DELTA if outside or options.words is not None else view.head.methods[0]
    )
    if method == DELTA:
        if options.words is not None and options.words < 2:
            raise UsageError(f"--words is {options.words}; it must be 2 or more.")
        texts = [
            *Texts(view, ()).of([view.index[id_] for id_ in stored]),
            *(t.text for t in outside),
        ]
        z_scores = delta.z_scores([text.text for text in texts], options.words or delta.WORDS)
        distances = delta.distances(z_scores)
        measure = f"Cosine Delta on the {z_scores.shape[1]:,} commonest words and marks"
    elif outside or options.words:
        raise UsageError(
            "--method plots the scores of stored texts only, and counts no --words; leave it out, "
            "or ingest the questioned texts."
        )
    else:
        distances = _from_scores(view, method, stored)
        measure = f"the scores of {method}"
    labels = shortened([printable(id_) for id_ in ids], _LABEL_WIDTH)
    looks += [QUESTIONED] * len(outside)
    return Selection(labels, looks, legend, field, distances, z_scores, measure, warnings)


def _chosen(
    view: View, case: Case, questioned: Sequence[Questioned], options: PlotOptions
) -> tuple[list[str], list[Questioned], list[str]]:
    """The stored ids and the questioned texts to draw, and a warning about any left out."""
    index, named = view.index, [options.ids] if isinstance(options.ids, str) else [*options.ids]
    view.require([*named, *filter(None, [options.cluster])])
    if options.cluster:
        named += next((c for c in view.clusters(view.head.methods[0]) if options.cluster in c), ())
    ids = set(named or (id_ for id_, entry in index.items() if not entry.reference))
    if case.by and case.without:
        field = field_name(view, case.by)
        every, kept = (known.labels(view, field, less) for less in ((), case.without))
        ids -= {id_ for value in every.keys() - kept.keys() for id_ in every[value]}
    ids -= {id_ for text in questioned for id_ in text.stored_ids}

    languages = Counter(index[id_].language for id_ in sorted(ids))
    asked = Counter(text.text.language for text in questioned)
    language = max(asked or languages, key=(asked or languages).__getitem__, default="")
    others = (languages + asked).total() - languages[language] - asked[language]
    warnings = [f"Only texts in {language} are drawn, which leaves out {others:,}."] * bool(others)
    questioned = [text for text in questioned if text.text.language == language]
    # The order of the hashes makes a fixed sample, and no name decides a tie in a tree.
    stored = sorted(
        (i for i in ids if index[i].language == language), key=lambda i: (index[i].sha256, i)
    )
    if options.sample is not None:
        if options.sample < 1:
            raise UsageError(f"--sample is {options.sample}; it must be 1 or more.")
        stored = stored[: options.sample]
    if len(stored) + len(questioned) > MOST:
        raise TooLargeError(
            f"A plot holds up to {MOST:,} texts, and there are {len(stored) + len(questioned):,}; "
            "choose some with --sample, --cluster or --id."
        )
    return stored + [t.id for t in questioned if t.stored and not t.parts], questioned, warnings


def _values(view: View, field: str, ids: Sequence[str]) -> tuple[str, dict[str, Any]]:
    """The field as it is stored, and its value for each of these documents that has one."""
    if field in _BUILT_IN and field not in view.metadata_fields():
        values = {id_: getattr(view.index[id_], field) for id_ in ids}
        if field == "cluster":
            # Clusters are numbered, since the member that names one may not be in the plot.
            sizes = Counter(values.values()).most_common()
            names = {name: f"cluster {n}" for n, (name, size) in enumerate(sizes, 1) if size > 1}
            values = {id_: names.get(name) for id_, name in values.items()}
    else:
        field = field_name(view, field)
        rows = view.properties(ids, (), metadata=True)
        values = {row["id"]: row["metadata"].get(field) for row in rows}
    return field, {id_: value for id_, value in values.items() if value is not None}


def _palette(values: Mapping[str, Any]) -> dict[str, Look]:
    """Each document's look, in the legend's order. Many numbers or dates are put into ranges."""
    dates = all(isinstance(value, datetime.date) for value in values.values())
    numbers = all(isinstance(value, int | float) for value in values.values())
    keys = {
        id_: v.isoformat()[:10] if dates else v if numbers else str(v) for id_, v in values.items()
    }
    counts = Counter(keys.values())
    looks: dict[Any, Look] = {}
    if (dates or numbers) and len(counts) > 2 * len(_RANGE_COLOURS):
        ranges = np.array_split(np.array(sorted(counts), object), len(_RANGE_COLOURS))
        for part, colour in zip(ranges, _RANGE_COLOURS, strict=True):
            looks |= dict.fromkeys(part, Look(f"{part[0]} to {part[-1]}", colour))
    else:
        order = sorted(counts, key=lambda key: (-counts[key], len(str(key)), key))
        labels = shortened([printable(str(key)) for key in order], _LABEL_WIDTH)
        looks = {
            key: look(label, number) if number < _MOST_IN_LEGEND else Look(label, GREY)
            for number, (key, label) in enumerate(zip(order, labels, strict=True))
        }
    rank = {key: number for number, key in enumerate(looks)}
    return {id_: looks[keys[id_]] for id_ in sorted(keys, key=lambda id_: rank[keys[id_]])}


def _legend(looks: list[Look]) -> list[Look]:
    """Only the commonest values have looks of their own, so that the key can hold them all."""
    rest = len(looks) - _MOST_IN_LEGEND
    return [*looks[:_MOST_IN_LEGEND], Look(f"{rest:,} others", GREY)] if rest > 1 else looks


def distance_of(scores: Floats) -> Floats:
    """Scores as distances, on the scale of log-odds, which keeps very high and low ones apart."""
    held = np.clip(scores, SCORE_LIMIT, 1 - SCORE_LIMIT)
    distances: Floats = special.logit(1 - SCORE_LIMIT) - special.logit(held)
    return distances


def _from_scores(view: View, method: str, ids: Sequence[str]) -> Floats:
    """A copy lies where its original does, and a pair with no score is as far apart as any."""
    scores, at = scored.load(view, method).table(ids), {id_: n for n, id_ in enumerate(ids)}
    for pair in view.shared_text():
        if pair.copy and pair.holder in at and pair.representative in at:
            copy, original = at[pair.holder], at[pair.representative]
            if np.isnan(scores[copy, original]):
                scores[copy] = scores[:, copy] = scores[original]
                scores[copy, original] = scores[original, copy] = 1
    lowest = scores.min(where=~np.isnan(scores), initial=1)
    distances = distance_of(np.nan_to_num(scores, nan=lowest))
    np.fill_diagonal(distances, 0)
    return distances
