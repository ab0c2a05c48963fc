import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from enricher.errors import UnavailableError
from enricher.servers.ports import free_port


def test_a_port_is_below_those_that_the_system_lends():
    with ExitStack() as sockets:
        lent = [sockets.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(50)]
    assert max(free_port() for _ in range(50)) < min(lent)


def test_a_port_is_given_once_and_a_server_can_bind_it():
    port = free_port()
    with pytest.raises(UnavailableError):
        free_port(range(port, port + 1))
    program = f"from enricher.servers.ports import free_port; free_port(range({port}, {port + 1}))"
    assert "is free" in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    socket.create_server(("127.0.0.1", port)).close()


def test_a_port_that_a_server_holds_is_not_given():
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        with pytest.raises(UnavailableError):
            free_port(range(port, port + 1))
