"""Keeps one author's name for one account: not for all deleted accounts, nor for namesakes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, cast

from authclust.core.document import Document

_FIELD = re.compile(
    r"(?:\w+_)?(?:author|user|account|poster|sender|from|writer|by|member|creator|reviewer|owner)"
    r"(?:_?(?:name|nickname|username|login|handle|screen_name|display_name))?"
    r"|username|nick|nickname|handle|screen_name|display_name|name|aut(?:eu|o)re?|автор"
)
ACCOUNT_WORDS = (
    r"user|account|member|author|(?:be)?nutzer(?:in)?|konto|mitglied|utilisat\w+|compte|membre"
    r"|usu[aá]ri[oa]|cuenta|conta|utente|utilizador|gebruiker|användare|bruger|bruker|käyttäjä"
    r"|użytkownik\w*|uživatel\w*|kullanıcı\w*|hesap|pengguna|пользовател\w+|аккаунт|користувач\w*"
    r"|χρήστη\w*|ユーザー|アカウント|用[户戶]|[账帳][号號户]|사용자|계정"
)
_GONE = (
    r"deleted|removed|deactivated|suspended|former|gelöscht\w*|ehemalig\w+|supprimée?|ancien"
    r"|eliminad[oa]|borrad[oa]|excluíd[oa]|apagad[oa]|eliminato|cancellato|verwijderde?|raderad"
    r"|slettet|poistettu|usunięt[eya]|smazaný|silinmiş|удал[её]н\w*|видален\w+|削除(?:された|済み)?"
    r"|已(?:删除|刪除|注销)的?|탈퇴한|삭제된|anonym(?:ous|e|er)?|an[oó]nimo|аноним|guest|gast|invité"
)
_SERVICES = (
    r"(?:facebook|instagram|messenger|meta|telegram|discord|skype|linkedin|google)[a-z]{0,2}"
)
_WORDS = re.compile(rf"({_GONE})|({ACCOUNT_WORDS})|({_SERVICES}|unknown)|\b(?:d[eio]|an?)\b|[\W_]")
# What the deleted accounts of Discord share, and the guests of forums.
_SHARED_IDS = ("456226577798135808", "0", "1", "-1")


class Account(NamedTuple):
    """An empty service or id is not known."""

    name: str
    service: str = ""
    id: str = ""

    @property
    def qualified(self) -> str:
        return f"{self.name} ({self.id or self.service})"

    def differs_from(self, other: "Account") -> bool:
        if self.service and other.service and self.service != other.service:
            return True
        return bool(self.id and other.id and self.id != other.id)


@lru_cache(maxsize=4096)
def is_author_field(name: str) -> bool:
    return bool(_FIELD.fullmatch(name))


@lru_cache(maxsize=4096)
def is_placeholder(name: str) -> bool:
    """Whether a service shows this in place of a name, as in `[deleted]` or `Facebook user`."""
    name = name.lower().removesuffix("#0000")
    if len(name) > 40 or _WORDS.sub("", name):
        return False
    gone, account, service = (any(each) for each in zip(*_WORDS.findall(f"{name} "), strict=True))
    return gone or (account and service) or name == "[unknown]"


def account_of(metadata: Mapping[str, Any]) -> tuple[str, str | int] | None:
    """The field that names a document's account, and its value."""
    for field in ("author", "from_address", *filter(is_author_field, metadata)):
        if type(value := metadata.get(field)) in (str, int):
            return field, cast("str | int", value)
    return None


def drop_placeholders(fields: dict[str, Any], names: Iterable[str]) -> tuple[str, ...]:
    """Moves a placeholder in any of the named fields to `author_placeholder`.

    Returns the values that were taken out, with the number that deleted accounts share.
    """
    named = [
        name for name in names if type(fields.get(name)) is str and is_placeholder(fields[name])
    ]
    if not named:
        return ()
    named += [
        name
        for name, value in fields.items()
        if names_account(name) and name.endswith("id") and str(value) in _SHARED_IDS
    ]
    values = tuple(str(fields.pop(name)) for name in named)
    fields["author_placeholder"] = values[0]
    return values


def names_account(field: str) -> bool:
    """Whether a field holds an account's name, number or address."""
    return is_author_field(re.sub("_?(?:id|address)$", "", field))


def qualified_names(accounts: Collection[Account], stored: Iterable[Account]) -> dict[Account, str]:
    """The name of each account that shares its own with another.

    A stored account keeps the name that it has, since verdicts refer to it.
    """
    plain: dict[str, list[Account]] = defaultdict(list)
    qualified: set[str] = set()
    holders: dict[str, list[Account]] = defaultdict(list)
    for account in stored:
        name = account.name.removesuffix(f" ({account.id or account.service})")
        holders[name].append(account._replace(name=name))
        if name == account.name:
            plain[name].append(account)
        else:
            qualified.add(account.name)
    for account in accounts:
        holders[account.name].append(account)

    def needs_qualifying(account: Account) -> bool:
        holding = plain.get(account.name, ())
        is_holder = any(each.id == account.id for each in holding)
        rivals = holding if is_holder else holders[account.name]
        return account.qualified in qualified or any(map(account.differs_from, rivals))

    return {account: account.qualified for account in accounts if needs_qualifying(account)}


def alike_names(documents: Iterable[Document], stored: Iterable[Account]) -> list[str]:
    """A warning for each field with names that differ only in capitals or spaces."""
    values: dict[str, set[str]] = defaultdict(set)
    for document in documents:
        for field, value in document.metadata.items():
            if type(value) is str and is_author_field(field):
                values[field].add(value)
    warnings = []
    for field, names in values.items():
        spellings: dict[str, list[str]] = defaultdict(list)
        for name in sorted(names | {each.name for each in stored if field == "author"}):
            spellings[" ".join(name.casefold().split())].append(name)
        alike = [each for each in spellings.values() if each[1:] and names.intersection(each)]
        if alike and field != "from":  # a mail's account is its address
            more = f", as do {len(alike) - 1:,} more" if len(alike) > 1 else ""
            warnings.append(
                f"{alike[0][0]!r} and {alike[0][1]!r} in the field {field} differ only in capitals "
                f"or spaces{more}. They count as two accounts; spell them alike if they are one."
            )
    return warnings
