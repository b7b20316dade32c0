"""What programs may rely on changes only on purpose, and is in the manual."""

import inspect
import re
from collections import Counter
from pathlib import Path

import pytest

import authclust
from authclust import research
from tests import reference
from tests.surface import commands, pinned, records, surface

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDES = "\n".join(
    reference.written_part() if page == reference.PAGE else page.read_text("utf-8")
    for page in PAGES
    if page.name != "CHANGELOG.md"
)


def unannounced(gone, changelog):
    """The lines that no code span of the changelog names by both their owner and their name."""
    spans = [set(re.findall(r"[\w-]+", span)) for span in re.findall(r"`([^`]+)`", changelog)]
    names = {line: set(re.findall(r"[A-Za-z_-][\w-]*", re.split("[=<]", line)[0])) for line in gone}
    ignored = {"authclust", "optional", "required"}
    return {line for line, own in names.items() if not any(own - ignored <= s for s in spans)}


def test_each_public_name_that_is_gone_is_in_the_changelog():
    assert not unannounced(pinned() - surface(), (ROOT / "CHANGELOG.md").read_text("utf-8"))


def test_a_name_counts_as_announced_only_with_its_owner():
    gone = {"$ links --top", "Corpus.links(top=None)", "Link.score"}
    assert unannounced(gone, "`links --top` and `Link.score` went, as did `top`.") == {
        "Corpus.links(top=None)"
    }


def test_nothing_is_public_by_accident():
    assert not surface() - pinned(), "make it private, or pin it with `python -m tests.surface`"


def test_no_two_records_are_pinned_as_one():
    names = Counter(kind.__name__ for kind in records())
    assert not [name for name, count in names.items() if count > 1]


def test_the_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "run `python -m tests.reference`"


def test_every_flag_is_explained_under_its_own_command():
    sections = dict(re.findall(r"^### (.+)\n((?:(?!^#).*\n)*)", reference.page(), re.M))
    unexplained = []
    for name, command in commands():
        assert "Example: authclust " + name in command.help
        for option in command.params:
            if option.param_type_name == "option":
                row = rf"^\| `[^`]*{option.opts[0]}\b[^`]*` \| [^ |]"
                unexplained += [] if re.search(row, sections[name], re.M) else [(name, option.opts)]
    assert not unexplained


def test_every_command_and_name_is_in_a_guide():
    for name, _ in commands():
        assert re.search(rf"(`|authclust ){name.split()[0]}\b", GUIDES), name
    methods = [name for name in vars(authclust.Corpus) if not name.startswith("_")]
    for name in (*authclust.__all__, *research.__all__, *methods):
        assert re.search(rf"`[\w.]*\b{name}\b", GUIDES), name


def test_every_public_function_documents_its_parameters_with_an_example():
    functions = [
        getattr(module, name) for module in (authclust, research) for name in module.__all__
    ]
    functions += [
        getattr(authclust.Corpus, n) for n in vars(authclust.Corpus) if not n.startswith("_")
    ]
    lacking = [
        (function.__qualname__, word)
        for function in filter(inspect.isroutine, functions)
        for word in ("Example", *inspect.signature(function).parameters)
        if word != "self" and not re.search(rf"\b{word}\b[\w, *]*:", function.__doc__ or "")
    ]
    assert not lacking


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
