"""Saves a text as a Word file, web page, PDF or e-mail, with the furniture that real ones have."""

import email.policy
import html
import io
import json
import re
import struct
import textwrap
import zipfile
from email.message import EmailMessage

import docx
from msgforge._builder import _OleWriter
from reportlab.pdfgen.canvas import Canvas


def paragraphs(text):
    """The blog corpus has two or more spaces where its posts had a line break."""
    return [" ".join(part.split()) for part in re.split(r"\n\n|\s{3,}", text) if part.strip()]


def as_text(text):
    wrapped = [textwrap.fill(part, 72, **_WHOLE_WORDS) for part in paragraphs(text)]
    return "\n\n".join(wrapped).replace("\n", "\r\n").encode("utf-16")


def as_word(text):
    package = docx.Document()
    package.sections[0].header.paragraphs[0].text = "Case file, not for circulation"
    for part in paragraphs(re.sub(r"[\x00-\x08\x0e-\x1f]", "", text)):
        package.add_paragraph(part)
    return saved(package)


def as_html(text):
    body = "\n".join(f"<p>{html.escape(part)}</p>" for part in paragraphs(text))
    return (
        "<!doctype html><html><head><title>A diary</title><style>p {margin: 0}</style></head><body>"
        '<nav><a href="/">Home</a> <a href="/old">Older entries</a></nav>'
        f'<script>var visits = 1;</script><div class="entry">{body}</div>'
        "<footer>All rights reserved by the owner of this site.</footer></body></html>"
    ).encode()


def as_pdf(text, *, lines_a_page=30, **options):
    lines = [line for part in paragraphs(text) for line in [*_hyphenated(part), ""]][:-1]
    stream = io.BytesIO()
    canvas = Canvas(stream, **options)
    for page, start in enumerate(range(0, len(lines), lines_a_page), 1):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 810, "Case file, not for circulation")
        canvas.drawString(280, 30, f"Page {page}")
        canvas.setFont("Helvetica", 11)
        for row, line in enumerate(lines[start : start + lines_a_page]):
            canvas.drawString(72, 760 - 14 * row, line)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def as_mail(text):
    message = EmailMessage(email.policy.SMTP)
    message["From"] = "A Writer <writer@example.org>"
    message["Subject"] = "Re: news"
    message["Date"] = "Tue, 05 Mar 2024 09:30:00 +0100"
    body = "\n\n".join(textwrap.fill(part, 72, **_WHOLE_WORDS) for part in paragraphs(text))
    message.set_content(
        f"{body}\n\n-- \nA Writer\nExample Street 1\n\n"
        "On Mon, 4 Mar 2024 at 18:02, A Friend <friend@example.org> wrote:\n"
        "> How have you been? It is ages since I heard from you,\n> so do write soon.\n",
        cte="quoted-printable",
    )
    return message.as_bytes()


def saved(package):
    stream = io.BytesIO()
    package.save(stream)
    return stream.getvalue()


def _hyphenated(paragraph, width=70):
    """Lines in which a long word that does not fit is broken, as a typesetter would."""
    lines = [""]
    for word in paragraph.split():
        room = width - len(lines[-1])
        if len(word) <= room or not lines[-1]:
            lines[-1] += f"{word} "
        elif room > 4 and len(word) > room + 1 and word.isalpha() and word.islower():
            lines[-1] += f"{word[: room - 1]}-"
            lines.append(f"{word[room - 1 :]} ")
        else:
            lines.append(f"{word} ")
    return [line.rstrip() for line in lines]


_WHOLE_WORDS = {"break_long_words": False, "break_on_hyphens": False}
SAVERS = {".txt": as_text, ".docx": as_word, ".html": as_html, ".pdf": as_pdf, ".eml": as_mail}


def zipped(members):
    """A zip archive of these names and contents. A list or dictionary is saved as JSON."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            is_json = isinstance(content, list | dict)
            archive.writestr(name, json.dumps(content) if is_json else content)
    return stream.getvalue()


def as_outlook(properties, recipients=()):
    """A .msg with these MAPI properties. A key is a number and a type, as in 0x1000001F."""
    writer = _OleWriter()

    def store(storage, values, header):
        entries = b""
        for key, value in values.items():
            if isinstance(value, str):
                value = value.encode("utf-16-le")
            if isinstance(value, bytes):
                writer.add_stream(storage, f"__substg1.0_{key:08X}", value)
                value = len(value)
            entries += struct.pack("<IIQ", key, 6, value)
        writer.add_stream(storage, "__properties_version1.0", bytes(header) + entries)

    store(writer.root, properties, 32)
    for number, values in enumerate(recipients):
        store(writer.add_storage(writer.root, f"__recip_version1.0_#{number:08X}"), values, 8)
    return writer.build()


def mail(body, *, sender="Nora Quill <nora@example.org>", **headers):
    """A message's source. `in_reply_to="<1@x>"` gives the header In-Reply-To."""
    lines = [f"{name.replace('_', '-').title()}: {value}" for name, value in headers.items()]
    return "\n".join([f"From: {sender}", *lines, "", body, ""])


def mailbox(*mails):
    return "".join(f"From a@example.org Thu Mar 14 10:12:00 2024\n{each}\n" for each in mails)


def multipart(subtype, *parts, **headers):
    """Each part is its Content-Type, with any further headers, and its body."""
    body = "".join(f"--{subtype}\nContent-Type: {kind}\n\n{text}\n" for kind, text in parts)
    kind = f"multipart/{subtype}; boundary={subtype}"
    return mail(f"{body}--{subtype}--", content_type=kind, **headers)
