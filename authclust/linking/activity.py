"""When, where and with what a text was posted, as far as its metadata says."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache
from typing import NamedTuple, Self

_TIME = re.compile(
    r"(?:\w+_)?(?:date|time|date_?time|timestamp|ts|posted|created|published|sent)"
    r"(?:_(?:at|on|utc|date|time))?",
    re.IGNORECASE,
)
# These describe the account, or the gathering of the data, and not the post.
_NOT_POSTED = re.compile(
    r"user|account|author|member|join|regist|birth|updat|edit|modif|delet|last"
    r"|export|crawl|scrap|retriev|collect|download|fetch|import|archiv|access|captur",
    re.IGNORECASE,
)
_NAMES = {
    "channel": r"(?:channel|conversation|list|subreddit|(?:sub)?forum|board|room|chat|newsgroup"
    r"|community)(?:_?(?:name|id))?",
    "thread": r"(?:thread|discussion)(?:_?(?:id|title))?|(?:topic|link|submission)_id",
    "mailer": r"(?:x_)?mailer|user_?agent|client|app",
    "signature": r"signature|sig",
}
_CLOCK = re.compile(r"\d\d:\d\d\S*")
_UNIX_TIMES = (1e8, 4e9)


class Activity(NamedTuple):
    """Whatever is not known is `None` or empty."""

    time: datetime | date | None = None
    channel: str = ""
    thread: str = ""
    mailer: str = ""
    signature: str = ""

    @classmethod
    def of(cls, metadata: Mapping[str, object]) -> Self:
        """Find each field by its usual names. Of several, the shortest name counts."""
        names, times = _usual_names(tuple(metadata))
        found = {kind: str(metadata[name]) for kind, name in names.items()}
        return cls(_posted([metadata[name] for name in times]), **found)


@lru_cache(maxsize=256)
def _usual_names(fields: tuple[str, ...]) -> tuple[dict[str, str], list[str]]:
    """Return the field of each kind, and the fields that may hold the time of posting."""
    ordered = sorted(fields, key=lambda name: (len(name), name))
    names = {
        kind: name
        for name in reversed(ordered)
        for kind, pattern in _NAMES.items()
        if re.fullmatch(pattern, name.lower())
    }
    return names, [n for n in ordered if _TIME.fullmatch(n) and not _NOT_POSTED.search(n)]


def _posted(values: Sequence[object]) -> datetime | date | None:
    """Prefer a time to a day. A table may have the two in columns of their own."""
    moments = [moment for value in values if (moment := _moment(value))]
    if not moments:
        return None
    if timed := [moment for moment in moments if isinstance(moment, datetime)]:
        return timed[0]
    for value in values:
        if isinstance(value, str) and _CLOCK.fullmatch(value):
            with suppress(ValueError):
                return datetime.combine(moments[0], time.fromisoformat(value))
    return moments[0]


def _moment(value: object) -> datetime | date | None:
    if isinstance(value, date):
        return value
    if isinstance(value, int | float):
        seconds = value / 1000 if value > _UNIX_TIMES[1] else value
        if _UNIX_TIMES[0] < seconds < _UNIX_TIMES[1]:
            return datetime.fromtimestamp(seconds, UTC)
    if isinstance(value, str) and "-" in value:  # JSON has no dates, so they may come as text.
        with suppress(ValueError):
            return datetime.fromisoformat(value) if ":" in value else date.fromisoformat(value)
    return None
