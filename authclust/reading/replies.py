"""A message's own words: without the mail that it quotes, and without its signature."""

import re
from itertools import groupby

from authclust.core.document import Omission

_QUOTED = "quoted reply"
_SIGNATURE = "signature"

_QUOTE = re.compile(r" {0,3}>(?![._-]+<|:[(\[]|[<=])")  # but not >_< and its kin
_WROTE = re.compile(
    r"\b(?:wrote|writes|schreef|schrieb|a écrit|escribió|ha scritto|escreveu|skrev|napisał|έγραψε"
    r"|написал|пишет)|写道",
    re.IGNORECASE,
)
_WHO_OR_WHEN = re.compile(r"\w@\w|\d:\d\d|\b(?:19|20)\d\d\b|\d/\d\d?/\d")
_OPENING = re.compile(r"(?:On|Op|Am|Le|El|Il|Em|Den|Στις) ")
_EARLIER_MAIL = re.compile(
    r"-{2,} ?(?:original message|forwarded (?:message|by\b.*)|oorspronkelijk bericht|αρχικό μήνυμα"
    r"|ursprüngliche nachricht|message d'origine|mensaje original) ?-*|begin forwarded message:",
    re.IGNORECASE,
)
_FROM = re.compile(r"\*?(?:From|Van|Von|De|Da|Από|От) ?:")
_NEXT_HEADER = re.compile(
    r"\*?(?:Sent|Date|To|Subject|Verzonden|Datum|Aan|Gesendet|An|Envoyé|À|Enviado(?: el)?|Para"
    r"|Inviato|Στάλθηκε|Προς|Отправлено|Кому) ?:"
)
_RULE = re.compile(r"[-_=]{5,}")
_APPENDED = re.compile(
    r"sent from (?:my|mail for|yahoo|outlook) [\w ]{1,30}\.?$|get outlook for |-----begin pgp sig"
    r"|verzonden vanaf mijn |von meinem \w+ gesendet|envoyé de mon "
    r"|(?:confidentiality notice|disclaimer) ?:"
    r"|this (?:e-?mail|message) (?:and any|is intended|may contain|is confidential)",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:(?:best|kind|warm|with best) )?(?:regards|wishes)|best|cheers|(?:many )?thanks|thank you"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours|met vriendelijke groet(?:en)?|groet(?:en)?"
    r"|mit freundlichen grüßen|cordialement|saludos|με εκτίμηση|с уважением",
    re.IGNORECASE,
)
_SIGNATURE_LINES = 10


def own_words(body: str, omitted: list[Omission], *, keep_signatures: bool) -> str:
    lines = body.split("\n")
    reasons: list[str | None] = [_QUOTED if _QUOTE.match(line) else None for line in lines]
    _mark_earlier_mail(lines, reasons)
    _mark_attributions(lines, reasons)
    if not keep_signatures:
        _mark_signature(lines, reasons)
    kept = []
    for reason, group in groupby(zip(reasons, lines, strict=True), key=lambda pair: pair[0]):
        text = "\n".join(line for _, line in group).strip()
        if reason:
            omitted.append(Omission(reason, text))
        elif text:
            kept.append(text)
    return "\n\n".join(kept)


def _mark_earlier_mail(lines: list[str], reasons: list[str | None]) -> None:
    """Outlook marks no quoted line: all that follows its header block is someone else's."""
    for at, line in enumerate(lines):
        below = [each.strip() for each in lines[at + 1 : at + 5] if each.strip()]
        is_block = _FROM.match(line.strip()) and any(map(_NEXT_HEADER.match, below[:2]))
        if is_block or _EARLIER_MAIL.fullmatch(line.strip()):
            while at and (not lines[at - 1].strip() or _RULE.fullmatch(lines[at - 1].strip())):
                at -= 1
            reasons[at:] = [_QUOTED] * (len(lines) - at)
            return


def _mark_attributions(lines: list[str], reasons: list[str | None]) -> None:
    """Such as "On Monday, Ann wrote:", on one line or wrapped over two."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    for at, below in zip(filled, [*filled[1:], len(lines)], strict=False):
        line = lines[at].strip()
        if reasons[at] or not line.endswith((":", "：")) or len(line) > 300:
            continue
        above = lines[at - 1] if at and not _OPENING.match(line) else ""
        start = at - 1 if _OPENING.match(above) and _WHO_OR_WHEN.search(above) else at
        line = " ".join(lines[start : at + 1])
        wrote, dated = _WROTE.search(line), _WHO_OR_WHEN.search(line)
        if (below == len(lines) or reasons[below]) and (wrote or (dated and "@" in line)):
            reasons[start:below] = [_QUOTED] * (below - start)
        elif wrote and _OPENING.match(line) and re.search(r"\w@\w|\d:\d\d", line):
            # The quotation has no marks, so nothing shows where it ends.
            reasons[start:] = [_QUOTED] * (len(lines) - start)


def _mark_signature(lines: list[str], reasons: list[str | None]) -> None:
    own = [at for at, line in enumerate(lines) if not reasons[at] and line.strip()]
    start = next((at for at in own if lines[at] == "-- "), None)
    for position in range(max(len(own) - 2 * _SIGNATURE_LINES, 0), len(own)):
        if start is not None:
            break
        line, rest = lines[own[position]].strip(), [lines[at] for at in own[position + 1 :]]
        end = next((n for n, each in enumerate(rest) if _APPENDED.match(each.strip())), len(rest))
        if _APPENDED.match(line) or (line == "--" and _is_name_block(rest[:end])):
            start = own[position]
        elif position and _SIGN_OFF.fullmatch(line.rstrip(",.!")) and _is_name_block(rest[:end]):
            # How a writer signs off is style. The name and address below it are not.
            marked = any(each.strip() == "--" for each in rest)
            start = None if marked else own[position + 1]
    for at in range(len(lines) if start is None else start, len(lines)):
        reasons[at] = reasons[at] or _SIGNATURE


def _is_name_block(lines: list[str]) -> bool:
    def is_sentence(line: str) -> bool:
        words = line.split()
        lower = sum(word.isalpha() and word.islower() for word in words)
        return lower > 3 or (lower > 1 and line.rstrip().endswith((".", "?", "!")))

    if not 0 < len(lines) <= _SIGNATURE_LINES or any(map(is_sentence, lines)):
        return False
    return not lines[0].split()[-1].islower() or len(lines[0].split()) == 1
