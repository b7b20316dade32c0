"""Listing groups, clusters, links and the changes in their scores."""

from collections.abc import Callable, Collection
from datetime import date
from functools import partial
from typing import Literal

from authclust.core.errors import UsageError, warn
from authclust.core.records import Disagreement, GroupInfo, Link, Page, ScoreChange
from authclust.graph import history, verdicts
from authclust.graph.groups import GroupView, require_groups
from authclust.graph.reader import read
from authclust.graph.view import View
from authclust.queries import listing
from authclust.queries.paging import Paging
from authclust.state.grouping import field_name


def groups(
    name: str, by: str, paging: Paging, *, matching: str, values: Collection[str] | None
) -> Page[GroupInfo]:
    found, part = listing.by_field(name, by, None, GroupView.listing), matching.casefold()
    wanted = {group.value for group in found} if values is None else set(values)
    return paging.cut([g for g in found if g.value in wanted and part in g.value.casefold()])


def watched(view: View, by: str | None) -> dict[str, list[str]]:
    every = view.head.watched
    return every if by is None else {(field := field_name(view, by)): every.get(field, [])}


def clusters(
    name: str,
    paging: Paging,
    *,
    method: str | None,
    min_score: float,
    by: str | None,
    authors: int | None,
    containing: str | None,
) -> Page[list[str]]:
    listing.check_limits(min_score=min_score, authors=authors)

    def chosen(found: list[list[str]]) -> Page[list[str]]:
        page = paging.cut(found if containing is None else [i for i in found if containing in i])
        return Page(map(list, page), page.next)

    def of_documents(view: View, method: str) -> Page[list[str]]:
        view.require([] if containing is None else [containing])
        return chosen(all_clusters(view, method, min_score=min_score, authors=authors))

    def of_groups(groups: GroupView) -> Page[list[str]]:
        if containing is not None:
            require_groups(groups.field, [containing], groups.groups())
        return chosen(all_clusters(groups, "", min_score=min_score, authors=authors))

    if by is not None:
        return listing.by_field(name, by, method, of_groups, custom=True)
    return listing.by_method(name, method, of_documents)


def all_clusters(
    source: View | GroupView, method: str, *, min_score: float, authors: int | None
) -> list[list[str]]:
    """Groups have only one method, so for them `method` is not used."""
    if authors is not None:
        from authclust.queries.cutting import cut

        return cut(source, method, authors)
    if isinstance(source, GroupView):
        return source.clusters(min_score=min_score)
    return source.clusters(method, min_score=min_score)


def links(
    name: str,
    id_: str | None,
    paging: Paging,
    *,
    method: str | None,
    top: int | None,
    min_score: float,
    since: date | None,
    by: str | None,
    among: Collection[str] | None,
    undecided: bool,
    best: bool,
) -> Page[Link]:
    listing.check_limits(min_score=min_score, top=top)
    if best and (by is None or among is not None):
        raise UsageError("--best lists each group's best match among all, so it needs --by FIELD.")
    start = listing.moment(since)

    def of_documents(view: View, method: str) -> Page[Link]:
        view.require([] if id_ is None else [id_])
        ranking = partial(
            view.links, method, id_=id_, among=among, min_score=min_score, since=start
        )
        return _page_of(lambda count: ranking(top=count), paging, top, undecided=undecided)

    def of_groups(groups: GroupView) -> Page[Link]:
        if id_ is not None:
            require_groups(groups.field, [id_], groups.groups())
        ranking = partial(
            groups.links, value=id_, among=among, min_score=min_score, since=start, best=best
        )
        return _page_of(lambda count: ranking(top=count), paging, top, undecided=undecided)

    if by is not None:
        return listing.by_field(name, by, method, of_groups, custom=True)
    return listing.by_method(name, method, of_documents)


def _page_of(
    ranking: Callable[[int | None], list[Link]], paging: Paging, top: int | None, *, undecided: bool
) -> Page[Link]:
    """The cursor is a place in the whole ranking, so a verdict does not shift the pages."""
    # `top` counts from the start of the ranking, and a page from the cursor.
    needed = top or (paging.wanted and paging.skip + paging.wanted)
    count = needed and needed + 50 * undecided
    while True:
        found = ranking(count)
        kept = [(at, k) for at, k in enumerate(found) if not (undecided and k.verdict)][:top]
        rest = [(at, link) for at, link in kept if at >= paging.skip]
        filled = len(kept) == top or len(rest) > (paging.limit or len(rest))
        if filled or count is None or len(found) < count:
            break
        count *= 4
    shown, following = rest[: paging.limit], rest[paging.limit or len(rest) :]
    return Page((link for _, link in shown), str(following[0][0]) if following else None)


def disagreements(name: str, paging: Paging, *, by: str | None) -> Page[Disagreement]:
    if by is None:
        stored = read(name, View.verdicts)
    else:
        stored = listing.by_field(name, by, None, GroupView.verdicts, warnings=False)
    return paging.cut(verdicts.disagreements(stored.values()))


def changes(
    name: str, paging: Paging, *, by: str | None, since: int | date | Literal["ingest"] | None
) -> Page[ScoreChange]:
    if isinstance(since, str) and since != "ingest":
        raise UsageError(f"since is {since!r}; give a revision, a date or 'ingest'.")
    start = listing.moment(since) if isinstance(since, date) else since

    def found(source: View | GroupView) -> tuple[list[ScoreChange], str | None]:
        view, field = (source, None) if isinstance(source, View) else (source.view, source.field)
        revisions, caveat = history.revisions(view, field, start), None
        if not revisions and start is None:
            caveat = "No changes have been recorded yet; the next ingest will record some."
        elif not all(revision.complete for revision in revisions):
            caveat = (
                "Some changes are missing: only the largest of each change to the corpus are "
                f"kept, and only for the last {history.KEPT_REVISIONS}."
            )
        if isinstance(source, GroupView):
            return source.score_changes(revisions), caveat
        return history.score_changes(revisions, source.decisions), caveat

    if by is not None:
        listed, caveat = listing.by_field(name, by, None, found)
    else:
        listed, caveat = listing.by_method(name, None, lambda view, _: found(view))
    if caveat:
        warn(caveat)
    return paging.cut(listed)
