"""Chats that are text. The logs are model-written, in the layouts that the programs write."""

import random
from datetime import datetime, timedelta

import pytest

from tests.reading.savers import as_word, zipped
from tests.reading.test_chats import said

SAID = [
    ("wren", "has anyone got a spare chain tool"),
    ("otter", 'the sign says "Tools: drawer 2", so look there at 19:30'),
    ("wren", "found it - thanks"),
]


def log(line, head="", notice=""):
    lines = [line.format(name=name, text=text, m=f"0{n}") for n, (name, text) in enumerate(SAID, 1)]
    return "\n".join(filter(None, [head, notice, *lines[:2], notice, lines[2], ""])) + "\n"


@pytest.mark.parametrize(
    ("line", "head", "notice"),
    [
        (
            "2024-03-14 19:{m}:00\t@{name}\t{text}",
            "",
            "2024-03-14 19:00:00\t-->\tmoth (~m@h) has joined",
        ),
        ("2024-03-14 19:{m}:00\t{name}\t{text}", "", "2024-03-14 19:00:00\t--\tMode #a [+o wren]"),
        (
            "[19:{m}] <{name}> {text}",
            "Session Start: Thu Mar 14 19:00:02 2024\nSession Ident: #a",
            "[19:00] * Joins: moth (m@h)",
        ),
        (
            "Mar 14 19:{m}:00 <{name}>\t{text}",
            "**** BEGIN LOGGING AT Thu Mar 14 19:00:02 2024\n",
            "Mar 14 19:00:00 *\tmoth has quit",
        ),
        (
            "mars 14 19:{m}:00 <{name}>\t{text}",
            "**** DÉBUT DU JOURNAL jeu. mars 14 19:00:02 2024",
            "",
        ),
        (
            "19:{m} <+{name}> {text}",
            "--- Day changed Thu Mar 14 2024",
            "19:00  * moth waves: hello",
        ),
        (
            "[2024-03-14T19:{m}:00] <{name}> {text}",
            "",
            "[2024-03-14T19:00:00] *** Quits: moth (Bye)",
        ),
        (
            "(07:{m}:00 PM) {name}: {text}",
            "Conversation with otter at Thu 14 Mar 2024 07:00:02 PM GMT on wren (jabber)",
            "(07:00:00 PM) moth has signed off.",
        ),
        (
            "[14.03.2024 19:{m}:00] {name}: {text}",
            "",
            "[14.03.2024 19:00:00] *** moth added wren ***",
        ),
        ("2024-03-14 19:{m} {name}: {text}", "", ""),
        ("14.03.24 19:{m}:00: {name}: {text}", "", ""),
        ("Thu, Mar 14, 2024, 19:{m}:00 - {name}: {text}", "", ""),
        ("2024-03-14 19:{m}:00 From {name} to Everyone:\n\t{text}", "", ""),
        (
            "19:{m}\t{name}\t{text}",
            "[LINE] Chat history with otter\nSaved on: 20/03/2024 10:00\n\nThu, 14/03/2024",
            "19:00\t\tmoth joined the group.",
        ),
        (
            "午後7:{m}\t{name}\t{text}",
            "[LINE] otterとのトーク履歴\n保存日時：2024/03/20 10:00\n\n2024/03/14(木)",
            "午後7:00\totter\t[スタンプ]",
        ),
        (
            "[{name}] [오후 7:{m}] {text}",
            "otter 님과 카카오톡 대화\n--------------- 2024년 3월 14일 목요일 ---------------",
            "",
        ),
        ("{name}, [14.03.2024 19:{m}]\n{text}\n", "", ""),
        (
            "[14/03/2024 19:{m}] {name}\n{text}\n",
            f"{'=' * 62}\nGuild: Bikes\nChannel: general\n{'=' * 62}\n",
            "",
        ),
        ("\x0314[2024-03-14 19:{m}]\x03 <\x1b[32m{name}\x1b[0m> {text}", "=" * 2000, ""),
        # WhatsApp
        ("Mar 14, 2024, 7:{m} PM - {name}: {text}", "", ""),
        ("19:{m}, 14/03/2024 - {name}: {text}", "", "19:00, 14/03/2024 - wren added moth"),
        ("14/3/67 19:{m} - {name}: {text}", "", ""),
        ("[14/3/2567 BE, 19:{m}:00] {name}: {text}", "", ""),
        ("[2024-03-14 19 h {m} min 00 s] {name}: {text}", "", ""),
        ("14 de mar. de 2024 19:{m} - {name}: {text}", "", ""),
        ("14. März 2024, 19:{m} - {name}: {text}", "", ""),
        ("2024. 03. 14. 19:{m} - {name}: {text}", "", ""),
        ("2024年3月14日 晚上7:{m} - {name}: {text}", "", ""),
        ("14/03/2024, 7:{m} in the evening - {name}: {text}", "", ""),
        ("14/03/2024, 7:{m} da tarde - {name}: {text}", "", ""),
        ("14/3/24, 7:{m} CH - {name}: {text}", "", ""),
        ("14.03.2024, kl. 19.{m} - {name}: {text}", "", ""),
        ("14.03.24 г., 19:{m} ч. - {name}: {text}", "", ""),
        ("१४/३/२४, ७:{m} pm - {name}: {text}", "", ""),
        (
            "14/03/2024, 19:{m} - {name}\xa0: {text}",
            "",
            "14/03/2024, 19:00 - wren a changé le sujet en « Vélo : lundi »",
        ),
        ("[14/03/2024, 19:{m}:00] {name}  : {text}", "", ""),
        (
            "14.03.24, 19:{m} - {name}: {text}",
            "",
            "14.03.24, 19:00 - Du hast den Betreff von „Rad“ zu „Rad: Montag“ geändert",
        ),
        (
            "14/03/2024, 19:{m} - {name}: {text}",
            "",
            "14/03/2024, 19:00 - wren changed the group description: bikes",
        ),
        ("14/03/2024, 19:{m} - {name}: {text}", "WhatsApp chat with the bike club", ""),
    ],
)
def test_a_log_in_any_layout_gives_a_document_a_message(reading_of, line, head, notice):
    reading = reading_of("a.txt", log(line, head, notice))
    assert said(reading) == SAID
    assert reading.documents[1].metadata["date"] == datetime(2024, 3, 14, 19, 2)


@pytest.mark.parametrize(
    "line", ["[19:{m}:12] {name}: {text}", "<{name}> {text}", "{name} (19:{m}): {text}"]
)
def test_a_log_with_no_day_takes_it_from_its_name_or_has_none(reading_of, line):
    reading = reading_of("a.log", log(line))
    assert (said(reading), reading.documents[0].metadata.get("date")) == (SAID, None)
    dated = reading_of("2024-03-14.log", log(line)).documents[0]
    assert str(dated.metadata["date"]).startswith("2024-03-14")
    assert len(reading_of("a.log", log(line), verbatim=True).documents) == 1


def test_line_quotes_a_message_of_several_lines(reading_of):
    chat = (
        '[LINE] Chat\n\n2024/03/14(Thu)\n19:01\tAnn\t"one ""a""\n2024/05/01\ntwo"\n\n'
        "2024/03/15(Fri)\n08:00\tBob\tok\n"
    )
    reading = reading_of("a.txt", chat)
    assert said(reading) == [("Ann", 'one "a"\n2024/05/01\ntwo'), ("Bob", "ok")]
    assert [each.metadata["date"].day for each in reading.documents] == [14, 15]


@pytest.mark.parametrize(
    ("author", "text", "own"),
    [
        ("Ann", "> is it open\nnot yet", "not yet"),
        ("Ann", "see:\nmeet at 19:00 - bring: food", "see:\nmeet at 19:00 - bring: food"),
        ("Ann", "look\n[14/03, 18:00] Bob: his words", "look"),
        ("Ann", "I deleted the message", "I deleted the message"),
        ('Ivo "the Boat" Marsh', "he said: no", "he said: no"),
        ("Bob from the gym", "hello", "hello"),
        ("O’Brien", "„Zu: heute“ steht da", "„Zu: heute“ steht da"),
        *(
            ("Ann", deleted, None)
            for deleted in (
                *(
                    "Ta wiadomość została usunięta",
                    "Usunięto tę wiadomość",
                    "Ce message a été supprimé.",
                ),
                *(
                    "Tato zpráva byla odstraněna",
                    "Det här meddelandet togs bort",
                    "Bu mesaj silindi",
                ),
                *("メッセージを削除しました", "تم حذف هذه الرسالة", "Вы удалили данное сообщение"),
            )
        ),
    ],
)
def test_what_a_whatsapp_message_holds(reading_of, author, text, own):
    chat = f"14/03/2024, 19:01 - {author}: {text}\n14/03/2024, 19:02 - Bob: fine\n"
    assert said(reading_of("a.txt", chat)) == [(author, own)] * bool(own) + [("Bob", "fine")]


def test_the_ids_of_whatsapp_messages_are_those_of_earlier_releases(documents_of):
    chats = ["14/03/2024, 7:01 PM - Ann: one\n> two\n", "[14.03.24, 19:01:17] ~ Ann: one\n"]
    assert [documents_of("WhatsApp.txt", chat)[0].id for chat in chats] == [
        "66c6f275b9ccd9ec",
        "3582a153b5cfa12d",
    ]


CHAT = [
    (0, "Nora", "the hose has split again by the tap"),
    (1, "Ivo", "ok"),
    (1, "Ivo", "I have some tape in the shed"),
    (3, "Nora", "ok"),
]


def exported(stamp, hours=0, names=None, chat=CHAT):
    start = datetime(2024, 3, 14, 19, 1, 40) + timedelta(hours=hours)
    lines = (
        f"{start + timedelta(minutes=minute):{stamp}}{(names or {}).get(name, name)}: {text}\n"
        for minute, name, text in chat
    )
    return "".join(lines)


ANDROID = "%d/%m/%Y, %H:%M - "


@pytest.mark.parametrize(
    "other",
    [
        exported("%m/%d/%y, %I:%M %p - "),
        exported("[%d.%m.%y, %H:%M:%S] ", hours=-6),
        exported(ANDROID, hours=5.5),
        exported(ANDROID, names={"Nora": "Mum", "Ivo": "+44 7700 900000"}),
        exported("[%Y-%m-%d, %H:%M:%S] ", hours=1 / 60),
    ],
)
def test_one_chat_from_two_phones_is_read_once(reading_of, other):
    longer = exported(ANDROID, chat=[*CHAT, (9, "Ivo", "ok")])
    reading = reading_of("a.zip", zipped({"1.txt": other, "2.txt": longer}))
    assert said(reading) == [(name, text) for _, name, text in CHAT] + [("Ivo", "ok")]
    assert len(reading.skipped) == len(CHAT)


def test_other_peoples_same_words_are_no_repeats(reading_of):
    chance = random.Random(6)
    chats = {
        f"{n}.txt": exported(
            ANDROID,
            chat=[
                (
                    minute,
                    f"{chance.choice('AB')}{n}",
                    chance.choice(["ok", "good morning to you all"]),
                )
                for minute in range(80)
            ],
        )
        for n in range(3)
    }
    assert len(reading_of("a.zip", zipped(chats)).documents) == 240


@pytest.mark.parametrize(
    "text",
    [
        log("{name}: {text}"),
        log("{name}: {text}\nand a second line of it\n", "Transcript of the call"),
        log("**{name}**: {text}"),
        log("{name}> {text}"),
        log("Posted by {name} on 14 March 2024\n{text}\n"),
        "A: Is it open?\nB: No.\nA: Why not?\n",
        "Nora: is the top path open\nIvo: not until the lambs are out\nPia: round by the river "
        "then\n",
        log("[{name}] {text}"),
        log("{name}：{text}"),
        log("{name}  7:{m} PM\n{text}\n"),
        log("{name} — Today at 19:{m}\n{text}"),
        log("{name}\n14/03/2024 19:{m}\n{text}\n"),
        log("{text}\n  -- {name}, 14/03/2024 19:{m}\n"),
        log("19:{m} {name} {text}", "2024.03.14 Thursday"),
        log("17104428{m} | {name} | {text}"),
        log("{m}\n00:00:{m}.000 --> 00:00:09.000\n<v {name}>{text}</v>\n", "WEBVTT\n"),
        log("- author: {name}\n  text: {text}"),
        log("Sender: {name}\nWhen: 14 March\n\n{text}\n\n-----"),
        log("{m}\t{name}\t{text}"),
        log("{m};{name};{text}", "Nr;Wer;Was"),
        log('{m},{name},"yes, {m} times"', "no,who,said"),
        log("| {m} | {name} | {text} |", "| no | who | said |\n|---|---|---|"),
        log("{m}    {name:10}{text}", "no    who       said"),
        log("INSERT INTO posts VALUES ({m}, '{name}', '{text}');", "-- A dump"),
        log('<sms from="{name}" body="{m}"/>', '<?xml version="1.0"?>'),
        "A friend sent me this last week, and I have wondered about it ever since.\n"
        + log("[19:{m}] {name}: {text}"),
    ],
)
def test_a_conversation_or_table_that_cannot_be_split_is_refused(cause_of, document_of, text):
    assert "--verbatim" in cause_of("a.txt", text)
    assert document_of("a.txt", text, verbatim=True).text == text


def test_a_chat_that_was_pasted_into_a_document_is_refused(cause_of):
    chat = log("14/03/2024, 19:{m} - {name}: {text}\n")
    assert "conversation between 'wren' and 'otter'" in cause_of("a.docx", as_word(chat))
    assert "conversation" in cause_of("a.md", log("**{name}:** {text}\n"))


@pytest.mark.parametrize(
    "text",
    [
        "Monday 19:00\nRain all day.\n\nTuesday 08:10\nSun at last.\n\nMonday 20:30\nRain again.\n",
        "Montag, 11.03.2024\nRegen.\n\nDienstag, 12.03.2024\nSonne.\n\nMontag, 18.03.2024\n"
        "Regen.\n",
        "08:00 I got up late.\n09:30 The bus never came.\n12:00 I ate.\n13:00 The boss rang.\n",
        "09:00 Welcome: the chair\n10:00 Talk: bees\n11:00 Break: tea\n",
        "Name: Ann\nAge: 31\nLikes: tea\nDislikes: rain\n",
        "The rain came down,\nthe river rose,\nthe boats went out,\nand no one knows.\n",
        "I came, I saw.\nI sat, I ate.\nI paid, I left.\n",
        "\tIt was late.\n\tWe went home.\n\tNobody spoke.\n",
        "1.\tBuy milk.\n2.\tWalk the dog.\n3.\tRing home.\n",
        "It cost 1,200 in all.\nI had 1,000 left.\nHe lent me 2,500 more.\n",
        "It was late.  We left.  It rained.\nIt was dark.  We slept.  It snowed.\n"
        "It was cold.  We woke.  It blew.\n",
    ],
)
def test_one_writers_text_that_resembles_one_stays(document_of, text):
    assert document_of("a.txt", text).text == text
