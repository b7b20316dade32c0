"""Outlook's .msg files and .pst stores. Each item is made into a MIME message and read as one.

Both hold an item as numbered MAPI properties, which [MS-OXPROPS] lists.
"""

import datetime
import email.parser
import email.utils
import locale
import struct
from collections.abc import Iterator
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from typing import Any

from authclust.core.document import Refusal
from authclust.core.errors import AuthclustError
from authclust.reading import decoding, formats, former, limits
from authclust.reading.mail import identity, message, mime
from authclust.reading.prose import rtf
from authclust.reading.source import Results, Source, cause, missing_extra

_CLASS, _SUBJECT, _SENT, _HEADERS = 0x1A, 0x37, 0x39, 0x7D
_BODY, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_AS_HEADERS = {
    "To": 0xE04,
    "Cc": 0xE03,
    "Message-ID": 0x1035,
    "References": 0x1039,
    "In-Reply-To": 0x1042,
}
# The name, the address, the SMTP address and the search key of each person on an item.
_SENDER, _REPRESENTED = (0xC1A, 0xC1F, 0x5D01, 0xC1D), (0x42, 0x65, 0x5D02, 0x3B)
_CREATOR, _MODIFIER = (0x3FF8, 0x4023, 0x5D0A, 0), (0x3FFA, 0, 0x5D0B, 0)
_RECEIVER, _RECIPIENT = (0x40, 0x76, 0x5D07, 0x51), (0x3001, 0x3003, 0x39FE, 0x300B)
_DATA, _FILE_NAME, _MIME_TYPE, _CONTENT_ID = 0x3701, 0x3707, 0x370E, 0x3712
_CODE_PAGE, _INTERNET_CODE_PAGE, _LOCALE = 0x3FFD, 0x3FDE, 0x3FF1
_INTEGER, _TEXT_IN_BYTES, _TEXT, _TIME, _BINARY = 0x3, 0x1E, 0x1F, 0x40, 0x102

_WRITTEN = ("ipm.note", "ipm.post")
_BY_PROGRAM = ("ipm.note.rules", "ipm.note.storagequota", "report.", "ipm.outlook.recall")
# Each code page of Windows, with the Internet's for the same script and the locales that use it.
_WINDOWS_PAGES = {
    1250: "28592 cs hr hu pl ro sk sl sq",
    1251: "20866 21866 28595 be bg mk ru uk",
    1252: "20127 28591 28605 ca da de en es fi fr is it nb nl nn pt sv",
    1253: "28597 el",
    1254: "28599 tr",
    1255: "28598 38598 he",
    1256: "28596 ar fa ur",
    1257: "28594 28603 et lt lv",
    874: "th",
    932: "50220 50221 50222 51932 ja",
    936: "52936 54936 zh_CN",
    949: "50225 51949 ko",
    950: "zh_TW zh_HK",
}
_WINDOWS_PAGE = {
    key: page for page, keys in _WINDOWS_PAGES.items() for key in (str(page), *keys.split())
}
_LABELS = {65001: "utf-8", 20866: "koi8-r", 21866: "koi8-u", 51932: "euc-jp", 54936: "gb18030"}
_LABELS |= {28590 + part: f"iso-8859-{part}" for part in range(1, 16)}
_LABELS |= dict.fromkeys((50220, 50221, 50222), "iso-2022-jp")

Raw = dict[tuple[int, int], bytes]
"""The bytes of each property, by its number and type."""


class _Item:
    """A message, or one of its recipients or attachments, which take the message's code page."""

    def __init__(self, raw: Raw, source: Source, outer: "_Item | None" = None) -> None:
        self.raw, self._source = raw, source
        self._charset: str | None = outer._charset if outer else self._own_charset()

    def number(self, key: int, kind: int = _INTEGER) -> int:
        return int.from_bytes(self.raw.get((key, kind), b"")[: 8 if kind == _TIME else 4], "little")

    def text(self, key: int) -> str:
        if (key, _TEXT) in self.raw:
            return self.raw[key, _TEXT].decode("utf-16-le", "replace").rstrip("\0")
        data = self.raw.get((key, _TEXT_IN_BYTES), b"").rstrip(b"\0")
        return mime.decoded(data, self._charset, self._source)

    def html(self) -> str:
        """Only this is kept in the code page in which the mail travelled."""
        page = self.number(_INTERNET_CODE_PAGE)
        data = self.raw.get((_HTML, _BINARY), b"").rstrip(b"\0")
        charset = _LABELS.get(page, f"cp{page}")
        return mime.decoded(data, charset, self._source) or self.text(_HTML)

    def _own_charset(self) -> str | None:
        place = locale.windows_locale.get(self.number(_LOCALE), "")
        hints = (str(self.number(_INTERNET_CODE_PAGE)), place, place[:2])
        hinted = (_WINDOWS_PAGE[hint] for hint in hints if hint in _WINDOWS_PAGE)
        if page := _WINDOWS_PAGE.get(str(self.number(_CODE_PAGE))) or next(hinted, 0):
            return f"cp{page}"
        # A name or a subject alone is too short to detect from.
        texts = [
            data.rstrip(b"\0") for (_, kind), data in self.raw.items() if kind == _TEXT_IN_BYTES
        ]
        return decoding.detect(b"\n".join(texts), self._source.options.encoding) if texts else None


def read_msg(source: Source) -> Results:
    import olefile

    if not source.head.startswith(formats.COMPOUND_FILE):
        raise AuthclustError("it is damaged, or not an Outlook message")
    storages: dict[str, Raw] = {"": {}}
    with olefile.OleFileIO(source.open().read()) as file:
        for *folders, name in file.listdir():
            if len(folders) > 1:  # an attached item
                continue
            raw, data = (
                storages.setdefault("".join(folders), {}),
                file.openstream([*folders, name]).read(),
            )
            if name.startswith("__substg1.0_") and len(name) == 20:
                raw[int(name[12:16], 16), int(name[16:], 16)] = data
            elif name == "__properties_version1.0" and not folders:
                for type_, key, value in struct.iter_unpack(
                    "<HH4x8s", data[32 : len(data) // 16 * 16]
                ):
                    if type_ in (_INTEGER, _TIME):
                        raw[key, type_] = value
    recipients, files = (
        [raw for name, raw in sorted(storages.items()) if name.startswith(start)]
        for start in ("__recip", "__attach")
    )
    yield from _documents(source, storages[""], recipients, files, "")


def read_pst(source: Source) -> Results:
    try:
        import pypff
    except ImportError:
        raise missing_extra("pst", "Outlook's .pst and .ost") from None
    store = pypff.file()
    store.open_file_object(source.open())
    try:
        for place, folder, number in _places(store.root_folder, "", 0):
            try:
                yield from _stored_item(source, folder.get_sub_message(number), place)
            except Exception as error:  # one damaged message must not stop the rest
                yield Refusal(source.at(place), cause(error))
    finally:
        store.close()


def _places(folder: Any, path: str, depth: int) -> Iterator[tuple[str, Any, int]]:
    limits.require(depth, limits.NESTING, "its folders are {} deep", "export them one by one")
    for number in range(folder.number_of_sub_messages):
        yield f"{path}message {number + 1}", folder, number
    for inner in folder.sub_folders:
        yield from _places(inner, f"{path}{inner.name}/", depth + 1)


def _stored_item(source: Source, item: Any, place: str) -> Results:
    def raw(records: Any) -> Raw:
        return {
            (entry.entry_type, entry.value_type): entry.data or b""
            for entry in records.entries
            if entry.entry_type != _DATA
        }

    own = raw(item.get_record_set(0))
    if not (_Item(own, source).text(_CLASS) or "IPM.Note").lower().startswith(_WRITTEN):
        yield source.skip("an appointment, contact or task", place)
        return
    recipients = list(map(raw, item.recipients.record_sets)) if item.recipients else []
    files = [
        raw(each.get_record_set(0)) | {(_DATA, _BINARY): _content(each, source)}
        for each in item.attachments
    ]
    yield from _documents(source, own, recipients, files, place)


def _content(attachment: Any, source: Source) -> bytes:
    try:
        size = attachment.size if source.options.attachments else 0
    except OSError:  # an attached item or a link, which has no bytes of its own
        return b""
    return bytes(attachment.read_buffer(size)) if 0 < size <= limits.MESSAGE_BYTES else b""


def _documents(
    source: Source, raw: Raw, recipients: list[Raw], files: list[Raw], place: str
) -> Results:
    item = _Item(raw, source)
    mail = _as_mime(item, [_Item(each, source, item) for each in files])
    name = identity.id_of(mail, mime.headers_of(mail, source), source) if place else ""
    if "@" not in mail.get("From", ""):
        people = [(item, keys) for keys in (_SENDER, _REPRESENTED, _CREATOR, _MODIFIER, _RECEIVER)]
        people += [(_Item(each, source, item), _RECIPIENT) for each in recipients]
        if sender := _sender(people):
            former.note_sender(source, place, mail.get("From", ""))
            del mail["From"]
            mail["From"] = sender
    kind = item.text(_CLASS).lower()
    if kind.startswith((*_BY_PROGRAM, "ipm.schedule.meeting.canceled")):
        del mail["Auto-Submitted"]
        mail["Auto-Submitted"] = "auto-replied" if ".rules" in kind else "auto-generated"
    yield from message.documents(source, mail, place, name)


def _sender(people: list[tuple[_Item, tuple[int, int, int, int]]]) -> str:
    """Exchange knows a colleague by an X.500 name. Another role of theirs may give the address."""
    known = []
    for item, (*keys, search) in people:
        searched = item.raw.get((search, _BINARY), b"").decode("ascii", "ignore").rstrip("\0")
        known.append([*map(item.text, keys), searched.removeprefix("SMTP:")])
    name, address = (known[0] if any(known[0]) else known[1])[:2]
    for at, (other_name, other, *rest) in enumerate(known):
        is_same = (address and other.lower() == address.lower()) or (name and other_name == name)
        is_same = is_same or (at < 2 and not (other or other_name))
        found = [each for each in (other, *rest) if "@" in each and "/" not in each]
        if is_same and found:
            return f"{name} <{found[0]}>".strip()
    return ""


def _as_mime(item: _Item, files: list[_Item]) -> Message:
    """A message that was sent, not received, has no Internet headers, only properties."""
    from compressed_rtf import decompress

    # Exchange puts a line of its own above the headers.
    head = item.text(_HEADERS).removeprefix("Microsoft Mail Internet Headers Version 2.0").lstrip()
    mail = MIMEMultipart()
    for header, value in email.parser.HeaderParser().parsestr(head).items():
        if not header.lower().startswith(("content-", "mime-")):
            mail[header] = " ".join(str(value).split())
    name, address = item.text(_SENDER[0]), item.text(_SENDER[2]) or item.text(_SENDER[1])
    if address and "@" not in mail.get("From", ""):
        del mail["From"]
    subject, ticks = item.text(_SUBJECT), item.number(_SENT, _TIME)
    sent = datetime.datetime(1601, 1, 1, tzinfo=datetime.UTC) + datetime.timedelta(
        seconds=ticks // 10**7
    )
    headers = {header: item.text(key) for header, key in _AS_HEADERS.items()} | {
        "From": f"{name} <{address}>" if address else name,
        "Subject": subject[2 * subject.startswith("\x01") :],
        "Date": email.utils.format_datetime(sent) if ticks else "",
    }
    for header, value in headers.items():
        if value and not mail[header]:
            del mail[header]
            mail[header] = " ".join(value.split())
    plain, packed = item.text(_BODY), item.raw.get((_RTF, _BINARY))
    html = "" if plain else item.html()
    if packed and not (plain or html):
        plain = rtf.text_of(decompress(packed), [])
    mail.attach(MIMEText(html or plain, "html" if html else "plain", "utf-8"))
    for file in files:
        part = MIMEApplication(file.raw.get((_DATA, _BINARY), b""))
        is_inline = file.text(_CONTENT_ID) and file.text(_MIME_TYPE).startswith("image/")
        if is_inline:
            part.set_type("image/unknown")
        disposition = "inline" if is_inline else "attachment"
        part.add_header(
            "Content-Disposition", disposition, filename=file.text(_FILE_NAME) or "item"
        )
        mail.attach(part)
    return mail
