"""The methods' settings, from objects, files and `KEY=VALUE` text."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, is_dataclass
from pathlib import Path
from typing import Any

from authclust.core.errors import UsageError
from authclust.linking.groups.settings import GroupSettings
from authclust.linking.registry import SPECS
from authclust.reading import read_json

SETTINGS = {name: spec.settings for name, spec in SPECS.items() if spec.settings}
SETTINGS["groups"] = GroupSettings


def settings_of(method: str, values: Mapping[str, Any]) -> Any:
    """Return the method's settings object, from values that may be text."""
    if method not in SETTINGS:
        raise UsageError(f"There are settings for {', '.join(SETTINGS)}, but not {method!r}.")
    for key in values:
        if key not in (known := _keys(method)):
            raise UsageError(f"{method} has no setting {key!r}; it has {', '.join(known)}.")
    try:
        return SETTINGS[method](**values)
    except UsageError as error:
        raise UsageError(f"In the {method} settings, {error}") from error


def merged(method: str, stored: Mapping[str, Any], given: Any) -> dict[str, Any]:
    """Return the values to store: all but defaults, so that equal settings look equal."""
    if is_dataclass(given) and not isinstance(given, type):
        values = asdict(given)
    elif isinstance(given, Mapping):
        values = {key: value for key, value in {**stored, **given}.items() if value is not None}
    else:
        raise UsageError(f"The settings for {method} must be names with values, not {given!r}.")
    chosen, usual = asdict(settings_of(method, values)), asdict(settings_of(method, {}))
    return {key: value for key, value in chosen.items() if value != usual[key]}


def gathered(
    file: Path | None, assignments: Sequence[str], methods: Sequence[str]
) -> dict[str, dict[str, Any]]:
    """Return the values of a settings file and of `KEY=VALUE` assignments, by method.

    A key that names no method goes to each of `methods` that has it.
    """
    content = read_json(file) if file else {}
    if not isinstance(content, dict):
        raise UsageError(f'{file} must hold an object of the form {{"METHOD": {{"KEY": VALUE}}}}.')
    given = {key: value for key, value in content.items() if key not in SETTINGS}
    for method in SETTINGS.keys() & content.keys():
        if not isinstance(content[method], dict):
            raise UsageError(f"In {file}, {method} must have an object of settings.")
        given |= {f"{method}.{key}": value for key, value in content[method].items()}
    for assignment in assignments:
        key, equals, value = map(str.strip, assignment.partition("="))
        if not equals:
            raise UsageError(f"--set is {assignment!r}; write KEY=VALUE, such as ranking=paper.")
        given[key] = None if value == "default" else value

    values: dict[str, dict[str, Any]] = {}
    for name, value in given.items():
        method, _, key = name.rpartition(".")
        takers = [method] if method else [m for m in methods if key in _keys(m)]
        if not takers:
            known = "; ".join(f"{m} has {', '.join(_keys(m)) or 'none'}" for m in methods)
            raise UsageError(f"There is no setting {key!r}: {known}.")
        for taker in takers:
            values.setdefault(taker, {})[key] = value
    return values


def _keys(method: str) -> list[str]:
    return [field.name for field in fields(SETTINGS[method])] if method in SETTINGS else []
