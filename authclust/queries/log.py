"""Listing the audit log."""

from datetime import date
from typing import get_args

from authclust.core.errors import UsageError
from authclust.core.records import Page
from authclust.queries.listing import moment
from authclust.queries.paging import Paging
from authclust.team import entries
from authclust.team.audit import Action
from authclust.team.records import AuditEntry

ACTIONS: tuple[str, ...] = get_args(Action)


def listed(
    paging: Paging,
    *,
    since: date | None,
    user: str | None,
    action: str | None,
    corpus: str | None = None,
    uid: str | None = None,
) -> Page[AuditEntry]:
    """Newest first: all entries, those of corpora with one name, or those of one corpus."""
    if action is not None and action not in ACTIONS:
        raise UsageError(f"There is no action {action!r}; the log has {', '.join(ACTIONS)}.")
    wanted = entries.Filter(
        corpus_uid=uid, corpus=corpus, user=user, action=action, since=moment(since)
    )
    if paging.limit is None:
        return Page(entries.newest_first(wanted, before=paging.skip))
    return entries.page(wanted, limit=paging.limit, before=paging.skip)
