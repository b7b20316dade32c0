"""Each user's role in a corpus. A role belongs to the Corpus node, and goes when that does."""

from typing import Literal, get_args

from authclust.core.errors import UsageError
from authclust.graph import local, schema
from authclust.graph.client import Transaction
from authclust.graph.connection import connect
from authclust.graph.head import Head, confined, read_head
from authclust.graph.reader import read
from authclust.graph.view import View
from authclust.graph.writer import refuse_read_only
from authclust.team import audit, users
from authclust.team.records import Role

ROLES: tuple[Role, ...] = get_args(Role)


def includes(held: Role, needed: Role) -> bool:
    return ROLES.index(held) >= ROLES.index(needed)


def of(view: View) -> dict[str, Role]:
    """The role of each user who has one, by name."""
    return dict(map(tuple, view.read("team/roles", uid=view.head.uid)))


def grant(corpus: str, user: str, role: Role | Literal["none"]) -> None:
    if role not in (*ROLES, "none"):
        raise UsageError(f"The role is {role!r}; it must be {', '.join(ROLES)} or none.")
    refuse_read_only()
    uid = read(corpus, lambda view: view.head.uid)
    local.require_room(client := connect())
    given = {"corpus": corpus, "uid": uid, "key": users.key_of(user), "role": role}
    if not (rows := client.write(lambda tx: tx.run("team/role_set", **given))):
        raise users.NoSuchUser(user)
    audit.record("grant", corpus, uid=uid, name=rows[0][0], role=role)


def create_corpus(name: str, owner: str | None) -> str | None:
    """Make an empty corpus and its owner's role at once. Returns its uid, or `None` if it exists.

    Of two people who ask for one name together, only one gets it.
    """
    client, head = connect(), Head(name=name)
    with confined(None):
        if read_head(client, name):
            return None
    local.require_room(client)
    schema.ensure_constraints(client, schema.CORPORA)

    def create(transaction: Transaction) -> bool:
        [(uid,)] = transaction.run("store/corpus_create", corpus=name, properties=head.properties())
        if uid != head.uid:
            return False
        # A corpus of this name that was deleted by hand may have left its past behind.
        transaction.run("store/records_delete", corpus=name)
        if owner is not None:
            given = {"corpus": name, "uid": head.uid, "key": users.key_of(owner), "role": "owner"}
            if not transaction.run("team/role_set", **given):
                raise users.NoSuchUser(owner)
        return True

    if not client.write(create):
        return None
    audit.record("create", name, uid=head.uid, owner=owner)
    return head.uid
