"""What a program wrote into the body of a mail: marks, encoded files, patches, meeting details.

Each is recognised by its layout, and is left out by itself, so that the text below it stays.
"""

import re
from urllib.parse import unquote

from authclust.core.document import Omission
from authclust.reading.ownwords.signatures import FIRST_PERSON, Reasons, is_sentence

_ENCODED, _PATCH, _MEETING = "encoded file", "patch", "meeting details"

_ARMOUR = re.compile(
    r"(?P<pgp>-----BEGIN PGP (?:SIGNATURE|PUBLIC KEY BLOCK)-----)|-----BEGIN (?!PGP)[A-Z\d ]+-----"
    r"|begin(?:-base64)? [0-7]{3,4} \S.*|=ybegin .*|\(This file must be converted with BinHex.*"
    r"|xbtoa5? .*Begin"
)
_ARMOUR_END = re.compile(r"-----END .*|end|====|=yend.*|xbtoa End.*")
_DATA = re.compile(r"[A-Za-z\d+/]{58,}={0,2}|M[ -`]{60,61}")
_PART_HEADER = re.compile(r"--\S{6,}|Content-[\w-]+: .*|\s+\w+=\S.*", re.IGNORECASE)

_HUNK = re.compile(r"@@ -\d+(?:,(\d{1,6}))? \+\d+(?:,(\d{1,6}))? @@|\*{15}(?: .*)?$")
_PATCH_HEADER = re.compile(
    r"(?:diff|index|Index:|RCS file:|retrieving revision|\+\+\+|---|\*\*\*|(?:new|deleted|old) "
    r"(?:file )?mode|similarity index|rename (?:from|to)|create mode|delete mode)\s.*|={20,}|---"
    r"| ?\S+(?: => \S+)? +\| +(?:\d+ ?[-+]*|Bin.*)| ?\d+ files? changed.*|[A-Z][\w-]+-by: .*>|"
)
_GIT_VERSION = re.compile(r"\d+\.\d+\.\d+\S*(?: \(.*\))?")

_JOIN_LINK = re.compile(
    r"://\S{0,60}?(?:\b(?:teams|zoom|meet|webex|lync|gotomeeting)\.|/meetup-join|/j/\d|/meet/|/join/)"
)
_MEETING_NUMBER = re.compile(
    r"(?=[^:：]*(?i:\bid\b|kennung|code|meeting|réunion|reuni|identif|идентиф|会议|會議))"
    r"[^\d:：]{2,50}[:：]\s*\d{3,4}(?:\s\d{3,4}){2,3}(?:\s\d{1,2})?#?"
)
_MEETING_PRODUCT = re.compile(r"Teams|Zoom|Webex|Skype.(?:Meeting|for)|Google Meet|GoTo ?Meeting")
_MEETING_RULE = re.compile(r"[_.]{20,}|[-─]{10,}|[-:~]{20,}|(?:\*~){5,}\*?|-- .{20,80} --")
_MEETING_LINES = 60

# What a mail program writes into the plain part in place of a link, picture or attachment.
MARKUP = re.compile(
    r"\[(?:cid|image|inline image)[: ][^\]\n]{0,200}\]|\[https?://\S{1,500}\.(?:png|jpe?g|gif)\]"
    r"|<(?:mailto|tel):[^<>\s]{1,300}>"
    r"|<(?<=[^\s<]<)(?:https?|file)://[^<>\s]{1,4000}>|<<(?: ?(?:File|OLE Object): ?)?"
    r"[^<>\n]{1,200}?\.\w{2,4} ?>>|<(?:image|PastedGraphic)[\w-]*\.\w{3,4}>|\ufffc"
    r"|\(See attached file:[^()]{1,200}\)|<Embedded [\w ()]{1,40}>"
    r"|\[\[alternative HTML version deleted\]\]"
)
_SCRUBBED_FIELD = re.compile(r"\w+ ?: |<?http")
_BY_PROGRAM = "added by the mail program"
_LINK_AGAIN = re.compile(r"(?<!\S)((?:https?://|www\.)\S{1,500}) <https?://[^<>\s]{1,4000}>")
_SAFE_LINK = re.compile(r"https://\w+\.safelinks\.protection\.outlook\.com/\?url=([^&\s]+)\S*")


def mark(body: str, lines: list[str], reasons: Reasons) -> None:
    """Fills in `reasons`. The tests on `body` only spare most mails the work."""
    if " next part -" in body or " scrubbed..." in body:
        _mark_scrubbed([line.strip() for line in lines], reasons)
    _mark_encoded(lines, reasons)
    if "\n@@ -" in body or "\n***************" in body:
        _mark_patches(lines, reasons)
    if "*~*~*~*~*" in body:  # Outlook puts an invitation's time and place above this
        rules = [at for at, line in enumerate(lines[:12]) if line.startswith("*~*~*~*~*")]
        if rules and ":" in body.lstrip()[:20] and not any(reasons[: rules[0]]):
            _fill(reasons, 0, rules[0] + 1, _MEETING)
    if "Teams" in body or "Zoom" in body or ("://" in body and _JOIN_LINK.search(body)):
        _mark_meetings(lines, reasons)


def without_markup(text: str, omitted: list[Omission]) -> str:
    if " <http" in text:
        text = _LINK_AGAIN.sub(r"\1", text)
    if found := MARKUP.findall(text):
        omitted.append(Omission(_BY_PROGRAM, "\n".join(found)))
        text = re.sub(r"\n{3,}", "\n\n", MARKUP.sub("", text)).strip()
    if ".safelinks." in text:
        text = _SAFE_LINK.sub(lambda link: unquote(link[1]), text)
    return text.rstrip().lstrip("\n")


def _mark_scrubbed(lines: list[str], reasons: Reasons) -> None:
    """Mailman's archives put a title, a sentence and some fields in place of an attachment."""
    for at, line in enumerate(lines):
        if line.endswith((" next part --------------", " scrubbed...")) and not reasons[at]:
            end = at + 1
            while line[0] != "-" and end < len(lines) and _SCRUBBED_FIELD.match(lines[end]):
                end += 1
            reasons[at:end] = [_BY_PROGRAM] * (end - at)


def _fill(reasons: Reasons, start: int, end: int, reason: str) -> None:
    reasons[start:end] = [reason] * (end - start)


def _mark_encoded(lines: list[str], reasons: Reasons) -> None:
    """A file between its first and last line, or lines of Base64 or uuencoding without those."""
    for at, line in enumerate(lines):
        if reasons[at] or len(line) < 11:
            continue
        if line[0] in "-b=(x" and (armour := _ARMOUR.fullmatch(line.rstrip())):
            end = _armour_end(lines, at)
            if any(lines[at + 1 : end]):
                _fill(reasons, at, end, "PGP signature or key" if armour["pgp"] else _ENCODED)
        elif len(line) >= 58 and (len(line) in (61, 62) or " " not in line):
            end = at
            while end < len(lines) and _DATA.fullmatch(lines[end]):
                end += 1
            if end - at > 1 and len(set(lines[at])) > 10:
                end += end < len(lines) and " " not in lines[end]
                start = at
                while start and (not lines[start - 1] or _PART_HEADER.fullmatch(lines[start - 1])):
                    start -= 1
                if "".join(lines[end : end + 2]).startswith("--") and lines[start:at] != [""]:
                    end += 1 if lines[end] else 2  # the boundary that closes a MIME part
                _fill(reasons, start, end, _ENCODED)


def _armour_end(lines: list[str], start: int) -> int:
    """After its last line. If that is missing, the data ends where a sentence follows it."""
    is_binhex = lines[start].startswith("(")
    for at in range(start + 1, len(lines)):
        line = lines[at].strip()
        if _ARMOUR_END.fullmatch(line) or (is_binhex and line[-1:] == ":" and len(line) != 64):
            return at + 1
        if not lines[at - 1].strip() and line.count(" ") > 2 and is_sentence(line):
            return at
    return len(lines)


def _mark_patches(lines: list[str], reasons: Reasons) -> None:
    """A hunk states its length. The headers and the list of files lie above the first."""
    for at, line in enumerate(lines):
        if reasons[at] or not (hunk := _HUNK.match(line)):
            continue
        start = at
        while start and not reasons[start - 1] and _PATCH_HEADER.fullmatch(lines[start - 1]):
            start -= 1
        is_unified = line.startswith("@")
        if not is_unified and not re.match(r"\*\*\* \d", "".join(lines[at + 1 : at + 2])):
            continue
        left, end = int(hunk[1] or 1) + int(hunk[2] or 1), at + 1
        while end < len(lines) and not _HUNK.match(lines[end]) and lines[end] != "-- ":
            first = lines[end][:1]
            if is_unified:
                # A mail program may have wrapped a line, or taken the space from its start.
                is_prose = first.isalpha() and not lines[end - 1].strip()
                if is_prose or (left <= 0 and first not in ("+", "-", "\\", " ")):
                    break
                left -= 1 if first in ("+", "-") else 2 if first in (" ", "") else 0
            elif first not in "-+!* ":
                break
            end += 1
        if lines[end : end + 1] == ["-- "] and _GIT_VERSION.fullmatch(
            "".join(lines[end + 1 :][:1])
        ):
            end += 2
        _fill(reasons, start, end, _PATCH)


def _mark_meetings(lines: list[str], reasons: Reasons) -> None:
    """A link or number for joining, with the labels and telephone numbers around it."""
    own = [at for at, line in enumerate(lines) if not reasons[at] and line.strip()]
    texts = [lines[at].strip() for at in own]
    seeds = [n for n, t in enumerate(texts) if _JOIN_LINK.search(t) or _MEETING_NUMBER.fullmatch(t)]
    for seed in seeds[:_MEETING_LINES]:
        if reasons[own[seed]]:
            continue
        above = range(seed - 1, max(seed - 10, -1), -1)
        start, top = _extent(texts, seed, above)
        end, bottom = _extent(texts, seed, range(seed + 1, min(seed + _MEETING_LINES, len(texts))))
        if top and len(texts[start]) > 60 and texts[start] in texts[end : seed + _MEETING_LINES]:
            end = texts.index(texts[start], end)  # the same rule closes it, whatever lies between
        block = texts[start : end + 1]
        has_number = any(map(_MEETING_NUMBER.fullmatch, block))
        has_link = any(map(_JOIN_LINK.search, block))
        is_named = any(_MEETING_PRODUCT.search(_JOIN_LINK.sub("", each)) for each in block)
        if has_number + has_link + is_named + (top or bottom) > (1 if has_number or top else 2):
            _fill(reasons, own[start], own[end] + 1, _MEETING)


def _extent(texts: list[str], seed: int, outwards: range) -> tuple[int, bool]:
    """The outermost line of a meeting's details in one direction, and whether it is a rule."""
    last, is_ruled, plain = seed, False, 0
    for at in outwards:
        text = texts[at]
        if _MEETING_RULE.fullmatch(text):
            last, is_ruled, plain = at, True, 0
            if outwards.step < 0 or len(text) > 60:  # Teams has a shorter rule inside
                break
        elif FIRST_PERSON.search(text) or text.endswith(",") or plain > 3:
            break
        elif re.search(r"://|^[^:：]{2,40}[:：]\s*\S|\d{3}.?\d{3}", text) or (
            _MEETING_PRODUCT.search(text) and not is_ruled
        ):
            last, plain = at, 0
        elif is_sentence(text) and (text[-1] in ".!" and len(text) > 30):
            break
        else:
            plain += 1
    return last, is_ruled
