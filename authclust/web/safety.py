"""The checks that every request passes before it is routed, and the headers on every answer."""

import ipaddress
import secrets
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from authclust.web import limits

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # With `no-referrer`, a browser would send `Origin: null` from our own forms.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_READING_METHODS = ("GET", "HEAD", "OPTIONS")
# These take their texts by POST, and store nothing.
_QUESTIONS = ("/identify", "/api/v1/identify")
_BODY_BYTES: Mapping[str, int] = {
    "/api/v1/documents": limits.DOCUMENTS_BYTES,
    "/api/v1/files": limits.UPLOAD_BYTES,
    "/add": limits.UPLOAD_BYTES,
    **dict.fromkeys(_QUESTIONS, limits.QUESTIONED_BYTES),
}


@dataclass(frozen=True, kw_only=True)
class Access:
    """Who may use the service, and for what."""

    token: str
    host: str = "127.0.0.1"
    """The address or name that the service listens on."""
    allowed_hosts: tuple[str, ...] = ()
    """Further names by which it is reached, such as a proxy's."""
    read_only: bool = False

    def answers_to(self, name: str) -> bool:
        """Whether a Host header may hold this name.

        A hostile page can point a name of its own at this machine (DNS rebinding), so unknown
        names are refused. It cannot do that with a bare address.
        """
        if is_loopback(name) or name in map(str.lower, (self.host, *self.allowed_hosts)):
            return True
        return not is_loopback(self.host) and (
            _address(name) is not None or name == socket.gethostname().lower()
        )


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Guard:
    """ASGI middleware that checks the host, the origin, the token, writes and the body's size."""

    def __init__(
        self, app: ASGIApp, access: Access, refuse: Callable[[Request, HTTPException], Response]
    ) -> None:
        self._app, self._access, self._refuse = app, access, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request, app = Request(scope), self._app
        try:
            self._check_source(request)
            if self._is_login(request):
                app = self._log_in(request)
            elif scope["path"] != "/health":
                self._check_token(request)
                self._check_write(request)
                receive = _limited(request, receive)
        except HTTPException as refusal:
            app = self._refuse(request, refusal)
        return await app(scope, receive, send_with_headers)

    def _check_source(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        if not self._access.answers_to(_host_name(host)):
            raise HTTPException(
                403, "This service does not answer to that host name; see serve's --allow-host."
            )
        # The port counts: another program's page on this machine is another origin.
        origin = request.headers.get("origin")
        foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        from_elsewhere = request.headers.get("sec-fetch-site") in ("same-site", "cross-site")
        followed_link = request.method == "GET" and (
            request.headers.get("sec-fetch-mode") == "navigate"
        )
        if foreign or (from_elsewhere and not followed_link):
            raise HTTPException(403, "Requests from the pages of other sites are refused.")

    def _is_login(self, request: Request) -> bool:
        is_page = request.method == "GET" and not request.scope["path"].startswith("/api/")
        return is_page and self._is_token(request.query_params.get("token", "").strip())

    def _log_in(self, request: Request) -> Response:
        """Move the token into a cookie, so that it stays out of the history and of bookmarks."""
        query = urlencode(
            [item for item in request.query_params.multi_items() if item[0] != "token"]
        )
        path = "/" + quote(request.scope["path"].lstrip("/"))
        response = RedirectResponse(f"{path}?{query}" if query else path, 303)
        # `lax` lets a link in Neo4j Browser lead here. Writes have the origin checked instead.
        response.set_cookie(
            _cookie_name(request),
            quote(self._access.token, safe=""),
            httponly=True,
            samesite="lax",
            secure=request.scope["scheme"] == "https",
        )
        return response

    def _check_token(self, request: Request) -> None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        cookie = unquote(request.cookies.get(_cookie_name(request), ""))
        if not self._is_token(bearer.strip() if scheme.lower() == "bearer" else cookie):
            raise HTTPException(
                401,
                "The token is missing or wrong. Open the address that `authclust serve` printed, "
                "or send its token as `Authorization: Bearer TOKEN`.",
                {"WWW-Authenticate": "Bearer"},
            )

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self._access.token.encode())

    def _check_write(self, request: Request) -> None:
        writes = request.method not in _READING_METHODS and request.scope["path"] not in _QUESTIONS
        if writes and self._access.read_only:
            raise HTTPException(403, "This service was started with --read-only.")


def _host_name(header: str) -> str:
    try:
        return "" if "@" in header else urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def _cookie_name(request: Request) -> str:
    """Browsers share cookies between the ports of a host, so each service needs its own name."""
    return f"authclust-{request.scope['server'][1]}"


def _limited(request: Request, receive: Receive) -> Receive:
    """Refuse a body by its declared length at once, and otherwise when it passes the limit."""
    most = _BODY_BYTES.get(request.scope["path"], limits.SMALL_BODY_BYTES)
    refusal = HTTPException(
        413, f"The request is over the limit of {most:,} bytes; send less at once."
    )
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > most:
            raise refusal
        return message

    return counting
