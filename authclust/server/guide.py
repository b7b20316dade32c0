"""Browser's guide, saved queries and style, built from the files in `cypher/guide`."""

import re
from dataclasses import dataclass
from pathlib import Path

import jinja2

from authclust.core.folders import CYPHER

QUERIES = CYPHER / "guide"
ASSETS = Path(__file__).with_name("browser")
STYLE = ASSETS / "style.grass"

_HEADER = re.compile(r"// (?P<title>.+)\n(?P<description>(?:// .+\n)+?)// :params (?P<values>.+)\n")


@dataclass(frozen=True)
class Query:
    name: str
    text: str
    title: str
    description: str
    parameters: dict[str, str]
    """Each with an example, as a Cypher literal."""

    @property
    def rest(self) -> str:
        return self.text.removeprefix(f"// {self.title}")


def queries() -> list[Query]:
    """In the order of their file names. Browser opens on the first."""
    return [_parsed(path) for path in sorted(QUERIES.glob("*.cypher"))]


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
        parameters=dict(re.findall(r"(\w+): ('[^']*'|\w+)", header["values"])),
    )


def style() -> dict[str, dict[str, str]]:
    """The style sheet as Browser keeps it: properties by selector."""
    rules = re.findall(r"^(\S+) \{$(.*?)^\}", STYLE.read_text("utf-8"), re.M | re.S)
    return {selector: dict(re.findall(r"(\S+): '?(.*?)'?;", body)) for selector, body in rules}


def page() -> str:
    legend = [
        (selector.removeprefix("relationship."), rule["color"])
        for selector, rule in style().items()
        if selector.startswith("relationship.")
    ]
    source = (ASSETS / "guide.html").read_text("utf-8")
    template = jinja2.Environment(autoescape=True).from_string(source)
    return template.render(queries=queries(), legend=legend)
