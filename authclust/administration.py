"""The public functions that are about a whole server: its users and its audit log."""

from datetime import date

from authclust.core.records import Page
from authclust.graph.connection import Connection, using
from authclust.queries import log
from authclust.queries.paging import Paging
from authclust.team import users as stored_users
from authclust.team import verifying
from authclust.team.records import AuditCheck, AuditEntry, NewToken, User


def add_user(
    name: str, *, password: str | None = None, connection: Connection | None = None
) -> NewToken:
    """Make a user of the service, with a first API token. `Corpus.grant` gives them a role.

    Args:
        name: The name to sign in with, which their verdicts also carry.
        password: Their password, of 8 characters or more. Without one, they sign in by the token.
        connection: The server to use. By default it is `Connection.default()`.

    Example:
        print(add_user("ann").token)
    """
    with using(connection):
        return stored_users.add_token(stored_users.add(name, password), "")


def users(*, connection: Connection | None = None) -> Page[User]:
    """Describe every user, with their roles and tokens, in the order of their names.

    Args:
        connection: The server to use.

    Example:
        owners = [user.name for user in users() if user.roles.get("case-7") == "owner"]
    """
    with using(connection):
        return Page(stored_users.listed())


def remove_user(name: str, *, connection: Connection | None = None) -> None:
    """Remove a user with their roles and tokens. Their verdicts and their log entries stay.

    Args:
        name: The user.
        connection: The server to use.

    Example:
        remove_user("ann")
    """
    with using(connection):
        stored_users.remove(name)


def set_password(name: str, password: str, *, connection: Connection | None = None) -> None:
    """Give a user a new password. Whoever signed in with the old one is signed out.

    Args:
        name: The user.
        password: From 8 to 1,000 characters.
        connection: The server to use.

    Example:
        set_password("ann", getpass.getpass())
    """
    with using(connection):
        stored_users.set_password(name, password)


def add_token(name: str, *, label: str = "", connection: Connection | None = None) -> NewToken:
    """Give a user another API token, of up to 20.

    Args:
        name: The user.
        label: What the token is for.
        connection: The server to use.

    Example:
        print(add_token("ann", label="nightly import").token)
    """
    with using(connection):
        return stored_users.add_token(name, label)


def revoke_token(name: str, id: str, *, connection: Connection | None = None) -> None:
    """Delete one of a user's API tokens.

    Args:
        name: The user.
        id: The token's id, as `users` gives it.
        connection: The server to use.

    Example:
        revoke_token("ann", "5f0c2a9d41be")
    """
    with using(connection):
        stored_users.revoke_token(name, id)


def audit(
    *,
    corpus: str | None = None,
    since: date | None = None,
    user: str | None = None,
    action: str | None = None,
    limit: int | None = None,
    after: str | None = None,
    connection: Connection | None = None,
) -> Page[AuditEntry]:
    """The whole server's audit log, newest entry first.

    Args:
        corpus: Only the entries of corpora with this name, whether they exist or were dropped.
        since: Only those from this day or time on.
        user: Only this user's.
        action: Only those of one kind, such as `export`.
        limit: The most to return. With a filter, a page that is not the last may have fewer.
        after: The `next` of the page before.
        connection: The server to use.

    Example:
        exports = audit(action="export", since=datetime.date(2026, 3, 31))
    """
    with using(connection):
        paging = Paging(limit, after)
        return log.listed(paging, corpus=corpus, since=since, user=user, action=action)


def verify_audit(
    *, checkpoint: str | None = None, connection: Connection | None = None
) -> AuditCheck:
    """Check that no entry of the audit log was changed, and that none is missing.

    Args:
        checkpoint: That of an earlier check, which you have kept where the server cannot reach it.
            If the log still has it, nothing up to that entry was cut or rewritten.
        connection: The server to use.

    Example:
        assert verify_audit().intact
    """
    with using(connection):
        return verifying.verify(checkpoint)
