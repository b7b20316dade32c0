"""Seeded damage to the formats whose parsers are our own."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from authclust.reading import ReadOptions
from authclust.reading.ownwords import replies

FOLDER = Path(__file__).parent / "misread"
ROUNDS = 6
PIECES = [
    *(
        "\n",
        "\n\n",
        " ",
        ":",
        ">",
        "-- \n",
        "--",
        "_____\n",
        '"',
        "\t",
        ",",
        "<",
        "@",
        "*",
        "\u200e",
    ),
    *("From: ", "To: ", " wrote:\n", "PS ", "2024", "10:15", "²", "{", "[", "[quote]", "[/quote]"),
    *("<p>", "</div>", "<blockquote>", "<noscript>", "<main>", "<html>", "=?", "&", "%%", "---\n"),
]


def damaged(text, chance):
    for _ in range(chance.randint(1, 5)):
        at, other = chance.randrange(len(text) + 1), chance.randrange(len(text) + 1)
        piece = chance.choice([chance.choice(PIECES), text[other : other + 30], ""])
        text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 20]) :]
    return text


def retyped(value, chance):
    """The same JSON, with some values of another type."""
    if chance.random() < 0.07:
        return chance.choice([None, 7, "", "x", [], {}, [{}], [[1]], {"text": None}, True])
    if isinstance(value, dict):
        return {key: retyped(part, chance) for key, part in value.items()}
    return [retyped(part, chance) for part in value] if isinstance(value, list) else value


@pytest.mark.parametrize("kind", ["mail", "mbox", "html", "markdown", "chat", "table", "text"])
def test_damaged_text_is_read_or_refused_for_a_cause_that_we_name(reading_of, kind):
    chance = random.Random(kind)
    for path in sorted(FOLDER.glob(f"{kind}-*")) * ROUNDS:
        text = damaged(path.read_text("utf-8"), chance)
        reading = reading_of(path.name, text)
        assert reading.documents or reading.refused or reading.skipped, text
        assert not any("Error" in each.cause for each in reading.refused), text


def test_json_of_the_wrong_types_never_stops_a_whole_file(reading_of):
    chance = random.Random(1)
    for path in sorted(FOLDER.glob("*.json")) * 2 * ROUNDS:
        text = json.dumps(retyped(json.loads(path.read_bytes()), chance))
        if path.name != "cases.json":
            whole = [r for r in reading_of("a.json", text).refused if r.source.endswith("json")]
            assert not any("Error" in each.cause for each in whole), text


def test_every_word_is_kept_or_recorded():
    chance = random.Random(2)
    bodies = [path.read_text("utf-8").partition("\n\n")[2] for path in sorted(FOLDER.glob("*.eml"))]
    for body in [body for body in bodies if "PGP" not in body] * 3 * ROUNDS:
        text, omitted = damaged(body + chance.choice(bodies).replace("PGP", ""), chance), []
        kept = replies.own_words(text, omitted, ReadOptions(), "Sender A")
        letters = Counter(re.findall(r"\w", "".join([kept, *(part.text for part in omitted)])))
        assert letters == Counter(re.findall(r"\w", text)), text


def test_an_author_that_is_a_list_stops_nothing(reading_of):
    message = {"id": 1, "type": "message", "date": "", "from": [[1]], "from_id": "u", "text": "a"}
    assert len(reading_of("a.json", json.dumps([message, message | {"id": 2}])).documents) == 2
