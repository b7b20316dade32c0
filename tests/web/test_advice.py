"""No message reaches the pages with a command or a flag in it."""

import ast
import re
from pathlib import Path

import pytest

import authclust
from authclust.web.advice import for_pages

PACKAGE = Path(authclust.__file__).parent
TO_TYPE = re.compile(r"(?<![\w/.-])--[a-z]|`|pip install|apt install|\bthe command\b")
# No page shows what these say, since they run only in commands, or before the service listens.
NOT_SHOWN = ("cli", "tuning", "datasets", "server", "web/serving", "web/advice", "linking/sched")


def sentences():
    """Every string in the library that reads as a sentence, with a quoted id for each blank."""
    for file in PACKAGE.rglob("*.py"):
        if file.relative_to(PACKAGE).as_posix().startswith(NOT_SHOWN):
            continue
        nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
        skipped = {node.value for node in nodes if isinstance(node, ast.Expr)}
        skipped |= {
            part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values
        }
        for node in set(nodes) - skipped:
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            if isinstance(node, ast.JoinedStr | ast.Constant):
                text = "".join(
                    str(p.value) if isinstance(p, ast.Constant) else "'x'" for p in parts
                )
                if re.search(r"[a-z]+ [a-z]+ [a-z]+", text) and "(?" not in text:
                    yield text


def test_no_sentence_of_the_library_keeps_anything_to_type():
    advising = [text for text in sentences() if TO_TYPE.search(text)]
    assert len(advising) > 50
    assert not [text for text in map(for_pages, advising) if TO_TYPE.search(text)]


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("If that is wrong, give --language.", "If that is wrong, give the option “Language”."),
        (
            "Some stayed out. --replace brings them back.",
            "Some stayed out. The option “Replace stored texts” brings them back.",
        ),
        ("2 stayed; --prune removes them. That is all.", "2 stayed. That is all."),
        ("It is short. Next, run `authclust links --corpus 'a. B'`.", "It is short."),
        (
            "The links are stale: so; run `authclust relink --corpus 'a b'`.",
            "The links are stale: so; relink the corpus, under Overview.",
        ),
        (
            "There is no document '--replace; `x`. Y'; `authclust documents` lists the ids.",
            "There is no document '--replace; `x`. Y'.",
        ),
        ("notes --old.txt: the writer's words", "notes --old.txt: the writer's words"),
    ],
)
def test_advice_is_reworded_or_left_out_and_ids_stay_as_they_are(message, shown):
    assert for_pages(message) == shown
