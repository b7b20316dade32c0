"""Who may call which route. Only this module lets a request in, and by default it refuses.

A route states its rule in one line, under the router's decorator:

    @router.get("/links")
    @allow("viewer")
    def links(corpus: Opened) -> Json: ...

While a route runs, the `Corpus` methods that it calls are logged as its caller's, and they can
reach no corpus but the one that was checked.
"""

from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Depends, Request, Response
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from authclust import Corpus
from authclust.core.actor import acting
from authclust.core.errors import UnavailableError
from authclust.graph.connection import connect, using
from authclust.graph.head import NoSuchCorpus, confined, corpus_uid
from authclust.graph.names import corpus_name
from authclust.team import audit
from authclust.team.records import Role
from authclust.web import limits
from authclust.web.callers import Caller
from authclust.web.jobs import NoSuchJob
from authclust.web.permits import Permit, Refusal, role_for
from authclust.web.safety import limited
from authclust.web.schemas import CorpusName
from authclust.web.service import Served, Service

Endpoint = TypeVar("Endpoint", bound=Callable[..., object])
Needs = Literal["anybody", "user", "administrator"] | Role
About = Literal["server", "corpus", "new corpus", "job"]

_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")


@dataclass(frozen=True)
class Rule:
    needs: Needs
    about: About
    writes: bool | None
    body: int
    logs: audit.Action | None


def allow(
    needs: Needs,
    *,
    about: About | None = None,
    writes: bool | None = None,
    body: int = limits.SMALL_BODY_BYTES,
    logs: audit.Action | None = None,
) -> Callable[[Endpoint], Endpoint]:
    """Give a route its rule.

    Args:
        needs: The lowest role; or `user` for whoever is signed in, `administrator` or `anybody`.
        about: Where the role is needed. By default it is the `corpus` that the body or the query
            names. With `new corpus`, a name in which the caller has no role is let through too,
            for `Service.submit` to make that corpus or to refuse. With `job` it is the corpus of
            the job `id`, and only an owner may change somebody else's job.
        writes: Whether a read-only service refuses it. By default it refuses all but GET.
        body: The most bytes that the request may bring.
        logs: An action to log once the route has answered, if nothing that it calls logs one.
    """
    usual: About = "server" if needs in ("anybody", "user", "administrator") else "corpus"

    def with_rule(endpoint: Endpoint) -> Endpoint:
        vars(endpoint)["rule"] = Rule(needs, about or usual, writes, body, logs)
        return endpoint

    return with_rule


def rule_of(route: APIRoute) -> Rule | None:
    return vars(route.endpoint).get("rule")


class _Request(Request):
    def form(self, **_: Any) -> Any:
        """Take a whole folder's files, where Starlette would stop at a thousand."""
        return super().form(max_files=limits.UPLOAD_FILES, max_part_size=limits.QUESTIONED_BYTES)


class GuardedRoute(APIRoute):
    """A route that is reached only as its rule allows. A stranger's body is never read."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler, rule = super().get_route_handler(), rule_of(self)

        async def guarded(given: Request) -> Response:
            if rule is None:
                raise _no_rule()
            service: Service = given.app.state.service
            with using(service.connection):
                if rule.needs != "anybody":
                    given.state.caller = await run_in_threadpool(service.callers.of, given)
                request = _Request(given.scope, limited(given, rule.body))
                request.state.rule = rule
                if rule.needs == "anybody":
                    return await handler(request)
                with acting(request.state.caller.actor):
                    try:
                        return await self._answer(handler, rule, request)
                    except Refusal as refusal:
                        await run_in_threadpool(self._log, request, refusal)
                        raise
                    finally:
                        await request.close()

        return guarded

    async def _answer(
        self,
        handler: Callable[[Request], Coroutine[Any, Any, Response]],
        rule: Rule,
        request: Request,
    ) -> Response:
        service, caller = request.app.state.service, request.state.caller
        writes = request.method != "GET" if rule.writes is None else rule.writes
        if writes and service.access.read_only:
            raise Refusal("This service is read-only.")
        permit = None
        if rule.about == "job":
            id_ = request.path_params.get("id") or request.query_params.get("id", "")
            permit = await run_in_threadpool(_in_job, service, caller, id_, writes)
        elif rule.about != "server":
            name = await _named_corpus(request, has_body=self.body_field is not None)
            permit = await run_in_threadpool(_in_corpus, caller, name, rule, writes)
        request.state.permit = permit
        _require(rule.needs, caller, permit)
        with confined(_reachable(caller, permit)):
            response = await handler(request)
        if rule.logs:
            corpus, uid = (permit.corpus, permit.uid) if permit else (None, None)
            await run_in_threadpool(audit.record, rule.logs, corpus, uid=uid)
        return response

    def _log(self, request: Request, refusal: Refusal) -> None:
        """The query is left out, since it may hold a search."""
        permit = getattr(request.state, "permit", None)
        with suppress(UnavailableError):
            audit.record(
                "refusal",
                permit.corpus if permit else refusal.corpus,
                route=f"{request.method} {self.path}",
                status=refusal.status_code,
            )


async def _named_corpus(request: Request, *, has_body: bool) -> str:
    """The body's `corpus` comes before the query's. The request keeps the body for the route."""
    named: object = None
    if has_body and request.headers.get("content-type", "").lower().startswith(_FORMS):
        named = (await request.form()).get("corpus")
    elif has_body:
        with suppress(ValueError, RecursionError):  # The route refuses such a body itself.
            content = await request.json()
            named = content.get("corpus") if isinstance(content, dict) else None
    return (
        named if named and isinstance(named, str) else request.query_params.get("corpus", "default")
    )


def _in_corpus(caller: Caller, given: str, rule: Rule, writes: bool) -> Permit:
    name = given if given in caller.corpora else corpus_name(given)
    if caller.is_administrator:
        try:
            return Permit(caller, name, corpus_uid(connect(), name), "owner")
        except UnavailableError:
            if not writes:
                raise
            return Permit(caller, name, None, "owner")  # A job can wait for Neo4j.
    if held := caller.corpora.get(name):
        return Permit(caller, name, *held)
    if rule.about == "new corpus":
        return Permit(caller, name, None, "owner")
    raise Refusal(str(NoSuchCorpus(name)), 404, corpus=name)


def _in_job(service: Service, caller: Caller, id_: str, writes: bool) -> Permit:
    job = service.jobs.get(id_)
    if (role := role_for(caller, job)) is None:
        raise Refusal(str(NoSuchJob(id_)), 404, corpus=job.corpus)
    permit = Permit(caller, job.corpus, job.corpus_uid, role)
    if writes and not permit.may_change(job.actor.uid):
        raise Refusal("Only an owner may do this to somebody else's job.", corpus=job.corpus)
    return permit


def _require(needs: Needs, caller: Caller, permit: Permit | None) -> None:
    if needs == "administrator":
        if not caller.is_administrator:
            raise Refusal("Only the administrator may do this.")
    elif needs != "anybody" and needs != "user":
        if permit is None:
            raise _no_rule()
        if not permit.allows(needs):
            raise Refusal(f"This needs the role {needs} in the corpus, and yours is {permit.role}.")


def _reachable(caller: Caller, permit: Permit | None) -> Mapping[str, str] | None:
    if permit and permit.uid:
        return {permit.corpus: permit.uid}
    if caller.is_administrator:
        return None
    return {name: held.corpus_uid for name, held in caller.corpora.items()}


def _no_rule() -> HTTPException:
    return HTTPException(403, "This route has no rule for who may use it, so nobody may.")


async def require_rule(request: Request) -> None:
    """The application runs this before every route, in case one is not a `GuardedRoute`."""
    if not hasattr(request.state, "rule"):
        raise _no_rule()


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


async def _permit(request: Request) -> Permit:
    permit: Permit = request.state.permit
    return permit


async def _corpus_permit(request: Request, corpus: CorpusName = "default") -> Permit:
    """The parameter is here for the OpenAPI schema. The rule has already read it."""
    return await _permit(request)


Calling = Annotated[Caller, Depends(_caller)]
Permitted = Annotated[Permit, Depends(_corpus_permit)]
"""The caller's permit for the corpus that the request names."""
JobPermitted = Annotated[Permit, Depends(_permit)]
"""The same for the corpus of the job that it names."""


def _opened(service: Served, permit: Permitted) -> Corpus:
    return service.reader(permit.corpus)


Opened = Annotated[Corpus, Depends(_opened)]
"""That corpus, for reading."""
