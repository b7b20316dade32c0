"""The parameters and bodies that the API and the pages take, and the shapes that they give."""

from dataclasses import fields
from datetime import date, datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from fastapi import Query, UploadFile
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool

from authclust import ReadOptions
from authclust.core.errors import UsageError
from authclust.core.records import VerdictKind
from authclust.graph import names
from authclust.team.records import Role
from authclust.web import limits

Item = TypeVar("Item")

Value = Annotated[str, Field(min_length=1, max_length=limits.VALUE_CHARACTERS)]
# A form sends a field that was left blank as an empty string.
OptionalValue = Annotated[
    Value | None, BeforeValidator(lambda value: None if value == "" else value)
]
Probability = Annotated[float, Field(ge=0, le=1)]

CorpusName = Annotated[
    str, Query(min_length=1, max_length=names.LONGEST, description="The corpus to use.")
]
By = Annotated[
    OptionalValue, Query(description="A metadata field, whose values take the place of ids.")
]
Method = Annotated[OptionalValue, Query(description="By default, the corpus's first method.")]
MinScore = Annotated[Probability, Query(description="Links that score less are left out.")]
Limit = Annotated[int, Query(ge=1, le=limits.PAGE_ITEMS, description="The most items in a page.")]
After = Annotated[
    str | None, Query(max_length=20_000, description="The `next` of the page before this one.")
]
Since = Annotated[OptionalValue, Query(description="A date or a time, as ISO 8601 writes it.")]


def moment(text: str | None) -> date | None:
    try:
        return None if text is None else datetime.fromisoformat(text)
    except ValueError:
        raise UsageError(f"since is {text!r}; write 2026-03-31 or 2026-03-31T14:00.") from None


def revision_or_moment(text: str | None) -> int | date | Literal["ingest"] | None:
    if text == "ingest":
        return "ingest"
    return int(text) if text and text.isdecimal() else moment(text)


def metadata_filter(field: str | None, value: str | None) -> dict[str, str] | None:
    if value is None:
        return None
    if field is None:
        raise UsageError(f"The value {value!r} needs a field to be looked for in.")
    return {field: value}


class _Body(BaseModel):
    """A misspelt field is refused, since ignoring it would lose what it holds."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class NewDocument(_Body):
    """A text to store or to question. With no `language`, the text decides it."""

    id: Value
    text: str
    language: OptionalValue = None
    genre: OptionalValue = None
    metadata: dict[str, bool | int | float | str] = {}


class Pair(_Body):
    """Two documents, or with `by` two values of that field. `corpus` may be in the query.

    `who` counts only with the administrator's token. A user's verdict has that user's name.
    """

    first: Value
    second: Value
    by: OptionalValue = None
    who: OptionalValue = None
    corpus: OptionalValue = None


class NewVerdict(Pair):
    kind: VerdictKind
    note: Annotated[str, Field(max_length=limits.NOTE_CHARACTERS)] = ""


class Question(_Body):
    """Texts of unknown authorship. With `by`, the candidates are that field's values."""

    texts: Annotated[list[NewDocument], Field(min_length=1, max_length=limits.QUESTIONED_TEXTS)]
    by: OptionalValue = None
    without: list[Value] = []
    top: Annotated[int, Field(ge=1, le=limits.PAGE_ITEMS, strict=True)] = 10
    closed: StrictBool = False
    prior_none: Annotated[Probability, Field(strict=True)] | None = None
    threshold: Annotated[Probability, Field(strict=True)] | None = None
    together: StrictBool = False
    corpus: OptionalValue = None


class Upload(_Body):
    """Files to ingest. A file's name, which may be a relative path, becomes its id.

    With `compare_writers` and no `by`, a field that obviously names the writers is compared.
    """

    files: list[UploadFile]
    corpus: OptionalValue = None
    by: OptionalValue = None
    compare_writers: bool = False
    language: OptionalValue = None
    genre: OptionalValue = None
    reference: bool | None = None
    replace: bool = False
    text_column: OptionalValue = None
    id_column: OptionalValue = None
    id_prefix: OptionalValue = None
    encoding: OptionalValue = None
    keep_signatures: bool = False
    verbatim: bool = False
    attachments: bool = False
    ocr_language: OptionalValue = None

    def arguments(self) -> dict[str, Any]:
        """The job's arguments, with those of `ReadOptions` under `reading`."""
        reading = {field.name for field in fields(ReadOptions)}
        stated = self.model_dump(
            include={"language", "genre", "reference", "replace", "compare_writers"}
        )
        return stated | {"reading": self.model_dump(include=reading)}


class Named(_Body):
    name: Value


class NewUser(Named):
    password: OptionalValue = None


class NewPassword(Named):
    password: Value


class Label(Named):
    label: Annotated[str, Field(max_length=limits.VALUE_CHARACTERS)] = ""


class Grant(Named):
    """A user's new role. `corpus` may be in the query."""

    role: Role | Literal["none"]
    corpus: OptionalValue = None


class HeldRole(BaseModel):
    name: str
    role: Role


class Listing(BaseModel, Generic[Item]):
    """One page. `next` is the `after` that gives the following one, and null on the last."""

    items: list[Item]
    next: str | None


class Accepted(BaseModel):
    """The job that will do the write. `GET /jobs/{id}` follows it."""

    job: str


class Member(BaseModel):
    """A member of a cluster, as PAN's `clustering.json` has it."""

    document: str


class RankedPair(BaseModel):
    """A link, as PAN's `ranking.json` has it. One between groups also has `style_score`."""

    document1: str
    document2: str
    score: float
    style_score: float | None = None


class Watched(BaseModel):
    by: str
    value: str
