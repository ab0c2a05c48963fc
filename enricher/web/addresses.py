"""Which names and addresses mean this machine alone."""

import re
from ipaddress import ip_address

_HOST_HEADER = re.compile(r"(?:\[([0-9a-fA-F:]+)\]|([\w.-]+))(?::\d{1,5})?")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def names_loopback(host_header: str) -> bool:
    parts = _HOST_HEADER.fullmatch(host_header)
    return parts is not None and is_loopback(parts[1] or parts[2])
