"""What a caller may do in one corpus. `rules` issues the permits, and the routes work with them."""

from dataclasses import dataclass

from starlette.exceptions import HTTPException

from authclust.team import roles
from authclust.team.records import Role
from authclust.web.callers import Caller
from authclust.web.jobs import Job


class Refusal(HTTPException):
    """A caller may not do this. It goes into the audit log, whichever code raises it."""

    def __init__(self, detail: str, status: int = 403, *, corpus: str | None = None) -> None:
        super().__init__(status, detail)
        self.corpus = corpus
        """The corpus in whose log it belongs, if the request has no permit yet."""


@dataclass(frozen=True)
class Permit:
    caller: Caller
    corpus: str
    uid: str | None
    """`None` if the corpus is yet to be made."""
    role: Role
    """The administrator is an owner everywhere."""

    def allows(self, needed: Role) -> bool:
        return roles.includes(self.role, needed)

    def may_change(self, made_by: str | None) -> bool:
        """Whether the caller may take back what the user with this uid has made."""
        return self.allows("owner") or made_by == self.caller.actor.uid


def role_for(caller: Caller, job: Job) -> Role | None:
    """The caller's role in a job's corpus, and not in a later one of the same name."""
    if caller.is_administrator:
        return "owner"
    if (held := caller.corpora.get(job.corpus)) and held.corpus_uid == job.corpus_uid:
        return held.role
    # The roles go with the corpus, and whoever has deleted it still sees how that ended.
    return "owner" if job.deletes and job.actor.uid == caller.actor.uid else None
