"""Passwords, which are kept only as Argon2id hashes."""

import secrets
import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from authclust.core.errors import UsageError

SHORTEST, LONGEST = 8, 1_000

_hasher = PasswordHasher()
# Each hash takes 64 MB, so a burst of attempts must not compute many at once.
_hashing = threading.Semaphore(2)


def hashed(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise UsageError(f"A password needs from {SHORTEST} to {LONGEST:,} characters.")
    with _hashing:
        return _hasher.hash(_encoded(password))


def matches(password: str, stored: str | None) -> bool:
    """With nothing stored this takes as long, so that the time does not tell who has an account."""
    against = stored or _unknown()
    try:
        with _hashing:
            return _hasher.verify(against, _encoded(password))
    except (VerificationError, InvalidHashError):
        return False


def _encoded(password: str) -> bytes:
    """Keyboards spell an accented letter in different ways."""
    return unicodedata.normalize("NFKC", password).encode(errors="backslashreplace")


@cache
def _unknown() -> str:
    return hashed(secrets.token_urlsafe())
