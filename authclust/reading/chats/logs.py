"""A chat that is text, with a document a message. `layouts` finds where each starts."""

import datetime
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from authclust.core.document import Omission
from authclust.reading import stamps
from authclust.reading.chats import whatsapp
from authclust.reading.chats.layouts import COLOURS, PASTED, Entry, Layout, layout_of
from authclust.reading.chats.message import SYSTEM, Message, document
from authclust.reading.ids import content_id
from authclust.reading.source import Results, Source

_ADDRESSED = re.compile(r"(?:From|Von|De|Da|Van|Od|От) (.+?)( (?:to|an|à|a|para|aan|do|кому) .*)?")
_PLACEHOLDER = re.compile(r"\[[^\[\]\n]{1,30}\]|☎.{0,60}")
_IN_A_NAME = re.compile(r"from|of|the|at|and|d[aeiou]l?|dos|della|v[ao]n|vom|aus|und|el|la|bin|из")


def read(source: Source) -> Results:
    layout = layout_of(source)
    assert layout
    entries = list(_entries(source.lines(), layout, stamps.day_in(posixpath.basename(source.name))))
    _settle_authors(entries)
    is_whatsapp = layout.is_whatsapp
    service = "whatsapp" if is_whatsapp else "line" if source.opening.startswith("[LINE]") else ""
    conversation = whatsapp.conversation(source)
    for entry, date in zip(entries, _dates(entries, source), strict=True):
        raw = "".join(entry.lines).rstrip()
        # From the stamp's digits, so that the id does not depend on how the date is read.
        day = "" if is_whatsapp or stamps.day_in(entry.stamp) else entry.day
        digits = re.findall(r"\d+", f"{day} {entry.stamp}")
        message = Message(
            id=content_id(raw, (entry.author, " ".join(str(int(each)) for each in digits))),
            raw=raw,
            text=raw.strip(),
            author=entry.author,
            date=None if isinstance(date, datetime.time) else date or entry.stamp,
            conversation=conversation,
            service=service,
            may_repeat=True,
            skip=None if entry.author else SYSTEM,
        )
        if is_whatsapp:
            whatsapp.clean(message)
        elif layout.has_tabs:
            _clean_cell(message)
        if not layout.is_irc and "\n" in message.text:
            _leave_out_pasted(message)
        time = {"time": date.isoformat()} if isinstance(date, datetime.time) else None
        yield document(source, message, f"line {entry.number}", time)


def _entries(lines: Iterable[str], layout: Layout, day: str) -> Iterator[Entry]:
    """A line with no stamp gives the day, or continues the message above it, except in IRC."""
    last, quotes, is_whatsapp = None, 0, layout.is_whatsapp
    for number, line in enumerate(lines, 1):
        line = line if is_whatsapp else COLOURS.sub("", line)
        entry = layout.start(line if last else line.lstrip())
        is_day = (
            not is_whatsapp and not (entry and entry.author) and _is_day_line(line, first=not last)
        )
        if is_day and not (quotes % 2 and layout.has_tabs):
            day, quotes = stamps.day_in(line), 0
            last = last and Entry("", None, [])
        elif entry:
            entry.number, entry.day, last = number, day, entry
            quotes = entry.lines[0].count('"') * entry.lines[0].startswith('"')
            yield entry
        elif last and not layout.is_irc:
            last.lines.append(line)
            quotes += line.count('"') * bool(quotes)


def _is_day_line(line: str, *, first: bool) -> bool:
    """Such as `--- Day changed Fri Mar 15 2024`, or `2024/03/15(Fri)`."""
    is_title = first or line[:2] in ("--", "**", "==") or line.startswith("Session ")
    return (
        len(line) < 200
        and (is_title or len(line.split()) <= 5)
        and bool(stamps.day_in(line))
        and (is_title or ":" not in line)
    )


def _settle_authors(entries: list[Entry]) -> None:
    """A notice may hold a colon too. It starts with a member's name, and goes on with a verb."""
    names = Counter(entry.author for entry in entries if entry.author)
    real: dict[str | None, str | None] = {}
    for name in (name for name, count in names.items() if count <= 3):
        words = name.split()
        verbs = (words[n] for n in range(1, len(words) - 2) if " ".join(words[:n]) in names)
        if any(verb.islower() and not _IN_A_NAME.fullmatch(verb) for verb in verbs):
            real[name] = None
    addressed = {name: found for name in names if (found := _ADDRESSED.fullmatch(name))}
    is_zoom = any(found[2] or name.startswith("From ") for name, found in addressed.items())
    if is_zoom and len(addressed) == len(names):
        real = {name: found[1] for name, found in addressed.items()}
    for entry in entries:
        entry.author = real.get(entry.author, entry.author)


def _clean_cell(message: Message) -> None:
    """LINE puts a message of several lines in quotation marks, and `[Photo]` for a picture."""
    if "\n" in message.text and message.text[0] == message.text[-1] == '"':
        message.text = message.text[1:-1].replace('""', '"')
    if _PLACEHOLDER.fullmatch(message.text):
        message.text = ""


def _leave_out_pasted(message: Message) -> None:
    """Lines that were copied from another chat have another kind of stamp."""
    kept = []
    for line in message.text.split("\n"):
        if (entry := PASTED.start(line)) and entry.author:
            message.omitted.append(Omission("quotation", line))
        else:
            kept.append(line)
    message.text = "\n".join(kept).strip()


def _dates(entries: list[Entry], source: Source) -> list[datetime.date | datetime.time | None]:
    """Day or month first: whichever makes every date valid, and then keeps them in order."""

    def moments(day_first: bool) -> list[datetime.date | datetime.time | None]:
        return [stamps.moment(each.stamp, day_first=day_first, on=each.day) for each in entries]

    def faults(dates: list[datetime.date | datetime.time | None]) -> tuple[int, int]:
        days = [date.toordinal() for date in dates if isinstance(date, datetime.date)]
        return len(dates) - len(days), sum(later < day for day, later in pairwise(days))

    first = f"{entries[0].stamp} {entries[0].day}"
    if not (day := stamps.NUMERIC_DAY.search(first)) or len(day[1]) == 4:
        return moments(True)
    # Where nothing tells, only the United States writes 3/4/24, 7:02 PM with the month first.
    american = day[2] == "/" and day[0][0] != "0" and bool(re.search(r"\d\s?[AP]M", first))
    days = filter(None, (stamps.NUMERIC_DAY.search(entry.stamp) for entry in entries))
    orders = {int(each[1]) > 12 for each in days if max(int(each[1]), int(each[3])) > 12}
    if len(orders) == 1:
        return moments(orders.pop())
    usual, other = moments(not american), moments(american)
    if faults(usual) == faults(other) and usual != other and day[2] != ".":
        source.warn(
            f"{day[0]!r} could have the day or the month first, and was read with the "
            f"{'month' if american else 'day'} first"
        )
    chosen = min(usual, other, key=faults)
    return [None if isinstance(date, datetime.time) else date for date in chosen]
