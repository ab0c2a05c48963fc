"""What this machine offers us: a folder for downloads, and cores."""

import math
import os
from contextlib import suppress
from pathlib import Path

# In control groups of version 2, and of version 1.
_QUOTA_AND_PERIOD = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


def home() -> Path:
    """The folder for models and server programs: `ENRICHER_HOME`, or one in the user's cache."""
    if chosen := os.environ.get("ENRICHER_HOME"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "yrank-enricher"


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that we may run on, or fewer if our container has a CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in _QUOTA_AND_PERIOD:
        # With no quota, the first is "max" or -1.
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((cgroup / name).read_text() for name in files).split())
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores
