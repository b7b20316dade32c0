"""The checks that every request passes before it is routed, and the headers on every answer."""

import ipaddress
import socket
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from authclust.core.errors import AuthclustError
from authclust.core.system import is_loopback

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


@dataclass(frozen=True, kw_only=True)
class Access:
    """How the service was started."""

    token: str
    """The administrator's."""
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


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Guard:
    """ASGI middleware that checks the host and the origin, and takes a token from an address."""

    def __init__(
        self,
        app: ASGIApp,
        access: Access,
        sign_in: Callable[[Request, Response, str], bool],
        refuse: Callable[[Request, Exception], Response],
    ) -> None:
        self._app, self._access, self._sign_in, self._refuse = app, access, sign_in, refuse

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
            is_page = request.method == "GET" and not scope["path"].startswith("/api/")
            if is_page and (token := request.query_params.get("token", "").strip()):
                # The token moves into a cookie, so that it stays out of the history and bookmarks.
                onward = RedirectResponse(address_without_token(request), 303)
                if await run_in_threadpool(self._sign_in, request, onward, token):
                    app = onward
        except (HTTPException, AuthclustError) as refusal:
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


def address_without_token(request: Request) -> str:
    """The request's path and query. It starts with one slash, and so names no other host."""
    query = urlencode([item for item in request.query_params.multi_items() if item[0] != "token"])
    path = "/" + quote(request.scope["path"].lstrip("/"))
    return f"{path}?{query}" if query else path


def _host_name(header: str) -> str:
    try:
        return "" if "@" in header else urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def limited(request: Request, most: int) -> Receive:
    """Refuse a body by its declared length at once, and otherwise when it passes the limit."""
    refusal = HTTPException(
        413, f"The request is over the limit of {most:,} bytes; send less at once."
    )
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most:
            raise refusal
        return message

    return counting
