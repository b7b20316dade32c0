"""The service's Neo4j, which may die and come back at another address."""

import logging
import os
import threading
from contextlib import suppress

from authclust import Connection, collect_warnings, server
from authclust.core.errors import AuthclustError
from authclust.graph import local
from authclust.graph.connection import connect, using

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_CHECKS = 1


class Database:
    def __init__(self) -> None:
        self.connection = Connection.default()
        self._stopped = threading.Event()

    def answers(self) -> bool:
        with suppress(AuthclustError), using(self.connection):
            connect().check()
            return True
        return False

    def wait(self) -> bool:
        """Return true once it answers, or false if the service stops first."""
        while not self.answers():
            if self._stopped.wait(_SECONDS_BETWEEN_CHECKS):
                return False
        return True

    def watch(self) -> None:
        """Until `stop`, start the local server whenever it is down, or find the one that runs."""
        said = ""
        while not (os.environ.get("NEO4J_URI") or self._stopped.wait(_SECONDS_BETWEEN_CHECKS)):
            if self.answers():
                continue
            with collect_warnings() as warnings:
                try:
                    # Erasing takes long, so it is left for a start that nobody waits on like this.
                    local.start(erasing=False)
                    self.connection, said = Connection.default(), ""
                    server.refresh_guide()
                except AuthclustError as error:
                    warnings += [str(error)] * (str(error) != said)
                    said = str(error)
            for warning in warnings:
                _log.warning("%s", warning)

    def stop(self) -> None:
        self._stopped.set()
