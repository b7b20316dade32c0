"""What the picture of a cluster needs: its graph, its weakest links and its timeline."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from authclust import DocumentInfo
from authclust.analysis.explaining.excerpts import written_on
from authclust.outputs.labels import shortened
from authclust.outputs.report.clusters import Cluster, Join, described, needed_links
from authclust.web.pages.rendering import Visit

_LABEL_CHARACTERS = 24
_MOST_LANES = 12
_MOST_EVENTS = 600
_WEAKEST_SHOWN = 5


class Event(NamedTuple):
    id: str
    day: date
    position: float
    """From 0 on the first day to 100 on the last."""


@dataclass(frozen=True)
class Timeline:
    lanes: Mapping[str, Sequence[Event]]
    """Each group's documents. Those of no group are under the empty name."""
    field: str | None
    """The metadata field whose values name the lanes."""
    start: date
    end: date
    whole: bool
    """Whether every document is shown."""


@dataclass(frozen=True)
class Picture:
    members: Sequence[str]
    graph: Cluster
    labels: Mapping[str, str]
    weakest: Sequence[Join]
    timeline: Timeline | None


def joins_among(visit: Visit, members: Sequence[str]) -> list[Join]:
    """Fetch all that holds these members together: accepted links, copies and verdicts."""
    corpus, inside = visit.corpus, set(members)
    joins = [
        Join(link.document1, link.document2, "link", link.score)
        for link in corpus.links(among=members, by=visit.by)
        if link.accepted
    ]
    joins += [
        Join(verdict.document1, verdict.document2, "verdict")
        for verdict in corpus.verdicts(by=visit.by)
        if verdict.kind == "same" and verdict.state == "current"
    ]
    if visit.by is None:
        joins += [Join(s.holder, s.representative, "copy") for s in corpus.shared_text() if s.copy]
    return [join for join in joins if join.id1 in inside and join.id2 in inside]


def picture(visit: Visit, members: Sequence[str]) -> Picture:
    joins = joins_among(visit, members)
    graph = described(0, members, joins, beyond=False)
    drawn = list(graph.drawn)
    file_names = [id_.rpartition("/")[2] or id_ for id_ in drawn]
    names = file_names if len(set(file_names)) == len(drawn) else drawn
    return Picture(
        members=members,
        graph=graph,
        labels=dict(zip(drawn, shortened(names, _LABEL_CHARACTERS), strict=True)),
        weakest=needed_links(members, joins)[:_WEAKEST_SHOWN],
        timeline=_timeline(visit, members),
    )


def _timeline(visit: Visit, members: Sequence[str]) -> Timeline | None:
    pages = (
        [visit.corpus.documents(ids=members, limit=_MOST_EVENTS)]
        if visit.by is None
        else [
            visit.corpus.documents(where={visit.by: value}, limit=_MOST_EVENTS)
            for value in members[:_MOST_LANES]
        ]
    )
    whole = not any(page.next for page in pages) and (not visit.by or len(pages) == len(members))
    field = visit.by or next(iter(visit.info.groups), None)
    return _placed((document for page in pages for document in page), field, whole=whole)


def _placed(
    documents: Iterable[DocumentInfo], field: str | None, *, whole: bool
) -> Timeline | None:
    """Place documents between the first day and the last, or give None if none has a date."""
    days = [(document, written_on(document.metadata)) for document in documents]
    dated = sorted(((day, document) for document, day in days if day), key=lambda pair: pair[0])
    if not dated:
        return None
    if field and len({document.metadata.get(field) for _, document in dated}) > _MOST_LANES:
        field = None
    start, end = dated[0][0], dated[-1][0]
    lanes: dict[str, list[Event]] = {}
    for day, document in dated:
        position = 50 if start == end else round(100 * ((day - start) / (end - start)), 2)
        lane = str(document.metadata.get(field, "")) if field else ""
        lanes.setdefault(lane, []).append(Event(document.id, day, position))
    return Timeline(lanes, field, start, end, whole and len(dated) == len(days))
