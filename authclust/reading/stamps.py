"""The date and time that a chat app or mail program prints, in any locale."""

import datetime
import re
import unicodedata
from functools import lru_cache

CLOCK = (
    r"(?<![\d:])\d\d?(?:[:.]|\s?h\s?|[時时시]\s?)\d\d"
    r"(?:[:.]\d\d(?:[.,]\d{1,6})?|\s?min\s?\d\d\s?s|[分분])?(?![\d:]\d)"
)
NUMERIC_DAY = re.compile(
    r"(?<![\d:])(\d{1,4})\u200f?([-/.年년]) ?(\d\d?)\u200f?[-/.月월] ?(\d{1,4})(?![\d:])"
)
_CLOCK = re.compile(rf"({CLOCK})(Z\b| ?[+-]\d\d:?\d\d\b)?")
WORDED_DAY = re.compile(
    r"\b\d\d?[.-]?\s?(?:de )?[^\W\d_][^\s\d]{1,11}\s?(?:de )?\d{4}\b"
    r"|\b[^\W\d_]{3,10}\.? +\d\d?(?:st|nd|rd|th)?,? \d{4}\b|\b\d{4}\. [^\W\d_]{3,10}\.? \d\d?\b"
)
# The parts of the day that Android prints in place of AM and PM. dateparser knows the others.
_NIGHT = re.compile(r"nachts|at night|noche|noite|notte|nuit|रात|malam|ночи|gece")
_NOON = re.compile(r"(?<![a-z])mittags|mediod|中午|दोपहर|siang")
_AFTERNOON = re.compile(
    r"(?<![a-z])p\.?\s?m\b|nachm|abends|afternoon|evening|tarde|soir|μ\.?μ|下午|晚上|傍晚|午後|오후"
    r"|शाम|\bsore\b|\bم\b|\bös\b|вечера"
)
_MORNING = re.compile(
    r"(?<![a-z])a\.?\s?m\b|vorm|morgens|morning|mañana|manhã|madrugada|π\.?μ|上午|凌晨|清晨|早上|午前"
    r"|오전|सुबह|\bpagi\b|\bص\b|\böö\b|утра"
)
_BUDDHIST_ERA = 543


def moment(
    stamp: str, *, day_first: bool | None = None, on: str = ""
) -> datetime.date | datetime.time | None:
    """What a stamp says. `on` is the day, for a stamp that lacks it or its year."""
    stamp = unicodedata.normalize("NFKC", stamp)
    day_text, time = _parted(stamp)
    if year := re.search(r"\d{4}", on):
        day_text += f" {year[0]}" * (len(re.findall(r"\d+", day_text)) == 1)
    # Korean dates, such as 24. 3. 12., have the year first.
    day = _day(day_text, day_first, "오" in stamp)
    if on and not any(map(str.isdigit, day_text)):
        day = _day(on, day_first, False)
    return datetime.datetime.combine(day, time) if day and time else day or time


def day_in(text: str) -> str:
    """The day, month and year in a line, as they are written there. Empty if it has none."""
    found = NUMERIC_DAY.search(text) or WORDED_DAY.search(" ".join(_CLOCK.sub("", text).split()))
    return found[0] if found else ""


@lru_cache(maxsize=256)
def is_calendar_word(words: str) -> bool:
    """Whether these words name a weekday, a month or a date, in any language."""
    import dateparser

    # Among 200 languages, most short words mean something in one.
    languages = ["en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "el", "sv", "ja", "zh"]
    return len(words) > 2 and dateparser.parse(words, languages=languages) is not None


def _parted(stamp: str) -> tuple[str, datetime.time | None]:
    """The stamp without its time, and the time. 14.03.24 is no time where another follows."""
    numeric = NUMERIC_DAY.search(stamp)
    clocks = list(_CLOCK.finditer(stamp))
    if numeric and (len(clocks) > 1 or len(numeric[0]) > 8):
        clocks = [c for c in clocks if c.start() >= numeric.end() or c.end() <= numeric.start()]
    if not clocks:
        return stamp, None
    clock = clocks[0]
    hour, minute, second, *_ = (*map(int, re.findall(r"\d+", clock[1])), 0)
    before, after = stamp[: clock.start()], stamp[clock.end() :]
    if hour <= 12:
        words = re.split(r"[\d,，]", before)[-1], re.split(r"[\d,，]", after)[0]
        hour = _hour(hour, " ".join(words).lower().strip(" .-"))
    try:
        time = datetime.time(hour, minute, second)
        if zone := clock[2]:
            time = time.replace(tzinfo=datetime.time.fromisoformat(f"00:00{zone.strip()}").tzinfo)
    except ValueError:
        return stamp, None
    return f"{before.strip()} {after.strip()}".strip(), time


def _hour(hour: int, words: str) -> int:
    if _NIGHT.search(words):
        return hour % 12 + 12 * (6 <= hour < 12)
    if _NOON.search(words):
        return hour + 12 * (hour < 6)
    if _AFTERNOON.search(words):
        return hour % 12 + 12
    if _MORNING.search(words):
        return hour % 12
    return _hour_by_library(hour, words) if len(words) > 1 and words != "at" else hour


@lru_cache(maxsize=1024)
def _hour_by_library(hour: int, words: str) -> int:
    import dateparser

    found = dateparser.parse(f"{hour}:30 {words}", settings={"PARSERS": ["absolute-time"]})
    return found.hour if found and found.hour % 12 == hour % 12 else hour


@lru_cache(maxsize=4096)
def _day(text: str, day_first: bool | None, year_first: bool) -> datetime.date | None:
    if not (numeric := NUMERIC_DAY.search(text)):
        worded = WORDED_DAY.search(text)
        return _worded_day(worded[0]) if worded else None
    day, month, year = int(numeric[1]), int(numeric[3]), int(numeric[4])
    if len(numeric[1]) == 4 or year_first:
        day, year = year, day
    elif day_first is None and numeric[2] != "." and day != month and max(day, month) <= 12:
        return None
    elif day_first is False or (day_first is None and month > 12):
        day, month = month, day
    # Thai phones count in the Buddhist era, and write its year 2567 as 67.
    if year < 100:
        year += 2000 if year < 52 else 2500 if year < 88 else 1900
    year -= _BUDDHIST_ERA * (year > 2400)
    try:
        return datetime.date(year, month, day) if year > 1900 else None
    except ValueError:
        return None


def _worded_day(text: str) -> datetime.date | None:
    import dateparser

    text = re.sub(r"2[5-6]\d\d", lambda year: str(int(year[0]) - _BUDDHIST_ERA), text)
    found = dateparser.parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    return datetime.date(found.year, found.month, found.day) if found else None
