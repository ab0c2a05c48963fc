"""What this machine offers us: a folder for downloads, and cores."""

import os
from pathlib import Path


def home() -> Path:
    """The folder for models and server programs: `ENRICHER_HOME`, or one in the user's cache."""
    if chosen := os.environ.get("ENRICHER_HOME"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "yrank-enricher"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
