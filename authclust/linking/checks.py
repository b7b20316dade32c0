"""Check a method's settings against their annotations, with pydantic."""

from dataclasses import fields
from functools import cache
from typing import Any, get_type_hints

from authclust.core.errors import UsageError


def check_fields(settings: Any) -> None:
    """Check each given field of a frozen dataclass, and convert text such as "3" in place."""
    for field in fields(settings):
        value = getattr(settings, field.name)
        if value not in (field.default, {}):
            object.__setattr__(settings, field.name, _checked(type(settings), field.name, value))


def _checked(kind: Any, name: str, value: object) -> object:
    # pydantic is slow to import, and default settings never come here.
    from pydantic import ValidationError

    if isinstance(value, bool):  # pydantic would take it for 0 or 1.
        raise UsageError(f"{name} is {value!r}; no setting is true or false.")
    try:
        return _adapter(kind, name).validate_python(value)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(map(str, (name, *fault["loc"])))
        if fault["type"] == "missing":
            raise UsageError(f"{place} is missing; give it a value.") from error
        reason = fault["msg"].replace("Input", "it", 1)
        raise UsageError(f"{place} is {fault['input']!r}; {reason}.") from error


@cache
def _adapter(kind: type, name: str) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(get_type_hints(kind, include_extras=True)[name])
