"""What somebody needs in order to check a report, or to make it again."""

import hashlib
import json
import os
import platform
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from authclust.analysis.attribution.questions import Questioned, listed
from authclust.graph.view import View
from authclust.linking import groups
from authclust.outputs.report import Request
from authclust.outputs.report.subjects import Subjects

_MOST_DOCUMENTS = 10_000


def facts(subjects: Subjects) -> list[tuple[str, str]]:
    head = subjects.view.head
    hashes = sorted(entry.sha256 for entry in subjects.view.index.values())
    references = sum(entry.reference for entry in subjects.view.index.values())
    versions = {"authclust": metadata.version("authclust"), **head.versions}
    versions |= {"groups": groups.VERSION, "Python": platform.python_version()}
    versions |= {name: metadata.version(name) for name in ("numpy", "scipy")}
    return [
        ("Corpus", f"{head.name}, revision {head.revision}"),
        ("Texts in it", f"{len(hashes):,}, of which {references:,} are reference texts"),
        ("SHA-256 of their hashes", _digest("".join(f"{line}\n" for line in hashes))),
        ("Linked", moment(head.linked_at) if head.linked_at else "never"),
        ("Texts changed since a full relink", f"{head.changed_documents:,}"),
        ("Report written", moment(datetime.now(UTC))),
        ("Method", subjects.method),
        ("Settings", json.dumps(head.settings) if any(head.settings.values()) else "the defaults"),
        ("Links kept for each text", str(head.neighbours or "all")),
        ("Style model", f"own, SHA-256 {_digest(head.model)}" if head.model else "as shipped"),
        ("spaCy pipeline", head.pipeline or "none"),
        ("Versions", ", ".join(f"{name} {version}" for name, version in versions.items())),
    ]


def documents(subjects: Subjects, ids: Sequence[str], unlimited: bool) -> list[dict[str, Any]]:
    """Describe stored documents, without the names of their folders, which are private.

    A limited report has no field but the groups' own, since a mail's fields may name anybody.
    """
    keys = ("language", "genre", "words", "sha256", "source_sha256")
    found = list(subjects.view.properties(ids[:_MOST_DOCUMENTS], keys, metadata=True))
    sources = subjects.view.named_sources(ids[:_MOST_DOCUMENTS], folders=False)
    for document in found:
        document["source"] = sources.get(document["id"], "")
        fields = document["metadata"].items()
        document["metadata"] = {k: v for k, v in fields if unlimited or k == subjects.field}
    return found


def questioned(subjects: Subjects, texts: Iterable[Questioned]) -> list[dict[str, Any]]:
    """Describe the questioned texts as `documents` does, but with none of their fields."""
    parts = [part for text in texts for part in text.parts or [text]]
    ids = [part.id for part in parts if part.stored]
    stored: dict[str, dict[str, Any]] = {
        row["id"]: row | {"metadata": {}} for row in documents(subjects, ids, False)
    }
    return [
        stored[part.id]
        if part.stored
        else {
            "id": part.id,
            "language": part.text.language,
            "genre": part.text.genre,
            "words": part.words,
            "source": "a file" if part.file_sha256 else "",
            "sha256": part.sha256,
            "source_sha256": part.file_sha256,
            "metadata": {},
        }
        for part in parts
    ]


def commands(view: View, request: Request, validated: str | None, limited: bool) -> list[str]:
    """The commands that give the report's figures again. `validated` is the field validated on."""
    case = request.case
    texts = list(dict.fromkeys(_argument(view, item) for item in listed(case.questioned)))
    reading = asdict(case.reading) if case.reading else {}
    described = {
        "corpus": view.head.name,
        **{key: getattr(case, key) for key in ("threshold", "together", "language", "genre")},
        **{key: value.name if isinstance(value, Path) else value for key, value in reading.items()},
    }
    # The values that were left out may be people outside a limited report.
    without = ["VALUE"] * len(case.without) if limited else case.without
    assumed = {"without": without, "closed": case.closed, "prior_none": case.prior_none}
    lines = []
    if texts:
        own = {"by": request.by, **(assumed if request.by else {}), **described}
        lines.append(["identify", *_flags(own), *["--"] * any(t[:1] == "-" for t in texts), *texts])
    if validated:
        lines.append(
            ["validate", *_flags({"by": validated, "like": texts, **assumed, **described})]
        )
    shown = {key: getattr(request, key) for key in ("method", "by", "cluster", "validate", "top")}
    shown |= {
        "min_score": request.min_score or None,
        "id": request.ids,
        "identify": texts,
        **assumed,
        **described,
    }
    lines.append(["report", "-o", "report.html", *_flags(shown)])
    return [shlex.join(["authclust", *line]) for line in lines]


def _argument(view: View, item: object) -> str:
    if isinstance(item, str) and item in view.index:
        return item
    return Path(item).absolute().name if isinstance(item, str | os.PathLike) else "FILE"


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for key, given in options.items():
        flag = f"--{key.replace('_', '-')}"
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                yield from [flag] if value is True else [flag, str(value)]


def moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
