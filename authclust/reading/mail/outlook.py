"""Outlook's .msg files and .pst stores. Each item is made into a MIME message and read as one."""

import datetime
import email.parser
import email.utils
from collections.abc import Callable, Iterator
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from typing import Any

from authclust.core.document import Refusal
from authclust.core.errors import AuthclustError
from authclust.reading import decoding, formats, limits
from authclust.reading.mail import message
from authclust.reading.prose import rtf
from authclust.reading.source import Results, Source, cause, missing_extra

# MAPI's numbers for the properties of an item.
_CLASS, _SUBJECT, _HEADERS, _BODY, _RTF, _MESSAGE_ID = 0x1A, 0x37, 0x7D, 0x1000, 0x1009, 0x1035
_SENDER_NAME, _SENDER_ADDRESS, _SENDER_SMTP, _TO, _CC = 0xC1A, 0xC1F, 0x5D01, 0xE04, 0xE03
_FILE_NAME, _MIME_TYPE, _CONTENT_ID = 0x3707, 0x370E, 0x3712
_UNICODE, _BYTES = 0x1F, 0x1E
_WRITTEN = ("ipm.note", "ipm.post")

Texts = Callable[[int], str | None]


def read_msg(source: Source) -> Results:
    from compressed_rtf import decompress
    from oxmsg import Message as OutlookMessage

    if not source.head.startswith(formats.COMPOUND_FILE):
        raise AuthclustError("it is damaged, or not an Outlook message")
    item = OutlookMessage.load(source.open().read())
    texts, packed = item.properties.str_prop_value, item.properties.binary_prop_value(_RTF)
    html = None if texts(_BODY) else item.html_body
    rich = decompress(packed) if packed and not (texts(_BODY) or html) else None
    files: list[tuple[Texts, bytes | None]] = [
        (each.properties.str_prop_value, each.file_bytes) for each in item.attachments
    ]
    yield from message.documents(source, _as_mime(texts, item.sent_date, html, rich, files))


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
    texts = _texts_of(item)
    if not (texts(_CLASS) or "IPM.Note").lower().startswith(_WRITTEN):
        yield source.skip("an appointment, contact or task", place)
        return
    html = None if texts(_BODY) or not item.html_body else decoding.decode(item.html_body)
    rich = None if texts(_BODY) or html else item.rtf_body
    files = [
        (_texts_of(each), _content(each) if source.options.attachments else None)
        for each in item.attachments
    ]
    sent = item.client_submit_time and item.client_submit_time.replace(tzinfo=datetime.UTC)
    yield from message.documents(source, _as_mime(texts, sent, html, rich, files), place)


def _texts_of(item: Any) -> Texts:
    entries = {
        entry.entry_type: entry
        for entry in item.get_record_set(0).entries
        if entry.value_type in (_UNICODE, _BYTES)
    }
    return lambda key: entries[key].data_as_string if key in entries and entries[key].data else None


def _content(attachment: Any) -> bytes | None:
    try:
        size = attachment.size
    except OSError:  # an attached item or a link, which has no bytes of its own
        return None
    return bytes(attachment.read_buffer(size)) if 0 < size <= limits.MESSAGE_BYTES else None


def _as_mime(
    texts: Texts,
    sent: datetime.datetime | None,
    html: str | None,
    rich: bytes | None,
    files: list[tuple[Texts, bytes | None]],
) -> Message:
    """A message that was sent, not received, has no Internet headers, only properties."""
    received = email.parser.HeaderParser().parsestr(texts(_HEADERS) or "")
    name, address = texts(_SENDER_NAME), texts(_SENDER_SMTP) or texts(_SENDER_ADDRESS)
    headers = {
        "From": f"{name or ''} <{address}>".strip() if address else name,
        "To": texts(_TO),
        "Cc": texts(_CC),
        "Subject": (subject := texts(_SUBJECT) or "")[2 * subject.startswith("\x01") :],
        "Date": sent and email.utils.format_datetime(sent),
        "Message-ID": texts(_MESSAGE_ID),
        "In-Reply-To": None,
    }
    mail = MIMEMultipart()
    for header, value in headers.items():
        stated = received[header]
        if header == "From" and address and "@" not in str(stated):
            stated = None
        if value := stated or value:
            mail[header] = " ".join(str(value).split())
    plain = texts(_BODY) or (rtf.text_of(rich, []) if rich else "")
    mail.attach(MIMEText(html or plain, "html" if html else "plain", "utf-8"))
    for file, data in files:
        part = MIMEApplication(data or b"")
        is_inline = file(_CONTENT_ID) and (file(_MIME_TYPE) or "").startswith("image/")
        if is_inline:
            part.set_type("image/unknown")
        disposition = "inline" if is_inline else "attachment"
        part.add_header("Content-Disposition", disposition, filename=file(_FILE_NAME) or "item")
        mail.attach(part)
    return mail
