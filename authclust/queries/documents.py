"""Listing and searching the documents."""

import re
from collections.abc import Collection, Mapping, Sequence

from authclust.core.document import MetadataValue
from authclust.core.records import DocumentInfo, Page, SearchHit
from authclust.graph import search as text_index
from authclust.graph.reader import read
from authclust.graph.view import View
from authclust.queries.paging import Paging
from authclust.state.grouping import field_name

Where = Mapping[str, MetadataValue]

_BEFORE, _EXCERPT = 80, 300


def documents(
    name: str, paging: Paging, *, where: Where | None, ids: Collection[str] | None
) -> Page[DocumentInfo]:
    def listed(view: View) -> list[DocumentInfo]:
        filters = _as_stored(view, where)
        return view.documents(ids=ids, where=filters, after=paging.last_id, top=paging.wanted)

    return paging.of(read(name, listed), lambda document: document.id)


def search(name: str, words: str, paging: Paging, *, where: Where | None) -> Page[SearchHit]:
    phrases = text_index.phrases(words) if words.strip() else []

    def found(view: View) -> list[SearchHit]:
        filters = _as_stored(view, where)
        if phrases:
            ids = text_index.search(view, phrases, filters, skip=paging.skip, top=paging.wanted)
            about = {document.id: document for document in view.documents(ids=ids)}
        else:
            listed = view.documents(where=filters, after=paging.last_id, top=paging.wanted)
            ids = list(about := {document.id: document for document in listed})
        return [_hit(about[d["id"]], d["text"], phrases) for d in view.properties(ids, ["text"])]

    return paging.of(read(name, found), None if phrases else lambda hit: hit.id)


def _as_stored(view: View, where: Where | None) -> Where:
    return {field_name(view, field): value for field, value in (where or {}).items()}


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
    first = spans[0][0] if spans else 0
    begin = max(first - _BEFORE, 0)
    begin = max(text.find(" ", begin, first) + 1, begin) if begin else 0
    end = begin + _EXCERPT
    marks = tuple((start - begin, min(stop, end) - begin) for start, stop in spans if start < end)
    return SearchHit(**vars(document), excerpt=text[begin:end], marks=marks)
