"""The pages on which a user signs in and out, and looks after their password and tokens."""

import re
from typing import Annotated

from fastapi import Form, Request, Response
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from authclust import NewToken
from authclust.core.errors import UsageError
from authclust.team import users
from authclust.web import limits
from authclust.web.callers import Caller
from authclust.web.pages.rendering import address, new_router, render
from authclust.web.rules import Calling, allow
from authclust.web.schemas import Value
from authclust.web.service import Served

router = new_router()

Typed = Annotated[str, Form(max_length=limits.VALUE_CHARACTERS)]

# Browsers take `//host` and `/\host` for another site, and pass over tabs and line ends.
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


@router.get("/sign-in")
@allow("anybody")
def sign_in_page(request: Request) -> Response:
    return render(request, "sign-in.html", onward="/", name="", fault=None)


@router.post("/sign-in")
@allow("anybody", writes=False)
def sign_in(
    request: Request,
    service: Served,
    name: Typed = "",
    password: Typed = "",
    token: Typed = "",
    onward: Annotated[str, Form()] = "/",
) -> Response:
    onward = onward if _OWN_ADDRESS.fullmatch(onward) else "/"
    response, callers = RedirectResponse(onward, 303), service.callers
    try:
        if token.strip():
            if callers.sign_in_by_token(request, response, token.strip(), users_too=True):
                return response
            refusal = HTTPException(401, "That token is wrong.")
        elif callers.sign_in(request, response, name, password):
            return response
        else:
            refusal = HTTPException(401, "The name or the password is wrong.")
    except HTTPException as too_soon:
        refusal = too_soon
    page = render(
        request, "sign-in.html", refusal.status_code, onward=onward, name=name, fault=refusal.detail
    )
    page.headers.update(refusal.headers or {})
    return page


@router.post("/sign-out")
@allow("anybody", writes=False)
def sign_out(request: Request, service: Served) -> Response:
    service.callers.sign_out(request, response := RedirectResponse("/sign-in", 303))
    return response


def _user(caller: Caller) -> str:
    if caller.is_administrator:
        raise UsageError("The administrator has the service's token, and no account of their own.")
    return caller.name


def _account(request: Request, caller: Caller, new: NewToken | None = None) -> Response:
    [user] = users.listed(_user(caller))
    changed = "changed" in request.query_params
    return render(request, "account.html", user=user, new=new, changed=changed)


@router.get("/account")
@allow("user")
def account(request: Request, caller: Calling) -> Response:
    return RedirectResponse("/users", 303) if caller.is_administrator else _account(request, caller)


@router.post("/account/password")
@allow("user")
def change_password(
    request: Request,
    service: Served,
    caller: Calling,
    password: Typed = "",
    again: Typed = "",
    present: Typed = "",
) -> Response:
    [user] = users.listed(name := _user(caller))
    if password != again:
        raise UsageError("The two new passwords differ, so nothing was changed.")
    if user.has_password and not service.callers.with_password(request, name, present):
        raise UsageError("Your present password is not that one, so nothing was changed.")
    users.set_password(name, password)
    # The sessions that began with the old password have ended, and this one begins anew.
    response = RedirectResponse(address("/account", changed="password"), 303)
    service.callers.sign_in(request, response, name, password)
    return response


@router.post("/account/token")
@allow("user")
def add_token(request: Request, caller: Calling, label: Typed = "") -> Response:
    return _account(request, caller, users.add_token(_user(caller), label))


@router.post("/account/revoke")
@allow("user")
def revoke_token(caller: Calling, id: Annotated[Value, Form()]) -> Response:
    users.revoke_token(_user(caller), id)
    return RedirectResponse("/account", 303)
