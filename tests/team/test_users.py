"""Users, their passwords and tokens, and their roles."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from authclust import (
    ConflictError,
    Corpus,
    LinkOptions,
    NotFoundError,
    TooLargeError,
    UsageError,
    add_token,
    add_user,
    corpora,
    set_password,
)
from authclust.graph.connection import connect
from authclust.graph.head import confined, corpus_uid
from authclust.team import passwords, roles, users
from tests.corpora import cypher, documents, run_apart

QUICK = LinkOptions(methods=["spatium"])


def test_the_commands(corpus, run, monkeypatch):
    corpus.add(documents(2), linking=QUICK)
    name = f"Zoë O'Neill {corpus.name}"
    made = run_apart("user", "add", name, "--json").json
    assert made.keys() == {"name", "token"} and made["name"] == name

    def described():
        return next(
            (one for one in run("user", "list", "--json").json if one["name"] == name), None
        )

    assert run("user", "grant", name.upper(), "editor", "--corpus", corpus.name).status == 0
    assert (described()["roles"], described()["has_password"]) == ({corpus.name: "editor"}, False)
    assert f"editor of {corpus.name}" in run("user", "list").out
    monkeypatch.setattr("sys.stdin", io.StringIO("a long password\nand more"))
    assert run("user", "password", name).status == 0
    assert passwords.matches("a long password", users.find(name=name).password_hash)

    second = run("user", "token", name, "--label", "nightly", "--json").json["token"]
    assert run("user", "revoke", name, described()["tokens"][0]["id"]).status == 0
    found = [users.find(token_sha256=users.token_hash(one)) for one in (made["token"], second)]
    assert [user and user.name for user in found] == [None, name]
    refused = run("user", "revoke", name, second)
    assert refused.status == 1 and second not in refused.err

    assert run("user", "grant", name, "none", "--corpus", corpus.name).status == 0
    assert corpus.roles() == {}
    assert run("user", "grant", name, "owner", "--corpus", "no such corpus").status == 1
    assert run("user", "remove", name).status == 0 and described() is None
    assert not cypher("MATCH (t:AuthclustToken) WHERE NOT (t)--() RETURN t")
    assert run("user", "remove", name).status == 1
    assert run("user", "grant", name, "owner", "--corpus", corpus.name).status == 1


def test_only_hashes_are_stored(new_user):
    user = new_user(password="café au lait")
    stored = str(cypher("MATCH (n:Authclust&!Document) RETURN properties(n)"))
    assert "$argon2id$" in stored and "au lait" not in stored and user.token not in stored
    assert user.token not in repr(user)
    known = users.find(name=user.name).password_hash
    assert passwords.matches("cafe\u0301 au lait", known) and not passwords.matches("cafe", known)
    assert not passwords.matches("", None) and not passwords.matches("x", "not a hash")


@pytest.mark.parametrize(
    "name",
    ["", " ", "-x", "a\0", "<b>", "a\u202eb", "\ud800", "x" * 65, "Administrator"],
    ids=ascii,
)
def test_a_name_that_cannot_be_used(server, name):
    with pytest.raises(UsageError):
        add_user(name)


def test_names_passwords_and_tokens_have_limits(new_user, monkeypatch):
    user = new_user("सीता")
    with pytest.raises(ConflictError, match="already a user"):
        add_user(f" {user.name.upper()} ")
    for password in ("seven77", "x" * 1001):
        with pytest.raises(UsageError, match="from 8 to 1,000"):
            set_password(user.name, password)
    with pytest.raises(UsageError, match="label"):
        add_token(user.name, label="two\nlines")
    monkeypatch.setattr(users, "MOST_TOKENS", 1)
    with pytest.raises(TooLargeError, match="revoke one"):
        add_token(user.name)


def test_roles_go_with_their_corpus_and_are_in_no_backup(new_corpus, new_user, tmp_path):
    corpus, copy, user = new_corpus(), new_corpus(), new_user()
    corpus.add(documents(2), linking=QUICK)
    corpus.grant(user.name, "viewer")
    corpus.grant(user.name, "owner")
    corpus.relink()
    assert corpus.roles() == {user.name: "owner"}
    corpus.backup(tmp_path / "backup")
    assert copy.restore(tmp_path / "backup").roles() == {}
    with pytest.raises(ConflictError, match="read-only"):
        Corpus(corpus.name, read_only=True).grant(user.name, "none")
    corpus.drop()
    corpus.add(documents(2), linking=QUICK)
    assert corpus.roles() == {} and users.find(name=user.name).corpora == {}


def test_of_those_who_ask_for_one_name_together_only_one_gets_it(corpus, new_user):
    names = [new_user(f"user {number}").name for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda name: roles.create_corpus(corpus.name, name), names))
    assert corpus.roles() == {name: "owner" for name, uid in zip(names, made, strict=True) if uid}
    assert len(corpus.roles()) == 1


def test_the_documents_of_a_corpus_whose_node_was_deleted_cannot_be_claimed(corpus, new_user):
    corpus.add(documents(2), linking=QUICK)
    cypher("MATCH (c:Authclust:Corpus {name: $name}) DELETE c", name=corpus.name)
    assert roles.create_corpus(corpus.name, new_user().name) is None


def test_confined_work_reaches_no_other_corpus_even_of_the_same_name(new_corpus):
    own, other, absent = new_corpus(), new_corpus(), new_corpus()
    for corpus in (own, other):
        corpus.add(documents(2), linking=QUICK)
    allowed = {own.name: corpus_uid(connect(), own.name)}
    with confined(allowed):
        assert [info.name for info in corpora()] == [own.name]
    own.drop()
    own.add(documents(2), linking=QUICK)
    with confined(allowed):
        for corpus in (own, other, absent):
            for work in (corpus.documents, corpus.drop, lambda c=corpus: c.add(documents(3))):
                with pytest.raises(NotFoundError, match="There is no corpus"):
                    work()
    assert absent.name not in [info.name for info in corpora()]


def test_names_that_look_alike_are_one_corpus_unless_a_release_stored_both(corpus):
    corpus.name += " é"
    corpus.add(documents(1), linking=QUICK)
    odd = f" {corpus.name[:-1]} e\u0301 "
    Corpus(odd).add(documents(1, start=1))
    assert len(corpus.documents()) == 2
    (earlier := Corpus()).name = odd
    earlier.add(documents(1, start=7), linking=QUICK)
    assert [document.id for document in Corpus(odd).documents()] == ["d0007"]
    earlier.drop()
