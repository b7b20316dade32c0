"""Dates and times as people write them. One that could mean two things stays text."""

import datetime
import email.utils
import re
import unicodedata
from collections.abc import Callable

_TIME = re.compile(
    r"(?:[T, ]+(?:at )?(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([AP]M)?"
    r" ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)$",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_DAY_AND_NAME = re.compile(r"(?P<day>\d\d?)\w{0,2}[ ,.-]+(?P<month>[a-z]{3,9})[ ,.-]+(\d{4})")
_NAME_AND_DAY = re.compile(r"(?P<month>[a-z]{3,9})[ .]+(?P<day>\d\d?)\w{0,2}[ ,]+(\d{4})")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +")
_TWITTER = re.compile(r"[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d \d\d:\d\d:\d\d [+-]\d{4} \d{4}")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MERIDIEM = re.compile(r"(?<=\d) ?([ap])\.? ?m\b\.?", re.IGNORECASE)
MAIL_DATE = re.compile(r"(?<=:\d\d) (?:[ECMP][SD]T|[+-]\d{4} \(\w+\))$")
_CLOCK = re.compile(r"\d:\d\d")
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")


def dates_in(name: str, cells: set[str], warn: Callable[[str], None]) -> dict[str, object]:
    """The cells of a column that are dates. 25/02/2024 settles how 01/02/2024 is read."""
    dated = sorted(cell for cell in cells if 8 <= len(cell) <= 50 and _YEAR.search(cell))
    numeric = [found for cell in dated if (found := _YEAR_LAST.match(cell))]
    days_first = any(int(found[1]) > 12 for found in numeric)
    months_first = any(int(found[3]) > 12 for found in numeric)
    order = days_first if days_first != months_first else None
    dates = {cell: date for cell in dated if (date := parse_date(cell, day_first=order))}
    if order is None and (unsure := [each.string for each in numeric if each.string not in dates]):
        warn(
            f"{unsure[0]!r} in the column {name} could have the day or the month first, so it "
            "stays text; write dates as YYYY-MM-DD"
        )
    elif len(clocked := [c for c in dated if c not in dates and _CLOCK.search(c)]) > len(cells) / 2:
        warn(
            f"{clocked[0]!r} in the column {name} was not understood as a date, so it stays "
            "text; write dates as YYYY-MM-DD"
        )
    return dict(dates)


def parse_date(text: str, *, day_first: bool | None = None) -> datetime.date | None:
    """The date or time that `text` is, if it can be only one."""
    text = respelled(text)
    try:
        if MAIL_DATE.search(text) and not text[:4].isdigit() and "/" not in text:
            return email.utils.parsedate_to_datetime(text)
        if _TWITTER.fullmatch(text):
            weekday, month, day, clock, zone, year = text.split()
            return email.utils.parsedate_to_datetime(
                f"{weekday}, {day} {month} {year} {clock} {zone}"
            )
        time = _TIME.search(text)
        date = _day(text[: time.start()] if time else text, day_first)
        return datetime.datetime.combine(date, _time(time)) if date and time else date
    except (ValueError, OverflowError):
        return None


def respelled(text: str) -> str:
    """With the spaces, direction marks and "p.m." of today's systems as plain ASCII."""
    text = unicodedata.normalize("NFKC", text).replace("\u200e", "").replace("\u200f", "")
    text = re.sub(r" (?:UTC|GMT)(?=[+-]\d)|(?<=[+-]\d{4}) UTC$", "", " ".join(text.split()))
    return _MERIDIEM.sub(lambda half: f" {half[1]}m" if "." in half[0] else half[0], text)


def from_epoch(seconds: object) -> datetime.datetime | None:
    """The time in UTC that a Unix timestamp, as a number or as text, stands for."""
    try:
        return datetime.datetime.fromtimestamp(float(str(seconds)), datetime.UTC)
    except (ValueError, OverflowError, OSError):
        return None


def _day(text: str, day_first: bool | None) -> datetime.date | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return datetime.date(int(found[1]), int(found[3]), int(found[4]))
    if found := _YEAR_LAST.fullmatch(text):
        day, month = int(found[1]), int(found[3])
        if day_first is None and day != month and max(day, month) <= 12:
            return None
        if month > 12 or day_first is False:
            day, month = month, day
        return datetime.date(int(found[4]), month, day)
    text = _WEEKDAY.sub("", text.lower())
    if found := _DAY_AND_NAME.fullmatch(text) or _NAME_AND_DAY.fullmatch(text):
        for number, name in enumerate(_MONTHS, 1):
            if name.startswith(found["month"]):
                return datetime.date(int(found[3]), number, int(found["day"]))
    return None


def _time(found: re.Match[str]) -> datetime.time:
    hour, minute, second, fraction, half, zone = found.groups("")
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    zone = "Z" if zone.isalpha() else zone
    return datetime.time.fromisoformat(
        f"{hours:02}:{minute}:{second or '00'}.{fraction or 0}{zone}"
    )
