"""The users, with their passwords and API tokens."""

import hashlib
import re
import secrets
import unicodedata
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from authclust.core.actor import ADMINISTRATOR
from authclust.core.errors import ConflictError, NotFoundError, TooLargeError, UsageError
from authclust.graph import local, schema
from authclust.graph.client import Rows
from authclust.graph.connection import connect
from authclust.graph.values import native
from authclust.team import audit
from authclust.team.records import NewToken, Role, TokenInfo, User

LONGEST_NAME, LONGEST_LABEL = 64, 100
MOST_TOKENS = 20
TOKEN_PREFIX = "authclust_"

_ID_CHARACTERS = 12


class Membership(NamedTuple):
    corpus_uid: str
    role: Role


@dataclass(frozen=True)
class StoredUser:
    """All that the service must know of a user to let them in."""

    uid: str
    name: str
    password_hash: str | None
    corpora: Mapping[str, Membership]


class NoSuchUser(NotFoundError):
    def __init__(self, name: str) -> None:
        super().__init__(f"There is no user {name[:LONGEST_NAME]!r}.")


def key_of(name: str) -> str:
    """Names that differ only in case, spacing or the spelling of a letter are one name."""
    plain = unicodedata.normalize("NFKC", " ".join(name.split())).casefold()
    return plain[: 4 * LONGEST_NAME].encode(errors="replace").decode()


def token_hash(token: str) -> str:
    """A token is too long to guess, so a quick hash protects it."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def find(*, name: str | None = None, token_sha256: str | None = None) -> StoredUser | None:
    """The user of this name, or the one who has this token."""
    key = None if name is None else key_of(name)
    for uid, own, password, roles in connect().read("team/user", key=key, token=token_sha256):
        return StoredUser(uid, own, password, {c: Membership(*rest) for c, *rest in roles})
    return None


def listed(name: str | None = None) -> list[User]:
    """Every user by name, or only one."""
    rows = connect().read("team/users", key=None if name is None else key_of(name))
    return [
        User(
            own,
            native(created_at),
            has_password,
            dict(sorted(map(tuple, roles))),
            tuple(TokenInfo(sha[:_ID_CHARACTERS], label, native(at)) for sha, label, at in tokens),
        )
        for own, created_at, has_password, roles, tokens in rows
    ]


def add(name: str, password: str | None) -> str:
    """Make a user who has no role and no token yet, and return their name as it is stored."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    # Many scripts write vowels as marks, which `\w` does not match.
    letters = "".join(c for c in name if unicodedata.category(c)[0] != "M")
    if not re.fullmatch(r"\w[\w .@+'’-]*", letters) or len(name) > LONGEST_NAME:
        raise UsageError(
            f"A user cannot be named {name[:LONGEST_NAME]!r}; use up to {LONGEST_NAME} letters, "
            "digits, spaces and any of . _ - @ + ', and start with a letter or a digit."
        )
    if key_of(name) == ADMINISTRATOR:
        raise UsageError(f"The name {ADMINISTRATOR} is kept for the service's own token.")
    properties = {"uid": uuid.uuid4().hex, "username": name, "password_hash": _hashed(password)}
    schema.ensure_constraints(connect(), schema.USERS)
    [(uid, stored)] = _write("team/user_create", name, properties=properties)
    if uid != properties["uid"]:
        raise ConflictError(f"There is already a user {stored!r}; choose another name.")
    audit.record("add-user", name=name)
    return name


def remove(name: str) -> None:
    [(stored, roles)] = _write("team/user_delete", name)
    for corpus, uid in roles:
        audit.record("grant", corpus, uid=uid, name=stored, role="none")
    audit.record("remove-user", name=stored)


def set_password(name: str, password: str) -> None:
    [(stored,)] = _write("team/password_set", name, password_hash=_hashed(password))
    audit.record("password", name=stored)


def add_token(name: str, label: str) -> NewToken:
    if len(label) > LONGEST_LABEL or not label.isprintable():
        raise UsageError(f"A token's label may have up to {LONGEST_LABEL} printable characters.")
    sha256 = token_hash(token := TOKEN_PREFIX + secrets.token_urlsafe(32))
    [(stored, made)] = _write(
        "team/token_create", name, sha256=sha256, label=label.strip(), most=MOST_TOKENS
    )
    if not made:
        raise TooLargeError(f"A user may have {MOST_TOKENS} tokens; revoke one first.")
    audit.record("add-token", name=stored, token=sha256[:_ID_CHARACTERS])
    return NewToken(stored, token)


def revoke_token(name: str, id_: str) -> None:
    known = id_ if re.fullmatch(f"[0-9a-f]{{{_ID_CHARACTERS}}}", id_) else None
    [(stored, revoked)] = _write("team/token_delete", name, id=known)
    if not revoked:
        # The id is not repeated, since a whole token may have been given for it.
        raise NotFoundError(f"{stored!r} has no token with that id.")
    audit.record("revoke-token", name=stored, token=id_)


def _hashed(password: str | None) -> str | None:
    from authclust.team import passwords

    return None if password is None else passwords.hashed(password)


def _write(query: str, name: str, /, **parameters: Any) -> Rows:
    """Run a query about one user, which gives no row if there is no such user."""
    local.require_room(client := connect())
    if rows := client.write(lambda tx: tx.run(query, key=key_of(name), **parameters)):
        return rows
    raise NoSuchUser(name)
