"""One author for one account, in exports and tables. The exports are model-written."""

import json

import pytest

from authclust.reading import ReadOptions, read
from tests.reading.savers import zipped
from tests.reading.test_chats import SECONDS, garbled, said, telegram


def facebook(name, text, **more):
    return {"sender_name": garbled(name), "timestamp_ms": SECONDS * 1000, "content": text} | more


@pytest.mark.parametrize(
    "name",
    [
        *("Facebook user", "Instagram User", "Facebook-Nutzer", "Utilisateur de Facebook"),
        *(
            "Usuario de Instagram",
            "Пользователь Facebook",
            "Użytkownik Facebooka",
            "Facebookユーザー",
        ),
        *(
            "[deleted]",
            "[removed]",
            "Deleted User",
            "Deleted User#0000",
            "deleted_user",
            "(deleted)",
        ),
        *(
            "Deleted Account",
            "Gelöschtes Konto",
            "Compte supprimé",
            "Удалённый аккаунт",
            "Anonymous",
        ),
        *("Former member", "Unknown user", "Guest"),
    ],
)
def test_a_placeholder_is_no_author(documents_of, name):
    chat = json.dumps({"messages": [facebook(name, "one"), facebook("Ann", "two")]})
    table = f"id,user_name,user_id,text\n1,{name},0,one\n2,Ann,7,two\n"
    for documents in (documents_of("a.json", chat), documents_of("a.csv", table)):
        gone, other = (each.metadata for each in documents)
        assert [field for field, value in gone.items() if value in (name, "0")] == [
            "author_placeholder"
        ]
        assert "Ann" in other.values()


@pytest.mark.parametrize(
    "name", ["Deleted User 1a2b3c4d", "user", "De", "Meta", "deletedscenes", "unknown"]
)
def test_a_name_that_resembles_one_stays(document_of, name):
    assert document_of("a.csv", f"author,text\n{name},one\n").metadata == {"author": name}


def page(*messages, title="Pia"):
    def message(number, name, content, day=25):
        date = (
            f'<div class="pull_right date details" title="{day}.03.2024 13:05:00 UTC+01:00"></div>'
        )
        body = f'<div class="body">{date}<div class="from_name">{name}</div>{content}</div>'
        return f'<div class="message default clearfix" id="message{number}">{body}</div>'

    head = f'<div class="page_header"><div class="text bold">{title}</div></div>'
    history = "".join(message(*each) for each in messages)
    return f'<div class="page_wrap">{head}<div class="history">{history}</div></div>'


def test_telegrams_pages_have_signatures_rich_posts_and_deleted_accounts(reading_of):
    text, signed = '<div class="text">one</div>', '<div class="signature details">Ann</div>'
    rich = '<div class="rich_message"><h2>Rye</h2><p>two</p><blockquote>theirs</blockquote></div>'
    export = page((1, "News", text + signed), (2, "News", rich), (3, "Deleted Account", text))
    assert said(reading_of("a.html", export)) == [
        ("Ann", "one"),
        ("News", "Rye\n\ntwo"),
        (None, "one"),
    ]


def test_telegram_numbers_that_recur_in_other_exports(documents_of):
    exports = {
        f"{day}/messages.html": page((41, "Pia", f'<div class="text">{text}</div>', day))
        for day, text in ((20, "one"), (21, "two"))
    }
    exports["22/messages.html"] = exports["21/messages.html"]
    assert [(each.id, each.text) for each in documents_of("a.zip", zipped(exports))] == [
        ("telegram/Pia/41", "one"),
        *[("telegram/Pia/41-20240321T130500", "two")] * 2,
    ]


def test_both_sides_exports_of_a_telegram_chat_are_read_once(reading_of):
    def export(chat, first):
        messages = [telegram(7, "Ann", "one", id=first), telegram(8, "Bob", "two", id=first + 1)]
        return {"id": chat, "type": "personal_chat", "messages": messages}

    reading = reading_of("a.zip", zipped({"a.json": export(8, 41), "b.json": export(7, 900)}))
    assert said(reading) == [("Ann", "one"), ("Bob", "two")]


def test_every_block_of_a_rich_telegram_post(reading_of):
    def plain(text):
        return {"type": "plain", "text": text}

    blocks = [
        {"type": "list", "items": [{"text": plain("a")}, {"blocks": [{"text": plain("b")}]}]},
        {"type": "quote", "content": "text", "text": plain("theirs"), "caption": plain("Bob")},
        {"type": "embed_post", "author": "Bob", "blocks": [{"text": plain("theirs")}]},
        {"type": "details", "title": plain("c"), "open": False, "blocks": [{"text": plain("d")}]},
        {
            "type": "table",
            "title": {"type": "empty"},
            "rows": [{"cells": [{"text": plain("e")}] * 2}],
        },
        {
            "type": "photo",
            "photo": "a.jpg",
            "caption": {"text": plain("f"), "credit": plain("Bob")},
        },
        {"type": "divider"},
        {
            "type": "paragraph",
            "text": {"type": "text_link", "href": "https://a", "text": plain("g")},
        },
    ]
    messages = [
        telegram(1, "Ann", "", rich_message={"rtl": False, "blocks": blocks}),
        {"id": 2, "type": "unsupported"},
        telegram(3, "Club", "hidden", from_id="channel9", author="Chair"),
    ]
    reading = reading_of("a.json", json.dumps({"id": 9, "messages": messages}))
    assert said(reading) == [("Ann", "a\nb\n\nc\n\nd\n\ne e\n\nf\n\ng"), ("Chair", "hidden")]
    assert len(reading.skipped) == 1


def test_namesakes_in_other_files_and_services_are_kept_apart(tmp_path):
    files = {
        "a.json": json.dumps(
            {"id": 1, "messages": [telegram(1, "Alex", "a"), telegram(3, "Bo", "b")]}
        ),
        "b.json": json.dumps(
            {"id": 2, "messages": [telegram(2, "Alex", "c"), telegram(3, "Bo", "d")]}
        ),
        "c.txt": "14/03/2024, 19:01 - Alex: e\n14/03/2024, 19:02 - Cy: f\n",
        "d.csv": "author,text\nCy,g\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    names = [name for name, _ in said(read([tmp_path]))]
    assert names == ["Alex (user1)", "Bo", "Alex (user2)", "Bo", "Alex (whatsapp)", "Cy", "Cy"]
    (tmp_path / "side.csv").write_text("id,author\ntelegram/1/1,Al\ntelegram/2/2,Al\n")
    corrected = read([tmp_path], ReadOptions(metadata=tmp_path / "side.csv"))
    assert [name for name, _ in said(corrected)][:5] == ["Al", "Bo", "Al", "Bo", "Alex"]


@pytest.mark.parametrize("other", ["person 3", "PERSON  3"])
def test_names_that_differ_only_in_case_get_a_warning(reading_of, other):
    reading = reading_of("a.csv", f"author,text\nPerson 3,one\n{other},two\nPerson 4,three\n")
    [warning] = reading.warnings
    assert "'Person 3'" in warning
    assert repr(other) in warning


@pytest.mark.parametrize(
    "folders", [("Konto", "Nachrichten", "Server"), ("Учётная запись", "Сообщения", "Серверы")]
)
def test_a_discord_package_in_any_language(reading_of, tmp_path, folders):
    account, messages, servers = folders
    message = {"ID": 11, "Timestamp": "2024-03-25 12:05:00", "Contents": "hallo"}
    package = {
        "README.txt": "Deine Daten.",
        f"{account}/user.json": {"id": "7", "username": "ann"},
        f"{account}/avatar.png": b"\x89PNG",
        f"{messages}/index.json": {"1": "general"},
        f"{messages}/c1/messages.json": [message],
        f"{servers}/6/guild.json": {
            "id": "6",
            "description": "Ein Server für alle, die gern spielen.",
        },
    }
    assert said(reading_of("a.zip", zipped(package))) == [("ann", "hallo")]
    for name, content in package.items():
        (path := tmp_path / "unpacked" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    assert said(read([tmp_path / "unpacked"])) == [("ann", "hallo")]


@pytest.mark.parametrize(
    "keys",
    [
        ("Benutzername", "Kommentar", "Medieneigentümer", "Zeit"),
        ("Nom de profil", "Commentaire", "Propriétaire du média", "Heure"),
        ("Имя пользователя", "Комментарий", "Владелец медиафайла", "Время"),
    ],
)
def test_an_instagram_export_in_any_language(reading_of, keys):
    user, comment, owner, time = map(garbled, keys)

    def entry(**values):
        return {
            "string_map_data": {k: {"value": v} for k, v in values.items()}
            | {time: {"timestamp": SECONDS}}
        }

    profile = {"E-Mail": "ann@example.org", "Tel.": "false", user: "ann.rows", "Genre": "female"}
    top = "your_instagram_activity"
    export = {
        "personal_information/personal_information/personal_information.json": {
            "profile_user": [entry(**profile)]
        },
        f"{top}/comments/post_comments_1.json": [
            entry(**{comment: garbled("très bien"), owner: "bob"}),
            entry(**{comment: "wow", owner: "bob"}),
            entry(**{owner: "bob"}),
        ],
        f"{top}/comments/reels_comments.json": {
            "comments_reels_comments": [entry(**{comment: "Ha!"})]
        },
        "logged_information/recent_searches/word_searches.json": [entry(Suche="red boats")],
    }
    assert said(reading_of("a.zip", zipped(export))) == [
        ("ann.rows", text) for text in ("très bien", "wow", "Ha!")
    ]


def test_discordchatexporters_notices_in_csv(reading_of):
    texts = [
        "Joined the server.",
        "Pinned a message.",
        "Started a call that lasted 3 minutes.",
        "Hi.",
    ]
    rows = "".join(f'"7","ann","2024-03-25T13:05:00+01:00","{text}","",""\n' for text in texts)
    reading = reading_of("a.csv", f"AuthorID,Author,Date,Content,Attachments,Reactions\n{rows}")
    assert (said(reading), len(reading.skipped)) == ([("ann", "Hi.")], 3)
    assert said(reading_of("a.csv", f"author,text\nann,{texts[0]}\n")) == [("ann", texts[0])]


def test_matrix_edits_replace_their_message(reading_of):
    def event(number, body, sender="@ann:a", kind="m.room.message", **content):
        stated = {"event_id": f"${number}", "origin_server_ts": SECONDS * 1000 + number * 1000}
        return stated | {
            "type": kind,
            "sender": sender,
            "content": {"msgtype": "m.text", "body": body} | content,
        }

    def edit(number, of, body, sender="@ann:a"):
        relation = {"m.relates_to": {"rel_type": "m.replace", "event_id": f"${of}"}}
        return event(
            number,
            f"* {body}",
            sender,
            **relation,
            **{"m.new_content": {"msgtype": "m.text", "body": body}},
        )

    events = [
        edit(4, 1, "the third try"),
        event(1, "teh first try"),
        edit(3, 1, "the second try"),
        edit(5, 1, "not hers", "@bob:a"),
        edit(6, 0, "edited after the export began"),
        event(7, "> <@ann:a> the third try\n\nFine", "@bob:a"),
        event(8, "a.png", msgtype="m.image"),
        event(9, "Build passed", msgtype="m.notice"),
        event(10, "", kind="m.room.member"),
    ]
    reading = reading_of("a.json", json.dumps({"room_name": "Bikes", "messages": events}))
    assert [(d.id, d.metadata["author"], d.text) for d in reading.documents] == [
        ("$1", "@ann:a", "the third try"),
        ("$0", "@ann:a", "edited after the export began"),
        ("$7", "@bob:a", "Fine"),
    ]


@pytest.mark.parametrize("shape", [{"subreddit": "a", "created_utc": SECONDS}, {}])
def test_keys_that_are_data_name_no_fields(documents_of, shape):
    def post(number):
        media = {f"pic{number}": {"status": "valid", "s": {"x": 1, "y": 2}}}
        return {"id": number, "body": "Look.", "stats": {"ups": 1}, "media_metadata": media} | shape

    documents = documents_of("a.jsonl", "".join(f"{json.dumps(post(n))}\n" for n in range(200)))
    assert len({tuple(each.metadata) for each in documents}) == 1
    assert documents[0].metadata["stats_ups"] == 1
