"""The backup file: gzipped JSON Lines, with a header and then one record on each line.

docs/operating.md describes the format. The field names here are the stored keys. Those with a
default are absent from format 1.
"""

import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter

from authclust.core.document import MetadataValue, Omission
from authclust.core.records import Verdict
from authclust.team.records import AuditEntry

VERSION = 2


class Header(BaseModel):
    format: Literal["authclust-backup"]
    version: int
    name: str
    records: int
    methods: list[str]
    neighbours: int | Literal["all"]
    settings: dict[str, dict[str, Any]]
    model: str | None
    pipeline: str | None
    custom: dict[str, float]
    groups: list[str]
    revision: int = 0
    group_custom: dict[str, dict[str, float]] = {}
    watched: dict[str, list[str]] = {}


class Day(BaseModel):
    date: datetime.date


class Moment(BaseModel):
    datetime: datetime.datetime


Tagged = str | bool | int | float | Day | Moment


def tagged(value: Any) -> Tagged:
    """JSON has no dates. A list or the like, set in Browser, is put right by an annotation."""
    if isinstance(value, datetime.datetime):
        return Moment(datetime=value)
    if isinstance(value, datetime.date):
        return Day(date=value)
    return value if isinstance(value, str | int | float) else str(value)


def untagged(value: Tagged) -> MetadataValue:
    if isinstance(value, Moment):
        return value.datetime
    return value.date if isinstance(value, Day) else value


class DocumentRecord(BaseModel):
    record: Literal["document"] = "document"
    id: str
    text: str
    language: str
    language_given: bool
    genre: str | None
    reference: bool
    file: str
    source: str
    source_sha256: str
    added_at: AwareDatetime
    metadata: dict[str, Tagged]
    omitted: tuple[Omission, ...]
    stored_at: AwareDatetime | None = None
    source_folder: str | None = None
    source_fields: str | None = None
    metadata_sha256: str | None = None


class VerdictRecord(BaseModel):
    record: Literal["verdict"] = "verdict"
    verdict: Verdict
    field: str | None = None
    """For a verdict on two groups, the field that makes them."""
    lapsed: bool = False
    """Whether its texts have changed or gone, so that its ends may be no more."""
    removed: bool = False


class RemovalRecord(BaseModel):
    record: Literal["removal"] = "removal"
    document: str
    sha256: str
    metadata_sha256: str | None
    at: AwareDatetime


class RevisionRecord(BaseModel):
    record: Literal["revision"] = "revision"
    field: str
    number: int
    at: AwareDatetime
    complete: bool
    first: list[str]
    second: list[str]
    before: list[float]
    after: list[float]


class AnnotationRecord(BaseModel):
    record: Literal["annotation"] = "annotation"
    annotation: dict[str, Any]


class LinkRecord(BaseModel):
    record: Literal["link"] = "link"
    method: str
    document1: str
    document2: str
    score: float = Field(ge=0, le=1)
    field: str | None = None
    """For a link between two groups, the field that makes them."""


class AuditRecord(BaseModel):
    record: Literal["audit"] = "audit"
    entry: AuditEntry


Record = (
    DocumentRecord
    | VerdictRecord
    | RemovalRecord
    | RevisionRecord
    | AnnotationRecord
    | LinkRecord
    | AuditRecord
)
RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="record")])
