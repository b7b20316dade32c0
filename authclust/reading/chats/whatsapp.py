"""WhatsApp's "Export chat", from Android and iOS in any locale.

    12/03/2024, 19:03 - Ann: text          (Android)
    [12.03.24, 19:03:11] Ann: text         (iOS)

A line with no such stamp continues the message above it. The export does not mark forwards.
"""

import datetime
import posixpath
import re
import unicodedata
from itertools import pairwise

from authclust.core.document import Omission
from authclust.reading.chats.message import DELETED, FORWARD, SYSTEM, Message, document
from authclust.reading.ids import content_id
from authclust.reading.source import Results, Source

_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufeff"
_UNMARKED = dict.fromkeys(map(ord, _MARKS))
_DATE = r"(?P<date>\d{1,4}\u200f?(?P<mark>[-/.]) ?\d\d?\u200f?[-/.] ?\d{1,4})\.?(?: г\.)?"
_WORDS = r"(?:[^\W\d_]{1,11}\.?\s?){1,3}"
_TIME = (
    rf"(?:(?P<before>{_WORDS}))?(?P<hour>\d\d?)[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"(?:\s?(?P<after>{_WORDS}))??"
)
_STAMPS = (
    re.compile(rf"[{_MARKS}]*\[[{_MARKS}]*{_DATE}[,،]?\s{_TIME}\]\s"),
    re.compile(rf"[{_MARKS}]*{_DATE}[,،]?\s{_TIME}\s[-–]\s"),
    re.compile(rf"\[{_TIME},\s{_DATE}\]\s"),  # copied from WhatsApp Web
)
# A notice such as: Ann changed the subject to "Plans: March".
_AUTHOR = re.compile(
    r"(?!.{0,60}?(?:\S+ ){2}[\"“„«][^:\"”“»]*:)((?:[^\s:]+\s){0,7}[^\s:]+):(?:\s|$)"
)
_AFTERNOON = re.compile(r"p\.?\s?m|nachm|abends|tarde|noche|noite|μ\.?μ|下午|晚上|午後|오후|^م|ös")
_MORNING = re.compile(r"a\.?\s?m|vorm|morgens|nachts|mañana|π\.?μ|上午|凌晨|午前|오전|^ص|öö")
_NAMED = re.compile(r"whatsapp|(?:^|/)_chat\.txt$", re.IGNORECASE)

# iOS puts a direction mark before all that the app writes. Android uses brackets, or nothing.
_APPENDED = re.compile(r"(?:^|\s)\u200e(?:<[^<>\n]+>|[^\u200e\n]{1,40})$| <\w[^<>\n@/]* \w+\.?>$")
_MEDIA = re.compile(
    r"\u200e?(?:<[^<>\n3][^<>\n]{2,60}>|[^\n]{1,200}\.\w{2,4} \([^()\n\d]+ [^()\n\d]+\))(?:\n|$)"
    r"|[^\n]{1,200}\.\w{2,4}(?: • [^\n]{1,40})? \u200e[^\n]{1,200}$"
    r"|\w+: https://maps\.google\.com/\S+$|POLL:\n(?s:.*)"
)
_DELETED = re.compile(
    r"(?:null|this message was deleted|you deleted this message|waiting for this message"
    r"|missed (?:voice|video) call|live location shared"
    r"|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|ce message a été supprimé"
    r"|vous avez supprimé ce message|se eliminó este mensaje|eliminaste este mensaje"
    r"|mensagem apagada|esta mensagem foi apagada|você apagou esta mensagem"
    r"|questo messaggio è stato eliminato|hai eliminato questo messaggio"
    r"|dit bericht is verwijderd|je hebt dit bericht verwijderd|данное сообщение удалено"
    r"|вы удалили данное сообщение|bu mesaj silindi|pesan ini telah dihapus)\.?",
    re.IGNORECASE,
)
_CHAT_NAME = re.compile(r"WhatsApp.Chat (?:with|mit|met|-) |.{0,20}WhatsApp (?:con|avec|com) ")


def is_chat(source: Source) -> bool:
    """The file opens with a stamp, and most stamps are followed by a name, unlike a diary's."""
    lines = source.opening.split("\n")
    if not _stamp(lines[0]):
        return False
    rests = [line[stamp.end() :] for line in lines if (stamp := _stamp(line))]
    signed = sum(bool(_AUTHOR.match(rest)) for rest in rests)
    return bool(_NAMED.search(source.id)) or signed >= max(len(rests) / 2, min(len(rests), 2))


def _stamp(line: str) -> re.Match[str] | None:
    return next(filter(None, (stamp.match(line) for stamp in _STAMPS)), None)


def read(source: Source) -> Results:
    entries: list[tuple[int, re.Match[str], list[str]]] = []
    for number, line in enumerate(source.lines(), 1):
        stamp = _stamp(line.lstrip() if not entries else line)
        # Lines that were pasted from another chat usually have the other kind of stamp.
        if stamp and (not entries or stamp.re is entries[0][1].re):
            entries.append((number, stamp, [stamp.string[stamp.end() :]]))
        elif entries:
            entries[-1][2].append(line)
    dates = _dates([stamp for _, stamp, _ in entries], source)
    source.supersede(source.id)  # version 0.1 stored the whole chat as one text
    for (number, stamp, lines), date in zip(entries, dates, strict=True):
        rest = "".join(lines).rstrip()
        signed = _AUTHOR.match(lines[0].rstrip("\n"))
        author = " ".join(signed[1].translate(_UNMARKED).lstrip("~").split()) if signed else None
        raw = rest[signed.end() :] if signed else rest
        # From the stamp's digits, so that the id does not depend on how the date is read.
        digits = " ".join(str(int(each)) for each in re.findall(r"\d+", stamp[0]))
        message = Message(
            id=content_id(raw, (author, digits)),
            raw=raw,
            text=raw,
            author=author,
            date=date,
            conversation=_conversation(source),
        )
        _clean(message)
        yield document(source, message, f"line {number}")


def _clean(message: Message) -> None:
    text = message.raw
    if _DELETED.fullmatch(text):
        message.skip = DELETED
    elif re.match(r"\u200e?\[Forwarded\]", text):
        message.skip = FORWARD
    elif media := _MEDIA.match(text):
        message.omitted.append(Omission("attachment", media[0].strip()))
        text = text[media.end() :]
    elif not message.author or (text.startswith("\u200e") and not text.startswith("\u200e@")):
        message.skip = SYSTEM
    if appended := _APPENDED.search(text[-200:]):
        message.omitted.append(Omission("added by the app", appended[0].strip()))
        text = text[: -len(appended[0])]
    message.text = re.sub("[\u2068\u2069]", "", text).strip()
    message.skip = message.skip if message.author else SYSTEM


def _conversation(source: Source) -> str:
    """iOS calls every chat `_chat.txt`, inside an archive that is named after the chat."""
    folder, name = posixpath.split(source.path)
    name = posixpath.basename(folder) if name == "_chat.txt" else name
    return _CHAT_NAME.sub("", re.sub(r"\.(?:txt|zip)$", "", name), count=1)


def _dates(stamps: list[re.Match[str]], source: Source) -> list[datetime.datetime | str]:
    """Day or month first: whichever makes every date valid, and then keeps them in order."""

    def faults(dates: list[datetime.datetime | None]) -> tuple[int, int]:
        valid = [date.date() for date in dates if date]
        return len(dates) - len(valid), sum(later < date for date, later in pairwise(valid))

    first = stamps[0]
    # Where nothing tells, only the United States writes 3/4/24, 7:02 PM with the month first.
    american = first["mark"] == "/" and first["after"] in ("AM", "PM") and first["date"][0] != "0"
    usual, other = (
        [_date(stamp, day_first=order) for stamp in stamps] for order in (not american, american)
    )
    if faults(usual) == faults(other) and usual != other and first["mark"] != ".":
        source.warn(
            f"{first['date']!r} could have the day or the month first, and was read with the "
            f"{'month' if american else 'day'} first"
        )
    chosen = min(usual, other, key=faults)
    return [date or stamp["date"] for date, stamp in zip(chosen, stamps, strict=True)]


def _date(stamp: re.Match[str], *, day_first: bool) -> datetime.datetime | None:
    parts = re.findall(r"\d+", stamp["date"])
    # Korean dates, 24. 3. 12., have the year first.
    if len(parts[0]) == 4 or re.search("오[전후]", stamp[0]):
        year, month, day = map(int, parts)
    else:
        day, month, year = map(int, parts)
        day, month = (day, month) if day_first else (month, day)
    half = unicodedata.normalize("NFKC", stamp["after"] or stamp["before"] or "").lower()
    hour = int(stamp["hour"])
    if _AFTERNOON.search(half):
        hour = hour % 12 + 12
    elif _MORNING.search(half):
        hour %= 12
    try:
        clock = (hour, int(stamp["minute"]), int(stamp["second"] or 0))
        return datetime.datetime(year + 2000 * (year < 100), month, day, *clock)
    except ValueError:
        return None
