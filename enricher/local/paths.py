"""Where downloads and running servers keep their files."""

import os
from pathlib import Path


def home() -> Path:
    """The folder for models and server programs: `ENRICHER_HOME`, or one in the user's cache."""
    if chosen := os.environ.get("ENRICHER_HOME"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "yrank-enricher"


def servers_home() -> Path:
    """OpenSearch refuses to run as root, and no other user can read root's home."""
    return Path("/var/cache/yrank-enricher") if os.geteuid() == 0 else home() / "servers"
