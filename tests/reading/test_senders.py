"""Who wrote a mail, if anybody did, and the fields that tell accounts apart."""

import csv
import io
import json
import random
from datetime import datetime, timedelta

import pytest

from authclust.reading.mail import mailbox as mailbox_reader
from tests.reading.savers import as_outlook, as_word, mail, mailbox, multipart

OWN, THEIRS = (
    "The hall is ours from six, if we stack the chairs.",
    "Could you book the hall for us?",
)
LIST = {"list_id": "Growers <growers.lists.example.org>", "to": "growers@lists.example.org"}


def test_the_fields_that_tell_accounts_apart(document_of):
    source = mail(
        f"{OWN}\n\n-- \nNora Quill\n{'Keeper of the hall ' * 40}",
        date="Thu, 14 Mar 2024 10:12:00 -0730",
        user_agent="Mutt/2.2.12\n (2023-09-09)",
        references="<1@x>\n <2@x>",
        in_reply_to="<2@x>",
        **LIST,
    )
    fields = document_of("a.eml", source).metadata
    assert fields["date"].utcoffset() == -timedelta(hours=7, minutes=30)
    assert [fields[name] for name in ("mailer", "thread", "in_reply_to", "list")] == [
        "Mutt/2.2.12 (2023-09-09)",
        "<1@x>",
        "<2@x>",
        "growers.lists.example.org",
    ]
    assert fields["signature"] == f"Nora Quill\n{'Keeper of the hall ' * 40}"[:500].strip()


@pytest.mark.parametrize(
    ("headers", "field", "value"),
    [
        ({"x_mailer": "Microsoft Outlook 16.0"}, "mailer", "Microsoft Outlook 16.0"),
        ({"message_id": "<1@x>"}, "thread", "<1@x>"),
        ({"list_post": "<mailto:growers@example.org>"}, "list", "growers.example.org"),
        ({"subject": "Re: [Growers] Slugs"}, "list", "growers"),
        ({"subject": "[Urgent] Slugs", "to": "ivo@example.org"}, "list", None),
    ],
)
def test_other_places_of_those_fields(document_of, headers, field, value):
    assert document_of("a.eml", mail(OWN, **headers)).metadata.get(field) == value


VIA = "Nora Quill via Growers <growers@lists.example.org>"


@pytest.mark.parametrize(
    ("sender", "headers"),
    [
        (
            f"\"'Nora Quill' via Growers\" <{LIST['to']}>",
            {"x_original_from": "N <nora@example.org>"},
        ),
        (VIA, {"x_original_sender": "nora@example.org", "reply_to": LIST["to"]}),
        (VIA, {"x_mailfrom": "nora@example.org"}),
        (
            VIA,
            {"reply_to": LIST["to"], "cc": "Ivo <ivo@example.org>, Nora Quill <nora@example.org>"},
        ),
        (VIA, {"reply_to": f"{LIST['to']}, Nora Quill <Nora@example.org>"}),
        (f"Nora Quill über Growers <{LIST['to']}>", {"reply_to": "nora@example.org"}),
        (f"Nora Quill über Growers <{LIST['to']}>", {"cc": "Nora Quill <nora@example.org>"}),
        (f'"Nora Quill" (via growers Mailing List) <{LIST["to"]}>', {"author": "nora@example.org"}),
        (f'"Nora Quill nora@example.org [growers]" <{LIST["to"]}>', {}),
        ('"Nora Quill via groups.io" <nora=example.org@groups.io>', {}),
        ("Nora Quill <nora=40example.org@dmarc.ietf.org>", {}),
        ("Nora Quill <nora@example.org.INVALID>", {}),
        ('"Nora Quill" <dmarc-noreply@example.net>', {"x_original_sender": "nora@example.org"}),
        (
            "Nora Quill <0001a2b3-dmarc-request@example.net>",
            {"reply_to": "Nora Quill <nora@example.org>"},
        ),
        (
            "Growers on behalf of Nora Quill <growers-bounces@lists.example.org>",
            {"reply_to": "nora@example.org"},
        ),
        ("Nora Quill <nora@example.org>", {"reply_to": "Ivo <ivo@example.org>"}),
        ("Nora Via Quill <nora@example.org>", {"reply_to": LIST["to"]}),
    ],
)
def test_the_writer_behind_an_address_that_a_list_rewrote(document_of, sender, headers):
    fields = document_of("a.eml", mail(OWN, sender=sender, **LIST, **headers)).metadata
    assert fields["from_address"] == "nora@example.org"


@pytest.mark.parametrize(
    ("sender", "headers"),
    [
        (VIA, {**LIST, "reply_to": LIST["to"], "cc": "Ivo <ivo@example.org>"}),
        ("growers at lists.example.org (Nora Quill via Growers)", {}),
        ("Nora Quill", {}),
    ],
)
def test_an_address_that_is_not_known_pools_nobody(document_of, sender, headers):
    fields = document_of("a.eml", mail(OWN, sender=sender, **headers)).metadata
    assert (fields["from"], fields.get("from_address")) == (sender, None)


def test_a_patch_is_its_authors(document_of):
    source = mail(f"From: Ivo Marsh <ivo@example.org>\n\n{OWN}", subject="[PATCH 1/2] Hall")
    document = document_of("a.eml", source)
    assert (document.text, document.metadata["from_address"]) == (OWN, "ivo@example.org")


def event(*lines, method="REQUEST"):
    listed = ["BEGIN:VCALENDAR", f"METHOD:{method}", "BEGIN:VEVENT", "SUMMARY:Committee", *lines]
    alarm = ["BEGIN:VALARM", "DESCRIPTION:REMINDER", "END:VALARM"]
    return f"text/calendar; method={method}", "\n".join([*listed, *alarm, "END:VEVENT"])


PLAIN = ("text/plain", "Vous avez un message, auquel personne ne répondra.")
TEAMS = (
    f"{'_' * 80}\nRéunion Microsoft Teams\nCliquez ici pour participer"
    f"<https://teams.example.org/l/meetup-join/19>\nID de la réunion : 312 456 789 012\n{'_' * 80}"
)
ESCAPED = TEAMS.replace("\n", "\\n")


@pytest.mark.parametrize(
    "source",
    [
        mail(PLAIN[1], auto_submitted="Auto-Replied (vacation)"),
        mail(PLAIN[1], auto_submitted="auto-notified"),
        mail(PLAIN[1], x_autoreply="yes"),
        mail(PLAIN[1], x_autorespond="Seed order"),
        mail(PLAIN[1], precedence="auto_reply"),
        mail(PLAIN[1], x_apple_action="VACATION"),
        mail(PLAIN[1], subject="=?utf-8?q?R=C3=A9ponse_automatique=C2=A0=3A?= Graines"),
        mail(PLAIN[1], subject="AUTO: Nora Quill is out of the office (returning 25/03/2024)"),
        mail(PLAIN[1], subject="Out of Office: Seeds", x_auto_response_suppress="All"),
        mail(PLAIN[1], subject="Abwesend: Saatgut", in_reply_to="<1@x>"),
        mail(PLAIN[1], x_ms_exchange_generated_message_source="Mailbox Rules Agent"),
        mail(PLAIN[1], sender="MAILER-DAEMON@example.org", subject="failure notice"),
        mail(PLAIN[1], sender="postmaster@example.org", return_path="<>"),
        mail(PLAIN[1], return_path="<>", received="from mx.example.org"),
        mail(PLAIN[1], x_failed_recipients="gone@example.org"),
        mail(PLAIN[1], sender='"Ivo Marsh (via Docs)" <drive-shares-dm-noreply@example.org>'),
        mail(PLAIN[1], sender="Ivo via Files <no-reply@example.org>", reply_to="ivo@example.org"),
        mail(PLAIN[1], sender="Shop <do_not_reply@example.org>"),
        mail(PLAIN[1], sender="growers-bounces@example.org", x_list_administrivia="yes"),
        mail(PLAIN[1], sender="root@example.org (Cron Daemon)", x_cron_env="<SHELL=/bin/sh>"),
        multipart("report", PLAIN, ("message/disposition-notification", "Disposition: displayed")),
        multipart("mixed", PLAIN, ("message/delivery-status", "Action: failed")),
        multipart("alternative", PLAIN, ("text/vnd.google.email-reaction+json", '{"emoji": "x"}')),
        mail("👍", content_disposition="reaction"),
        mail(f"[like]\tNora Quill reacted to your message:\n{'_' * 32}\nFrom: Ivo\nSent: Monday"),
        mail("[heart]  Nora Quill hat auf Ihre Nachricht reagiert:"),
        mail(
            '<table><tr><td><img alt="like"></td><td><b>Nora</b> reacted to your message:</td>'
            "</table>",
            content_type="text/html",
        ),
        multipart("alternative", PLAIN, event()),
        multipart("alternative", PLAIN, event(f"DESCRIPTION:{THEIRS}", method="REPLY")),
        multipart("alternative", PLAIN, event(f"DESCRIPTION:{THEIRS}", method="CANCEL")),
        multipart("alternative", ("text/plain", TEAMS), event(f"DESCRIPTION:{ESCAPED}")),
        multipart(
            "mixed",
            ("text/plain", "Ivo Marsh hat Sie eingeladen: Committee"),
            (f"{event()[0]}\nContent-Disposition: attachment", event()[1]),
        ),
        mail(event()[1], content_type=event()[0]),
    ],
)
def test_mail_that_nobody_typed_is_skipped(reading_of, source):
    reading = reading_of("a.mbox", mailbox(source, mail(OWN)))
    assert ([each.text for each in reading.documents], reading.refused) == ([OWN], [])
    assert "message 1 (" in reading.skipped[0]


@pytest.mark.parametrize(
    "source",
    [
        mail(OWN, auto_submitted="no"),
        mail(OWN, precedence="bulk", x_auto_response_suppress="DR, OOF, AutoReply", **LIST),
        mail(OWN, subject="Re: Automatic reply: Seeds"),
        mail(OWN, subject="Out of office next week"),
        mail(OWN, subject="Auto: which one to buy"),
        mail(OWN, sender="postmaster@example.org"),
        mail(OWN, subject="The digest of the minutes"),
        multipart("mixed", ("text/plain", OWN), ("message/rfc822", multipart("report", PLAIN))),
        multipart("alternative", PLAIN, event(f"DESCRIPTION;LANGUAGE=en:{OWN[:20]}\n {OWN[20:]}")),
        multipart("alternative", PLAIN, event(f"DESCRIPTION:{OWN}\\n\\n{ESCAPED}")),
        multipart("alternative", ("text/plain", f"{OWN}\n\n{TEAMS}"), event()),
        multipart(
            "alternative", PLAIN, event(f"COMMENT:{OWN}", f"DESCRIPTION:{THEIRS}", method="REPLY")
        ),
        multipart(
            "mixed",
            ("text/plain", OWN),
            (f"{event()[0]}\nContent-Disposition: attachment", event()[1]),
        ),
        multipart("mixed", ("text/plain", OWN), event(method="PUBLISH")),
        mail(
            f"When: Tuesday, 19 March 2024 18:00-19:00\nWhere: Hall\n\n*~*~*~*~*~*~*~*~*~*\n\n{OWN}"
        ),
    ],
)
def test_what_a_person_typed_stays(document_of, source):
    assert document_of("a.eml", source).text == OWN


def test_the_attachments_of_automatic_mail_are_read_on_request(document_of):
    scan = ("text/plain\nContent-Disposition: attachment; filename=scan.txt", OWN)
    source = multipart("mixed", PLAIN, scan, sender="noreply@example.org")
    assert document_of("a.eml", source, attachments=True).id == "a.eml/scan.txt"


def test_verbatim_keeps_automatic_mail(document_of):
    source = mail(OWN, auto_submitted="auto-replied")
    assert document_of("a.eml", source, verbatim=True).text == f"{OWN}\n"


POSTS = [
    (
        "Nora Quill <nora@example.org>",
        "<1@x>",
        f"{THEIRS}\n\n{'-' * 30}\n\nOr else the barn would do.",
    ),
    (
        "ivo at example.org (Ivo Marsh)",
        "<2@x>",
        f"{OWN}\n\n{'_' * 32}\nFrom: Nora\nSent: Monday\n\n{THEIRS}",
    ),
]
DATE = "Wed, 13 Mar 2024 18:40:00 +0100"
DIGEST = {"sender": "growers-request@lists.example.org", "subject": "Growers Digest, Vol 4", **LIST}
SOURCES = [mail(text, sender=sender, message_id=id_, date=DATE) for sender, id_, text in POSTS]


def plain_digest(
    head, rule="-" * 30, end="End of Growers Digest\n*********************", **headers
):
    posts = [
        f"{head.format(n=n, sender=s, id=i)}\n\n{text}\n" for n, (s, i, text) in enumerate(POSTS, 1)
    ]
    joined = f"\n{rule}\n\n".join([*posts, end])
    return mail(f"Today's Topics:\n\n 1. Hall\n\n{rule[0] * 70}\n\n{joined}", **DIGEST | headers)


@pytest.mark.parametrize(
    "source",
    [
        multipart(
            "mixed",
            ("text/plain", "Today's Topics:\n\n 1. Hall"),
            ("multipart/digest; boundary=d", "".join(f"--d\n\n{s}\n" for s in SOURCES) + "--d--"),
            ("text/plain", "Growers mailing list"),
            **DIGEST,
        ),
        multipart("mixed", *(("message/rfc822", each) for each in SOURCES), **DIGEST),
        plain_digest(
            f"Date:    {DATE}\nFrom:    {{sender}}\nSubject: Hall", sender="LISTSERV@example.org"
        ),
        plain_digest(
            f"Message: {{n}}\nDate: {DATE}\nFrom: {{sender}}\nSubject: The hall, and\n\tthe barn\n"
            'Message-ID:\n\t{id}\nContent-Type: text/plain; charset="iso-8859-1"',
            end=(
                f"Subject: Digest Footer\n\nGrowers mailing list\n\n{'-' * 30}\n\n"
                "End of Growers Digest"
            ),
        ),
        plain_digest(
            f"Nachricht: {{n}}\nDatum: {DATE}\nVon: {{sender}}\nBetreff: Halle",
            end="Ende Growers Nachrichtensammlung, Band 4\n****************************",
            subject="Growers Nachrichtensammlung, Band 4",
        ),
        plain_digest(
            f"From: {{sender}}\nDate: {DATE}\nSubject: Hall", sender=LIST["to"], subject="Résumé"
        ),
    ],
)
def test_a_digest_gives_each_post_under_its_writer(documents_of, source):
    documents = documents_of("a.eml", source)
    assert [(d.metadata["from_address"], d.text, d.metadata["list"]) for d in documents] == [
        ("nora@example.org", POSTS[0][2], "growers.lists.example.org"),
        ("ivo@example.org", OWN, "growers.lists.example.org"),
    ]
    assert documents[0].metadata["date"].isoformat() == "2024-03-13T18:40:00+01:00"
    assert "Message-I" not in source or [each.id for each in documents] == ["1@x", "2@x"]


def test_an_answer_to_a_digest_is_one_mail_and_a_digest_without_headers_is_refused(
    document_of, cause_of
):
    quoted = plain_digest(f"From: {{sender}}\nDate: {DATE}\nSubject: Hall").partition(" 1. Hall")[2]
    assert (
        document_of("a.eml", mail(f"Fine.{quoted}", subject="Re: Growers Digest")).text == "Fine."
    )
    assert "digest" in cause_of("a.eml", mail(f"Nora: {THEIRS}\n\nIvo: {OWN}", **DIGEST))


X500 = "/O=EXAMPLE/OU=FIRST GROUP/CN=RECIPIENTS/CN=NQUILL"
ITEM = {0x001A001F: "IPM.Note", 0x1000001F: OWN, 0x0C1A001F: "Nora Quill", 0x0C1F001F: X500}


@pytest.mark.parametrize(
    ("properties", "recipient", "address"),
    [
        ({0x5D01001F: "nora@example.org"}, {}, "nora@example.org"),
        ({0x0065001F: X500.lower(), 0x5D02001F: "nora@example.org"}, {}, "nora@example.org"),
        ({0x0042001F: "Nora Quill", 0x0065001F: "nora@example.org"}, {}, "nora@example.org"),
        ({0x5D02001F: "nora@example.org"}, {}, "nora@example.org"),
        ({0x3FF8001F: "Nora Quill", 0x5D0A001F: "nora@example.org"}, {}, "nora@example.org"),
        ({0x0C1D0102: b"SMTP:NORA@EXAMPLE.ORG\0"}, {}, "nora@example.org"),
        ({}, {0x3003001F: X500, 0x39FE001F: "nora@example.org"}, "nora@example.org"),
        ({0x007D001F: "From: Nora <nora@example.org>\r\n"}, {}, "nora@example.org"),
        # She sent it on somebody's behalf, or to somebody else.
        (
            {0x0042001F: "Ivo", 0x0065001F: f"{X500}2", 0x5D02001F: "ivo@example.org"},
            {},
            X500.lower(),
        ),
        ({}, {0x3001001F: "Ivo", 0x3003001F: "ivo@example.org"}, X500.lower()),
    ],
)
def test_outlook_names_a_sender_by_the_address_that_it_holds(
    document_of, properties, recipient, address
):
    document = document_of("a.msg", as_outlook(ITEM | properties, [recipient]))
    assert document.metadata["from_address"] == address


@pytest.mark.parametrize(
    ("text", "encoding", "pages"),
    [
        ("Всё в силе, ждём", "cp1251", {0x3FFD0003: 1251, 0x3FDE0003: 20866}),
        ("Всё в силе, ждём", "cp1251", {0x3FDE0003: 20866}),
        ("Všechno platí, těšíme se", "cp1250", {0x3FF10003: 0x405, 0x3FDE0003: 65001}),
        ("Všechno platí, těšíme se", "cp1250", {0x3FDE0003: 28592}),
        ("明日は六時からです", "cp932", {0x3FDE0003: 50220}),
        ("Όλα καλά", "cp1253", {0x3FFD0003: 1253, 0x3FDE0003: 1200}),
        ("It’s 5 € at the café", "cp1252", {0x3FFD0003: 20127, 0x3FDE0003: 20127}),
        ("Вчера мы ходили на море, но было холодно, и мы рано вернулись домой.", "cp1251", {}),
    ],
)
def test_outlooks_code_pages(document_of, text, encoding, pages):
    texts = dict.fromkeys((0x1000001E, 0x0037001E), text.encode(encoding) + b"\0")
    document = document_of("a.msg", as_outlook(texts | pages))
    assert (document.text, document.metadata["subject"]) == (text, text)


def test_outlook_gives_the_fields_of_other_mail(document_of, reading_of):
    head = f"Date: {DATE}\r\nX-Mailer: Outlook 16\r\nList-Id: <growers.example.org>\r\n\r\n"
    page = f"<p>{OWN} Ça va.</p><p>-- <br>Nora</p>".encode("cp1252")
    properties = {0x007D001F: head, 0x1039001F: "<1@x> <2@x>", 0x1042001F: "<2@x>"}
    document = document_of("a.msg", as_outlook(properties | {0x10130102: page, 0x3FDE0003: 28591}))
    names = ("mailer", "list", "thread", "in_reply_to", "signature")
    assert [document.text, *map(document.metadata.get, names)] == [
        *(f"{OWN} Ça va.", "Outlook 16", "growers.example.org", "<1@x>", "<2@x>", "Nora")
    ]
    assert document.metadata["date"].utcoffset() == timedelta(hours=1)
    for kind in ("IPM.Note.Rules.OofTemplate.Microsoft", "REPORT.IPM.Note.NDR"):
        reading = reading_of("a.msg", as_outlook(ITEM | {0x001A001F: kind}))
        assert (reading.documents, reading.refused, len(reading.skipped)) == ([], [], 1)


EARLIER = f"\n\nFrom: Ivo Marsh\nSent: 13 March 2024 18:40\nTo: Nora\nSubject: Hall\n\n{THEIRS}"
GERMAN = (
    "Von:\tNora Quill <nora@example.org>\nGesendet:\tDonnerstag, 14. März 2024 10:12\nAn:\tIvo\n"
    f"Betreff:\tAW: Halle\n\n{OWN}{EARLIER}"
)
THUNDERBIRD = (
    "<html><title>Re: Hall</title><table class='header-part1'>"
    + "".join(
        f"<tr><td><div class='headerdisplayname' style='display:inline;'>{name}: "
        f"</div>{value}</td></tr>"
        for name, value in [
            ("Subject", "Re: Hall"),
            ("From", "Nora Quill &lt;nora@example.org&gt;"),
            ("Date", "14/03/2024, 10:12"),
        ]
    )
    + "</table><table><tr><td><b>To: </b>Ivo</td></tr></table><br><div class='moz-text-html'>"
    f"<p>{OWN}</p><div class='moz-cite-prefix'>On 13/03/2024 18:40, Ivo wrote:</div>"
    f"<blockquote type='cite'>{THEIRS}</blockquote><pre class='moz-signature'>-- \nNora</pre></div>"
)
GMAIL = (
    "<html><title>Gmail - Hall</title><table><tr><td>Ivo Marsh &lt;ivo@example.org&gt;</td></tr>"
    "</table><hr><b>Re: Hall</b><br>1 message<hr><table class='message'><tr><td>"
    "<b>Nora Quill </b>&lt;nora@example.org&gt;</td><td>14 March 2024 at 10:12</td></tr><tr><td>"
    "<div>To: Ivo Marsh "
    f"&lt;ivo@example.org&gt;</div></td></tr><tr><td><table><tr><td><div>{OWN}</div>"
    f"<div class='gmail_quote'><blockquote>{THEIRS}</blockquote></div></td></tr></table></td></tr>"
    "</table>"
)
NEW_OUTLOOK = (
    "<h1>RE: Hall</h1><div><b>From</b> Nora Quill &lt;nora@example.org&gt;</div><div><b>Date</b> "
    "Thu 14/03/2024 10:12</div><div><b>To</b> Ivo Marsh &lt;ivo@example.org&gt;</div>"
    f'<p>{OWN}</p><hr><div id="x_divRplyFwdMsg"><b>From:</b> Ivo</div><p>{THEIRS}</p>'
)
TABLE = (
    "<table><tr><th>De :</th><td>Nora Quill &lt;nora@example.org&gt;</td></tr><tr><th>Envoyé :</th>"
    "<td>jeudi 14 mars 2024 10:12</td></tr><tr><th>Objet :</th><td>RE: Salle</td></tr></table>"
    f"<pre>{OWN}{EARLIER}</pre>"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", THUNDERBIRD),
        ("a.html", GMAIL),
        ("a.html", TABLE),
        ("a.html", NEW_OUTLOOK),
        ("a.txt", GERMAN),
        ("a.docx", as_word(GERMAN.replace("\n", "\n\n"))),
        ("a.rtf", "{\\rtf1 " + GERMAN.replace("\n", "\\par ").replace("ä", "\\'e4") + "}"),
    ],
    ids=["thunderbird", "gmail", "table", "outlook", "text", "word", "rtf"],
)
def test_a_saved_mail_is_cleaned_as_mail(document_of, name, content):
    document = document_of(name, content)
    assert (document.id, document.text) == (name, OWN)
    fields = document.metadata
    assert (fields["from_address"], fields["date"]) == (
        "nora@example.org",
        datetime(2024, 3, 14, 10, 12),
    )


def table(*rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize(
    "cell",
    [
        mail(
            f"{OWN[:20]}=\n{OWN[20:]}{EARLIER}",
            message_id="<1@x>",
            content_transfer_encoding="quoted-printable",
        ),
        multipart("alternative", ("text/plain", OWN + EARLIER), ("text/html", f"<p>{OWN}</p>")),
        mailbox(mail(OWN + EARLIER, message_id="<1@x>")),
        GERMAN,
        GERMAN.replace("\n", "\r\n"),
        OWN + EARLIER,
        f"{OWN}\n\nSent from my iPhone\n\nLe 13 mars 2024 à 18:40, Ivo a écrit :\n\n{THEIRS}",
        f"{OWN} -----Original Message----- {' '.join(EARLIER.split())}",
        f'<div>{OWN}</div><hr><div id="divRplyFwdMsg"><b>From:</b> Ivo</div><div>{THEIRS}</div>',
    ],
)
def test_a_mail_in_a_cell_is_cleaned_and_keeps_its_rows_id(document_of, cell):
    for name, content in {
        "a.csv": table(["text"], [cell]),
        "a.json": json.dumps([{"text": cell}]),
    }.items():
        document = document_of(name, content)
        assert (document.text, document.id) == (OWN, document_of(name, content, verbatim=True).id)
        assert "<nora@" not in cell or document.metadata["from_address"] == "nora@example.org"


def test_the_columns_of_a_table_show_that_it_holds_mail(documents_of):
    rows = [["nora@example.org", "ivo@example.org", "Hall", f"{OWN}\n\n-- \nNora Quill"]]
    [mails] = documents_of("a.csv", table(["From", "To", "Subject", "Body"], *rows))
    [posts] = documents_of("a.csv", table(["Author", "Forum", "Subject", "Body"], *rows))
    assert (mails.text, mails.metadata["signature"], posts.text) == (OWN, "Nora Quill", rows[0][3])


def test_a_mailbox_is_split_alike_at_any_size_of_block(documents_of, monkeypatch):
    chance = random.Random(5)
    lines = [
        ">From me.",
        "From here we walk.",
        "From 9:00 to 12:00",
        "A line of some length. " * 20,
    ]
    texts = ["\n".join(["Start.", *chance.choices(lines, k=9), "End."]) for _ in range(12)]
    box = mailbox(*(mail(text, message_id=f"<{n}@x>") for n, text in enumerate(texts)))
    for size in (1, 7, 1000, 1024, 1025, 5000):
        monkeypatch.setattr(mailbox_reader, "_BLOCK", size)
        found = [each.text for each in documents_of("a.mbox", box)]
        assert found == [text.replace(">From", "From") for text in texts]
