"""The records of users and of the audit log. Their fields are also the JSON keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from authclust.core.display import Record

Role = Literal["viewer", "editor", "owner"]
"""Each may do all that the ones before it may."""


@dataclass(frozen=True)
class TokenInfo(Record):
    """An API token, without the secret. `id` is the start of its SHA-256."""

    id: str
    label: str
    created_at: datetime


@dataclass(frozen=True)
class User(Record):
    """Somebody who may use the service, with their role in each corpus where they have one."""

    name: str
    created_at: datetime
    has_password: bool
    roles: Mapping[str, Role]
    tokens: tuple[TokenInfo, ...]


@dataclass(frozen=True)
class NewToken(Record):
    """A user's name and new API token. Only its hash is stored, so it cannot be shown again."""

    name: str
    token: str = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class AuditEntry(Record):
    """One event in the audit log. `hash` is the SHA-256 of all the other fields."""

    number: int
    at: datetime
    user: str
    """A user's name, `administrator`, a login name, or nothing for a stranger."""
    via: str
    action: str
    corpus: str | None
    corpus_uid: str | None
    """It tells a corpus from an earlier one of the same name."""
    ids: tuple[str, ...]
    """The documents, or with the detail `by` the groups. Only the first 1,000 are kept."""
    count: int
    """How many ids there were."""
    details: Mapping[str, str]
    origin: str | None
    """For an entry that came with a backup, the hash that it had when it was first written."""
    previous: str
    """The hash of the entry before it."""
    hash: str


@dataclass(frozen=True)
class AuditCheck(Record):
    """What `verify_audit` found. The log is `intact` if there are no `faults`."""

    intact: bool
    entries: int
    checkpoint: str
    """The hash of the last entry. A later check can be asked to find it."""
    faults: tuple[str, ...]
