"""The FastAPI application: its routes, its middleware, and how it answers with an error."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractContextManager, asynccontextmanager
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from authclust import collect_warnings
from authclust.core import disk
from authclust.core.errors import AuthclustError
from authclust.graph.connection import using
from authclust.graph.reader import sharing_views
from authclust.web import advice, api, pages, team_api
from authclust.web.callers import via
from authclust.web.problems import MEDIA_TYPE, Problem, problem, problem_from
from authclust.web.rules import require_rule
from authclust.web.safety import HEADERS, Guard
from authclust.web.service import Service

API_ROUTERS = (api.root_router, api.router, team_api.router)

_MOST_FAULTS_NAMED = 5


def create_app(service: Service, running: Callable[[], AbstractContextManager[None]]) -> FastAPI:
    """Make the application. `running` is entered when it starts, and left when it stops."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with running():
            yield

    def sign_in(request: Request, response: Response, token: str) -> bool:
        # A link with a user's token could sign its reader in as its sender.
        with using(service.connection):
            return service.callers.sign_in_by_token(request, response, token, users_too=False)

    # FastAPI's own routes have no rule, and its pages would load scripts from another host.
    app = FastAPI(
        title="authclust",
        summary="Find which texts share an author. A link is a lead, not proof.",
        version="1",
        openapi_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        dependencies=[Depends(require_rule)],
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    for router in API_ROUTERS:
        app.include_router(router)
    for router in pages.ROUTERS:
        app.include_router(router, include_in_schema=False)
    for kind in (AuthclustError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _answer_error)
    app.add_middleware(Guard, access=service.access, sign_in=sign_in, refuse=_answer_error)
    app.add_middleware(_CollectWarnings)
    _describe_token_and_errors(app.openapi())
    return app


class _CollectWarnings:
    """ASGI middleware that gathers each request's warnings in `request.state.warnings`."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with collect_warnings() as warnings, sharing_views():
            scope.setdefault("state", {})["warnings"] = warnings
            await self._app(scope, receive, send)


def _answer_error(request: Request, error: Exception) -> Response:
    """Answer with a page where a person asked for one, and otherwise with problem JSON."""
    headers: Mapping[str, str] = {}
    is_unrouted = isinstance(error, HTTPException) and error.status_code in (404, 405)
    if is_unrouted and not hasattr(request.state, "rule"):
        error = _unless_a_stranger(request, error)
    if isinstance(error, HTTPException) and not disk.is_full(error):
        # A body that cannot be parsed is refused like any other that does not fit the schema.
        found = problem(422 if error.status_code == 400 else error.status_code, error.detail)
        headers = error.headers or {}
    elif isinstance(error, RequestValidationError):
        faults = error.errors()[:_MOST_FAULTS_NAMED]
        said = (f"{'.'.join(map(str, fault['loc']))[:200]}: {fault['msg']}" for fault in faults)
        found = problem(422, f"The request is not valid ({'; '.join(said)}).")
    else:
        found = problem_from(error)
    if found.status == 503:
        headers = {"Retry-After": "10"}
    if via(request) == "pages":
        found.detail = advice.for_pages(found.detail)
    response: Response
    is_api = request.scope["path"].startswith("/api/")
    if not is_api and "text/html" in request.headers.get("accept", ""):
        response = pages.error_page(request, found, error)
    else:
        response = api.Json(found.model_dump(), found.status, media_type=MEDIA_TYPE)
    # An unexpected error is answered outside the middleware that adds the usual headers.
    response.headers.update({**HEADERS, **headers})
    return response


def _unless_a_stranger(request: Request, error: Exception) -> Exception:
    """A stranger is asked to sign in, whether or not the address exists."""
    service: Service = request.app.state.service
    try:
        with using(service.connection):
            request.state.caller = service.callers.of(request)
    except (HTTPException, AuthclustError) as refusal:
        return refusal
    return error


def _describe_token_and_errors(schema: dict[str, Any]) -> None:
    """Add to the OpenAPI schema what the middleware and the handlers do for every route."""
    components = schema["components"]
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    components["schemas"]["Problem"] = Problem.model_json_schema(mode="serialization")
    schema["security"] = [{"token": []}]
    schema["paths"]["/health"]["get"]["security"] = []
