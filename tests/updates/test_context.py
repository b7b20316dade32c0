"""Files that come one ingest at a time are read as if they had come together.

The mails and chats are model-written.
"""

import json
import warnings

import pytest

from authclust import AuthclustWarning, Document, LinkOptions, ReadOptions
from authclust.reading import file_name
from authclust.updates import ingest as ingesting
from tests.corpora import cypher
from tests.reading.savers import mail, mailbox
from tests.reading.test_accounts import page
from tests.reading.test_chats import telegram
from tests.reading.test_pdf import letter
from tests.reading.test_quotations import FIRST, HEADERS, IVO, NOTICES, ONE, SECOND, TWO

QUICK = LinkOptions(methods=["spatium"])
QUESTION = mail(f"{FIRST}\n\n{SECOND}", sender=IVO, message_id="<1@x>")
REPLY = mail(
    f"See below.\n\n{HEADERS}\n\n{FIRST}\n\n{ONE}\n\n{SECOND}\n\n{TWO}",
    message_id="<2@x>",
    in_reply_to="<1@x>",
)
ANSWERS = f"See below.\n\n{ONE}\n\n{TWO}"


@pytest.fixture
def ingest(corpus, tmp_path):
    def saved_and_ingested(name, content, **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return corpus.ingest(tmp_path / name, linking=QUICK, **options)

    return saved_and_ingested


@pytest.fixture
def stored_earlier(corpus, tmp_path):
    """Stores texts as an earlier release did, which kept no record of their sources' values."""

    def store(name, *documents):
        file = file_name(tmp_path / name)
        whole = [Document(id_, text, metadata=data, file=file) for id_, text, data in documents]
        corpus.add(whole, linking=QUICK)
        cypher("MATCH (d:Document {corpus: $name}) REMOVE d.source_fields", name=corpus.name)

    return store


def authors(corpus):
    return {each.id: each.metadata.get("author") for each in corpus.documents()}


def test_a_reply_is_compared_with_the_stored_mail_that_it_answers(corpus, ingest):
    ingest("1.eml", QUESTION)
    ingest("2.eml", REPLY)
    assert corpus.show("2.eml").text == ANSWERS


def test_a_questioned_reply_is_known_for_the_stored_one(corpus, ingest, tmp_path):
    ingest("1.eml", QUESTION)
    ingest("2.eml", REPLY)
    with warnings.catch_warnings(action="ignore", category=AuthclustWarning):
        corpus.relink(linking=LinkOptions(methods=["style"]))
        [text] = corpus.identify(tmp_path / "2.eml").texts
    assert (text.id, text.stored) == ("2.eml", True)


def test_an_uploaded_reply_is_compared_with_the_stored_mail(corpus, ingest, tmp_path):
    ingest("1.eml", QUESTION)
    (tmp_path / "upload").mkdir()
    (tmp_path / "upload" / "2.eml").write_text(REPLY)
    found = ingesting.from_upload(tmp_path / "upload", ReadOptions())
    ingesting.ingest(corpus.name, found, ingesting.stated(reference=None, replace=False), QUICK)
    assert (corpus.show("2.eml").text, corpus.show("2.eml").source) == (ANSWERS, "2.eml")


def test_a_reply_that_came_first_is_cleaned_anew_and_keeps_its_verdicts(corpus, ingest):
    ingest("2.eml", REPLY)
    ingest("1.eml", QUESTION)
    corpus.verdict("different", "1.eml", "2.eml")
    assert ingest("2.eml", REPLY).updated == ("2.eml",)
    assert (corpus.show("2.eml").text, corpus.verdicts()[0].state) == (ANSWERS, "current")
    assert ingest("2.eml", REPLY).unchanged == ("2.eml",)


def test_a_notice_that_recurs_in_the_corpus_goes_from_a_single_mail(corpus, ingest):
    mails = [mail(f"I saw {n} frogs.\n\n{NOTICES[0]}", sender=f"{n}@example.org") for n in "2345"]
    ingest("a.mbox", mailbox(*mails[:3]))
    ingest("b.eml", mails[3])
    assert corpus.show("b.eml").text == "I saw 5 frogs."


def test_so_does_a_letterhead(corpus, tmp_path):
    paths = [tmp_path / f"{number}.pdf" for number in range(4)]
    for number, path in enumerate(paths):
        path.write_bytes(letter(number))
    corpus.ingest(*paths[:3], linking=QUICK)
    corpus.ingest(paths[3], linking=QUICK)
    assert corpus.show("3.pdf").text.split() == ["Dear", "Sir,", "This", "is", "letter", "3."]


def test_the_other_phones_export_adds_only_what_is_new(corpus, ingest):
    said = [FIRST, SECOND, "ok", ONE, TWO]
    mine = [f"14/03/2024, 19:0{n} - {('Ivo', 'Nora')[n % 2]}: {t}\n" for n, t in enumerate(said)]
    theirs = [
        f"[3/14/24, 8:0{n}:07 PM] {('Dad', 'Nora')[n % 2]}: {t}\n" for n, t in enumerate(said)
    ]
    ingest("mine.txt", "".join(mine[:4]))
    changes = ingest("theirs.txt", "".join(theirs))
    assert ([corpus.show(id_).text for id_ in changes.added], len(changes.skipped)) == ([TWO], 4)
    assert len(ingest("mine.txt", "".join(mine[:4])).unchanged) == 4


def test_a_telegram_number_that_is_taken(corpus, ingest):
    def export(day, text):
        return page((41, "Pia", f'<div class="text">{text}</div>', day))

    ingest("a.html", export(20, ONE))
    assert ingest("b.html", export(21, TWO)).added == ("telegram/Pia/41-20240321T130500",)
    corpus.remove("telegram/Pia/41")
    assert ingest("b.html", export(21, TWO)).unchanged == ("telegram/Pia/41-20240321T130500",)


def test_a_later_namesake_is_kept_apart_and_the_first_keeps_the_name(corpus, ingest):
    first, second = (
        json.dumps({"id": n, "messages": [telegram(n, "Alex", text)]})
        for n, text in ((1, ONE), (2, TWO))
    )
    for _ in range(2):
        ingest("a.json", first)
        ingest("b.json", second)
        assert authors(corpus) == {"telegram/1/1": "Alex", "telegram/2/2": "Alex (user2)"}


def test_a_name_that_differs_only_in_case_from_a_stored_one(ingest):
    ingest("a.csv", f'author,text\nPerson 3,"{ONE}"\n')
    with pytest.warns(AuthclustWarning, match="'Person 3'"):
        ingest("b.csv", f'author,text\nperson 3,"{TWO}"\n')


def test_a_short_text_takes_the_language_of_its_account(corpus, ingest):
    long = "La tienda estaba cerrada y por eso nos fuimos a casa sin comprar nada para la cena."
    short = "id,author,text\n2,Pia,no se\n3,Ivo,no se\n"
    ingest("short.csv", short)
    alone = corpus.show("2").language
    ingest("long.csv", f"id,author,text\n1,Pia,{long}\n")
    assert ingest("short.csv", short).updated == ("2",)
    assert [corpus.show(id_).language for id_ in "23"] == ["es", alone] and alone != "es"


def test_a_stored_placeholder_loses_its_author_unless_that_was_corrected(
    corpus, ingest, stored_earlier
):
    table = f'id,author,text\n1,[deleted],"{ONE}"\n2,[deleted],"{TWO}"\n'
    stored_earlier("a.csv", ("1", ONE, {"author": "[deleted]"}), ("2", TWO, {"author": "Nora"}))
    assert "1" in ingest("a.csv", table).updated
    assert authors(corpus) == {"1": None, "2": "Nora"}
    assert ingest("a.csv", table).unchanged == ("1", "2")


def test_a_stored_lists_address_gives_way_to_the_writers(corpus, ingest, stored_earlier):
    sender = "Nora Quill via Growers <growers@example.org>"
    stated = {"from": sender, "from_address": "growers@example.org"}
    stored_earlier("a.mbox", ("1@x", ONE, stated), ("2@x", TWO, stated))
    headers = {"sender": sender, "list_id": "<growers.example.org>"}
    known = mail(ONE, message_id="<1@x>", reply_to="Nora Quill <nora@example.org>", **headers)
    ingest("a.mbox", mailbox(known, mail(TWO, message_id="<2@x>", **headers)))
    addresses = [each.metadata.get("from_address") for each in corpus.documents()]
    assert addresses == ["nora@example.org", None]


def test_matrix_messages_keep_the_ids_that_they_had_as_rows(corpus, ingest, stored_earlier):
    ids = ("d3d3cfbaa3db1016", "423f374a5a2564cb")
    stored_earlier("a.json", *((id_, f"hello there {n}", {}) for n, id_ in enumerate(ids, 1)))
    corpus.verdict("same", *ids)
    events = [
        {
            "type": "m.room.message",
            "sender": "@a:b",
            "event_id": f"${n}",
            "origin_server_ts": 1710442860000 + n,
            "content": {"msgtype": "m.text", "body": f"hello there {n}"},
        }
        for n in (1, 2)
    ]
    changes = ingest("a.json", json.dumps({"room_name": "a", "messages": events}))
    assert (changes.added, changes.updated, corpus.verdicts()[0].state) == ((), ids, "current")


@pytest.mark.parametrize(
    ("name", "content", "id_"),
    [
        ("a.log", "".join(f"[19:0{n}] <u{n % 2}> {n} frogs here\n" for n in range(6)), "a.log"),
        ("a.eml", mail(ONE, auto_submitted="auto-replied"), "a.eml"),
        ("a.mbox", mailbox(mail(ONE, auto_submitted="auto-replied", message_id="<1@x>")), "1@x"),
    ],
)
def test_what_is_now_split_or_skipped_goes_only_when_pruned(
    corpus, ingest, stored_earlier, name, content, id_
):
    stored_earlier(name, (id_, content if name == "a.log" else ONE, {}))
    with pytest.warns(AuthclustWarning, match="--prune removes"):
        assert ingest(name, content).removed == ()
    assert ingest(name, content, prune=True).removed == (id_,)
