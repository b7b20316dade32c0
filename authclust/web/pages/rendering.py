"""Fills the templates, which extend the report's, so that evidence is drawn in one place."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader

from authclust import Corpus, CorpusInfo, Link, NotReadyError, ScoreChange
from authclust.analysis.explaining.records import Side
from authclust.core.caching import cached_property
from authclust.core.document import TECHNICAL_FIELDS
from authclust.core.formatting import detection, first_few
from authclust.graph.head import NoSuchCorpus
from authclust.graph.verdicts import disagreements
from authclust.linking.registry import gives_probabilities
from authclust.outputs.report import page
from authclust.team import passwords, users
from authclust.web import advice, limits
from authclust.web.permits import Permit
from authclust.web.problems import Problem
from authclust.web.rules import GuardedRoute, Opened
from authclust.web.safety import address_without_token
from authclust.web.schemas import By
from authclust.web.service import Served, Service

ROWS = 50

_NOUNS = {"from": "sender", "from_address": "sender address"}
_CHANCES = (
    (0.99, "very likely"),
    (0.9, "likely"),
    (0.5, "uncertain"),
    (0.1, "doubtful"),
)


def new_router() -> APIRouter:
    return APIRouter(route_class=GuardedRoute)


def address(path: str, **parameters: object) -> str:
    """Make a page's address. Users' text goes only into its query, and None is left out."""
    given = {key: value for key, value in parameters.items() if value is not None}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def _chance(probability: float) -> str:
    return next((words for least, words in _CHANCES if probability > least), "unlikely")


def _plural(field: str) -> str:
    noun = _NOUNS.get(field, field)
    return f"{noun}es" if noun.endswith("ss") else noun if noun.endswith("s") else f"{noun}s"


def _shown(value: object) -> object:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M %Z}".strip()
    return value.isoformat() if isinstance(value, date) else value


def _within(side: Side, start: int, end: int) -> Side:
    """Cut one post, with its marks, out of a group's pooled text."""
    marks = tuple(
        replace(mark, start=max(mark.start, start) - start, end=min(mark.end, end) - start)
        for mark in side.marks
        if mark.start < end and start < mark.end
    )
    return replace(side, text=side.text[start:end], marks=marks)


@cache
def _environment() -> Environment:
    environment = page.environment(PackageLoader("authclust.web"))
    environment.auto_reload = False
    environment.globals |= {
        "technical_fields": TECHNICAL_FIELDS,
        "address": address,
        "labels": advice.LABELS,
        "limits": limits,
        "passwords": passwords,
        "users": users,
    }
    environment.filters |= {
        "detection": detection,
        "first_few": first_few,
        "disagreements": disagreements,
        "reworded": advice.reworded,
        "chance": _chance,
        "plural": _plural,
        "shown": _shown,
        "within": _within,
    }
    return environment


def template_source(name: str) -> str:
    return _environment().get_template(name).render()


def render(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """Fill a template. Without a `visit` among the values, the page belongs to no corpus."""
    read_only = request.app.state.service.access.read_only
    permit: Permit | None = getattr(request.state, "permit", None)
    shared = {
        "visit": None,
        "caller": getattr(request.state, "caller", None),
        "permit": permit,
        "may_edit": bool(permit and permit.allows("editor") and not read_only),
        "may_own": bool(permit and permit.allows("owner") and not read_only),
        "query": dict(request.query_params),
        "path": request.scope["path"],
        "read_only": read_only,
        "warnings": list(dict.fromkeys(getattr(request.state, "warnings", ()))),
    }
    return HTMLResponse(_environment().get_template(template).render(shared | values), status)


def error_page(request: Request, problem: Problem, error: Exception) -> HTMLResponse:
    """Say what went wrong, and offer the remedy where there is one."""
    if problem.status == 401:
        onward = address_without_token(request) if request.method == "GET" else "/"
        fault = "That token is wrong." if "token" in request.query_params else None
        return render(request, "sign-in.html", 401, onward=onward, name="", fault=fault)
    permit: Permit | None = getattr(request.state, "permit", None)
    corpus = (
        permit.corpus if permit and permit.uid and not isinstance(error, NoSuchCorpus) else None
    )
    if isinstance(error, NotReadyError) and error.field:
        return render(request, "uncompared.html", corpus=corpus, field=error.field)
    return render(request, "error.html", problem.status, problem=problem, corpus=corpus)


@dataclass(frozen=True)
class Visit:
    """A request for a page about one corpus: about its documents, or with `by` about its groups."""

    request: Request
    service: Service
    corpus: Corpus
    by: str | None
    compared: bool = True
    """False on a page that works with any field, if the others would not work with this one."""

    def with_any_field(self, by: str | None) -> "Visit":
        return replace(self, by=by, compared=by is None or by in self.info.groups)

    @property
    def permit(self) -> Permit:
        permit: Permit = self.request.state.permit
        return permit

    @cached_property
    def info(self) -> CorpusInfo:
        return self.corpus.info()

    @property
    def noun(self) -> str:
        """What is being compared, such as a document or an account."""
        return _NOUNS.get(self.by, self.by) if self.by else "document"

    @property
    def calibrated(self) -> bool:
        """Whether the scores are probabilities."""
        return self.by is not None or gives_probabilities(self.info.methods[0])

    def owners(self, pairs: Iterable[Link | ScoreChange]) -> dict[str, str]:
        """Name the group, such as the account, of each document in these pairs."""
        if not self.info.groups:
            return {}
        field = self.info.groups[0]
        ids = list({id_ for pair in pairs for id_ in (pair.document1, pair.document2)})
        found = self.corpus.documents(ids=ids)
        return {one.id: str(one.metadata[field]) for one in found if field in one.metadata}

    def url(self, path: str, **parameters: object) -> str:
        """Make the address of another page on the same corpus and field."""
        scope = {"corpus": self.corpus.name, "by": self.by if self.compared else None}
        return address(path, **scope | parameters)

    def member_url(self, id_: str) -> str:
        if not self.compared:
            return self.url("/documents", field=self.by, value=id_)
        return self.url("/group" if self.by else "/document", id=id_)

    def concordance_url(self, phrase: str) -> str:
        return self.url("/words", by=self.by or next(iter(self.info.groups), None), phrase=phrase)

    def same_page(self, **changed: object) -> str:
        return address(self.request.scope["path"], **dict(self.request.query_params) | changed)

    def redirect(self, path: str, **parameters: object) -> RedirectResponse:
        return RedirectResponse(self.url(path, **parameters), 303)

    def render(self, template: str, **values: object) -> HTMLResponse:
        said = self.request.state.warnings
        if self.info.stale:  # The first warning says so, and the page has its own banner for that.
            said[:] = [warning for warning in said if warning != self.info.warnings[0]]
        unfinished = self.service.jobs.unfinished(self.corpus.name)
        jobs = self.service.jobs_of(self.permit.caller, unfinished)
        return render(self.request, template, visit=self, info=self.info, running=jobs, **values)


async def _visit(request: Request, service: Served, corpus: Opened, by: By = None) -> Visit:
    return Visit(request, service, corpus, by)


Visiting = Annotated[Visit, Depends(_visit)]
