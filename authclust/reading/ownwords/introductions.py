"""The lines that introduce a quoted mail, and the headers of a mail that was printed or saved.

Mail programs introduce a quotation with a block of headers or with an attribution such as "On
Monday, Ann wrote:". Both are recognised by what they hold (an address, a date, a time) and by what
follows them, so they are found in any language. Known words only settle the cases that lack those.
"""

import re
from collections.abc import Container, Iterator

from authclust.reading.ownwords import signatures
from authclust.reading.ownwords.signatures import Reasons

Fields = list[tuple[str, str]]
"""Each header's label, in lower case, and its value."""

# Lotus Notes has Ann Lee/HOU/ECT.
_ADDRESS = re.compile(r"[\w\"']@\w|\w/[^\W\da-z][\w&]*/[^\W\da-z]")
_BRACKETED_ADDRESS = re.compile(r"[<(\[] ?(?:mailto:)?[^\s<>@]+(?:@| at )[\w-]+\.")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<!\d)\d\d?([./-])\d\d?\1\d\d")
_CLOCK = re.compile(r"(?<![\d.])\d\d?[:.h]\d\d(?!\d|\.\d{4})")
_RULE = re.compile(r"[-_=—]{5,}")
_TITLE = re.compile(r"[-_=]{2,} ?(\w.{0,200}?) ?[-_=]{2,}")

_WROTE = re.compile(
    r"\b(?:wrote|writes|said)\W*$|\bwrote on \d|"
    r"\b(?:schreef|schrieb|a écrit|escribió|va escriure|ha scritto"
    r"|escreveu|skrev|kirjoitti|napisał|napsal|írta|a scris|yazdı|έγραψε|написал|пишет|menulis"
    r"|đã viết)|^(?:quoting|citando|zitat von|selon) |写道|寫道|작성|书き|書き|كتب|כתב"
)
_OPENING = re.compile(r"\W*(?:On|Op|Am|Le|El|Il|Em|Den|Στις|W dniu|Dnia|In data) ")
_EARLIER_MAIL = re.compile(
    r"\W*(?:original (?:message|appointment)|forwarded (?:message|by\b.*)|begin forwarded message"
    r"|reply message|(?:oorspronkelijk|doorgestuurd) bericht|αρχικό μήνυμα|исходное сообщение"
    r"|(?:ursprüngliche|weitergeleitete) nachricht|message (?:d'origine|transféré)"
    r"|mensa(?:je|gem) original|messaggio originale|原始邮件)(?: *-{2,}|:)?",
    re.IGNORECASE,
)
_FIELD = re.compile(r"\*{0,2}([^\W\d_][^\d:：@,.!?*]{0,22}?)\*{0,2}\s?[:：](?!//)\*{0,2}\s*(.*)")
_LABELS = {
    "from": "from van von de da fra från od από от від lähettäjä feladó kimden dari 发件人 寄件者 "
    "差出人 보낸사람",
    "sent": "sent verzonden gesendet envoyé enviado enviada inviato sendt skickat wysłano odesláno "
    "στάλθηκε отправлено надіслано lähetetty elküldve gönderildi 发送时间 送信日時",
    "date": "date datum fecha data dato дата 日期 日付",
    "to": "to aan an à a pour para per til till do komu προς кому vastaanottaja címzett kime "
    "收件人 收件者 宛先",
    "subject": "subject onderwerp betreff thema objet sujet asunto assunto oggetto emne ämne temat "
    "předmět θέμα тема aihe tárgy konu 主题 主旨 件名 제목",
    "cc": "cc kopie copie copia",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}
# Lotus Notes sets its headers in a table, which leaves a label with no colon.
_BARE_FIELD = re.compile(r"(\w{1,12})(?:$|\t\s*|\s{2,})(.*)")
# The new Outlook prints them with only a space, so the value must show what it is.
_SPACED_FIELD = re.compile(
    r"(\w{1,7}) ([^<>]{0,60}<\S+@\S+>(?:;.*)?|.{0,25}\d{4},? \d\d?:\d\d.{0,6})$"
)
_NOTES_LINE = re.compile(r".{1,60}---.{6,20}\d:\d\d.{0,8}---.*|[^<>]{0,40}<\S+@\S+>")
_GROUPWISE = re.compile(r">>> .*\d[:.]\d\d.* >>>")
_ENDINGS = (":", "：", "--", "wrote", "wrote.", "wrote...", "writes")
_MAY_INTRODUCE = re.compile(r":(?:\d\d|(?<=rote:)|(?<=From:)|(?<=>:))")
_LONGEST_BLOCK = 30
_LONGEST_ATTRIBUTION = 400


def found(
    lines: list[str], reasons: Reasons, own: list[int], held: Container[int]
) -> Iterator[tuple[int, int]]:
    """The start and end of each introduction, among the stripped lines that have no reason yet.

    The caller marks each quotation before it asks for the next.
    """
    for at in own:
        line = lines[at]
        if reasons[at] or len(line) > _LONGEST_ATTRIBUTION:
            continue
        span = None
        is_label = ":" in line[:27] or "：" in line or "\t" in line or line.lower() in _ROLES
        if is_label or line[0] in "-_=*" or "  " in line[:14]:
            span = _header_block(lines, at)
        if not span and ("/" in line or "@" in line) and len(line) < 80:
            span = _name_and_stamp(lines, at)
        if not span and line.endswith(_ENDINGS):
            span = _attribution(lines, reasons, at, held)
        if span:
            yield span
    # GroupWise: >>> Ann <ann@example.org> 3/11/24 9:02 AM >>>
    for at in [at for at, line in enumerate(lines) if line[-4:] == " >>>"]:
        if _GROUPWISE.fullmatch(lines[at]):
            yield at, at + 1
            return


def quotes_mail(text: str) -> bool:
    """Whether a text of unknown kind introduces a mail, by its headers, date or address."""
    is_ruled = "\n---" in text or "\n___" in text
    if not (is_ruled or ("\n" in text and _MAY_INTRODUCE.search(text))):
        return False
    lines = list(map(str.strip, text.split("\n")))
    reasons: Reasons = ["quoted" if line[:1] == ">" else None for line in lines]
    own = [at for at, line in enumerate(lines) if line and not reasons[at]]
    spans = (" ".join(lines[start:end]) for start, end in found(lines, reasons, own, ()))
    return any(span[0] in "-_" or _DATE.search(span) or _ADDRESS.search(span) for span in spans)


def _header_block(lines: list[str], at: int) -> tuple[int, int] | None:
    """Outlook and its kin put a rule or a title, and then the earlier mail's headers."""
    line = lines[at]
    is_title = (line[0] in "-_=*" and _EARLIER_MAIL.fullmatch(line)) or (
        line.lower() == "begin forwarded message:"
    )
    if not is_title and line.count(":") > 3 and _CLOCK.search(line):  # a block on one line
        roles = [_ROLES.get(label.lower()) for label in re.findall(r"(\w+) ?: ", line)]
        if roles[:1] == ["from"] and len(set(filter(None, roles))) > 2:
            return at, at + 1
    if not is_title:
        # A block has a second label soon after its first.
        near = "\n".join(lines[at + 1 : at + 9])
        if not (":" in near or "：" in near or ":" not in line) or not _field(line):
            return None
    above = next((up for up in range(at - 1, max(at - 4, -1), -1) if lines[up]), at)
    ruled = above < at and bool(_RULE.fullmatch(lines[above]) or _TITLE.fullmatch(lines[above]))
    # Lotus Notes repeats the sender there, or the time and the first words.
    start = (
        above
        if ruled
        or ((above == at - 1 or "---" in lines[above]) and _NOTES_LINE.fullmatch(lines[above]))
        else at
    )
    if is_title:
        first = next((n for n in range(at + 1, min(at + 4, len(lines))) if lines[n]), at)
        has_fields = _field(lines[first]) and not is_attribution(lines[first])
        return start, max(at + 1, _fields(lines, first)[1] if has_fields else 0)
    fields, end = _fields(lines, at)
    stamp = _stamp_above(lines, at) if _role(fields) == "to" else None
    if stamp is not None and any(_ROLES.get(label) == "subject" for label, _ in fields):
        return stamp, end
    return (start, end) if _are_headers(fields, ruled=ruled) else None


def _name_and_stamp(lines: list[str], at: int) -> tuple[int, int] | None:
    """In any language, Lotus Notes puts an address, the time, a label and another address."""
    if not "".join(lines[at + 1 : at + 2])[:1].isdigit():
        return None
    stamp, *below = [line for line in lines[at + 1 : at + 9] if line]
    is_stamp = len(stamp) < 30 and _DATE.search(stamp) and _CLOCK.search(stamp)
    is_addressed = len(below) > 1 and " " not in below[0] and _ADDRESS.search(below[1])
    return (at, at + 2) if is_stamp and is_addressed and _ADDRESS.search(lines[at]) else None


def _role(fields: Fields) -> str | None:
    return _ROLES.get(fields[0][0]) if fields else None


def _field(line: str) -> tuple[str, str] | None:
    if (field := _FIELD.match(line)) and len(words := field[1].lower().split()) <= 3:
        return words[0], field[2]
    bare = _BARE_FIELD.match(line) or _SPACED_FIELD.match(line)
    return (bare[1].lower(), bare[2]) if bare and bare[1].lower() in _ROLES else None


def _fields(lines: list[str], start: int) -> tuple[Fields, int]:
    """The "Label: value" lines from `start` on, and where they end.

    A value may be wrapped, or stand below its label.
    """
    fields: dict[str, str] = {}
    end, label = start, ""
    for at in range(start, min(start + _LONGEST_BLOCK, len(lines))):
        line = lines[at]
        field = _field(line) if line else None
        if (
            field
            and field[0] not in _ROLES
            and _ROLES.get(label) == "subject"
            and not fields[label]
        ):
            field = None  # a subject such as "Re: plans", below its label
        # After an empty line, only a label that is known to be a header's continues the block.
        if field and (at == start or lines[at - 1] or field[0] in _ROLES):
            if field[0] in fields:
                break
            label, fields[field[0]], end = field[0], field[1], at + 1
        elif not fields or at - end > 1 + 3 * ("@" in line or ";" in line):
            break
        elif line and (lines[at - 1] or (not fields[label] and _ROLES.get(label) == "from")):
            end = end if fields[label] else at + 1
            fields[label] = f"{fields[label]} {line}".strip()
    return list(fields.items()), end


def _are_headers(fields: Fields, *, ruled: bool) -> bool:
    """A journey's details have labels too, but not a sender and a time of sending."""
    if len(fields) < 2:
        return False
    values = {_ROLES.get(label): value for label, value in fields}
    timed = any(_DATE.search(value) and _CLOCK.search(value) for _, value in fields)
    if "from" in values and _role(fields) in ("from", "date", "subject", "sent"):
        addressed = _ADDRESS.search(values["from"])
        dated = _DATE.search(values.get("date", ""))
        titled = "subject" in values and (timed or ruled or addressed)
        if "sent" in values or titled or (addressed and (timed or dated)):
            return True
    addressed = _ADDRESS.search(fields[0][1])
    if ruled:
        return len(fields) >= 3 and bool(addressed or (timed and len(fields) >= 4))
    return bool(addressed) and timed and len(fields) >= 4


def _stamp_above(lines: list[str], at: int) -> int | None:
    """Lotus Notes and printed Gmail put the sender and the time, with no labels, above "To:"."""
    above = [up for up in range(at - 1, max(at - 9, -1), -1) if lines[up]]
    for up in above[:4]:
        line = lines[up]
        if len(line) < 150 and _DATE.search(line) and _CLOCK.search(line) and not _field(line):
            if _ADDRESS.search(line) and not line[0].isdigit():
                return up
            names = [each for each in above if up - 3 < each < up][:2]
            # "Sent by: …" may stand between the name and the time.
            for name in names[1:] if names and _field(lines[names[0]]) else names[:1]:
                is_name = _ADDRESS.search(lines[name]) or (name == up - 1 and line[0].isdigit())
                return name if is_name and not signatures.is_sentence(lines[name]) else up
            return up
    return None


def is_attribution(text: str) -> bool:
    """Whether a text that stands above a quotation says who wrote it."""
    wrote, date = _WROTE.search(text.lower()), _DATE.search(text)
    address = _BRACKETED_ADDRESS.search(text)
    if not (wrote or address or (date and ("@" in text or _CLOCK.search(text)))):
        return False
    if _small_words(text) > (7 if wrote and date else 4):
        return False
    return bool(address or date) or not re.match(r"(?:As|I|You|But|And) (?!wrote:)", text)


def _attribution(
    lines: list[str], reasons: Reasons, at: int, held: Container[int]
) -> tuple[int, int] | None:
    """Such as "On Monday, Ann wrote:", on one line or wrapped over three."""
    start = _attribution_start(lines, reasons, at)
    text = " ".join(lines[start : at + 1])
    if not is_attribution(text):
        return None
    below = [n for n in range(at + 1, min(at + 7, len(lines))) if lines[n]][:3]
    if not below or reasons[below[0]] or below[0] in held:
        return start, at + 1
    wrote, date, clock = _WROTE.search(text.lower()), _DATE.search(text), _CLOCK.search(text)
    mark = lines[below[0]][0]
    is_bracketed = mark in "[(<" and any(reasons[n] for n in below)
    is_cut = is_bracketed or (len(below) > 1 and len(lines[below[0]]) < 60 and reasons[below[1]])
    is_marked = mark in "|:│" or (mark in "%#}]»" and (date or lines[below[-1]][0] == mark))
    if wrote and (is_cut or is_marked):
        return start, at + 1
    # The quotation has no marks, so a mistake here would lose the sender's text.
    address = _BRACKETED_ADDRESS.search(text) or (wrote and _ADDRESS.search(text))
    opens = wrote and _OPENING.match(text)
    is_sure = (
        (address and (date or wrote))
        or (wrote and clock and (date or opens))
        or (opens and date and "you wrote" in text)
    )
    return (start, at + 1) if is_sure else None


def _attribution_start(lines: list[str], reasons: Reasons, last: int) -> int:
    """The line with its date, or with the name if the last line holds only an address or a verb."""
    if _OPENING.match(lines[last]):
        return last
    start = last
    for up in range(last - 1, max(last - 3, -1), -1):
        line = lines[up]
        if not line or reasons[up] or len(line) > _LONGEST_ATTRIBUTION or line.endswith(("?", "!")):
            break
        dated_below = _DATE.search(" ".join(lines[up + 1 : last + 1]))
        opens = _OPENING.match(line) and re.search(r"\d", line)
        if (opens or (_DATE.search(line) and not dated_below)) and _small_words(line) < 6:
            return up if not signatures.is_sentence(line) or _CLOCK.search(line) else start
        if _WROTE.search(line.lower()) and _BRACKETED_ADDRESS.search(line):
            return up
        is_rest = lines[start].startswith("<") or " " not in lines[start] or line.endswith("<")
        if is_rest and start == up + 1 and not line.endswith("."):
            start = up
    return start


def _small_words(text: str) -> int:
    """Words in lower case, of which a sentence has many and a name and date have few."""
    return sum(len(word) > 2 and word.isalpha() and word.islower() for word in text.split())


def header_values(lines: list[str], start: int) -> tuple[dict[str, str], int]:
    """The headers from `start` on, by their English names where those are known, and their end."""
    fields, end = _fields(lines, start)
    last = _field(lines[end - 1]) if fields else None
    if last and last[0] == fields[-1][0] and last[1]:  # the text may follow with no empty line
        fields[-1] = last
    values: dict[str, str] = {}
    for label, value in fields:
        role = _ROLES.get(label, "from" if not values and "@" in value else label)
        values.setdefault("date" if role == "sent" else role, value)
    return values, end


def printed_headers(text: str) -> tuple[str, dict[str, str], str] | None:
    """Of a printed e-mail: all down to the end of its headers, their values, and the rest."""
    if sum(text.count(mark, 0, 4000) for mark in ":：@") < 2:
        return None
    lines = text.split("\n", 2 * _LONGEST_BLOCK)
    stripped = [line[:2000].strip() for line in lines[: 2 * _LONGEST_BLOCK]]
    for at in [at for at, line in enumerate(stripped) if line][:10]:
        fields, end = _fields(stripped, at)
        stamp = _stamp_above(stripped, at) if _role(fields) == "to" else None
        sender = stamp is not None and re.match(r"(.*?<[^<>]+@[^<>]+>)(.*)", stripped[stamp])
        if sender or _are_headers(fields, ruled=False):
            values = header_values(stripped, at)[0]
            values |= {"from": sender[1], "date": sender[2].strip()} if sender else {}
            return "\n".join(lines[:end]), values, "\n".join(lines[end:])
        if signatures.is_sentence(stripped[at]) and stripped[at].endswith("."):
            break
    return None
