r"""How the messages of a chat that is text start: with a stamp and a name.

    12/03/2024, 19:03 - Ann: text          (WhatsApp on Android)
    [12.03.24, 19:03:11] Ann: text         (WhatsApp on iOS, Skype, Pidgin)
    19:03 <ann> text                       (IRC)
    19:03\tAnn\ttext                       (LINE, WeeChat)

No stamp is listed. A file's layout is the one that recurs in it, with a clock in any locale.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from authclust.reading import stamps
from authclust.reading.source import Source

_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufeff"
_UNMARKED = dict.fromkeys(map(ord, _MARKS))
_BESIDE = r"[^\[\]<>\t:]{0,36}?"
_STAMP = rf"(?P<stamp>{_BESIDE}{stamps.CLOCK}(?:[+-]\d\d:?\d\d)?{_BESIDE})"
_BARE_STAMP = (
    rf"(?P<stamp>{_BESIDE}(?:\d{{1,4}}\.\d\d?\.\d+,? )?+{stamps.CLOCK}"
    r"(?:\s?[AaPp]\.?\s?[Mm]\b\.?)?(?:Z|[+-]\d\d:?\d\d)?)"
)
_IN_BRACKETS = re.compile(rf"[{_MARKS}]*[\[(]{_STAMP}[\])]:?\s")
_BEFORE_DASH = re.compile(rf"{_STAMP}\s[-–]\s")
_BARE = re.compile(rf"{_BARE_STAMP}[:,]?\s")
_NONE = re.compile("(?P<stamp>)")
_NAME_FIRST = re.compile(rf"\[?(?P<name>[^\[\]:\t]{{1,40}}?)\]?,? [\[(]{_STAMP}[\])]:?(?:\s|$)")

_IN_ANGLES = re.compile(r"\s*<[ @+%&~]?(?P<name>[^<>\s/][^<>=]{0,39})>(?:\s|$)(?!.*</)")
_BEFORE_TAB = re.compile(r" *[@+%&~]?(?![-<>*=!←→ ]*\t)(?P<name>[^\t]{1,60})\t")
_BEFORE_COLON = re.compile(r"\s*(?P<name>(?:[^\s:]+\s+){0,7}[^\s:]+)\s*(?::(?:\s|$)|：)")
_ALONE = re.compile(r"(?P<name>(?:\S+ ){0,3}\S*[^\s.!?:])\s*$")
_NAMED_ALREADY = re.compile("")

_MAY_START = re.compile(rf"{stamps.CLOCK}|^<")
_LAYOUTS = (
    *product((_IN_BRACKETS, _BEFORE_DASH, _BARE), (_IN_ANGLES, _BEFORE_COLON, _BEFORE_TAB)),
    *((_NONE, _IN_ANGLES), (_NAME_FIRST, _NAMED_ALREADY), (_IN_BRACKETS, _ALONE)),
)
_LOG_LEVEL = re.compile(r"\b(?:DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|TRACE)\b|\[\d+\]$")
_NAMED_WHATSAPP = re.compile(r"whatsapp|(?:^|/)_chat\.txt$", re.IGNORECASE)
COLOURS = re.compile(r"\x1b\[[\d;]*m|\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x16\x1d\x1f]")
_TITLE_LINES = 12


@dataclass
class Entry:
    """A message, or a notice if it has no author."""

    stamp: str
    author: str | None
    lines: list[str]
    number: int = 0
    day: str = ""
    """The last day that a line above it, or the file's name, gives."""


class Layout(NamedTuple):
    stamp: re.Pattern[str]
    name: re.Pattern[str]
    shape: str = ""
    """What the stamps look like, where an ordinary line could be taken for one."""

    @property
    def is_whatsapp(self) -> bool:
        return self.name is _BEFORE_COLON and self.stamp is not _BARE and self.shape.count("0") > 3

    @property
    def is_irc(self) -> bool:
        return self.name is _IN_ANGLES

    @property
    def has_tabs(self) -> bool:
        return self.name is _BEFORE_TAB

    def start(self, line: str) -> Entry | None:
        """The message or notice that starts on this line, if one does."""
        if not (stamp := self.stamp.match(line[:200])):
            return None
        text = stamp["stamp"].strip(_MARKS)
        is_dated = len(text) <= 30 and stamps.NUMERIC_DAY.match(text)
        if self.shape and not is_dated and _shape(text) != self.shape:
            return None
        rest = line[stamp.end() :]
        signed = self.name.match(rest[:200])
        name = signed and (signed.groupdict() or stamp.groupdict())["name"]
        if not (signed and name) or (self.name is _BEFORE_COLON and _opens_quotation(name)):
            return Entry(text, None, [rest])
        author = " ".join(name.translate(_UNMARKED).lstrip("~").split())
        return Entry(text, author, [rest[signed.end() :]])


PASTED = Layout(_IN_BRACKETS, _BEFORE_COLON)
"""That of messages that were copied from one chat into another."""


def is_chat(source: Source) -> bool:
    layout = layout_of(source)
    return bool(layout and (not source.options.verbatim or layout.is_whatsapp))


def _shape(stamp: str) -> str:
    """`14 March, 7:01 p.m.` gives `0a,0:0a`."""
    return re.sub(r"\s", "", re.sub(r"\d+", "0", re.sub(r"[^\W\d][^\d,:]*", "a", stamp)))


def _opens_quotation(name: str) -> bool:
    """As the start of a notice does, such as: Ann changed the subject to "Plans: March"."""
    return len(re.findall('["“”„«»「」]', name)) % 2 == 1 or ("‘" in name and "’" not in name)


def layout_of(source: Source) -> Layout | None:
    """The layout that gives the most messages, if the file is a chat and not a diary."""
    lines = [line for line in COLOURS.sub("", source.opening).split("\n") if line.strip()]
    if not any(_MAY_START.search(line[:70]) for line in lines[: _TITLE_LINES + 1]):
        return None
    best, most = None, 0
    for layout in (Layout(*each) for each in _LAYOUTS):
        shapes = Counter(_shape(e.stamp) for e in map(layout.start, lines) if e and e.author)
        if shapes and not (layout.is_irc or layout.has_tabs):
            layout = layout._replace(shape=shapes.most_common(1)[0][0])
        if shapes and (count := _messages(layout, lines, source)) > most:
            best, most = layout, count
    return best


def _messages(layout: Layout, lines: list[str], source: Source) -> int:
    """How many messages these lines have in a layout, or 0 if they are not a chat in it."""
    entries = list(map(layout.start, lines))
    stamped = [each for each in entries if each]
    names = [each.author for each in stamped if each.author]
    title = lines[: next(at for at, each in enumerate(entries) if each)]
    has_prose = any(line.count(" ") > 6 and line[-1] in ".:?!" for line in title)
    if len(title) > _TITLE_LINES or has_prose:
        return 0
    if 2 * sum(bool(_LOG_LEVEL.search(name)) for name in names) >= len(names):
        return 0
    is_signed = 2 * len(names) >= len(stamped) and len(names) >= min(len(stamped), 2)
    takes_turns = 1 < len(set(names)) < len(names)
    if layout.is_whatsapp:
        is_chat = is_signed or bool(_NAMED_WHATSAPP.search(source.id))
    elif layout.stamp is _NONE:
        is_chat = 2 * len(names) > len(lines) and len(set(names)) > 1
    elif layout.is_irc:  # most lines of a channel's log may be joins and quits
        is_chat = len(names) > 1 and 2 * len(stamped) >= len(lines) - len(title)
    elif layout.has_tabs:  # a table has a heading of as many cells
        is_headed = any(line.count("\t") > 1 for line in title)
        is_chat = len(names) > 1 and not is_headed and 4 * len(stamped) >= len(lines) - len(title)
    else:
        is_marked = layout.stamp is _IN_BRACKETS and layout.name is _BEFORE_COLON
        is_chat = (
            is_signed
            and (takes_turns or (is_marked and len(names) > 1))
            and 4 * len(stamped) >= len(lines) - len(title)
        )
    return len(names) * is_chat
