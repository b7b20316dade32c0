"""The HTTP API's routes for users, roles and the audit log."""

from typing import Annotated

from fastapi import Query, Request, Response

import authclust
from authclust.queries.paging import Paging
from authclust.web import schemas
from authclust.web.api import PAGE, Json, answer, listing, new_router
from authclust.web.rules import Opened, Permitted, allow
from authclust.web.schemas import After, Limit, Listing, OptionalValue, Since, Value
from authclust.web.service import Served

router = new_router()

Who = Annotated[OptionalValue, Query(description="Only this user's.")]
Action = Annotated[OptionalValue, Query(description="Only one kind, such as `export`.")]


@router.get("/users", response_model=Listing[authclust.User])
@allow("administrator")
def users(request: Request, service: Served, limit: Limit = PAGE, after: After = None) -> Json:
    """List the users, with their roles and tokens."""
    return listing(
        request, Paging(limit, after).cut(authclust.users(connection=service.connection))
    )


@router.post("/users", response_model=authclust.NewToken)
@allow("administrator")
def add_user(request: Request, service: Served, user: schemas.NewUser) -> Json:
    """Make a user, and give their first API token."""
    made = authclust.add_user(user.name, password=user.password, connection=service.connection)
    return answer(request, made)


@router.delete("/users", status_code=204, response_class=Response)
@allow("administrator")
def remove_user(service: Served, name: Value) -> None:
    """Remove a user with their roles and tokens."""
    authclust.remove_user(name, connection=service.connection)


@router.post("/users/password", status_code=204, response_class=Response)
@allow("administrator")
def set_password(service: Served, given: schemas.NewPassword) -> None:
    """Set a user's password."""
    authclust.set_password(given.name, given.password, connection=service.connection)


@router.post("/users/token", response_model=authclust.NewToken)
@allow("administrator")
def add_token(request: Request, service: Served, given: schemas.Label) -> Json:
    """Give a user another API token."""
    made = authclust.add_token(given.name, label=given.label, connection=service.connection)
    return answer(request, made)


@router.delete("/users/token", status_code=204, response_class=Response)
@allow("administrator")
def revoke_token(service: Served, name: Value, id: Value) -> None:
    """Revoke one of a user's API tokens."""
    authclust.revoke_token(name, id, connection=service.connection)


@router.post("/users/grant", status_code=204, response_class=Response)
@allow("owner")
def grant(service: Served, permit: Permitted, given: schemas.Grant) -> None:
    """Set a user's role in a corpus."""
    service.grant(permit, given.name, given.role)


@router.get("/roles", response_model=Listing[schemas.HeldRole])
@allow("owner")
def roles(request: Request, corpus: Opened, limit: Limit = PAGE, after: After = None) -> Json:
    """List the users who have a role in a corpus."""
    held = [{"name": name, "role": role} for name, role in corpus.roles().items()]
    return listing(request, Paging(limit, after).cut(held))


@router.get("/audit", response_model=Listing[authclust.AuditEntry])
@allow("owner")
def audit(
    request: Request,
    corpus: Opened,
    since: Since = None,
    user: Who = None,
    action: Action = None,
    limit: Limit = PAGE,
    after: After = None,
) -> Json:
    """List a corpus's audit log, newest first. With a filter, any page may be short."""
    start = schemas.moment(since)
    return listing(
        request, corpus.audit(since=start, user=user, action=action, limit=limit, after=after)
    )


@router.get("/audit/server", response_model=Listing[authclust.AuditEntry])
@allow("administrator")
def server_audit(
    request: Request,
    service: Served,
    corpus: Annotated[OptionalValue, Query(description="Only corpora of this name.")] = None,
    since: Since = None,
    user: Who = None,
    action: Action = None,
    limit: Limit = PAGE,
    after: After = None,
) -> Json:
    """List the whole audit log, with the sign-ins and the corpora that were deleted."""
    found = authclust.audit(
        corpus=corpus,
        since=schemas.moment(since),
        user=user,
        action=action,
        limit=limit,
        after=after,
        connection=service.connection,
    )
    return listing(request, found)
