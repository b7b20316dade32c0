"""Which lines of a reply are its sender's, with and without the mail that it answers."""

import base64
import binascii
import random
import textwrap

import pytest

from tests.reading.savers import mail, mailbox

FIRST = "Could we drain the pond before the frogs come back this year?"
SECOND = "The liner has a tear by the steps, and it is growing."
ONE, TWO = "They are back already, I counted nine.", "A patch will hold it until the autumn."
WROTE = "On 13/03/2024 18:40, Ivo Marsh wrote:"
HEADERS = "From: Ivo Marsh\nSent: 13 March 2024 18:40\nTo: Nora Quill\nSubject: The pond"
IVO = "Ivo Marsh <ivo@example.org>"


@pytest.fixture
def alone(document_of):
    return lambda body: document_of("a.eml", mail(body, in_reply_to="<1@x>"))


@pytest.fixture
def answering(documents_of):
    """The reply stands first, so that the order of the mails cannot help."""

    def reply_to(body, earlier=f"Hello Nora,\n\n{FIRST}\n\n{SECOND}\n\nIvo", sender=IVO):
        reply = mail(body, message_id="<2@x>", in_reply_to="<1@x>")
        box = mailbox(reply, mail(earlier, sender=sender, message_id="<1@x>"))
        return documents_of("a.mbox", box)[0]

    return reply_to


@pytest.mark.parametrize(
    "cut",
    [
        "[snip]",
        "...",
        "[…]",
        "<snip>",
        "(...)",
        "--snip--",
        "[lots about newts cut]",
        ("[a long passage about newts, which has little to do\nwith the frogs or with the liner]"),
        "8<---",
    ],
)
@pytest.mark.parametrize(
    "attribution", [WROTE, "Am 13.03.2024 um 18:40 schrieb Ivo Marsh:", "Ivo Marsh a écrit :"]
)
def test_a_cut_below_the_attribution_costs_no_answer(alone, attribution, cut):
    text = alone(f"{attribution}\n\n{cut}\n\n> {FIRST}\n\n{ONE}\n\n> {SECOND}\n\n{TWO}").text
    assert text == f"{ONE}\n\n{TWO}"


@pytest.mark.parametrize(
    "quotation",
    [
        f"----- Forwarded message from Ivo -----\n\n{HEADERS}\n\n{FIRST}\n\n"
        "----- End forwarded message -----",
        f"-----Original Message-----\nIvo Marsh wrote:\n> {FIRST}",
    ],
)
def test_an_answer_below_a_quotation_whose_end_shows(alone, quotation):
    assert alone(f"{quotation}\n\n{ONE}").text == ONE


@pytest.mark.parametrize(
    "start", ["\tDear Nora,", "- frogs\n- newts", "🐸 🐸", "[Executive]", ":) Hello"]
)
@pytest.mark.parametrize("introduction", [WROTE, HEADERS])
def test_the_start_of_a_quotation_with_no_marks_is_no_mark(alone, introduction, start):
    own = f"{ONE} {TWO} That is all for today."
    assert alone(f"{own}\n\n{introduction}\n\n{start}\n\n{FIRST}").text == own


def test_a_quotation_that_was_cut_altogether(alone):
    assert alone(f"{WROTE}\n[snip]\n\n{ONE}").text == ONE


@pytest.mark.parametrize(
    "mark",
    ["| ", "|", ": ", "% ", "# ", "} ", "] ", "» ", "│ ", "* ", "IM> ", "ivo> ", "    ", "\t"],
)
@pytest.mark.parametrize("attribution", [WROTE, "El 13/3/24 a las 18:40, Ivo Marsh escribió:"])
def test_any_mark_that_follows_an_attribution_marks_the_quotation(alone, attribution, mark):
    body = f"Hello Ivo,\n\n{attribution}\n{mark}{FIRST}\n\n{ONE}\n\n{mark}{SECOND}\n\n{TWO}"
    assert alone(body).text == f"Hello Ivo,\n\n{ONE}\n\n{TWO}"


@pytest.mark.parametrize(
    "mark",
    ["| ", ": ", "IM> ", " Ivo> ", "Иво> ", "IM>> ", "I.M.> ", "IM>", "ivo> ", "Ivo Marsh> "],
)
@pytest.mark.parametrize("attribution", ["", "* Ivo Marsh\n", "Wednesday, March 13, you wrote:\n"])
def test_initials_and_bars_need_no_full_attribution(alone, attribution, mark):
    text = alone(f"{attribution}{mark}{FIRST}\n\n{ONE}\n\n{mark}{SECOND}\n\n{TWO}").text
    assert text.removeprefix("* Ivo Marsh\n\n") == f"{ONE}\n\n{TWO}"


@pytest.mark.parametrize(
    "typed",
    [
        "py> changes = 5040\npy> changes // 28\n180",
        ">>> changes = 5040\n>>> changes // 28\n180",
        "R> summary(frogs)\nR> plot(frogs)",
        "mysql> select name from frogs where legs > 2;",
        "sqlite> select the name from frogs\nsqlite> order by size and age",
        "SQL> select name from frogs order by size;",
        "PS> Get-ChildItem -Path frogs",
        "| kind | count |\n| frog | 9 |\n| newt | 2 |",
        "pond\n|-- frogs\n|   `-- spawn\n| newts",
        "cat frogs.txt\n  | sort\n  | uniq -c",
        "# count the frogs before it gets dark\n# and then the newts as well",
    ],
)
def test_prompts_tables_and_comments_are_the_writers(alone, answering, typed):
    body = f"{ONE}\n\n{typed}\n\n{TWO}"
    assert alone(body).text == answering(body).text == body
    assert alone(f"{WROTE}\n> {FIRST}\n\n{body}").text == body


@pytest.mark.parametrize(
    "introduction", [WROTE, f"-----Original Message-----\n{HEADERS}", f"{'_' * 32}\n{HEADERS}", ""]
)
@pytest.mark.parametrize("width", [30, 200])
def test_answers_inside_a_quotation_with_no_marks(answering, introduction, width):
    first, second = (textwrap.fill(each, width) for each in (FIRST, SECOND))
    body = f"See below.\n\n{introduction}\n\nHello Nora,\n\n{first}\n{ONE}\n\n{second}\nYes.\n\nIvo"
    assert answering(body).text == f"See below.\n\n{ONE}\n\nYes."


def test_an_answer_on_the_line_of_its_question(answering):
    body = f"See below.\n\n{HEADERS}\n\n{FIRST} {ONE}\n\n{SECOND} [NQ] No."
    assert answering(body).text == f"See below.\n\n{ONE}\n\n[NQ] No."


def test_answers_that_got_the_quotations_mark(answering):
    body = f"See below.\n\n{WROTE}\n> {FIRST}\n> {ONE}\n>\n> {SECOND}\n>\n> {TWO}\n>\n> Ivo"
    assert answering(body).text == f"See below.\n\n{ONE}\n\n{TWO}"


@pytest.mark.parametrize(
    "rest",
    [
        f"{WROTE}\n> {FIRST}\n> [newts cut]\n> {SECOND}",
        f"> {FIRST}\n\n> As Pia said last week, the pump is nearly as old as the pond.",
        f"{WROTE}\n> {SECOND}\n> Ivo\n> _______\n> Growers, the list for those who dig",
        f"{HEADERS}\n\nThis is another mail altogether, which Nora is passing on.",
        f"{HEADERS}\nImportance: High\n\n[EXTERNAL]\n\nHello Nora,\n\n{FIRST}\n\n{SECOND}\n\nIvo",
        f"{HEADERS}\n\n{FIRST.replace('pond', 'pond<https://example.org/pond>')}\n\n{SECOND}",
        f"{HEADERS}\n\n{FIRST}\n\n{SECOND}\n\nIvo\n\nSee our terms for all about ponds and liners.",
        f"{HEADERS}\n\n{FIRST}\n\n{HEADERS.replace('Ivo', 'Pia')}\n\nWhat Pia had to say about it.",
    ],
)
def test_other_lines_in_a_quotation_do_not_become_the_senders(answering, rest):
    body = f"{ONE} {TWO}\nAnd that is really all that I have to say about it."
    assert answering(f"{body}\n\n{rest}").text == body


def test_a_signature_stays_its_owners(answering):
    signature = "Nora Quill, keeper of the pond\nThe Old Mill, Water Lane"
    quoting = f"{FIRST}\n\n> Is all well?\n> -- \n" + textwrap.indent(signature, "> ")
    assert answering(f"{ONE}\n\n-- \n{signature}", quoting).metadata["signature"] == signature
    theirs = f"{FIRST}\n\n-- \nIvo Marsh, treasurer of the club\nThe Lodge, Hill Road"
    reply = answering(f"{ONE}\n\n{theirs}", theirs)
    assert (reply.text, reply.metadata.get("signature")) == (ONE, None)


def test_a_mail_that_is_sent_again_keeps_its_text(answering):
    assert answering(FIRST, FIRST, "Nora Quill <nora@example.org>").text == FIRST


def test_any_layout_of_a_known_quotation_leaves_just_the_answers(answering):
    chance = random.Random(4)

    def sentence(letters):
        words = ("".join(chance.choices(letters, k=5)) for _ in range(chance.randint(8, 30)))
        return f"{' '.join(words).capitalize()}."

    for _ in range(60):
        theirs = [sentence("abcdefghijkl") for _ in range(4)]
        own = [sentence("mnopqrstuvwx") for _ in range(4)]
        mark = chance.choice(["", "> ", "| ", "IM> ", "  ", "~~ ", "# "])
        parts = [chance.choice(["", WROTE, HEADERS])]
        for quoted, answer in zip(theirs, own, strict=True):
            parts += [textwrap.indent(textwrap.fill(quoted, chance.randint(30, 90)), mark), answer]
        earlier = "\n\n".join(textwrap.fill(each, 72) for each in theirs)
        assert answering("\n\n".join(parts), earlier).text == "\n\n".join(own), parts


@pytest.mark.parametrize(
    "introduction",
    [
        "Ivo Marsh/Büro/Beispiel\n13.03.2024 18:40\n\nAn\nNora Quill/Büro/Beispiel@Beispiel\n"
        "Kopie\n\nThema\nDer Teich",
        "Ivo Marsh <ivo@example.org>\nEnvoyé par : liste@example.org\n13/03/2024 18:40\n\nA\n"
        "nora@example.org\ncc\n\nObjet\nRe: la mare",
        "Ivo Marsh/Office/Example\n13/03/2024 18:40\n\n\tTo\tNora Quill/Office/Example@Example\n"
        "\tcc\t\n\tSubject\tThe pond",
        "From:   Ivo Marsh/Office/Example\nTo:     Nora Quill/Office/Example@Example\n"
        "Date:   13/03/2024 18:40\nSubject:        The pond",
        "From:\nIvo Marsh/Office/Example\nTo:\nNora Quill\nDate:\n13/03/2024 18:40\nSubject:\n"
        "Re: pond",
        "      From: Ivo Marsh <ivo@example.org>\n To: Nora <nora@example.org> \n"
        " Sent: Wednesday, 13 March 2024, 18:40\n Subject: The pond",
        "From: Ivo Marsh <ivo@example.org> To: Nora Sent: 13 March 2024 18:40 Subject: The pond",
        "----- Mail original -----\nDe: Ivo Marsh\nÀ: Nora\nEnvoyé: Mercredi 13 Mars 2024 18:40:11",
        "Ivo Marsh <ivo@example.org> schrieb am Mi., 13.\nMärz 2024, 18:40:",
        "-------- Original Message  --------\nSubject: The pond",
        "Ivo Marsh/Office/Example wrote on 13/03/2024 18:40:11:",
        "Ivo Marsh---13/03/2024 18:40:11---Could we drain the pond\n\nFrom:\tIvo "
        "Marsh/Office/Example\nTo:\tNora Quill\nDate:\t13/03/2024 18:40\nSubject:\tThe pond",
        "Ivo Marsh/Iroda/Pelda\n2024.03.13 18:40\n\nPrijemca\nNora Quill/Iroda/Pelda@Pelda\n"
        "Kopia\n\nPredmet\nRybnik",
        "*Von:* Ivo Marsh\n*Gesendet:* Mittwoch, 13. März 2024 18:40\n*An:* Nora\n*Betreff:* Teich",
    ],
)
def test_a_block_of_headers_in_any_layout(alone, introduction):
    assert alone(f"{ONE}\n\n\n{introduction}\n\n{FIRST}").text == ONE


@pytest.mark.parametrize(
    "more",
    [
        "P.S. Bring boots.",
        "PD: trae las botas.",
        "ЗЫ: возьми сапоги.",
        "追伸：長靴を持ってきて。",
        TWO,
    ],
)
@pytest.mark.parametrize(
    "page",
    [
        '<div>{}</div><div class="gmail_signature"><div>Nora<br>Accounts</div><br><div>{}</div>'
        "</div>",
        '<p>{}</p><div id="Signature"><p>Nora</p><p>Accounts</p><p>{}</p></div>',
        '<p>{}</p><pre class="moz-signature">-- \nNora\nAccounts\n\n{}</pre>',
        '<div>{}</div><div id="AppleMailSignature">Sent from my iPhone<div><br></div>'
        "<div>{}</div></div>",
        '<div>{}</div><div id="ms-outlook-mobile-signature">Nora<br>Accounts</div><div>{}</div>',
    ],
)
def test_text_typed_into_or_below_the_signatures_element_stays(document_of, page, more):
    document = document_of("a.eml", mail(page.format(ONE, more), content_type="text/html"))
    assert document.text == f"{ONE}\n\n{more}"
    assert document.metadata["signature"].split()[0] in ("Nora", "Sent")


def test_the_signature_of_a_quoted_html_mail_is_not_the_senders(document_of):
    page = (
        f'<p>{ONE}</p><div id="divRplyFwdMsg">Ivo</div><p>{FIRST}</p><div id="Signature">Ivo</div>'
    )
    document = document_of("a.eml", mail(page, content_type="text/html"))
    assert (document.text, document.metadata.get("signature")) == (ONE, None)


def test_the_writers_layout_stays(alone):
    body = "  Dear Ivo,\n\n\nThey are back.  I counted\n\tnine of them ,  no less."
    assert alone(f"{body}\n\n{WROTE}\n> {FIRST}").text == body


DATA = random.Random(1).randbytes(400)
BASE64 = base64.encodebytes(DATA).decode()
UUENCODED = "".join(binascii.b2a_uu(DATA[at : at + 45]).decode() for at in range(0, 400, 45))
HUNK = "@@ -1,3 +1,3 @@\n the pond is\n-full of frogs\n+full of newts\n\n"


@pytest.mark.parametrize(
    ("pasted", "reason"),
    [
        (f"begin 600 plan of plots.pdf\n{UUENCODED} \nend", "encoded file"),
        (f"begin 644 cut-short.dat\n{UUENCODED}", "encoded file"),
        (f"begin-base64 644 plan.pdf\n{BASE64}====", "encoded file"),
        (BASE64, "encoded file"),
        (f"-----BEGIN CERTIFICATE-----\n{BASE64}-----END CERTIFICATE-----", "encoded file"),
        (
            '--part_7\nContent-Type: application/pdf;\n name="plan.pdf"\n'
            f"Content-Transfer-Encoding: base64\n\n{BASE64}\n--part_7--",
            "encoded file",
        ),
        (
            "=ybegin line=128 size=9 name=a.bin\n¸^5Æ)Ý¤ÂÏ\n=yend size=9 crc32=1c291ca3",
            "encoded file",
        ),
        (
            f"(This file must be converted with BinHex 4.0)\n\n:{'$f*T' * 15}EQK\n{'!-@#' * 16}\n"
            "!3#:",
            "encoded file",
        ),
        (
            "Signed-off-by: Nora Quill <nora@example.org>\n---\n pond.txt | 2 +-\n"
            " 1 file changed, 1 insertion(+), 1 deletion(-)\n\ndiff --git a/pond.txt b/pond.txt\n"
            f"index 83db48f..bf269f4 100644\n--- a/pond.txt\n+++ b/pond.txt\n{HUNK}{HUNK}-- \n"
            "2.43.0",
            "patch",
        ),
        (f"Index: pond.txt\n{'=' * 67}\n--- pond.txt\t(revision 7)\n+++ pond.txt\n{HUNK}", "patch"),
        (
            "*** a.txt\n--- b.txt\n***************\n*** 1,2 ****\n  the pond\n! frogs\n"
            "--- 1,2 ----\n  the pond\n! newts",
            "patch",
        ),
        (
            f"{'_' * 80}\nMicrosoft Teams Benötigen Sie Hilfe?<https://aka.ms/JoinTeamsMeeting>\n"
            "Jetzt an der Besprechung teilnehmen<https://teams.example.org/l/meetup-join/19>\n"
            f"Besprechungs-ID: 312 456 789 012\nKennung: aB3xY\n{'_' * 32}\n"
            f"Für Organisatoren: Besprechungsoptionen | PIN zurücksetzen\n{'_' * 80}",
            "meeting details",
        ),
        (
            f"{'_' * 80}\nMicrosoft Teams meeting\nJoin on your computer, mobile app or room "
            "device\n"
            "Click here to join the meeting\nMeeting ID: 312 456 789 012\nPasscode: aB3xY\n"
            f"Download Teams | Join on the web\nLearn More | Meeting options\n{'_' * 80}",
            "meeting details",
        ),
        (
            f"{'-::~:~' * 12}::-\nJoin with Google Meet: https://meet.example.org/abc-defg-hij\n\n"
            f"Please do not edit this section of the description.\n{'-::~:~' * 12}::-",
            "meeting details",
        ),
        (
            "Nora Quill is inviting you to a scheduled Zoom meeting.\n\nTopic: The pond\n"
            "Time: Mar 19, 2024 06:00 PM London\n\nJoin Zoom Meeting\n"
            "https://example.org/j/81234567890\n\nMeeting ID: 812 3456 7890\nPasscode: 123456\n\n"
            "One tap mobile\n+442079460000,,81234567890# United Kingdom\n\n"
            "Find your local number: https://example.org/u/k",
            "meeting details",
        ),
    ],
)
def test_what_a_program_put_in_the_body_goes_alone(alone, pasted, reason):
    document = alone(f"{ONE}\n\n{pasted}\n\n{TWO}")
    assert document.text == f"{ONE}\n\n{TWO}"
    assert [(part.reason, part.text) for part in document.omitted] == [(reason, pasted.strip())]


@pytest.mark.parametrize(
    "typed",
    [
        "begin 644 more sentences like this one, and you will have a book.",
        "Shall we use Zoom? The link is https://zoom.example.org/j/81234567890 as before.",
        "Tel: 020 7946 0000\nSkype: nora.quill\nhttps://example.org/meetings",
        "- frogs\n+ newts\n--- and so on",
    ],
)
def test_what_only_resembles_that_stays(alone, typed):
    assert alone(f"{ONE}\n\n{typed}\n\n{TWO}").text == f"{ONE}\n\n{typed}\n\n{TWO}"


def test_parts_whose_boundary_an_archive_dropped(alone):
    parts = [("plain", "It=92s back."), ("html", "<p>It=92s back.</p>")]
    head = "charset=windows-1252\nContent-Transfer-Encoding: quoted-printable"
    body = "".join(f"--Part_1\nContent-Type: text/{k}; {head}\n\n{text}\n" for k, text in parts)
    assert (
        alone(f"This is a multi-part message in MIME format.\n\n{body}--Part_1--").text
        == "It’s back."
    )


NOTICES = [
    "Tämä viesti on tarkoitettu vain vastaanottajalle, eikä sen sisältöä saa luovuttaa muille.",
    "本邮件及其附件含有公司的保密信息，仅限于发送给上面地址中列出的个人或群组。",
    "Tento e-mail je určen pouze adresátovi.\nOdhlásit se můžete na https://example.org/u/{n}",
]


@pytest.mark.parametrize("notice", NOTICES)
@pytest.mark.parametrize("layout", ["{own}\n\n{notice}", "{notice}\n\n{own}", "{own}\n{notice}"])
def test_lines_that_recur_across_senders_go_in_any_language(documents_of, notice, layout):
    def read_from(senders):
        texts = [
            f"I have seen {n} frogs so far, and expect more.\n\nBest regards," for n in range(3)
        ]
        mails = [
            mail(layout.format(own=text, notice=notice.format(n=n)), sender=f"{sender}@example.org")
            for n, (text, sender) in enumerate(zip(texts, senders, strict=True))
        ]
        return texts, documents_of("a.mbox", mailbox(*mails))

    texts, documents = read_from("abc")
    assert [each.text for each in documents] == texts
    assert {each.omitted[0].reason for each in documents} == {"recurs across senders"}
    assert all(notice[:20] in each.text for each in read_from("aab")[1])


def test_a_text_that_several_senders_sent_is_kept_as_evidence(documents_of):
    mails = [mail(f"{FIRST}\n{SECOND}", sender=f"{name}@example.org") for name in "abc"]
    assert [d.text for d in documents_of("a.mbox", mailbox(*mails))] == [f"{FIRST}\n{SECOND}"] * 3


def test_a_signature_is_found_above_a_notice_and_kept_for_each_address(documents_of):
    signature = "Nora Quill, who keeps the pond for the Growers of Water Lane\n+44 20 7946 0000"
    mails = [
        mail(
            f"I saw {n} frogs today.\n\n-- \n{signature}\n\n{NOTICES[0]}", sender=f"{n}@example.org"
        )
        for n in range(3)
    ]
    documents = documents_of("a.mbox", mailbox(*mails))
    assert [(d.text, d.metadata["signature"]) for d in documents] == [
        (f"I saw {n} frogs today.", signature) for n in range(3)
    ]
