"""What stands around a message and is the same in every one: signatures, notices and footers.

Each is left out by itself, and never takes the text below it along, which may be a postscript.
How a writer signs off is style, so the sign-off stays.
"""

import re
from functools import lru_cache
from itertools import groupby

Reasons = list[str | None]
"""For each line, why it is left out, or None if it is the sender's."""

SIGNATURE = "signature"
_NOTICE = "legal or security notice"
_FOOTER = "footer of a list or service"
_MOST_LINES = 12

OPENS, CLOSES = "\ufdd0", "\ufdd1"
"""Lines that stand for the start and end of the element that holds a signature in HTML."""

_POSTSCRIPT = re.compile(
    r"\(?(?:p\.? ?){1,3}s\d?\b|n\.?b\b|btw\b|υ\.?γ\b|p\.?d[.:]|(?:з\.?ы|п\.? ?с)\b|ui\.:|not:"
    r"|nachtrag\b|post.?scriptum|edit:|追伸|附言|又及|추신",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-_=*~—–]{2,}|—")
_CONTACT = re.compile(r"\w@\w+[.-]|www\.|https?://|(?<![\w.,])\+?\(?\d(?:[ ().-]{0,2}\d){6,14}\b")
FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ii]ch|[Jj]e|[Ii]k)\b")
_SIGN_OFF = re.compile(
    r"(?:\w+ ){0,2}(?:regards|wishes)|(?:all the )?best|cheers|(?:many )?thanks|thank you"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours|(?:met vriendelijke )?groet(?:en)?"
    r"|(?:\w+ ){0,2}(?:grüße|grüßen|gruß|hilsen|hälsningar)|cordialement|(?:un )?saludos?"
    r"|cordiali saluti|atenciosamente|pozdrawiam|με εκτίμηση|с уважением",
    re.IGNORECASE,
)

_SENT = (
    r"sent|get|envoyé|télécharger|obtenir|gesendet|enviado|obtener|obter|inviato|scarica|verzonden"
    r"|verstuurd|skicka[td]|sendt|wysłane|odesláno|lähetetty|trimis|отправлено|στάλθηκε|dikirim"
    r"|gönderildi|küldve|herunterladen|downloaden|发自|获取|送信|보냄"
)
_HAS_SENT = re.compile(rf"^\W*(?:{_SENT})(?![a-z])|(?:{_SENT})\W*$|^diese nachricht wurde", re.I)
_DEVICE = re.compile(
    r"iphone|ipad|android|outlook|blackberry|samsung|galaxy|huawei|xperia|smartphone|yahoo|aol"
    r"|proton ?mail|gmail|windows|mobile|tutanota|k-9|superhuman|mail\.ru"
)
_MY_DEVICE = re.compile(r"[Ss]ent from my (?:(?:cell ?)?phone|tablet|[A-Z][\w ]{1,30})\.?")

# A notice speaks of the message itself, and does so in several of these terms.
_ABOUT_ITSELF = re.compile(
    r"\b(?:this|ce|cet|diese[rs]?|dit|deze|este|esta|questo|questa|denne|detta) (?:\w+ )?"
    r"(?:e-?mail|mail|messag|communicat|transmi|courriel|nachricht|bericht|mensa|correo)"
    r"|\bthe information (?:contained|transmitted|in this)|\bexternal (?:e-?mail|sender)",
    re.IGNORECASE,
)
_NOTICE_TERMS = re.compile(
    r"confiden|vertraulich|vertrouwelijk|riservat|privileg|intended|recipient|addressee|destinat"
    r"|adressat|empfänger|geadresseerde|notify|in error|by mistake|erreur|irrtümlich|por error"
    r"|prohibi|interdit|untersagt|gestattet|unauthori|disclos|dissemina|liabilit|virus|delete|destroy"
    r"|löschen|vernichten|supprim|détruire|verwijder|elimin|originated|outside|extern|caution"
    r"|organi[sz]ation|sender|expéditeur|remitente|afzender|anhänge|pièces jointes|adjuntos|bijlage"
    r"|klick|klik|cliqu|haga clic"
    r"|click|attachments|phishing|suspicious|recogni[sz]e|scanned|believed to be|those of the"
)
_has_term = lru_cache(maxsize=1 << 16)(_NOTICE_TERMS.search)
_TAG = re.compile(
    r"\W*(?:(?:caution|warning)\W+)?external(?: e-?mail| sender| message)?\W*(?:use caution\W*)?"
    r"|(?:you don.t|some people who received this message don.t) often get email from .*"
    r"|\W*(?:please )?(?:consider|think (?:of|about)) the environment before printing.{0,30}",
    re.IGNORECASE,
)
_HEADING = re.compile(r"\W*(?:\w+ )?(?:disclaimer|notice)\W*", re.IGNORECASE)
_SERVICE = re.compile(
    r"mailing list$|/listinfo|unsubscribe|you are subscribed to|you receive all messages"
    r"|to view this discussion|yahoo! groups links|do you yahoo!\?|virus-free"
    r"|checked (?:for viruses )?by|no virus found|avast\.com|avg\.com",
    re.MULTILINE,
)


def mark(lines: list[str], reasons: Reasons, sender: str, *, keep: bool) -> None:
    """Fills in `reasons` for the lines that have none yet. With `keep`, signatures stay."""
    own = [at for at, line in enumerate(lines) if not reasons[at] and line.strip()]
    if not own:
        return
    if not keep:
        _mark_boxed(own[-30:], lines, reasons)
    paragraphs = _paragraphs(own, lines, reasons)
    _mark_banners(paragraphs, lines, reasons)
    _mark_footers(paragraphs, lines, reasons, keep=keep)
    if keep:
        return
    for paragraph in paragraphs[-_MOST_LINES:]:
        for at in paragraph if len(paragraph) < 3 else paragraph[-1:]:
            if not reasons[at] and _is_device_line(lines[at]):
                reasons[at] = SIGNATURE
    for at in own:
        if lines[at] in ("-- ", OPENS) and not reasons[at]:
            _mark_delimited(at, lines, reasons, is_first=at == own[0])
    own = [at for at in own if not reasons[at] and lines[at] not in (OPENS, CLOSES)]
    ends = range(len(own))[1:][-2 * _MOST_LINES :]
    postscripts = [n for n in ends if _POSTSCRIPT.match(lines[own[n]].lstrip())]
    for end in (len(own), *postscripts[:1]):
        for at in _name_block(own[:end], lines, sender):
            reasons[at] = SIGNATURE


def unmarked(text: str) -> str:
    """The text without the lines `OPENS` and `CLOSES`."""
    return text if text.isascii() else re.sub(f"[{OPENS}{CLOSES}]\n?", "", text)


def _paragraphs(own: list[int], lines: list[str], reasons: Reasons) -> list[list[int]]:
    """The numbers of the lines in each paragraph that is still the sender's. A rule starts one."""
    paragraphs: list[list[int]] = []
    above = -2
    for at in own:
        if not reasons[at]:
            if above != at - 1 or _RULE.fullmatch(lines[at].strip()):
                paragraphs.append([])
            paragraphs[-1].append(at)
            above = at
    return paragraphs


def _mark_boxed(own: list[int], lines: list[str], reasons: Reasons) -> None:
    """A last passage between two equal rules is a notice in any language, if it has an address."""
    if len(rule := lines[own[-1]].strip()) < 8 or not _RULE.fullmatch(rule):
        return
    top = next((at for at in own[-2::-1] if lines[at].strip() == rule), own[-1])
    text = " ".join(lines[top : own[-1]])
    is_addressed = _CONTACT.search(text) or _ABOUT_ITSELF.search(text)
    if is_addressed and not FIRST_PERSON.search(text) and not lines[top - 1].strip().endswith(":"):
        for at in range(top, own[-1] + 1):
            reasons[at] = reasons[at] or _NOTICE


def _mark_banners(paragraphs: list[list[int]], lines: list[str], reasons: Reasons) -> None:
    """What the recipient's gateway puts above the message."""
    for paragraph in paragraphs:
        text = " ".join(lines[at].strip() for at in paragraph)
        if not (_is_notice(text) or _TAG.fullmatch(text)):
            first = lines[paragraph[0]].strip()
            if _TAG.fullmatch(first) or _is_notice(first):
                reasons[paragraph[0]] = _NOTICE
            return
        for at in paragraph:
            reasons[at] = _NOTICE


def _mark_footers(
    paragraphs: list[list[int]], lines: list[str], reasons: Reasons, *, keep: bool
) -> None:
    """From the end upwards. A legal notice is a part of the signature, so `keep` keeps it."""
    reason, is_last = None, True
    for paragraph in reversed(paragraphs[1:][-_MOST_LINES:]):
        texts = [lines[at].strip() for at in paragraph]
        text, is_ruled = "\n".join(texts), _RULE.fullmatch(texts[0])
        is_service = (is_ruled or is_last) and _SERVICE.search(text.lower())
        if (
            is_service
            and not FIRST_PERSON.search(text)
            and (is_ruled or (_CONTACT.search(text) and text[-1] != "?"))
        ):
            reason = _FOOTER
        elif _is_notice(text) or _TAG.fullmatch(text):
            reason = None if keep else _NOTICE
            # Some programs leave no empty line between the sender's text and the notice.
            start = next(
                (
                    n
                    for n, each in enumerate(texts)
                    if _NOTICE_TERMS.search(each.lower()) or _ABOUT_ITSELF.search(each)
                ),
                0,
            )
            paragraph = paragraph if is_ruled else paragraph[start:]
        elif not (reason and len(texts) == 1 and (is_ruled or _HEADING.fullmatch(text))):
            reason, is_last = None, is_last and bool(_POSTSCRIPT.match(text))
        for at in paragraph:
            reasons[at] = reasons[at] or reason


def _is_notice(text: str) -> bool:
    if len(text) < 40 or "I " in text[:2] or " I " in text:
        return False
    words = text[:5000].lower().split()
    if not any(map(_has_term, words)):  # which is much quicker than a search of the text
        return False
    text = " ".join(text[:5000].split())
    terms = len(set(_NOTICE_TERMS.findall(text.lower())))
    if terms < max(3, len(text) / 400) or FIRST_PERSON.search(text):
        return False
    return terms >= 5 or bool(_ABOUT_ITSELF.search(text))


def _is_device_line(line: str) -> bool:
    """Such as "Sent from my iPhone": a few words, with a word for sending and a product's name."""
    if len(line) > 300 or not ("ent from my" in line or _DEVICE.search(line.lower())):
        return False
    line = re.sub(r"\s*[<(]https?://\S*", "", line).strip()
    if _MY_DEVICE.fullmatch(line):
        return True
    if not (_DEVICE.search(line.lower()) and _HAS_SENT.search(line)) or line.endswith(("?", "!")):
        return False
    if line.lower().startswith("get "):
        return line.startswith("Get Outlook for")
    is_own = re.match(r"(?i)sent (?!from|with|via|using|on)|.* (?:was|were|I|you) sent", line)
    return len(line.split()) <= 12 and not is_own and not re.search(r"\b(?:I|so|but|is)\b", line)


def _mark_delimited(start: int, lines: list[str], reasons: Reasons, *, is_first: bool) -> None:
    """Below the standard `-- ` line, up to a quotation, a postscript or a paragraph of prose.

    People also type into the element that holds their signature, even the whole mail.
    """
    is_element = lines[start] == OPENS
    reasons[start] = SIGNATURE
    rest = range(start + 1, len(lines))
    groups = (list(g) for filled, g in groupby(rest, lambda at: bool(lines[at].strip())) if filled)
    for number, paragraph in enumerate(groups):
        text = unmarked(" ".join(lines[at].strip() for at in paragraph)).strip()
        is_prose = len(text.split()) >= 8 and is_sentence(text) and text[0] not in "\"“'«"
        is_apart = number or len(paragraph) > _MOST_LINES or (is_element and is_first)
        if is_prose and is_apart and not _CONTACT.search(text):
            return
        for at in paragraph:
            line = lines[at].strip()
            if reasons[at] not in (None, SIGNATURE) or _POSTSCRIPT.match(line) or line == CLOSES:
                return
            if is_element and FIRST_PERSON.search(line) and is_sentence(line):
                return
            reasons[at] = SIGNATURE


def _name_block(own: list[int], lines: list[str], sender: str) -> list[int]:
    """The last lines, if they are no sentences and start with a name where a name would stand."""
    first = len(own)
    while first > max(len(own) - _MOST_LINES, 1) and not is_sentence(lines[own[first - 1]]):
        first -= 1
    if first == len(own):
        return []
    names = set(re.findall(r"[^\W\d_]{2,}", sender.lower().rpartition("@")[0] or sender.lower()))
    last_contact = max((at for at in own[first:] if _CONTACT.search(lines[at])), default=-1)
    for position in range(first, len(own)):
        at = own[position]
        line, above = lines[at].strip(" \t*_"), lines[own[position - 1]].strip()
        rest = [lines[each].strip() for each in own[position + 1 :]]
        has_contact = last_contact > at and not any(r.endswith(":") for r in rest)
        if above.endswith(":"):  # the writer is giving somebody's address, or a list
            return []
        if _RULE.fullmatch(lines[at].strip()):
            if (
                rest
                and (lines[at].strip() == "--" or has_contact or _is_name(rest[0]))
                and not _is_remark(rest[0])
            ):
                return own[position:]
            continue
        if _SIGN_OFF.fullmatch(line.rstrip(",.!")) or line.endswith(","):
            continue
        signs_off = position > 1 and _SIGN_OFF.fullmatch(re.sub(r"\W+$", "", above))
        if signs_off and not _is_remark(line):
            return own[position:]
        if _is_name(line):
            is_senders = set(re.findall(r"[^\W\d_]{2,}", re.split("[,|]", line)[0].lower()))
            closes = position > 1 and above.endswith(",") and len(above.split()) <= 5
            is_heading = line.isupper() and " " not in line
            stands_apart = not is_heading and not (lines[at - 1].strip() and above[-1].isalnum())
            if (
                closes
                or (has_contact and stands_apart)
                or (rest and is_senders and is_senders <= names)
            ):
                return own[position:]
    return []


def _is_name(line: str) -> bool:
    words = re.split("[,|]| - ", line)[0].strip(" *_-").split()
    return (
        0 < len(words) <= 5
        and not words[0][0].islower()
        and not words[-1][0].islower()
        and all(re.fullmatch(r"[^\W\d_](?:[^\W\d_]|[.'’-])*", word) for word in words)
        and not (line.endswith(".") and len(words) == 1)
    )


def _is_remark(line: str) -> bool:
    """Such as "See you soon", where a name could have stood."""
    words = line.split()
    return len(words) > 1 and words[-1].islower() and not _CONTACT.search(line)


def is_sentence(line: str) -> bool:
    words = line.split()
    lower = 0
    for word in words:
        lower += word.islower() and word.strip(",.?!").isalpha()
        if lower > 3:
            return True
    ends = line.rstrip().endswith((".", "?", "!", "。", "？", "！"))
    # Scripts with no capitals are told by their length and their full stop.
    caseless = line.lower() == line.upper() and sum(map(str.isalpha, line)) > (3 if ends else 30)
    return (lower > 0 and ends) or caseless or (ends and line.isupper() and len(words) > 3)
