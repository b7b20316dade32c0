import sys
from datetime import UTC, datetime
from email.message import EmailMessage

import msgforge
import pytest
from asn1crypto import cms

from authclust.reading import read
from tests.reading.savers import as_word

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


THEIRS = "Could you look at the figures?"


@pytest.mark.parametrize(
    "introduction",
    [
        "Lähettäjä: Bob <bob@example.org>\nLähetetty: 4. maaliskuuta 2024 18.02\n"
        "Vastaanottaja: Ann\nAihe: Luvut",
        "发件人：Bob <bob@example.org>\n发送时间：2024年3月4日 18:02\n收件人：Ann\n主题：数字",
        "________________________________\nFeladó: Bob\nElküldve: 2024. március 4. 18:02\n"
        "Címzett: Ann\nTárgy: Számok",
        "---Wiadomość oryginalna---\nOd: Bob [mailto:bob@example.org]\nWysłano: 4 marca\nDo: Ann",
        "Kimden: Bob <bob@example.org>\nGönderildi: 4 Mart 2024 18:02\nKime: Ann <a@example.org>;\n"
        " Cem <c@example.org>\nKonu: Rakamlar",
        "From: Bob\n\nSent: Monday\n\nTo: Ann\n\nSubject: Figures",
        "Bob Ray\n03/04/2024 06:02 PM\n\nTo: Ann Lee/HOU/ECT@ECT\ncc:\nSubject: Figures",
        "Bob Ray/HOU/ECT@ECT on 03/04/2024 06:02:11 PM\nTo: Ann Lee\ncc:\nSubject: Figures",
        "---------------------- Forwarded by Ann Lee/HOU/ECT on 03/04/2024 \n06:02 PM ------------",
        ">>> Bob <bob@example.org> 3/4/2024 6:02 PM >>>",
        "--- On Mon, 3/4/24, Bob <bob@example.org> wrote:",
        "--- Bob <bob@example.org> wrote:",
        "In a message dated 3/4/2024 6:02:11 P.M. Eastern Time,\nbob@example.org writes:",
        "2024年3月4日(月) 18:02 Bob <bob@example.org>:",
        "ma 4. maalisk. 2024 klo 18.02 Bob Ray\n<bob@example.org> kirjoitti:",
        "Le lun. 4 mars 2024 à 18:02, Bob Ray du service des achats <\nbob@example.org> a\nécrit :",
        "Am 04.03.2024 um 18:02 schrieb Bob:",
        "On Monday, March 4, 2024 at 06:02:11 PM GMT+1, Bob Ray of the Planning\nOffice wrote:",
        "-------- Original message --------\nFrom: Bob",
    ],
)
def test_a_quotation_with_no_marks_is_found_in_any_language(document_of, introduction):
    document = document_of("a.eml", f"{HEAD}\n{OWN}\n\n{introduction}\n\n{THEIRS}\n")
    assert document.text == OWN
    assert THEIRS in document.omitted[-1].text


@pytest.mark.parametrize(
    "footer",
    [
        "Diese E-Mail enthält vertrauliche Informationen. Wenn Sie nicht der richtige Adressat\n"
        "sind, löschen Sie diese bitte.",
        "*********\nNOTICE\n\nPrivileged and confidential. Any unauthorised use is prohibited. If\n"
        "received in error, notify the sender.",
        "**********\nTämä viesti on luottamuksellinen, katso www.example.org/ehdot\n**********",
        "-- \nYou received this message because you are subscribed to the group.\n"
        "To unsubscribe, write to leave@example.org.",
        "---\nThis email has been checked for viruses by AVG.\nhttps://www.example.com",
        "-- \nThis message has been scanned for viruses and\ndangerous content, and is\n"
        "believed to be clean.",
        "Inviato da iPhone",
        "iPhoneから送信",
        "Von meinem Samsung Galaxy Smartphone gesendet.",
        "Sent with Proton Mail secure email.",
        "Ann Lee | Head of Sales\nExample Ltd, 1 High Street\nT +44 20 7946 0000",
        "Ann Lee\nHead of Sales",
        "-------------- next part --------------\nAn HTML attachment was scrubbed...\n"
        "URL: <http://example.org/a.html>",
    ],
)
def test_a_footer_goes_and_a_postscript_below_it_stays(document_of, footer):
    assert document_of("a.eml", f"{HEAD}\n{OWN}\n\n{footer}\n").text == OWN
    if not footer.startswith("*"):
        text = document_of("a.eml", f"{HEAD}\n{OWN}\n\n{footer}\n\nP.S. Bring boots.").text
        assert text == f"{OWN}\n\nP.S. Bring boots."


@pytest.mark.parametrize(
    "banner",
    [
        "[EXTERNAL]",
        "You don't often get email from ann@example.org. Learn why<https://example.org>",
        "EXTERNAL EMAIL: Do not click links or open attachments unless you know the sender.",
        "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Klicken Sie nicht auf Links\n"
        "und öffnen Sie keine Anhänge.",
        "This Message Is From an External Sender\nThis message came from outside the organization.",
    ],
)
def test_a_gateways_banner_goes(document_of, banner):
    assert document_of("a.eml", f"{HEAD}\n{banner}\n\n{OWN}").text == OWN


@pytest.mark.parametrize(
    "passage",
    [
        "From: 1 March 2024\nTo: 14 March 2024",
        "Van: Utrecht\nAan: Gouda\nDatum: 14 maart 2024 10:30",
        "When: 12 March 2024, 10:00\nWhere: Room 4\nContact: bob@example.org\nBring: boots",
        "This email is intended to settle the matter of the roof once and for all.",
        "This message may contain mistakes, as it is late and the baby is awake.",
        "On 3 March 2024 the council wrote:",
        "Please send it to bob@example.org by 12/03/2024 at 17:00 with the following:",
        "Sent the iPhone back on Monday",
        "His address is:\n\nBob Ray\n1 High Street\n020 7946 0000",
        "To unsubscribe you must write to leave@example.org, which nobody ever told us.",
    ],
)
def test_the_writers_own_lines_that_resemble_a_programs_stay(document_of, passage):
    body = f"Hello.\n\n{passage}\n\n{OWN}"
    assert document_of("a.eml", f"{HEAD}\n{body}").text == body


def test_prose_below_a_signature_stays(document_of):
    more = "And one more thing, since the car is still at the garage, we must walk."
    for signature in ("-- \nAnn Lee", "Sent from my iPhone"):
        text = document_of("a.eml", f"{HEAD}\n{OWN}\n\n{signature}\n\n{more}").text
        assert text == f"{OWN}\n\n{more}"


def test_the_rest_of_a_quoted_line_that_was_wrapped_again_goes(document_of):
    body = (
        "> Could you please look at all of the figures that the auditors sent to us\nlast\n> week?"
    )
    assert document_of("a.eml", f"{HEAD}\n{body}\n{OWN}").text == OWN


@pytest.mark.parametrize(
    "quotation",
    [
        f'<hr><div id="divRplyFwdMsg"><b>Nadawca</b> Bob</div><div>{THEIRS}</div>',
        f'<div class="moz-forward-container">{THEIRS}</div>',
        f'<div class="gmail_quote"><div class="gmail_attr">Bob:</div><blockquote>{THEIRS}',
    ],
)
def test_an_html_container_of_quoted_mail_goes(document_of, quotation):
    page = f"{HEAD}Content-Type: text/html\n\n<div>Friday.</div>{quotation}"
    assert document_of("a.eml", page).text == "Friday."


def test_an_html_mail_keeps_its_text_beside_a_plain_footer(document_of):
    message = EmailMessage()
    message.set_content("<p>Friday suits me.</p>", subtype="html")
    footer = "______\nOrchard mailing list\nhttps://example.org/listinfo/orchard"
    message.add_attachment(footer, disposition="inline")
    assert document_of("a.eml", message.as_bytes()).text == "Friday suits me."


@pytest.mark.parametrize(
    ("charset", "data", "text"),
    [
        ("utf-8", "Très bien, à demain é".encode()[:-1], "Très bien, à demain \ufffd"),
        ("utf-8", "Très bien, à demain. Ça va".encode("utf-7"), "Très bien, à demain. Ça va"),
        ("iso-8859-9", "Yarın “görüşürüz”".encode("cp1254"), "Yarın “görüşürüz”"),
        ("ks_c_5601-1987", "똠방각하 안녕".encode("cp949"), "똠방각하 안녕"),
    ],
)
def test_a_charset_means_what_mail_programs_take_it_for(document_of, charset, data, text):
    head = f"{HEAD}Content-Type: text/plain; charset={charset}\n\n".encode()
    assert document_of("a.eml", head + data).text == text


def test_a_message_that_is_signed_but_not_encrypted_is_read(document_of, cause_of, monkeypatch):
    content = {"content_type": "data", "content": f"Content-Type: text/plain\n\n{OWN}".encode()}
    signed = {"version": "v1", "digest_algorithms": [], "signer_infos": []}
    wrapper = cms.ContentInfo(
        {"content_type": "signed_data", "content": signed | {"encap_content_info": content}}
    )
    message = EmailMessage()
    message.set_content(wrapper.dump(), "application", "pkcs7-mime", filename="smime.p7m")
    assert document_of("a.eml", message.as_bytes()).text == OWN
    monkeypatch.setitem(sys.modules, "asn1crypto", None)
    assert "pip install 'authclust[smime]'" in cause_of("a.eml", message.as_bytes())
    message.set_param("smime-type", "enveloped-data")
    assert "encrypted" in cause_of("a.eml", message.as_bytes())


@pytest.mark.parametrize(
    "separator",
    ["From - Tue Mar 05 09:30:00 2024", "From ???@??? Tue Mar 5 9:30 2024", "From ", "From ann"],
)
def test_a_mailbox_is_split_at_any_separator(documents_of, separator):
    box = "".join(f"{separator}\n{HEAD}Message-ID: <{n}@x>\n\n{OWN}\n\n" for n in (1, 2))
    assert [(d.id, d.text) for d in documents_of("a.mbox", box)] == [("1@x", OWN), ("2@x", OWN)]


def test_a_line_that_resembles_a_separator_splits_nothing(document_of):
    body = "We meet.\n\nFrom 9:00 to 12:00\nPlace: room four, as we did last year."
    assert document_of("a.mbox", f"{SEPARATOR}{HEAD}\n{body}\n").text == body


def test_a_maildir_message_keeps_its_id_when_it_is_read_or_flagged(tmp_path):
    for name in ("new/1700000000.M1.host", "cur/1700000000.M1.host,S"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(f"{HEAD}Message-ID: <1@x>\n\n{OWN}")
    (tmp_path / "dovecot-uidlist").write_text("3 V1 N2")
    assert [(d.id, d.text) for d in read([tmp_path]).documents] == [("1@x", OWN)] * 2


def test_a_memo_is_not_taken_for_mail(document_of):
    memo = f"To: All staff\nFrom: The manager\nDate: 5 March\nSubject: Keys\n\n{OWN}"
    assert document_of("a.txt", memo).text == memo


def test_attachments_are_read_on_request_and_not_credited_to_the_sender(documents_of):
    message, forwarded = EmailMessage(), EmailMessage()
    message["From"], forwarded["From"] = "ann@example.org", "bob@example.org"
    message.set_content(OWN)
    forwarded.set_content(THEIRS)
    message.add_attachment(as_word("The minutes."), "application", "x", filename="../m.docx")
    message.add_attachment(forwarded)
    assert len(documents_of("a.eml", message.as_bytes())) == 1
    found = documents_of("a.eml", message.as_bytes(), attachments=True)
    assert [
        (d.id, d.text, d.metadata.get("from"), d.metadata.get("attached_to")) for d in found
    ] == [
        ("a.eml", OWN, "ann@example.org", None),
        ("a.eml/m.docx", "The minutes.", None, "a.eml"),
        ("a.eml/message-2.eml", THEIRS, "bob@example.org", "a.eml"),
    ]


@pytest.mark.parametrize("kind", ["text_body", "html_body"])
def test_an_outlook_message(documents_of, kind):
    body = f"Très bien.\n\nFrom: Bob\nSent: Monday\n\n{THEIRS}"
    sent = datetime(2024, 3, 5, 9, 30, tzinfo=UTC)
    message = msgforge.Message(
        subject="Café",
        sender=("Ann@example.org", "Ann Lee"),
        sent=sent,
        **{kind: body if kind == "text_body" else body.replace("\n", "<br>")},
    )
    message.attach_bytes("notes.txt", b"Not hers.")
    mail, attached = documents_of("no-suffix", message.as_bytes(), attachments=True)
    assert (mail.text, attached.text) == ("Très bien.", "Not hers.")
    assert [mail.metadata[name] for name in ("from_address", "subject", "date")] == [
        "ann@example.org",
        "Café",
        sent,
    ]


def test_a_damaged_outlook_store_or_a_missing_extra_is_named(cause_of, monkeypatch):
    assert "damaged" in cause_of("a.pst", b"!BDN" + bytes(600))
    monkeypatch.setitem(sys.modules, "pypff", None)
    assert "authclust[pst]" in cause_of("a.pst", b"!BDN" + bytes(600))


def test_verbatim_leaves_nothing_out(document_of):
    body = f"{OWN}\n\n-- \nAnn\n\nBob wrote:\n> {THEIRS}\n"
    assert document_of("a.eml", f"{HEAD}\n{body}", verbatim=True).text == body
