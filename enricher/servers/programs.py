"""Install the programs that we run."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

import rattler
from filelock import FileLock

from enricher import conda
from enricher.errors import ConfigurationError, cause_of
from enricher.machine import home

log = logging.getLogger(__name__)


def servers_home() -> Path:
    """OpenSearch refuses to run as root, and no other user can read root's home."""
    return Path("/var/cache/yrank-enricher") if os.geteuid() == 0 else home() / "servers"


def install_programs(name: str, specs: Sequence[str]) -> Path:
    """Return the folder that holds these packages and what they need, installing them on first use."""
    prefix = servers_home() / name

    async def install() -> None:
        client, machine = conda.client(), rattler.VirtualPackage.detect()
        records = await rattler.solve(conda.channels(), specs, rattler.Gateway(client=client), virtual_packages=machine)
        megabytes = sum(record.size or 0 for record in records) // 10**6
        log.info("Downloading %s (%d MB) from conda-forge to %s", ", ".join(specs), megabytes, prefix)
        await rattler.install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=False, client=client)

    # What is installed needs no lock, and so runs from a read-only folder.
    if (prefix / "installed").exists():
        return prefix
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.parent / "install.lock"):
            if not (prefix / "installed").exists():
                conda.run_download(install(), name)
                (prefix / "installed").touch()
    except OSError as error:
        raise ConfigurationError(
            f"Cannot write to {prefix.parent}: {cause_of(error)}. Set ENRICHER_HOME to a folder that you may write to."
        ) from None
    return prefix
