"""A message's own words: without the mail that it quotes, and without its signature.

Mail programs introduce a quotation with a block of headers or with a line such as "On Monday,
Ann wrote:". Both are recognised by what they hold (an address, a date, a time) and by what
follows them, so they are found in any language. Known words only settle the cases that lack those.
"""

import re
from itertools import groupby
from urllib.parse import unquote

from authclust.core.document import Omission
from authclust.reading.ownwords import signatures
from authclust.reading.source import ReadOptions

QUOTED = "quoted reply"
Reasons = list[str | None]
"""For each line, why it is left out, or None if it is the sender's."""

_QUOTE = re.compile(r"[ \t]{0,3}>(?![._-]+<|:[(\[]|[<=])")  # but not >_< and its kin
_ADDRESS = re.compile(r"[\w\"']@\w|\w/\w[\w&]*/\w+\b(?<!\d)")  # Lotus Notes has Ann Lee/HOU/ECT
_BRACKETED_ADDRESS = re.compile(r"[<(\[] ?(?:mailto:)?[^\s<>@]+(?:@| at )[\w-]+\.")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<!\d)\d\d?([./-])\d\d?\1\d\d")
_CLOCK = re.compile(r"(?<![\d.])\d\d?[:.h]\d\d(?!\d|\.\d{4})")
_RULE = re.compile(r"[-_=—]{5,}")
_TITLE = re.compile(r"[-_=]{2,} ?(\w.{0,200}?) ?[-_=]{2,}")

_WROTE = re.compile(
    r"\b(?:wrote|writes|said)\W*$|\b(?:schreef|schrieb|a écrit|escribió|va escriure|ha scritto"
    r"|escreveu|skrev|kirjoitti|napisał|napsal|írta|a scris|yazdı|έγραψε|написал|пишет|menulis"
    r"|đã viết)|^(?:quoting|citando|zitat von|selon) |写道|寫道|작성|书き|書き|كتب|כתב",
    re.IGNORECASE,
)
_OPENING = re.compile(r"\W*(?:On|Op|Am|Le|El|Il|Em|Den|Στις|W dniu|Dnia|In data) ")
_EARLIER_MAIL = re.compile(
    r"\W*(?:original (?:message|appointment)|forwarded (?:message|by\b.*)|begin forwarded message"
    r"|reply message|(?:oorspronkelijk|doorgestuurd) bericht|αρχικό μήνυμα|исходное сообщение"
    r"|(?:ursprüngliche|weitergeleitete) nachricht|message (?:d'origine|transféré)"
    r"|mensa(?:je|gem) original|messaggio originale|原始邮件)(?: ?-{2,}|:)?",
    re.IGNORECASE,
)
_FIELD = re.compile(r"\*{0,2}([^\W\d_][^\d:：@,.!?*]{0,22}?)\*{0,2}\s?[:：](?!//)\*{0,2}\s*(.*)")
_LABELS = {
    "from": "from van von de da fra från od από от 发件人 差出人",
    "sent": "sent verzonden gesendet envoyé enviado enviada inviato sendt skickat "
    "στάλθηκε отправлено",
    "date": "date datum fecha data",
    "to": "to aan an à a para til till προς кому",
    "subject": "subject onderwerp betreff objet asunto assunto oggetto emne ämne θέμα тема",
    "cc": "cc",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}
_LONGEST_BLOCK = 30
_LONGEST_ATTRIBUTION = 400

# What a mail program writes into the plain part in place of a link, picture or attachment.
_MARKUP = re.compile(
    r"\[(?:cid|image|inline image)[: ][^\]\n]{0,200}\]|\[https?://\S{1,500}\.(?:png|jpe?g|gif)\]"
    r"|<(?:mailto|tel):[^<>\s]{1,300}>"
    r"|(?<=[^\s<])<(?:https?|file)://[^<>\s]{1,4000}>|(?:<< ?(?:File|OLE Object): ?|<<)"
    r"[^<>\n]{1,200}?\.\w{2,4} ?>>|<(?:image|PastedGraphic)[\w-]*\.\w{3,4}>|\ufffc"
    r"|\(See attached file:[^()]{1,200}\)|<Embedded [\w ()]{1,40}>"
    r"|^-+ next part -+\n.* (?:was|were) scrubbed\.\.\.(?:\n(?:\w+: .*|<http.*))*"
    r"|^\s{0,9}\[\[alternative HTML version deleted\]\]",
    re.MULTILINE,
)
_LINK_AGAIN = re.compile(r"(?<!\S)((?:https?://|www\.)\S{1,500}) <https?://[^<>\s]{1,4000}>")
_SAFE_LINK = re.compile(r"https://\w+\.safelinks\.protection\.outlook\.com/\?url=([^&\s]+)\S*")
_SIGNED = re.compile(r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:\w+: .*\n)*", re.MULTILINE)
_ARMOUR = re.compile(
    r"^-----BEGIN PGP (?:SIGNATURE|PUBLIC KEY BLOCK)-----$(?:\n(?!-----END).*)*(?:\n-----END.*)?",
    re.MULTILINE,
)


def own_words(body: str, omitted: list[Omission], options: ReadOptions, sender: str = "") -> str:
    """The lines of `body` that its sender wrote. The others are added to `omitted`."""
    if options.verbatim:
        return body
    lines = _without_pgp(body, omitted).split("\n")
    stripped = [line.strip() for line in lines]
    reasons: Reasons = [QUOTED if _QUOTE.match(line) else None for line in lines]
    _mark_overflow(stripped, reasons)
    _mark_earlier_mail(stripped, reasons)
    _mark_attributions(stripped, reasons)
    for at, line in enumerate(lines):  # GroupWise: >>> Ann <ann@example.org> 3/11/24 9:02 AM >>>
        if re.fullmatch(r">>> .*\d:\d\d.* >>>", line.strip()):
            _mark_from(at, at + 1, stripped, reasons)
            break
    signatures.mark(lines, reasons, sender, keep=options.keep_signatures)
    kept = []
    for reason, group in groupby(zip(reasons, lines, strict=True), key=lambda pair: pair[0]):
        text = "\n".join(line for _, line in group).strip()
        if reason:
            omitted.append(Omission(reason, text))
        elif text := _without_markup(text, omitted):
            kept.append(text)
    return "\n\n".join(kept)


def _without_pgp(body: str, omitted: list[Omission]) -> str:
    if _SIGNED.search(body):
        body = re.sub(r"(?m)^- (?=-|From )", "", _SIGNED.sub("", body))
    omitted += [Omission("PGP signature or key", block) for block in _ARMOUR.findall(body)]
    return _ARMOUR.sub("", body)


def _without_markup(text: str, omitted: list[Omission]) -> str:
    text = _LINK_AGAIN.sub(r"\1", text)
    if found := _MARKUP.findall(text):
        omitted.append(Omission("added by the mail program", "\n".join(found)))
        text = re.sub(r"\n{3,}", "\n\n", _MARKUP.sub("", text))
    return _SAFE_LINK.sub(lambda link: unquote(link[1]), text).strip()


def _mark_from(start: int, end: int, lines: list[str], reasons: Reasons) -> bool:
    """Marks what introduces a quotation, and all below it unless the quotation has marks.

    Returns whether it marked to the end.
    """
    below = next((at for at in range(end, len(lines)) if lines[at]), len(lines))
    stop = below if below < len(lines) and reasons[below] else len(lines)
    reasons[start:stop] = [QUOTED] * (stop - start)
    return stop == len(lines)


def _mark_overflow(lines: list[str], reasons: Reasons) -> None:
    """A quoted line that was wrapped again leaves its last words on a line with no mark."""
    for at in range(1, len(lines) - 1):
        above, words = lines[at - 1], lines[at].split()
        if words and len(words) <= 4 and not reasons[at] and reasons[at - 1] and reasons[at + 1]:
            is_full = len(above) + len(words[0]) >= 70 and not above.endswith((".", "?", "!"))
            reasons[at] = QUOTED if is_full else None


def _mark_earlier_mail(lines: list[str], reasons: Reasons) -> None:
    """Outlook and its kin put a rule or a title, and then the earlier mail's headers."""
    for at, line in enumerate(lines):
        if reasons[at] or not line or len(line) > _LONGEST_ATTRIBUTION:
            continue
        is_title = (
            _EARLIER_MAIL.fullmatch(line) and not line[0].isalpha()
        ) or line.lower() == "begin forwarded message:"
        above = next((up for up in range(at - 1, max(at - 4, -1), -1) if lines[up]), None)
        ruled = above is not None and bool(
            _RULE.fullmatch(lines[above]) or _TITLE.fullmatch(lines[above])
        )
        start, end = above if ruled and above is not None else at, at + 1
        if is_title:
            first = next((n for n in range(end, min(end + 3, len(lines))) if lines[n]), at)
            end = max(end, _fields(lines, first)[1] if _FIELD.match(lines[first]) else end)
        else:
            fields, end = _fields(lines, at)
            stamp = _stamp_above(lines, at) if _role(fields) == "to" else None
            if stamp is not None and any(_ROLES.get(label) == "subject" for label, _ in fields):
                start = stamp
            elif not _are_headers(fields, ruled=ruled):
                continue
        if _mark_from(start, end, lines, reasons):
            return


def _role(fields: list[tuple[str, str]]) -> str | None:
    return _ROLES.get(fields[0][0]) if fields else None


def _fields(lines: list[str], start: int) -> tuple[list[tuple[str, str]], int]:
    """The "Label: value" lines from `start` on, and where they end. A value may be wrapped."""
    fields: list[tuple[str, str]] = []
    end = start
    for at in range(start, min(start + _LONGEST_BLOCK, len(lines))):
        field = _FIELD.match(lines[at])
        label = field[1].lower().split()[0] if field and len(field[1].split()) <= 3 else None
        # After an empty line, only a label that is known to be a header's continues the block.
        if field and label and (at == start or lines[at - 1] or label in _ROLES):
            if label in dict(fields):
                break
            fields.append((label, field[2]))
            end = at + 1
        elif not fields or at - end > 1 + 3 * bool(re.search("[@;]", lines[at])):
            break
        elif lines[at] and lines[at - 1]:
            fields[-1] = fields[-1][0], f"{fields[-1][1]} {lines[at]}"
    return fields, end


def _are_headers(fields: list[tuple[str, str]], *, ruled: bool) -> bool:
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
    above = [up for up in range(at - 1, max(at - 7, -1), -1) if lines[up]][:3]
    for up in above:
        line = lines[up]
        if (
            len(line) < 150
            and _DATE.search(line)
            and _CLOCK.search(line)
            and not _FIELD.match(line)
        ):
            name = lines[up - 1] if up and line[0].isdigit() else ""
            return up - 1 if name and not signatures.is_sentence(name) else up
    return None


def _mark_attributions(lines: list[str], reasons: Reasons) -> None:
    """Such as "On Monday, Ann wrote:", on one line or wrapped over three."""
    filled = [at for at, line in enumerate(lines) if line]
    for at, below in zip(filled, [*filled[1:], len(lines)], strict=False):
        line = lines[at]
        ends = line.endswith((":", "：", "--")) or line.rstrip(".").endswith("wrote")
        if reasons[at] or not ends or len(line) > _LONGEST_ATTRIBUTION:
            continue
        start = _attribution_start(lines, reasons, at)
        text = " ".join(lines[start : at + 1])
        wrote, date, clock = _WROTE.search(text), _DATE.search(text), _CLOCK.search(text)
        if _small_words(text) > (7 if wrote and date else 4):
            continue
        address = _BRACKETED_ADDRESS.search(text) or (wrote and _ADDRESS.search(text))
        if below == len(lines) or reasons[below]:
            is_attribution = bool(wrote or address or (date and (clock or "@" in text)))
            is_attribution &= bool(address or date) or not re.match(r"(?:As|I|You|But|And) ", text)
        else:  # the quotation has no marks, so a mistake here would lose the sender's text
            opens = wrote and _OPENING.match(text)
            is_attribution = bool(
                (address and (date or wrote))
                or (wrote and clock and (date or opens))
                or (opens and date and "you wrote" in text)
            )
        if is_attribution and _mark_from(start, at + 1, lines, reasons):
            return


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
        is_rest = lines[start].startswith("<") or " " not in lines[start] or line.endswith("<")
        if is_rest and start == up + 1 and not line.endswith("."):
            start = up
    return start


def _small_words(text: str) -> int:
    """Words in lower case, of which a sentence has many and a name and date have few."""
    return sum(len(word) > 2 and word.isalpha() and word.islower() for word in text.split())


def printed_headers(text: str) -> tuple[str, dict[str, str], str] | None:
    """Of a printed e-mail: all down to the end of its headers, their values, and the rest."""
    lines = text.split("\n")
    stripped = [line.strip() for line in lines[: 2 * _LONGEST_BLOCK]]
    for at, line in enumerate(stripped[:10]):
        fields, end = _fields(stripped, at)
        stamp = _stamp_above(stripped, at) if _role(fields) == "to" else None
        is_gmail = stamp is not None and _BRACKETED_ADDRESS.search(stripped[stamp])
        if is_gmail or _are_headers(fields, ruled=False):
            values = {
                _ROLES[field[1].lower()]: field[2]
                for field in map(_FIELD.match, stripped[at:end])
                if field and _ROLES.get(field[1].lower()) in ("from", "to", "subject")
            }
            return "\n".join(lines[:end]), values, "\n".join(lines[end:])
        if signatures.is_sentence(line) and line.endswith("."):
            break
    return None
