"""What programs may rely on stays, grows only on purpose, and is in the manual."""

import re
from collections import Counter
from pathlib import Path

import pytest

import authclust
from authclust import research
from tests.surface import SHARED_NAMES, commands, pinned, records, surface

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def test_nothing_public_is_gone():
    assert not pinned() - surface()


def test_nothing_is_public_by_accident():
    assert not surface() - pinned(), "make it private, or pin it with `python -m tests.surface`"


def test_no_two_records_are_pinned_as_one():
    names = Counter(kind.__name__ for kind in records())
    assert {name for name, count in names.items() if count > 1} <= SHARED_NAMES


def test_every_command_and_flag_is_documented():
    table = (ROOT / "docs" / "commands.md").read_text("utf-8")
    for name, command in commands():
        assert f"`{name.split()[0]}" in table
        assert "Example: authclust " + name in command.help
        for option in command.params:
            if option.param_type_name == "option":
                flags = (*option.opts, *option.secondary_opts)
                assert any(re.search(rf"{flag}\b", MANUAL) for flag in flags), (name, flags)


def test_every_name_is_documented():
    methods = [name for name in vars(authclust.Corpus) if not name.startswith("_")]
    for name in (*authclust.__all__, *research.__all__, *methods):
        assert re.search(rf"`[\w.]*\b{name}\b", MANUAL), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
