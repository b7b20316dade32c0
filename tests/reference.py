"""Write the generated part of docs/reference.md: `python -m tests.reference`.

It comes from the help texts, the docstrings and the OpenAPI schema.
"""

import dataclasses
import inspect
import json
import re
from pathlib import Path

from fastapi.openapi.utils import get_openapi

import authclust
from authclust import research
from authclust.web.app import API_ROUTERS
from tests.surface import commands

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"

_MARK = "<!-- Everything below is generated. -->"
_ABOUT_HTTP = """[The service's guide](service.md#the-api) explains the token, listings, jobs,
errors and limits. A running service gives every record's fields at `/openapi.json`."""


def code_blocks(markdown, language):
    return re.findall(rf"```{language}\n(.*?)```", markdown, re.DOTALL)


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
            usage.append(label if one.required or label.startswith("[") else f"[{label}]")
            rows += [(f"`{label}`", one.help, "")] if one.help else []
        else:
            value = "" if one.is_flag else f" {one.metavar or one.name.strip('_').upper()}"
            shown = one.default not in (None, "") and one.default is not False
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


def _kind(schema):
    """Say in a few words what a JSON schema allows."""
    if "$ref" in schema:
        return f"`{schema['$ref'].rpartition('/')[2]}`"
    if "anyOf" in schema:
        return " or ".join(_kind(one) for one in schema["anyOf"] if one.get("type") != "null")
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    if "contentMediaType" in schema or schema.get("format") == "binary":
        return "file"
    return schema.get("format") or schema.get("type", "any")


def _field(name, place, schema, required):
    default = schema.get("default")
    shown = "required" if required else "" if default is None else f"`{json.dumps(default)}`"
    return f"`{name}`", place, _kind(schema), shown


def _route(method, path, operation, records):
    rows = [
        _field(one["name"], one["in"], one["schema"], one["required"])
        for one in operation.get("parameters", ())
    ]
    for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
        place = "JSON" if media_type == "application/json" else "form"
        if listed := "items" in body["schema"]:
            place = "each item of a JSON list"
        schema = body["schema"]["items"] if listed else body["schema"]
        record = records[schema["$ref"].rpartition("/")[2]]
        for name, field in record["properties"].items():
            rows.append(_field(name, place, field, name in record.get("required", ())))
    status, answer = min(operation["responses"].items())
    yield f"### {method.upper()} {path}"
    yield operation["description"]
    yield _table(["Parameter", "In", "Type", "Default"], rows)
    kinds = ", ".join(f"`{kind}`" for kind in answer.get("content", ()))
    yield f"It answers {status}, with {kinds or 'no body'}."


def openapi():
    routes = [route for router in API_ROUTERS for route in router.routes]
    return get_openapi(title="authclust", version="1", routes=routes)


def written_part():
    """The start of the page, which is not generated."""
    return PAGE.read_text("utf-8").partition(_MARK)[0]


def page():
    blocks = [written_part() + _MARK, "## Commands"]
    for name, command in commands():
        blocks += _command(name, command)
    blocks.append("## Python")
    for name in sorted(authclust.__all__, key=lambda name: (name != "Corpus", name.lower())):
        blocks += _name(f"authclust.{name}", getattr(authclust, name))
    blocks.append("## Research")
    for name in sorted({*research.__all__} - {*authclust.__all__}, key=str.lower):
        blocks += _name(f"research.{name}", getattr(research, name))
    blocks += ["## HTTP", _ABOUT_HTTP]
    schema = openapi()
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            blocks += _route(method, path, operation, schema["components"]["schemas"])
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
