"""What somebody needs in order to check a report, or to make it again."""

import hashlib
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib import metadata
from typing import Any

from authclust.linking import groups
from authclust.outputs.report.subjects import Subjects

_MOST_DOCUMENTS = 1_000


def facts(subjects: Subjects) -> list[tuple[str, str]]:
    head = subjects.view.head
    hashes = sorted(entry.sha256 for entry in subjects.view.index.values())
    references = sum(entry.reference for entry in subjects.view.index.values())
    versions = {"authclust": metadata.version("authclust"), **head.versions}
    if subjects.field:
        versions["groups"] = groups.VERSION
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
    """Folders' names are the investigator's own affair. A limited report has no field but the
    groups' own, since a mail's may name anybody."""
    keys = ("language", "genre", "words", "source", "sha256", "source_sha256")
    found = list(subjects.view.properties(ids[:_MOST_DOCUMENTS], keys, metadata=True))
    for document in found:
        folder, slash, _ = subjects.view.index[document["id"]].file.rpartition("/")
        document["source"] = document["source"].removeprefix(folder + slash)
        fields = document["metadata"].items()
        document["metadata"] = {k: v for k, v in fields if unlimited or k == subjects.field}
    return found


def moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
