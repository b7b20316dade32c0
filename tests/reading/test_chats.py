"""The exports are model-written, in the shapes that the services and their exporters write."""

import json
import zipfile
from datetime import UTC, datetime

import pytest

from authclust.reading import read
from tests.reading.savers import zipped

NOON = datetime(2024, 3, 25, 12, 5, tzinfo=UTC)
SECONDS = int(NOON.timestamp())


def said(reading):
    assert reading.refused == []
    return [(each.metadata.get("author"), each.text) for each in reading.documents]


@pytest.mark.parametrize(
    "stamp",
    [
        "3/25/24, 7:05\u202fPM - ",
        "25/03/2024, 19:05 - ",
        "25.03.24, 19:05 - ",
        "25/3/24 7:05\xa0p.\xa0m. - ",
        "25-03-2024 19:05 - ",
        "2024-03-25, 7:05 p.m. - ",
        "25.3.2024 klo 19.05 - ",
        "25/03/2024 à 19:05 - ",
        "25.03.24, 7:05 abends - ",
        "2024/3/25 下午7:05 - ",
        "24. 3. 25. 오후 7:05 - ",
        "٢٥\u200f/٣\u200f/٢٠٢٤، ٧:٠٥ م - ",
        "[25/03/2024, 19:05:00] ",
        "[3/25/24, 7:05:00\u202fPM] ",
        "[25/3/24, 7:05:00 μ.μ.] ",
        "[19:05, 25/03/2024] ",
    ],
)
def test_whatsapp_in_any_locale(reading_of, stamp):
    chat = f"{stamp}Ann Lee: note: two\nlines\n{stamp}+44 7700 900000: ok\n"
    reading = reading_of("WhatsApp Chat with Bob.txt", chat)
    assert said(reading) == [("Ann Lee", "note: two\nlines"), ("+44 7700 900000", "ok")]
    assert reading.documents[0].metadata["date"] == datetime(2024, 3, 25, 19, 5)
    assert reading.documents[0].metadata["conversation"] == "Bob"


ANDROID = [
    "Messages and calls are end-to-end encrypted.",
    'Ann changed the subject to "Plans: March"',
    "Ann: <Media omitted>",
    "Ann: <Medien ausgeschlossen>",
    "Bob: This message was deleted",
    "Bob: IMG-20240325-WA0001.jpg (file attached)\nthe crack",
    "Ann: <3 see you <This message was edited>",
]
IOS = [
    "Trip: \u200eMessages and calls are end-to-end encrypted.",
    "Ann: \u200eimage omitted",
    "Ann: \u200e<attached: 00000012-PHOTO-2024-03-25.jpg>",
    "Ann: Plan.pdf • \u200e2 pages \u200edocument omitted",
    "Bob: \u200eMissed voice call, \u200eTap to call back",
    "~\u202fBob: the crack \u200eimage omitted",
    "Ann: <3 see you \u200e<This message was edited>",
]


@pytest.mark.parametrize(
    ("stamp", "lines"), [("25/03/2024, 19:05 - ", ANDROID), ("\u200e[25/03/24, 19:05:11] ", IOS)]
)
def test_whatsapp_without_the_apps_own_lines(reading_of, stamp, lines):
    chat = "".join(f"{stamp}{line}\r\n" for line in lines)
    reading = reading_of("WhatsApp Chat - Trip.zip", zipped({"_chat.txt": chat, "1.opus": b"\0"}))
    assert said(reading) == [("Bob", "the crack"), ("Ann", "<3 see you")]
    assert reading.documents[0].metadata["conversation"] == "Trip"
    assert len(reading.skipped) == 6


def test_a_later_whatsapp_export_gives_the_same_ids_and_settles_the_dates(reading_of):
    chat = "03/04/2024, 19:05 - Ann: one\n03/04/2024, 19:06 - Bob: two\n"
    first = reading_of("a.txt", chat)
    later = reading_of("b.txt", chat + "03/25/2024, 19:06 - Bob: three\n")
    assert [each.id for each in first.documents] == [each.id for each in later.documents[:2]]
    assert "day or the month first" in first.warnings[0]
    assert (later.documents[0].metadata["date"].month, later.warnings) == (3, [])


def test_a_diary_is_no_chat_and_verbatim_takes_a_chat_whole(document_of):
    diary = "25/03/2024, 19:05 - Rain again.\n26/03/2024, 08:00 - Note: buy boots.\n"
    assert document_of("a.txt", diary).text == diary
    chat = "25/03/2024, 19:05 - Ann: one\n25/03/2024, 19:06 - Bob: two\n"
    assert document_of("a.txt", chat, verbatim=True).text == chat


def telegram(number, name, text, **more):
    stated = {"date": "2024-03-25T13:05:00", "date_unixtime": str(SECONDS)}
    sender = {"from": name, "from_id": f"user{number}"}
    return {"id": number, "type": "message", **stated, **sender, "text": text} | more


def test_telegram(reading_of):
    messages = [
        {"id": 1, "type": "service", "date": "2024-03-25T13:05:00", "actor_id": "u", "text": ""},
        telegram(2, "Alex", [{"type": "blockquote", "text": "Theirs"}, "\nMine"]),
        telegram(3, "Alex", "Another Alex"),
        telegram(4, None, "Since deleted"),
        telegram(5, "Bob", "A headline", forwarded_from=None),
        telegram(6, "Bob", [7]),
        telegram(7, "Bob", "Of no known type", type="Message"),
    ]
    chats = [{"name": "Trip", "id": 9, "messages": messages}]
    export = {"about": "Here is your data.", "contacts": {"list": []}, "chats": {"list": chats}}
    reading = reading_of("result.json", json.dumps(export))
    assert [(each.id, each.metadata["author"], each.text) for each in reading.documents] == [
        ("telegram/9/2", "Alex (user2)", "Mine"),
        ("telegram/9/3", "Alex (user3)", "Another Alex"),
        ("telegram/9/4", "user4", "Since deleted"),
    ]
    assert [reading.documents[0].metadata[name] for name in ("date", "conversation")] == [
        NOON,
        "Trip",
    ]
    assert [each.source[-9:] for each in reading.refused] == ["message 6", "message 7"]
    assert "forwarded" in reading.skipped[1]


def test_telegram_as_web_pages(reading_of):
    def message(number, kind, content):
        date = '<div class="pull_right date details" title="25.03.2024 13:05:00 UTC+01:00"></div>'
        return f'<div class="message {kind}" id="message{number}"><div class="body">{date}{content}</div></div>'  # noqa: E501

    history = [
        message(
            1, "default clearfix", '<div class="from_name">Ann</div><div class="text">a<br>b</div>'
        ),
        message(2, "default clearfix joined", '<div class="text">c</div>'),
        message(3, "default joined", '<div class="forwarded body"><div class="text">d</div></div>'),
    ]
    page = f'<div class="page_wrap"><div class="history">{"".join(history)}</div></div>'
    reading = reading_of("messages.html", page)
    assert said(reading) == [("Ann", "a\nb"), ("Ann", "c")]
    assert reading.documents[1].metadata["date"] == NOON


SLACK = {
    "users.json": [{"id": "U1", "name": "ann"}, {"id": "U2", "name": "bob"}],
    "channels.json": [{"id": "C1", "name": "general", "topic": {"value": "Anything at all"}}],
    "general/2024-03-25.json": [
        {"type": "message", "subtype": "channel_join", "user": "U2", "ts": "1.1", "text": "joined"},
        {"type": "message", "bot_id": "B1", "ts": "1.2", "text": "The build passed."},
        {
            "type": "message",
            "user": "U1",
            "ts": f"{SECONDS}.000000",
            "text": "&gt; theirs\n<@U2> fish &amp; chips, see <https://example.org|this>",
        },
    ],
}


@pytest.mark.parametrize("unpacked", [False, True])
def test_slack(reading_of, tmp_path, unpacked):
    reading = reading_of("export.zip", zipped(SLACK))
    if unpacked:
        with zipfile.ZipFile(tmp_path / "export.zip") as archive:
            archive.extractall(tmp_path / "export")
        reading = read([tmp_path / "export"])
    assert said(reading) == [("ann", "@bob fish & chips, see this")]
    metadata = reading.documents[0].metadata
    assert (metadata["date"], metadata["conversation"], len(reading.skipped)) == (
        NOON,
        "general",
        4,
    )


def test_a_discord_package(reading_of):
    package = {
        "README.txt": "Your data.",
        "account/user.json": {"id": "7", "username": "ann"},
        "messages/index.json": {"1": "general in Club", "2": "Direct Message with bob"},
        "messages/c1/messages.json": [
            {"ID": 11, "Timestamp": "2024-03-25 12:05:00", "Contents": "hi <:wave:123>"}
        ],
        "messages/c2/messages.csv": "ID,Timestamp,Contents,Attachments\n"
        '12,2024-03-25 12:05:00+00:00,"> theirs\nno, mine",\n13,2024-03-25 12:05:00+00:00,,a.png\n',
    }
    reading = reading_of("package.zip", zipped(package))
    assert said(reading) == [("ann", "hi :wave:"), ("ann", "no, mine")]
    assert [(d.id, d.metadata["date"], d.metadata["conversation"]) for d in reading.documents] == [
        ("11", NOON, "general in Club"),
        ("12", NOON, "Direct Message with bob"),
    ]


def test_a_discord_channel(reading_of):
    def message(number, kind, content, bot=False):
        author = {"id": "7", "name": "ann", "nickname": "Annie", "isBot": bot}
        stated = {"id": str(number), "type": kind, "timestamp": "2024-03-25T13:05:00.000+01:00"}
        return stated | {"isPinned": False, "content": content, "author": author}

    messages = [
        message(1, "GuildMemberJoin", "Joined the server."),
        message(2, "Reply", "Mine\n>>> theirs\nstill theirs"),
        message(3, "Default", "Beep", bot=True),
        message(4, "Default", "") | {"forwardedMessage": {"content": "Theirs"}},
    ]
    export = {"guild": {"name": "Club"}, "channel": {"name": "general"}, "messages": messages}
    reading = reading_of("a.json", json.dumps(export))
    assert said(reading) == [("ann", "Mine")]
    assert reading.documents[0].metadata["conversation"] == "general"


def garbled(text):
    return text.encode().decode("latin-1")


def test_facebook_and_instagram(reading_of):
    def message(content, **more):
        sender = {"sender_name": garbled("Zoë Lee"), "timestamp_ms": SECONDS * 1000}
        return sender | {"content": garbled(content)} | more

    chat = [
        message("Ça va 😀"),
        message("Zoë sent an attachment.", share={"link": "https://example.org"}),
        message("Reacted 😀 to your message "),
        message("Zoë called you.", call_duration=4),
    ]
    top = "your_facebook_activity"
    export = {
        f"{top}/messages/inbox/z_1/message_1.json": {"title": "Trip", "messages": chat},
        f"{top}/messages/inbox/z_1/photos/1.jpg": b"\xff\xd8\xff",
        f"{top}/posts/your_posts_1.json": [
            {
                "timestamp": SECONDS,
                "data": [{"post": garbled("It’s mine")}],
                "title": "Ann posted.",
            },
            {
                "timestamp": SECONDS,
                "data": [{"update_timestamp": 1}],
                "title": "Ann shared a link.",
            },
        ],
        f"{top}/posts/z_captions.json": [
            {"media": [{"uri": "a.jpg", "creation_timestamp": SECONDS, "title": "At the lake"}]}
        ],
        "logged_information/searches.json": {"searches": [{"text": "boots", "timestamp": 1}]},
        "personal_information/profile_information/profile_information.json": {
            "profile_v2": {"name": {"full_name": "Ann Ray"}}
        },
    }
    reading = reading_of("facebook.zip", zipped(export))
    assert said(reading) == [
        ("Zoë Lee", "Ça va 😀"),
        ("Ann Ray", "It’s mine"),
        ("Ann Ray", "At the lake"),
    ]
    assert {each.metadata["date"] for each in reading.documents} == {NOON}


def test_the_x_archive(reading_of):
    def script(name, items):
        return f"window.YTD.{name}.part0 = {json.dumps(items, indent=2)}"

    def tweet(number, text, **more):
        date = "Mon Mar 25 12:05:00 +0000 2024"
        return {"tweet": {"id_str": str(number), "full_text": text, "created_at": date} | more}

    tweets = [
        tweet(1, "RT @bob: theirs"),
        tweet(2, "@bob fish &amp; chips https://t.co/pic", in_reply_to_user_id_str="8"),
        tweet(3, "A long post that was cut… https://t.co/more"),
    ]
    whole = "A long post that was cut short there."
    note = {"noteTweet": {"createdAt": "2024-03-25T12:05:00.000Z", "core": {"text": whole}}}
    direct = {"id": "4", "senderId": "8", "text": "Psst", "createdAt": "2024-03-25T12:05:00.000Z"}
    chat = {"dmConversation": {"conversationId": "7-8", "messages": [{"messageCreate": direct}]}}
    archive = {
        "Your archive.html": "<html>Open me</html>",
        "assets/js/main.js": "go()",
        "data/manifest.js": 'window.__THAR_CONFIG = {"userInfo": {}}',
        "data/account.js": script("account", [{"account": {"accountId": "7", "username": "ann"}}]),
        "data/block.js": script("block", []),
        "data/like.js": script("like", [{"like": {"tweetId": "9", "fullText": "Theirs"}}]),
        "data/direct-messages.js": script("direct_messages", [chat]),
        "data/note-tweet.js": script("note_tweet", [note]),
        "data/tweets.js": script("tweets", tweets),
    }
    reading = reading_of("twitter.zip", zipped(archive))
    assert said(reading) == [("8", "Psst"), ("ann", "fish & chips"), ("ann", whole)]
    assert {each.metadata["date"] for each in reading.documents} == {NOON}


def test_a_reddit_dump(reading_of):
    common = {"author": "ann", "subreddit": "gates", "created_utc": SECONDS}
    records = [
        {"id": "a", "body": "&gt; theirs\n\nSee [this](https://example.org).", "link_id": "t3_a"},
        {"id": "b", "body": "[removed]", "author": "[deleted]"},
        {"id": "c", "body": "Still here", "author": "[deleted]"},
        {"id": "d", "body": "Read the rules.", "author": "AutoModerator"},
        {"id": "a", "title": "My gate", "selftext": "It squeaks.", "is_self": True},
        {"id": "e", "title": "A headline", "selftext": "", "is_self": False},
        {"id": "f", "title": "Theirs", "selftext": "Theirs", "crosspost_parent": "t3_z"},
    ]
    dump = "".join(json.dumps(common | record) + "\n" for record in records)
    reading = reading_of("RC_2024-03", dump)
    assert said(reading) == [
        ("ann", "See this."),
        (None, "Still here"),
        ("ann", "My gate\n\nIt squeaks."),
    ]
    assert [each.id for each in reading.documents] == ["a", "c", "t3_a"]
    assert reading.documents[0].metadata["subreddit"] == "gates"
    as_table = reading_of("a.jsonl", dump.split("\n")[4], text_column="title")
    assert [each.text for each in as_table.documents] == ["My gate"]
