"""A revision's sections in the feature cache."""

import uuid
from collections.abc import Mapping
from typing import Any

from authclust.core.errors import warn
from authclust.linking.method import Linked
from authclust.linking.pairs import Pairs
from authclust.state.cache import Arrays, Cache
from authclust.state.sections import Section, Sections

_COLUMNS = ("first", "second", "score", "proposed")
_FLAGS = ("present", "accepted", "copies_accepted")


def save(cache: Cache, methods: Mapping[str, Sections]) -> str | None:
    """Return the new entry's name, or `None` if it could not be written, which only costs time."""
    description: list[dict[str, Any]] = []
    arrays: dict[str, Any] = {}
    for method, sections in methods.items():
        for language, section in sections.items():
            linked, prefix = section.linked, f"{len(description)}."
            description.append(
                {
                    "method": method,
                    "language": language,
                    "ids": list(section.ids),
                    "prior": linked.prior,
                    "warnings": linked.warnings,
                }
            )
            own = {name: getattr(section, name) for name in _FLAGS}
            own |= _prefixed("state.", linked.state)
            for name, pairs in (("pairs", linked.pairs), ("shared", linked.shared)):
                own |= {f"{name}.{column}": getattr(pairs, column) for column in _COLUMNS}
                own |= _prefixed(f"{name}.details.", pairs.details)
            arrays |= _prefixed(prefix, own)
    entry = uuid.uuid4().hex
    try:
        cache.save(entry, description, arrays)
    except OSError as error:
        cache.keep_only(None)
        warn(
            f"The feature cache could not be written ({error.strerror or 'the disk may be full'}); "
            "nothing is lost, but the next change will link everything again."
        )
        return None
    return entry


def load(cache: Cache, entry: str | None, *, only: str | None = None) -> dict[str, Sections] | None:
    """Return the sections of every method, or of `only` one, or `None` if the cache misses."""
    found = cache.load(entry) if entry else None
    if found is None:
        return None
    description, arrays = found
    methods: dict[str, Sections] = {}
    for number, about in enumerate(description):
        if only not in (None, about["method"]):
            continue
        own = _under(f"{number}.", arrays)
        linked = Linked(
            _pairs(_under("pairs.", own)),
            _under("state.", own),
            _pairs(_under("shared.", own)),
            about["prior"],
            tuple(about["warnings"]),
        )
        section = Section(
            about["ids"], own["present"], linked, own["accepted"], own["copies_accepted"]
        )
        methods.setdefault(about["method"], {})[about["language"]] = section
    return methods


def _pairs(arrays: Arrays) -> Pairs:
    first, second, score, proposed = (arrays[column] for column in _COLUMNS)
    return Pairs(first, second, score, proposed, _under("details.", arrays))


def _prefixed(prefix: str, arrays: Arrays) -> dict[str, Any]:
    return {prefix + name: array for name, array in arrays.items()}


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
