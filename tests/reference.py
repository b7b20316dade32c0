"""Write docs/reference.md from the help texts and docstrings: `python -m tests.reference`."""

import dataclasses
import inspect
import re
from pathlib import Path

import authclust
from authclust import research
from tests.surface import commands

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"

_INTRODUCTION = """# Reference

Every command with its options, and every public name in Python. `python -m tests.reference` writes
this page from the help texts and the docstrings, so change those and not the page.
"""


def _cell(text):
    return " ".join(str(text).split()).replace("|", r"\|")


def _table(heads, rows):
    lines = [heads, ["---"] * len(heads), *([_cell(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if len(lines) > 2 else ""


def _command(name, command):
    text, *examples = inspect.cleandoc(command.help).split("Example: ")
    usage, rows = [name], []
    for one in command.params:
        if one.param_type_name == "argument":
            label = one.metavar or one.name.upper()
            usage.append(label if one.required else f"[{label.strip('[]')}]")
            rows += [(f"`{label}`", one.help, "")] if one.help else []
        else:
            value = "" if one.is_flag else f" {one.metavar or one.name.upper()}"
            shown = one.default is not None and one.default is not False
            default = "required" if one.required else f"`{one.default}`" * shown
            flags = ", ".join((*one.opts, *one.secondary_opts))
            rows.append((f"`{flags}{value}`", one.help or "", default))
    yield f"### {name}"
    yield f"`authclust {' '.join(usage)}`"
    yield text.strip()
    yield _table(["Option", "Meaning", "Default"], rows)
    yield "```sh\n" + "".join(" ".join(example.split()) + "\n" for example in examples) + "```"


def _signature(function):
    signature = inspect.signature(function)
    parameters = [
        one.replace(annotation=one.empty)
        for one in signature.parameters.values()
        if one.name != "self"
    ]
    return signature.replace(parameters=parameters, return_annotation=signature.empty)


def _described(value):
    """Turn a docstring with `Args:` and `Example:` sections into paragraphs, a table and code."""
    own = inspect.cleandoc(value.__doc__ or "")
    if dataclasses.is_dataclass(value) and own.startswith(f"{value.__name__}("):
        return  # A dataclass with no docstring has its signature for one.
    text, *sections = re.split(r"^(Args|Examples?|Returns|Raises):\n", own, flags=re.M)
    yield text.strip()
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        body = inspect.cleandoc("\n" + body)
        if title == "Args":
            entries = re.findall(r"^(\S[^:\n]*): (.*(?:\n +.*)*)", body, re.M)
            yield _table(["Parameter", "Meaning"], [(f"`{n}`", said) for n, said in entries])
        elif title.startswith("Example"):
            yield f"```python\n{body.replace('  # doctest: +SKIP', '')}\n```"
        else:
            yield f"{title}: {' '.join(body.split())}"


def _name(name, value):
    yield f"### {name}"
    made_by_users = "Args:" in (value.__doc__ or "") or value is authclust.Corpus
    if callable(value) and (made_by_users or not isinstance(value, type)):
        yield f"`{name}{_signature(value)}`"
    yield from _described(value)
    if dataclasses.is_dataclass(value) and not made_by_users:
        yield "Fields: " + ", ".join(f"`{field.name}`" for field in dataclasses.fields(value)) + "."
    if value is authclust.Corpus:
        for member in (key for key in vars(value) if not key.startswith("_")):
            yield from _name(f"Corpus.{member}", getattr(value, member))


def page():
    blocks = [_INTRODUCTION.strip(), "## Commands"]
    for name, command in commands():
        blocks += _command(name, command)
    blocks.append("## Python")
    for name in sorted(authclust.__all__, key=lambda name: (name != "Corpus", name.lower())):
        blocks += _name(f"authclust.{name}", getattr(authclust, name))
    blocks.append("## Research")
    for name in sorted({*research.__all__} - {*authclust.__all__}, key=str.lower):
        blocks += _name(f"research.{name}", getattr(research, name))
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
