"""Listing and searching the documents."""

import re
from collections.abc import Collection, Mapping, Sequence

from authclust.core.document import MetadataValue
from authclust.core.records import DocumentInfo, Page, SearchHit
from authclust.graph import search as text_index
from authclust.graph.reader import read
from authclust.graph.values import as_text
from authclust.graph.view import View
from authclust.queries.paging import Paging
from authclust.state.grouping import field_name

Where = Mapping[str, MetadataValue]

_BEFORE, _EXCERPT = 80, 300
_PERIOD = re.compile(r"\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d)?)?)?")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")


def documents(
    name: str, paging: Paging, *, where: Where | None, ids: Collection[str] | None
) -> Page[DocumentInfo]:
    def listed(view: View) -> list[DocumentInfo]:
        return view.documents(
            ids=_matching(view, where, ids), after=paging.last_id, top=paging.wanted
        )

    return paging.of(read(name, listed), lambda document: document.id)


def search(name: str, words: str, paging: Paging, *, where: Where | None) -> Page[SearchHit]:
    phrases = text_index.phrases(words) if words.strip() else []

    def found(view: View) -> list[SearchHit]:
        matching = _matching(view, where, None)
        if phrases:
            ids = text_index.search(view, phrases, matching, skip=paging.skip, top=paging.wanted)
            about = {document.id: document for document in view.documents(ids=ids)}
        else:
            listed = view.documents(ids=matching, after=paging.last_id, top=paging.wanted)
            ids = list(about := {document.id: document for document in listed})
        return [_hit(about[d["id"]], d["text"], phrases) for d in view.properties(ids, ["text"])]

    return paging.of(read(name, found), None if phrases else lambda hit: hit.id)


def _matching(
    view: View, where: Where | None, ids: Collection[str] | None
) -> Collection[str] | None:
    """Those of the ids whose metadata has the values. `None` stands for all documents."""
    for field, value in (where or {}).items():
        having = _having(view.ids_by_value(field_name(view, field), references=True), value)
        ids = having if ids is None else set(having).intersection(ids)
    return ids


def _having(by_value: Mapping[str, Sequence[str]], value: MetadataValue) -> Sequence[str]:
    """A month, a day or a minute also matches every date and time within it."""
    if not _PERIOD.fullmatch(text := as_text(value)):
        return by_value.get(text, ())
    spellings = text.replace(" ", "T"), text.replace("T", " ")
    return [
        id_
        for own, ids in by_value.items()
        if own.startswith(spellings) and (own == text or _MOMENT.fullmatch(own))
        for id_ in ids
    ]


def _pattern(phrases: Sequence[str]) -> re.Pattern[str]:
    """Finds the phrases in any case, whatever stands between their words."""
    spelt = (r"\W+".join(re.findall(r"\w+", phrase)) for phrase in phrases)
    return re.compile("|".join(sorted(spelt, key=len, reverse=True)), re.IGNORECASE)


def _hit(document: DocumentInfo, text: str, phrases: Sequence[str]) -> SearchHit:
    spans = [found.span() for found in _pattern(phrases).finditer(text)] if phrases else []
    whole_words = [
        (start, stop)
        for start, stop in spans
        if not (text[start - 1 : start].isalnum() or text[stop : stop + 1].isalnum())
    ]
    spans = whole_words or spans  # a script without spaces has no whole words
    first, last = spans[0] if spans else (0, 0)
    begin, end = max(first - _BEFORE, 0), max(first - _BEFORE, 0) + _EXCERPT
    # Cut at a space where there is one, but never into the first match.
    if begin and (space := re.compile(r"\s+").search(text, begin, first)):
        begin = space.end()
    if end < len(text) and (space := re.compile(r"\s+\S*$").search(text, last, end)):
        end = space.start()
    opening, closing = "… " if begin else "", " …" if end < len(text) else ""
    shift = len(opening) - begin
    marks = tuple((start + shift, min(stop, end) + shift) for start, stop in spans if start < end)
    return SearchHit(**vars(document), excerpt=opening + text[begin:end] + closing, marks=marks)
