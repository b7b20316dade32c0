"""The commands `user` and `audit`."""

import getpass
import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

import authclust
from authclust.cli.arguments import AsJson, CorpusName, moment
from authclust.cli.terminal import print_json, result, say, table
from authclust.core.errors import UsageError
from authclust.core.formatting import first_few

if TYPE_CHECKING:
    from authclust.team.records import NewToken

_LATEST = 50
_IDS_SHOWN = 3

app = typer.Typer(help="Manage the service's users and their roles.", no_args_is_help=True)

Name = Annotated[str, Argument(metavar="NAME")]


@app.command()
def add(name: Name, as_json: AsJson = False) -> None:
    """Make a user, and print their API token once.

    At a terminal this asks for their password. A user without one signs in with the token.

    Example: authclust user add ann
    """
    asking = sys.stdin.isatty() and not as_json
    given = _asked("Password, or nothing to set none: ") if asking else ""
    _show(authclust.add_user(name, password=given or None), as_json=as_json)


@app.command()
def grant(
    name: Name,
    role: Annotated[
        Literal["viewer", "editor", "owner", "none"], Argument(metavar="viewer|editor|owner|none")
    ],
    corpus: CorpusName = "default",
) -> None:
    """Set a user's role in a corpus.

    A viewer reads and questions texts. An editor also adds texts and gives verdicts. An owner also
    grants roles and deletes.

    Example: authclust user grant ann editor --corpus case-7
    """
    authclust.Corpus(corpus).grant(name, role)
    result(f"{name} now has {'no role' if role == 'none' else f'the role {role}'} in {corpus}.")


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the users, with their roles and the ids of their tokens.

    Example: authclust user list --json
    """
    found = authclust.users()
    if as_json:
        return print_json(found)
    rows = [
        (
            user.name,
            "yes" if user.has_password else "no",
            ", ".join(f"{role} of {corpus}" for corpus, role in user.roles.items()),
            ", ".join(f"{one.id} {one.label}".strip() for one in user.tokens),
        )
        for user in found
    ]
    title = "" if found else "There are no users yet."
    return table(["User", "Password", "Roles", "Tokens"], rows, title=title)


@app.command()
def remove(name: Name) -> None:
    """Remove a user with their roles and tokens. Their verdicts stay.

    Example: authclust user remove ann
    """
    authclust.remove_user(name)
    result(f"Removed {name}.")


@app.command()
def password(name: Name) -> None:
    """Set a user's password.

    At a terminal this asks for it. Otherwise it is the first line of standard input.

    Example: authclust user password ann
    """
    given = _asked("New password: ") if sys.stdin.isatty() else sys.stdin.readline(10_000)
    authclust.set_password(name, given.rstrip("\r\n"))
    result(f"Set the password of {name}.")


@app.command()
def token(
    name: Name,
    label: Annotated[str, Option(metavar="TEXT", help="What the token is for.")] = "",
    as_json: AsJson = False,
) -> None:
    """Give a user another API token, and print it once.

    Example: authclust user token ann --label "nightly import"
    """
    _show(authclust.add_token(name, label=label), as_json=as_json)


@app.command()
def revoke(
    name: Name, id_: Annotated[str, Argument(metavar="ID", help="As `user list` shows it.")]
) -> None:
    """Revoke one of a user's API tokens.

    Example: authclust user revoke ann 5f0c2a9d41be
    """
    authclust.revoke_token(name, id_)
    result(f"Revoked the token {id_} of {name}.")


def _asked(prompt: str) -> str:
    given = getpass.getpass(prompt)
    if given and getpass.getpass("The same again: ") != given:
        raise UsageError("The two passwords differ, so nothing was changed.")
    return given


def _show(new: "NewToken", *, as_json: bool) -> None:
    if as_json:
        return print_json(new)
    result(f"The API token of {new.name} is {new.token}")
    return say("It is not shown again, so keep it somewhere safe.")


def audit(
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="Only this corpus's, even if it was dropped.")
    ] = None,
    since: Annotated[
        str | None,
        Option(metavar="DATE", help=f"By default the last {_LATEST} entries, and in JSON all."),
    ] = None,
    user: Annotated[str | None, Option(metavar="NAME", help="Only this user's.")] = None,
    action: Annotated[
        str | None, Option(metavar="A", help="Only one kind, such as export.")
    ] = None,
    verify: Annotated[
        bool, Option("--verify", help="Check the whole log for changed or missing entries.")
    ] = False,
    checkpoint: Annotated[
        str | None, Option(metavar="HASH", help="With --verify, one that an earlier check printed.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List who read, changed or exported what, and when.

    The oldest entry comes first. With --verify, the exit status is 1 if the log is not intact.

    Example: authclust audit --corpus case-7 --since 2026-03-31

    Example: authclust audit --verify
    """
    if verify:
        return _verify(checkpoint, as_json=as_json)
    if checkpoint is not None:
        raise UsageError("--checkpoint needs --verify.")
    whole = as_json or any((corpus, since, user, action))
    found = authclust.audit(
        corpus=corpus,
        since=None if since is None else moment(since),
        user=user,
        action=action,
        limit=None if whole else _LATEST,
    )
    if as_json:
        return print_json(found[::-1])
    shown = found if since else found[:_LATEST]
    rows = [
        (
            entry.at,
            entry.user,
            entry.via,
            entry.action,
            entry.corpus,
            first_few(entry.ids, _IDS_SHOWN, entry.count),
            "; ".join(
                [f"{key}: {value}" for key, value in entry.details.items()]
                + ["from a backup"] * bool(entry.origin)
            ),
        )
        for entry in reversed(shown)
    ]
    cut = found.next or len(shown) < len(found)
    title = f"The last {_LATEST} entries" if cut else "" if rows else "There is no such entry."
    return table(["When", "Who", "Via", "Action", "Corpus", "Ids", "Details"], rows, title=title)


def _verify(checkpoint: str | None, *, as_json: bool) -> None:
    check = authclust.verify_audit(checkpoint=checkpoint)
    if as_json:
        print_json(check)
    elif check.intact:
        result(f"The audit log is intact. Entries: {check.entries:,}.")
        if check.checkpoint:
            result(f"Its checkpoint is {check.checkpoint}")
            say("Keep that away from this machine, and give it to the next check as --checkpoint.")
    else:
        result("The audit log is not intact.")
        for fault in check.faults:
            result(fault)
    if not check.intact:
        raise SystemExit(1)
