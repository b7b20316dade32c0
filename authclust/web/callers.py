"""Who is calling: the administrator by the service's token, or a user by a token or a session.

A user is looked up in Neo4j at every request, so a change to their roles holds from the next one.
Sessions are kept in memory. Signing out then really ends one, even if the database is read-only.
"""

import secrets
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from authclust.core.actor import ADMINISTRATOR, Actor, Via, acting
from authclust.core.errors import UnavailableError
from authclust.team import audit, passwords, users
from authclust.team.users import Membership, StoredUser
from authclust.web.throttle import Throttle

_SESSION = "session."
_IDLE_SECONDS = 12 * 3_600
_SESSIONS_A_USER = 20
_FAILURES_A_NAME, _FAILURES_AN_ADDRESS = 5, 30
_WRONG_TOKENS_KEPT = 1_000


@dataclass(frozen=True)
class Caller:
    actor: Actor
    corpora: Mapping[str, Membership] = field(default_factory=dict)
    """A user's roles. The administrator needs none."""

    @property
    def name(self) -> str:
        return self.actor.name

    @property
    def is_administrator(self) -> bool:
        return self.actor.uid is None


@dataclass
class _Session:
    """It holds only while the password or the token that it began with does."""

    user: StoredUser
    token_sha256: str | None
    used_at: float


def via(request: Request) -> Via:
    """The pages call the API too, and do so with their cookie."""
    is_api = request.scope["path"].startswith("/api/")
    from_a_page = (
        "authorization" not in request.headers and _cookie_name(request) in request.cookies
    )
    return "api" if is_api and not from_a_page else "pages"


class Callers:
    def __init__(self, token: str) -> None:
        self._token = token
        self._sessions: dict[str, _Session] = {}
        self._names, self._addresses = Throttle(_FAILURES_A_NAME), Throttle(_FAILURES_AN_ADDRESS)
        # Only a token that was not seen before counts as a guess. So a program that repeats a
        # revoked one floods no log, and holds up nobody else at its address.
        self._right_tokens: set[str] = set()
        self._wrong_tokens: dict[str, None] = {}
        self._lock = threading.Lock()

    def of(self, request: Request) -> Caller:
        """Say who sent a request, or refuse it with 401."""
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        cookie = _cookie(request)
        if scheme.lower() == "bearer":
            caller = self._by_token(request, bearer.strip())
        elif cookie.startswith(_SESSION):
            caller = self._by_session(request, cookie)
        else:
            caller = self._by_token(request, cookie)
        if caller is None:
            raise HTTPException(
                401,
                "You are not signed in. Open any page to sign in again."
                if via(request) == "pages"
                else "The token is missing or wrong. Send it as `Authorization: Bearer TOKEN`.",
                {"WWW-Authenticate": "Bearer"},
            )
        return caller

    def sign_in_by_token(
        self, request: Request, response: Response, token: str, *, users_too: bool
    ) -> bool:
        """Give the response its cookie, if the token is right."""
        caller = self._by_token(request, token)
        if caller and caller.is_administrator:
            # One person alone must be let in while Neo4j is down, to see their jobs wait for it.
            with suppress(UnavailableError):
                _log(request, caller.actor, "sign-in")
            _set_cookie(request, response, token)
            return True
        user = users.find(token_sha256=users.token_hash(token)) if caller and users_too else None
        if user:
            self._begin(request, response, user, users.token_hash(token))
        return user is not None

    def sign_in(self, request: Request, response: Response, name: str, password: str) -> bool:
        """Give the response its cookie, if the name and the password are right."""
        if user := self.with_password(request, name, password):
            self._begin(request, response, user, None)
        return user is not None

    def with_password(self, request: Request, name: str, password: str) -> StoredUser | None:
        """An unknown name is treated as a known one is, so that neither can be told apart."""
        self._addresses.check(_address(request))
        user = users.find(name=name)
        self._names.attempt(users.key_of(name))
        if passwords.matches(password, user.password_hash if user else None):
            self._names.forget(users.key_of(name))
            return user
        self._addresses.fail(_address(request))
        # An unknown name is not logged, since it may be a password in the wrong field.
        known = user.name if user else None
        _log(request, Actor("", "pages"), "refusal", cause="password", name=known)
        return None

    def sign_out(self, request: Request, response: Response) -> None:
        with suppress(HTTPException, UnavailableError):
            _log(request, self.of(request).actor, "sign-out")
        with self._lock:
            self._sessions.pop(users.token_hash(_cookie(request)), None)
        response.delete_cookie(_cookie_name(request))

    def _by_token(self, request: Request, token: str) -> Caller | None:
        if not token or (sha256 := users.token_hash(token)) in self._wrong_tokens:
            return None
        if sha256 not in self._right_tokens:
            self._addresses.check(_address(request))
        if secrets.compare_digest(sha256, users.token_hash(self._token)):
            self._right_tokens.add(sha256)
            return Caller(Actor(ADMINISTRATOR, via(request)))
        if token.startswith(users.TOKEN_PREFIX) and (user := users.find(token_sha256=sha256)):
            self._right_tokens.add(sha256)
            return _caller(request, user)
        self._addresses.fail(_address(request))
        with self._lock:
            self._wrong_tokens[sha256] = None
            if len(self._wrong_tokens) > _WRONG_TOKENS_KEPT:
                del self._wrong_tokens[next(iter(self._wrong_tokens))]
        with suppress(UnavailableError):
            _log(request, Actor("", via(request)), "refusal", cause="token")
        return None

    def _by_session(self, request: Request, cookie: str) -> Caller | None:
        session = self._sessions.get(users.token_hash(cookie))
        if session is None or time.monotonic() - session.used_at > _IDLE_SECONDS:
            return None
        began = session.user
        if session.token_sha256:
            user = users.find(token_sha256=session.token_sha256)
        else:
            user = users.find(name=began.name)
            user = user if user and user.password_hash == began.password_hash else None
        if user is None:
            return None
        session.used_at = time.monotonic()
        return _caller(request, user)

    def _begin(
        self, request: Request, response: Response, user: StoredUser, token_sha256: str | None
    ) -> None:
        _log(request, _caller(request, user).actor, "sign-in")
        cookie = _SESSION + secrets.token_urlsafe(32)
        with self._lock:
            own = [key for key, one in self._sessions.items() if one.user.uid == user.uid]
            own.sort(key=lambda key: self._sessions[key].used_at, reverse=True)
            for key in (*own[_SESSIONS_A_USER - 1 :], users.token_hash(_cookie(request))):
                self._sessions.pop(key, None)
            self._sessions[users.token_hash(cookie)] = _Session(
                user, token_sha256, time.monotonic()
            )
        _set_cookie(request, response, cookie)


def _caller(request: Request, user: StoredUser) -> Caller:
    return Caller(Actor(user.name, via(request), user.uid), user.corpora)


def _log(request: Request, actor: Actor, action: audit.Action, **details: str | None) -> None:
    with acting(actor):
        audit.record(action, None, (), uid=None, address=_address(request), **details)


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _cookie_name(request: Request) -> str:
    """Browsers share cookies between the ports of a host, so each service needs its own name."""
    return f"authclust-{request.scope['server'][1]}"


def _cookie(request: Request) -> str:
    return unquote(request.cookies.get(_cookie_name(request), ""))


def _set_cookie(request: Request, response: Response, value: str) -> None:
    # `lax` lets a colleague's link lead here. Writes have the origin checked instead.
    response.set_cookie(
        _cookie_name(request),
        quote(value, safe=""),
        httponly=True,
        samesite="lax",
        secure=request.scope["scheme"] == "https",
    )
