"""Browser's guide, saved queries and style, built from the files in `cypher/guide`."""

import re
from dataclasses import dataclass
from pathlib import Path

import jinja2

from authclust.core.folders import CYPHER

QUERIES = CYPHER / "guide"
ASSETS = Path(__file__).with_name("browser")
STYLE = ASSETS / "style.grass"

_LEADING = ("01_picture", "20_corpus_links", "21_read_a_pair")
# Users know the files by their names, so a new one does not renumber the others.
_AFTER = {"23_group_ranking": "15_groups"}
_HEADER = re.compile(r"// (?P<title>.+)\n(?P<description>(?:// .+\n)+?)// :params (?P<values>.+)\n")


@dataclass(frozen=True)
class Query:
    name: str
    text: str
    title: str
    description: str
    parameters: list[str]

    @property
    def rest(self) -> str:
        return self.text.removeprefix(f"// {self.title}")


def queries() -> list[Query]:
    """Return the guide's queries: the leading ones, and then the rest by their file names."""

    def place(path: Path) -> tuple[bool, str, str]:
        return path.stem not in _LEADING, _AFTER.get(path.stem, path.stem), path.stem

    return [_parsed(path) for path in sorted(QUERIES.glob("*.cypher"), key=place)]


def _parsed(path: Path) -> Query:
    text = path.read_text("utf-8").strip()
    header = _HEADER.match(text)
    if not header:
        raise ValueError(f"{path} must start with a title, a description and a :params line.")
    return Query(
        name=path.stem,
        text=text,
        title=header["title"],
        description=re.sub("`|^// ", "", header["description"], flags=re.M),
        parameters=re.findall(r"(\w+): ", header["values"]),
    )


def style() -> dict[str, dict[str, str]]:
    """Return the style sheet as Browser keeps it: the properties of each selector."""
    rules = re.findall(r"^(\S+) \{$(.*?)^\}", STYLE.read_text("utf-8"), re.M | re.S)
    return {selector: dict(re.findall(r"(\S+): '?(.*?)'?;", body)) for selector, body in rules}


def page(*, serving: bool) -> str:
    """Return the guide's HTML. `serving` says whether `authclust serve` is running."""
    legend = [
        (selector.removeprefix("relationship."), rule["color"])
        for selector, rule in style().items()
        if selector.startswith("relationship.")
    ]
    source = (ASSETS / "guide.html").read_text("utf-8")
    template = jinja2.Environment(autoescape=True).from_string(source)
    return template.render(queries=queries(), legend=legend, serving=serving)
