"""Checks for the fields of a method's settings. `None` stands for a value not given."""

from typing import Any, get_args

from authclust.core.errors import UsageError


def check_choice(name: str, value: object, literal: Any) -> None:
    if value is not None and value not in get_args(literal):
        raise UsageError(f"{name} is {value!r}; choose one of {', '.join(get_args(literal))}.")


def check_whole(name: str, value: object, low: int, high: int) -> None:
    if value is not None and not (type(value) is int and low <= value <= high):
        raise UsageError(f"{name} is {value!r}; give a whole number from {low} to {high:,}.")


def check_number(name: str, value: object, low: float, high: float) -> None:
    number = isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high
    if value is not None and not number:
        raise UsageError(f"{name} is {value!r}; give a number from {low} to {high}.")
