"""The FastAPI application: its routes, its middleware, and how it answers with an error."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractContextManager, asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from authclust import collect_warnings
from authclust.core.errors import AuthclustError
from authclust.graph.reader import sharing_views
from authclust.web import api, pages
from authclust.web.problems import MEDIA_TYPE, Problem, problem, problem_from
from authclust.web.safety import HEADERS, Guard
from authclust.web.service import Service

_MOST_FAULTS_NAMED = 5


def create_app(service: Service, running: Callable[[], AbstractContextManager[None]]) -> FastAPI:
    """Make the application. `running` is entered when it starts, and left when it stops."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with running():
            yield

    # FastAPI's own documentation pages would load their scripts from another host.
    app = FastAPI(
        title="authclust",
        summary="Find which texts share an author. A link is a lead, not proof.",
        version="1",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.include_router(api.health_router)
    app.include_router(api.router)
    for router in pages.ROUTERS:
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("authclust.web", "static")]))
    for kind in (AuthclustError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _answer_error)
    app.add_middleware(_CollectWarnings)
    app.add_middleware(Guard, access=service.access, refuse=_answer_error)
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
    if isinstance(error, HTTPException):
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
    response: Response
    is_api = request.scope["path"].startswith("/api/")
    if not is_api and "text/html" in request.headers.get("accept", ""):
        response = pages.error_page(request, found, error)
    else:
        response = api.Json(found.model_dump(), found.status, media_type=MEDIA_TYPE)
    # An unexpected error is answered outside the middleware that adds the usual headers.
    response.headers.update({**HEADERS, **headers})
    return response


def _describe_token_and_errors(schema: dict[str, Any]) -> None:
    """Add to the OpenAPI schema what the middleware and the handlers do for every route."""
    components = schema["components"]
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    components["schemas"]["Problem"] = Problem.model_json_schema(mode="serialization")
    schema["security"] = [{"token": []}]
    schema["paths"]["/health"]["get"]["security"] = []
