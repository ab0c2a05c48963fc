"""Loopback ports that stay free until a slow server gets round to binding them."""

import random
import socket
from contextlib import ExitStack, suppress

from enricher.errors import UnavailableError

# Below those that the system lends to any outgoing connection: from 32768 on Linux, and from 49152 on macOS.
_PORTS = range(20_000, 30_000)
_claims = ExitStack()


def free_port(ports: range = _PORTS) -> int:
    """No other call, in this process or another, gets the same one while this process lives."""
    for port in random.SystemRandom().sample(ports, len(ports)):
        with suppress(OSError), socket.socket() as probe, ExitStack() as attempt:
            # The UDP port of the same number is the claim. It is not in the server's way, and ends with us.
            attempt.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.1", port))
            probe.bind(("127.0.0.1", port))
            _claims.push(attempt.pop_all())
            return port
    raise UnavailableError(f"No port from {ports[0]} to {ports[-1]} is free on 127.0.0.1.")
