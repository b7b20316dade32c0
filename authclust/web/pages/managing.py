"""The pages of a corpus's owners and of the administrator: roles, users, the log and deleting."""

from typing import Annotated, Literal

from fastapi import Form, Request, Response
from fastapi.responses import RedirectResponse

import authclust
from authclust.queries.log import ACTIONS
from authclust.team import users
from authclust.team.records import Role
from authclust.updates.erasing import can_rebuild
from authclust.web import schemas
from authclust.web.pages.adding import follow
from authclust.web.pages.rendering import ROWS, Visiting, address, new_router, render
from authclust.web.rules import Permitted, allow
from authclust.web.schemas import After, OptionalValue, Value
from authclust.web.service import Served

router = new_router()

Given = Annotated[Value, Form()]


@router.get("/members")
@allow("owner")
def members(visit: Visiting) -> Response:
    return visit.render("members.html", roles=visit.corpus.roles())


@router.post("/members")
@allow("owner")
def grant(
    visit: Visiting, name: Given, role: Annotated[Role | Literal["none"], Form()]
) -> Response:
    visit.service.grant(visit.permit, name, role)
    stepped_down = users.key_of(name) == users.key_of(visit.permit.caller.name) and role != "owner"
    return RedirectResponse("/", 303) if stepped_down else visit.redirect("/members")


@router.get("/audit")
@allow("owner")
def corpus_log(
    visit: Visiting,
    since: OptionalValue = None,
    user: OptionalValue = None,
    action: OptionalValue = None,
    after: After = None,
) -> Response:
    start = schemas.moment(since)
    found = visit.corpus.audit(since=start, user=user, action=action, limit=ROWS, after=after)
    return visit.render("audit.html", found=found, actions=ACTIONS)


@router.get("/delete")
@allow("owner")
def delete_page(visit: Visiting) -> Response:
    return visit.render("delete.html", can_erase=can_rebuild())


@router.post("/delete")
@allow("owner")
def delete(
    service: Served, permit: Permitted, confirm: Given, erase: Annotated[bool, Form()] = False
) -> Response:
    return follow(service.drop(permit, confirm, erase=erase))


@router.get("/users")
@allow("administrator")
def users_page(request: Request, done: Literal["added", "password"] | None = None) -> Response:
    return render(request, "users.html", found=users.listed(), done=done)


@router.post("/users")
@allow("administrator")
def add_user(name: Given, password: Given) -> Response:
    users.add(name, password)
    return RedirectResponse(address("/users", done="added"), 303)


@router.post("/users/password")
@allow("administrator")
def set_password(name: Value, password: Given) -> Response:
    users.set_password(name, password)
    return RedirectResponse(address("/users", done="password"), 303)


@router.post("/users/revoke")
@allow("administrator")
def revoke_token(name: Value, id: Given) -> Response:
    users.revoke_token(name, id)
    return RedirectResponse("/users", 303)


@router.post("/users/remove")
@allow("administrator")
def remove_user(name: Value) -> Response:
    users.remove(name)
    return RedirectResponse("/users", 303)


@router.get("/audit/server")
@allow("administrator")
def server_log(
    request: Request,
    service: Served,
    corpus: OptionalValue = None,
    since: OptionalValue = None,
    user: OptionalValue = None,
    action: OptionalValue = None,
    after: After = None,
) -> Response:
    found = authclust.audit(
        corpus=corpus,
        since=schemas.moment(since),
        user=user,
        action=action,
        limit=ROWS,
        after=after,
        connection=service.connection,
    )
    return render(request, "audit.html", found=found, actions=ACTIONS)
