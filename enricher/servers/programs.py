"""Install the programs that we run."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

import rattler
from filelock import FileLock

from enricher.conda import CHANNELS, run_download
from enricher.machine import home

log = logging.getLogger(__name__)


def servers_home() -> Path:
    """OpenSearch refuses to run as root, and no other user can read root's home."""
    return Path("/var/cache/yrank-enricher") if os.geteuid() == 0 else home() / "servers"


def install_programs(name: str, specs: Sequence[str]) -> Path:
    """Return the folder that holds these packages and what they need, installing them on first use."""
    prefix = servers_home() / name

    async def install() -> None:
        records = await rattler.solve(CHANNELS, specs, virtual_packages=rattler.VirtualPackage.detect())
        megabytes = sum(record.size or 0 for record in records) // 10**6
        log.info("Downloading %s (%d MB) from conda-forge to %s", ", ".join(specs), megabytes, prefix)
        await rattler.install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=False)

    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.parent / "install.lock"):
        if not (prefix / "installed").exists():
            run_download(install(), name)
            (prefix / "installed").touch()
    return prefix
