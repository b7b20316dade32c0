import socket

import pytest

from authclust.core.errors import AuthclustError
from authclust.server import ports


def test_a_busy_port_is_passed_over_until_it_is_free(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(ports, "USUAL", ports.Ports(port, ports.USUAL.http))
        assert ports.choose().bolt > port
    assert ports.choose().bolt == port


def test_running_out_of_ports_is_explained(monkeypatch):
    monkeypatch.setattr(ports, "is_free", lambda _port: False)
    with pytest.raises(AuthclustError, match="No port from 7687"):
        ports.choose()
