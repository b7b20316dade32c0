from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

OWN = "I can come on Friday.\nFrom there we can walk."
HEAD = "From: Lee, Ann <Ann@example.org>\nDate: Tue, 05 Mar 2024 10:30:00 +0100\n"
SEPARATOR = "From ann@example.org Tue Mar  5 09:30:00 2024\n"


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("On Monday, Bob wrote:\n> Can you?\n>\n> Bob", "quoted reply"),
        ("On 4 Mar 2024 at 18:02, Bob <\nbob@example.org> wrote:\n\n> Can you?", "quoted reply"),
        ("Op 4 maart schreef Bob:\n> Kun je?", "quoted reply"),
        ("-----Original Message-----\nCan you?", "quoted reply"),
        ("________\nFrom: Bob\nSent: Monday\n\nCan you?", "quoted reply"),
        ("-- \nAnn Lee\nThe best things in life are free.", "signature"),
        ("--\nAnn Lee", "signature"),
        ("Sent from my iPhone", "signature"),
    ],
)
def test_what_is_not_the_writers_own_is_kept_aside(document_of, rest, reason):
    document = document_of("a.eml", f"{HEAD}\n{OWN}\n\n{rest}\n")
    assert document.text == OWN
    assert [(part.reason, part.text) for part in document.omitted] == [(reason, rest)]


@pytest.mark.parametrize(
    "body",
    [
        "As Orwell wrote:\nnever use a long word.",
        "Hello.\nThanks,\nSee you soon",
        "Oh no\n>_< sorry",
        "First.\n--\nAnd then we all went down to the sea.",
        "Hello.\nThanks!\nI will bring it with me tomorrow.",
    ],
)
def test_look_alikes_stay(document_of, body):
    assert document_of("a.eml", f"{HEAD}\n{body}\n").text == body


def test_answers_between_quotes_stay(document_of):
    body = "Bob wrote:\n> When?\nFriday.\n> Where?\nHere.\n\nKind regards,\nAnn Lee\nHead of Sales"
    assert document_of("a.eml", f"{HEAD}\n{body}").text == "Friday.\n\nHere.\n\nKind regards,"
    assert document_of("a.eml", f"{HEAD}\n{body}", keep_signatures=True).text.endswith("Sales")


def test_headers_become_metadata(document_of):
    document = document_of("a.eml", f"{HEAD}Subject: =?utf-8?q?Caf=C3=A9?=\nTo: Zoë\n\n{OWN}")
    assert document.metadata == {
        "from": "Lee, Ann <Ann@example.org>",
        "from_address": "ann@example.org",
        "date": datetime(2024, 3, 5, 9, 30, tzinfo=UTC),
        "subject": "Café",
        "to": "Zoë",
    }


@pytest.mark.parametrize(
    ("text", "charset"),
    [("Καλημέρα", "iso-8859-7"), ("こんにちは", "iso-2022-jp"), ("Привет", "koi8-r")],
)
def test_the_stated_charset_is_used(document_of, text, charset):
    message = EmailMessage()
    message.set_content(text, charset=charset, cte="base64")
    assert document_of("a.eml", message.as_bytes()).text == text


def test_latin_1_in_a_header_means_windows_1252(document_of):
    mail = f"{HEAD}Content-Type: text/plain; charset=iso-8859-1\n\nIt’s “café”"
    assert document_of("a.eml", mail.encode("cp1252")).text == "It’s “café”"


@pytest.mark.parametrize("after", ["", "<div>And so on.</div>"])
def test_html_mail_with_an_attachment(document_of, after):
    message = EmailMessage()
    message.set_content(
        '<div>Friday.</div><div class="gmail_signature">Ann</div>'
        "<div>On 4 Mar 2024, at 18:02, Bob wrote:</div><blockquote>When?</blockquote>" + after,
        subtype="html",
    )
    message.add_attachment("Not mine", filename="notes.txt")
    document = document_of("a.eml", message.as_bytes())
    assert document.text == ("Friday.\n\nAnd so on." if after else "Friday.")
    assert {part.reason for part in document.omitted} == {"signature", "quoted reply", "attachment"}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_mailbox_has_the_same_ids_in_any_order(documents_of, line_end):
    messages = [f"{SEPARATOR}Message-ID: <1@x>\n\n>From me.\n\n", f"{SEPARATOR}{HEAD}\n{OWN}\n\n"]
    first = documents_of("a.mbox", "".join(messages).replace("\n", line_end))
    later = documents_of("Inbox", "".join(reversed(messages)).rstrip())
    assert [(each.id, each.text) for each in first] == [(d.id, d.text) for d in reversed(later)]
    assert (first[0].id, first[0].text, first[1].text) == ("1@x", "From me.", OWN)


def test_a_message_with_no_own_words_is_refused_alone(reading_of):
    bodies = ["\n> Only a quote", "Content-Type: multipart/encrypted\n\nxx", f"\n{OWN}"]
    reading = reading_of("a.mbox", "".join(f"{SEPARATOR}{HEAD}{body}\n\n" for body in bodies))
    assert [each.source[-9:] for each in reading.documents] == ["message 3"]
    assert "left out: quoted reply" in reading.refused[0].cause
    assert "encrypted" in reading.refused[1].cause
