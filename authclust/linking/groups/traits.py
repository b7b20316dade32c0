"""What a post shows of its writer apart from style, as values that can be counted.

Each function gives a post's values of one kind, with their weights, or nothing if it shows none.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise

from authclust.linking.method import Text

HOURS, ZONE, CHANNELS, THREADS = "hours of activity", "time zone", "channels", "threads"
LAYOUT, MAILER, SIGNATURE = "layout", "mail program", "signature"

Values = Mapping[str, float]

_HOURS_AROUND = {step: math.exp(-(step**2) / 4) for step in range(-3, 4)}
_READ = 4_000
_NARROWEST = 50
"""No program wraps its lines at fewer characters."""
_GAP = re.compile(r"([.?!]?)(\s\s+|[^\S ])")
_SPACES = re.compile(r"( {4}|\t{2}|\n{3})\1*[ \t]*")
_WORD = re.compile(r"[^\W_]+")
_SIGN_OFF_WORDS, _SIGNATURE_WORDS = 4, 40


def hour_of(time: datetime) -> int:
    """Return the hour in UTC, or as it stands if the time has no zone."""
    offset = time.utcoffset() or timedelta()
    return int(time.hour + (time.minute - offset.total_seconds() / 60) // 60) % 24


def hours(text: Text) -> Values:
    """The hour, and with less weight the hours around it."""
    if not isinstance(time := text.activity.time, datetime):
        return {}
    return {str((hour_of(time) + step) % 24): weight for step, weight in _HOURS_AROUND.items()}


def zone(text: Text) -> Values:
    """The offset from UTC. Summer time moves it, so an hour either way counts a little."""
    time = text.activity.time
    if not isinstance(time, datetime) or (offset := time.utcoffset()) is None:
        return {}
    minutes = round(offset.total_seconds() / 60)
    return {str(minutes - 60): 0.15, str(minutes): 1, str(minutes + 60): 0.15}


def mailer(text: Text) -> Values:
    """The program with its version, and without."""
    name = text.activity.mailer
    return dict.fromkeys((name, re.sub(r"[\d.]+", "", name)), 1) if name else {}


def layout(text: Text) -> Values:
    """Each kind of gap that style collapses, and the width of wrapped lines."""
    start = text.text[:_READ].replace("\r\n", "\n").strip()
    found = {"." * len(stop) + _SPACES.sub(r"\1", gap)[:8] for stop, gap in {*_GAP.findall(start)}}
    lines = start.split("\n")
    wrapped = [len(a) for a, b in pairwise(lines) if b[:1].islower()]
    if wrapped and _NARROWEST < (width := max(wrapped)) < 100:
        found |= {f"width {width // 2}", f"about {(width + 2) // 6}"}
    elif max(map(len, lines)) >= 100:
        found.add("unwrapped")
    return dict.fromkeys(found, 1)


def closings(posts: Sequence[Text]) -> list[str]:
    """Return how each of an account's posts is signed: its sign-off, and what a reader cut.

    A sign-off is a last line of a few words, one of which another post's last line has too.
    """
    lines = [_last_line(post) for post in posts]
    uses = Counter(word for line in lines for word in {*_WORD.findall(line.casefold())})
    recurring = [any(uses[word] > 1 for word in _WORD.findall(line.casefold())) for line in lines]
    return [
        f"{line * recurs}\n{post.activity.signature}".strip()
        for post, line, recurs in zip(posts, lines, recurring, strict=True)
    ]


def _last_line(text: Text) -> str:
    before, _, last = text.text.strip().rpartition("\n")
    above = before.rpartition("\n")[2].rstrip()
    wrapped = len(above) > _NARROWEST and above[-1].isalnum()  # The sentence runs on.
    return last.strip() if before and not wrapped and len(last.split()) <= _SIGN_OFF_WORDS else ""


def signature(closing: str) -> Values:
    """Its words. The first ones weigh most, since the name comes before the employer's."""
    words = dict.fromkeys(_WORD.findall(closing.casefold())[:_SIGNATURE_WORDS])
    return {word: 1 / (place + 2) for place, word in enumerate(words)}


def _named(name: str) -> Values:
    return {name: 1} if name else {}


TRAITS: Mapping[str, Callable[[Sequence[Text]], Iterable[Values]]] = {
    HOURS: partial(map, hours),
    ZONE: partial(map, zone),
    CHANNELS: lambda posts: (_named(post.activity.channel) for post in posts),
    THREADS: lambda posts: (_named(post.activity.thread) for post in posts),
    LAYOUT: partial(map, layout),
    MAILER: partial(map, mailer),
    SIGNATURE: lambda posts: map(signature, closings(posts)),
}
"""Each gives the values of an account's posts."""
