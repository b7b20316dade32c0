"""Reaching the server, and turning the driver's errors into sentences."""

import atexit
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from authclust.core.errors import AuthclustError
from authclust.graph.queries import query

Result = TypeVar("Result")
Rows = list[list[Any]]

# The driver logs each failure that it also raises, which would be said twice.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Vanished(AuthclustError):
    """Something was deleted while it was being read."""


class Transaction:
    def __init__(self, transaction: neo4j.ManagedTransaction | neo4j.Transaction) -> None:
        self._transaction = transaction

    def run(self, name: str, /, **parameters: Any) -> Rows:
        return self._transaction.run(query(name, parameters.get("method")), parameters).values()


class Connection:
    def __init__(self, uri: str, username: str, password: str, database: str) -> None:
        self._uri, self._username, self._database = uri, username, database
        self._new_driver = partial(
            neo4j.GraphDatabase.driver,
            uri,
            auth=(username, password),
            connection_timeout=5,
            connection_acquisition_timeout=8,
            max_transaction_retry_time=2,
            liveness_check_timeout=1,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
        with self._translated():
            try:
                _ = urlsplit(uri).port  # the driver would take a word for a service's name
                self._driver = self._new_driver()
            except (ValueError, exceptions.ConfigurationError) as error:
                raise AuthclustError(
                    "NEO4J_URI is not a Neo4j address; it should look like bolt://localhost:7687."
                ) from error
            atexit.register(self._driver.close)
            # Without this, a dead port is retried for half a minute.
            self._driver.verify_connectivity()

    def read(self, name: str, /, **parameters: Any) -> Rows:
        with self._translated(), self._session() as session:
            return session.execute_read(lambda tx: Transaction(tx).run(name, **parameters))

    def write(self, work: Callable[[Transaction], Result]) -> Result:
        """Run `work` as one transaction. It may be run again after a deadlock."""
        with self._translated(), self._session() as session:
            return session.execute_write(lambda tx: work(Transaction(tx)))

    @contextmanager
    def uncommitted(self) -> Iterator[Transaction]:
        """A transaction for holding locks. It has no time limit and is never committed."""
        with self._translated():
            driver = self._new_driver()
            session = driver.session(database=self._database)
            try:
                yield Transaction(session.begin_transaction(timeout=0))
            finally:
                # Hanging up ends the transaction. After Ctrl-C, a rollback would wait for the lock.
                driver.close()
                with suppress(exceptions.DriverError, exceptions.Neo4jError):
                    session.close()

    def _session(self) -> neo4j.Session:
        return self._driver.session(
            database=self._database,
            fetch_size=-1,
            bookmark_manager=self._driver.execute_query_bookmark_manager,
        )

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except exceptions.Neo4jError as error:
            kind = Vanished if (error.code or "").endswith("EntityNotFound") else AuthclustError
            raise kind(self._refusal(error)) from error
        except exceptions.DriverError as error:
            raise self._unreachable() from error
        except ValueError as error:
            if "resolve" not in str(error):  # how the driver reports an unknown host
                raise
            raise self._unreachable() from error

    def _unreachable(self) -> AuthclustError:
        return AuthclustError(
            f"Neo4j at {self._uri} cannot be reached or the connection was lost; nothing stored "
            "is lost, so check that it is running and repeat the command."
        )

    def _refusal(self, error: exceptions.Neo4jError) -> str:
        code, message = error.code or "", error.message or ""
        if code.endswith(("Unauthorized", "AuthenticationRateLimit")):
            return (
                f"Neo4j at {self._uri} refused the password for user {self._username!r}; "
                "check NEO4J_USERNAME and NEO4J_PASSWORD, or the local server's password file."
            )
        if code.endswith("DatabaseNotFound"):
            return f"Neo4j at {self._uri} has no database {self._database!r}; set NEO4J_DATABASE."
        if code.endswith("SyntaxError"):
            return f"Neo4j at {self._uri} did not understand a query; version 5.26 is needed."
        if "Memory" in code:
            return "Neo4j ran out of memory and nothing was changed; give it a larger heap."
        reason = message.partition("\n")[0].rstrip(".")
        if isinstance(error, exceptions.ClientError):
            return f"Neo4j at {self._uri} refused the request: {reason}."
        return (
            f"Neo4j at {self._uri} failed ({reason}); nothing stored is lost, so check that its "
            "disk is not full, restart it and repeat the command."
        )


_connection = cache(Connection)


def connect() -> Connection:
    """The server that NEO4J_URI names, or else the local one, started if need be."""
    if uri := os.environ.get("NEO4J_URI"):
        return _connection(
            uri,
            os.environ.get("NEO4J_USERNAME") or "neo4j",
            os.environ.get("NEO4J_PASSWORD", ""),
            os.environ.get("NEO4J_DATABASE") or "neo4j",
        )
    from authclust import server

    local = server.start()
    return _connection(local.bolt_uri, local.username, server.password(), "neo4j")
