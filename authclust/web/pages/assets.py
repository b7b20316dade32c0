"""The pages' styles, icon and script. The page for signing in needs all but the script."""

from functools import cache
from importlib.resources import files

from fastapi import Response

from authclust.web.pages.rendering import new_router, template_source
from authclust.web.rules import allow

router = new_router()


@cache
def _static(name: str) -> bytes:
    return (files("authclust.web") / "static" / name).read_bytes()


@router.get("/evidence.css")
@allow("anybody")
def evidence_styles() -> Response:
    return Response(template_source("evidence.css"), media_type="text/css")


@router.get("/static/pages.css")
@allow("anybody")
def styles() -> Response:
    return Response(_static("pages.css"), media_type="text/css")


@router.get("/static/icon.svg")
@allow("anybody")
def icon() -> Response:
    return Response(_static("icon.svg"), media_type="image/svg+xml")


@router.get("/static/pages.js")
@allow("user")
def script() -> Response:
    return Response(_static("pages.js"), media_type="text/javascript")
