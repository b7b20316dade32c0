"""Everything public, a line each. `python -m tests.surface` adds the new lines to public.txt.

No line is ever taken out of that file, so it also has all that a release had and that has gone.
"""

import dataclasses
import inspect
import re
import sys
from pathlib import Path

import typer

import authclust
from authclust import research
from authclust.cli.app import app

PINNED = Path(__file__).with_name("public.txt")


def commands(group=None, prefix=""):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def _command_lines():
    for name, command in commands():
        yield f"$ {name}"
        positional = [p for p in command.params if p.param_type_name == "argument"]
        for place, argument in enumerate(positional, 1):
            yield f"$ {name} <{place}>" + ("" if argument.required else " optional")
        for option in command.params:
            for flag in () if option in positional else (*option.opts, *option.secondary_opts):
                yield f"$ {name} {flag}" + (" required" if option.required else "")


def _parameter_lines(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    yield f"{name}()"
    for place, parameter in enumerate(parameters, 1):
        where = {
            parameter.KEYWORD_ONLY: "",
            parameter.VAR_POSITIONAL: "*",
            parameter.VAR_KEYWORD: "**",
        }
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        yield f"{name}({where.get(parameter.kind, f'{place}: ')}{parameter.name}{default})"


def _records_in(annotations, module):
    """The project's dataclasses that these annotations name. Their fields are JSON keys too."""
    for word in re.findall(r"[\w.]+", str(list(annotations))):
        home, _, name = word.rpartition(".")
        found = getattr(sys.modules.get(home or module), name, None)
        if isinstance(found, type) and dataclasses.is_dataclass(found):
            yield found


def _class_lines(kind, seen, *, made_by_users):
    if kind in seen or not kind.__module__.startswith("authclust"):
        return
    seen.add(kind)
    name = kind.__qualname__
    if made_by_users:
        yield from _parameter_lines(name, kind)
    members = {
        key
        for owner in kind.__mro__
        if owner.__module__.startswith("authclust")
        for key in vars(owner)
    }
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    for key in members | {field.name for field in fields}:
        if not key.startswith("_"):
            if inspect.isroutine(member := getattr(kind, key, None)) and callable(member):
                yield from _parameter_lines(f"{name}.{key}", member)
            else:
                yield f"{name}.{key}"
    for field in fields:
        for inner in _records_in([field.type], kind.__module__):
            yield from _class_lines(inner, seen, made_by_users=False)


def _python_lines(seen):
    made = ("Corpus", "Document", "LinkOptions", "ReadOptions", "BetaSettings", "SpatiumSettings")
    found = {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in (authclust, research)
        for name in module.__all__
    }
    for name in made:
        yield from _class_lines(getattr(authclust, name), seen, made_by_users=True)
    for name, value in found.items():
        if inspect.isfunction(value):
            yield from _parameter_lines(name, value)
            for kind in _records_in([value.__annotations__["return"]], value.__module__):
                yield from _class_lines(kind, seen, made_by_users=False)
        elif issubclass(value, BaseException):
            yield f"{name} < {value.__base__.__name__}"
        else:
            yield name
            yield from _class_lines(value, seen, made_by_users=False)


def surface():
    return {*_command_lines(), *_python_lines(set())}


def records():
    """Every class whose members are pinned."""
    seen = set()
    list(_python_lines(seen))
    return seen


def pinned():
    return set(PINNED.read_text("utf-8").splitlines())


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | surface())), "utf-8")
