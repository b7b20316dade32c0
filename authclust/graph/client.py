"""Running the query files through Neo4j's driver, and turning its errors into sentences."""

import atexit
import logging
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from authclust.core import disk, folders
from authclust.core.errors import (
    AuthclustError,
    ConflictError,
    DiskFullError,
    TooLargeError,
    UnavailableError,
)
from authclust.core.system import is_loopback
from authclust.graph.queries import query

Result = TypeVar("Result")
Rows = list[list[Any]]

_SCHEMES = {f"{kind}{tls}" for kind in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")}
_ROWS_A_FETCH = 10_000
_FULL_BYTES = 5_000_000

# The driver logs each failure that it also raises, which would be said twice.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class DeletedMeanwhile(ConflictError):
    """A node or relationship was deleted while it was being read."""


class WriteForbidden(ConflictError):
    """The database is read-only, or the user may not write to it."""


class DatabaseFailed(UnavailableError):
    """The server answers, but its database has failed or has not started."""


class TimedOut(ConflictError):
    """A transaction passed its time limit."""


class Transaction:
    def __init__(self, transaction: neo4j.ManagedTransaction | neo4j.Transaction) -> None:
        self._transaction = transaction

    def run(self, name: str, /, **parameters: Any) -> Rows:
        lists = {key: own.copy() for key, own in parameters.items() if type(own) is list}
        text = query(name, parameters.get("method"))
        rows = self._transaction.run(text, parameters | lists).values()
        # The driver's result is in a cycle, and would hold every batch of texts until a collection.
        for own in lists.values():
            own.clear()
        return rows


@contextmanager
def _keeping_interrupt() -> Iterator[None]:
    """Ctrl-C in mid-message can make the driver's clean-up fail, which must not hide the Ctrl-C."""
    earlier = sys.exception()  # An interrupt from before this block is already being handled.
    try:
        yield
    except Exception as error:
        cause = error.__context__
        while cause is not None and cause is not earlier:
            if isinstance(cause, KeyboardInterrupt):
                raise cause from None
            cause = cause.__context__
        raise


class Client:
    """A pool of connections to one database. Threads may share it."""

    def __init__(self, uri: str, username: str, password: str, database: str | None) -> None:
        self.uri, self._username, self.database = uri, username, database
        routed = uri.startswith("neo4j")
        self._new_driver = partial(
            neo4j.GraphDatabase.driver,
            uri,
            auth=(username, password),
            connection_timeout=5,
            connection_acquisition_timeout=8,
            # A cluster may need this long to elect a leader; a single server is there or is not.
            max_transaction_retry_time=30 if routed else 2,
            liveness_check_timeout=1,
            fetch_size=_ROWS_A_FETCH,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
        self.works = False
        """Whether the database has passed `check`, and not failed since."""
        self._driver = self._first_driver()
        atexit.register(self._driver.close)
        with self._translated():
            try:
                # Without this, a dead port is retried for half a minute.
                self._driver.verify_connectivity()
            except (exceptions.DriverError, ValueError) as error:
                raise UnavailableError(self._why_unreachable()) from error
        if routed:
            # The leader's bookmark makes followers show what earlier commands wrote. A read-only
            # database has no leader to ask, and nothing to catch up with.
            with suppress(AuthclustError):
                self.check()

    def _first_driver(self) -> neo4j.Driver:
        example = "it should look like bolt://localhost:7687"
        try:
            address = urlsplit(self.uri)
            _ = address.port  # the driver would take a word for a service's name
            if address.scheme in _SCHEMES:
                return self._new_driver()
        except (ValueError, exceptions.ConfigurationError) as error:
            raise AuthclustError(f"NEO4J_URI is not a Neo4j address; {example}.") from error
        kind = "the address of a web page" if "http" in address.scheme else "not a Neo4j address"
        raise AuthclustError(f"NEO4J_URI is {kind}; {example}.")

    def check(self) -> None:
        """Raise at once, with no retry, unless the database answers."""
        with self._translated(), self._session() as session:
            session.run("RETURN 1").consume()
        self.works = True

    def read(self, name: str, /, **parameters: Any) -> Rows:
        with self._translated():
            return self._driver.execute_query(
                query(name, parameters.get("method")),
                parameters,
                routing_=neo4j.RoutingControl.READ,
                database_=self.database,
                result_transformer_=neo4j.Result.values,
            )

    def write(self, work: Callable[[Transaction], Result]) -> Result:
        """Run `work` as one transaction. It may be run again after a deadlock."""
        with self._translated(), self._session() as session:
            return session.execute_write(lambda tx: work(Transaction(tx)))

    def run(self, name: str, /, **parameters: Any) -> Rows:
        """Run one query that commits by itself, so that no lock waits for this process."""
        with self._translated(), self._session() as session:
            return session.run(query(name), parameters).values()

    @contextmanager
    def uncommitted(self, *, timeout: float = 0) -> Iterator[Transaction]:
        """A transaction for holding locks, which is never committed. 0 sets no time limit."""
        with self._translated():
            driver = self._new_driver()
            session = driver.session(database=self.database)
            try:
                yield Transaction(session.begin_transaction(timeout=timeout))
            finally:
                # Hanging up ends the transaction. After Ctrl-C, a rollback would wait for the lock.
                driver.close()
                with suppress(exceptions.DriverError, exceptions.Neo4jError):
                    session.close()

    def _session(self) -> neo4j.Session:
        return self._driver.session(
            database=self.database,
            bookmark_manager=self._driver.execute_query_bookmark_manager,
        )

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            with _keeping_interrupt():
                yield
        except exceptions.Neo4jError as error:
            raise self._refusal(error) from error
        except exceptions.DriverError as error:
            self.works = False
            raise UnavailableError(self._lost()) from error

    def _lost(self) -> str:
        return (
            f"Neo4j at {self.uri} cannot be reached or the connection was lost; nothing stored "
            "is lost, so check that it is running and repeat the command."
        )

    def _why_unreachable(self) -> str:
        """The driver raises one error for every cause, so see whether anything listens there."""
        address = urlsplit(self.uri)
        try:
            socket.create_connection((address.hostname, address.port or 7687), timeout=2).close()
        except (OSError, ValueError):
            return self._lost()
        kind, _, tls = address.scheme.partition("+")
        encryption = (
            f"the server may use no TLS (then write {kind}://), or a certificate that is not "
            f"trusted here (for a self-signed one, write {kind}+ssc://)"
            if tls
            else f"the server may require TLS (then write {kind}+s://)"
        )
        return (
            f"Something listens at {self.uri}, but no Neo4j session could be opened. The port "
            f"may be Browser's HTTP port and not the Bolt port, which is usually 7687; or "
            f"{encryption}."
        )

    def _refusal(self, error: exceptions.Neo4jError) -> AuthclustError:
        code, server = (error.code or "").rpartition(".")[2], f"Neo4j at {self.uri}"
        reason = (error.message or "").partition("\n")[0].rstrip(".")
        if code in ("Unauthorized", "AuthenticationRateLimit"):
            return UnavailableError(
                f"{server} refused the password for user {self._username!r}; "
                "check NEO4J_USERNAME and NEO4J_PASSWORD, or the local server's password file."
            )
        if code == "DatabaseNotFound":
            name = repr(self.database) if self.database else "as this user's home"
            return UnavailableError(f"{server} has no database {name}; set NEO4J_DATABASE.")
        if code == "SyntaxError":
            return AuthclustError(f"{server} did not understand a query; version 5.26 is needed.")
        if "Memory" in code:
            return TooLargeError(
                "Neo4j ran out of memory and nothing was changed; give it a larger heap."
            )
        if code.startswith("Forbidden") or "ReadOnly" in code:
            return WriteForbidden(
                f"{server} is read-only, or does not allow user {self._username!r} to do this."
            )
        if isinstance(error, exceptions.ClientError):
            timed_out = "TimedOut" in code or code == "LockClientStopped"
            kind = TimedOut if timed_out else DeletedMeanwhile if code == "EntityNotFound" else None
            return (kind or AuthclustError)(f"{server} refused the request: {reason}.")
        self.works = False
        full = "No space left" in (error.message or "") or disk.free(folders.home()) < _FULL_BYTES
        if full and is_loopback(urlsplit(self.uri).hostname or ""):
            return DiskFullError(disk.FULL)
        return DatabaseFailed(
            f"{server} failed ({reason}); nothing stored is lost. Check that its disk is not full, "
            "restart it unless it is the local server, and repeat the command."
        )


pooled = cache(Client)
"""Equal connections share one client."""
