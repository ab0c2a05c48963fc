"""Fetch programs and spaCy models from conda-forge, with no conda installed. Packages are checked by SHA-256."""

import asyncio
import logging
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import rattler
from filelock import FileLock
from rattler.package_streaming import download_and_extract

from enricher.errors import UnavailableError
from enricher.local.paths import servers_home

log = logging.getLogger(__name__)
_CHANNELS = ["conda-forge"]


def install_programs(name: str, specs: Sequence[str]) -> Path:
    """Return the folder that holds these packages and what they need, installing them on first use."""
    prefix = servers_home() / name

    async def install() -> None:
        records = await rattler.solve(_CHANNELS, specs, virtual_packages=rattler.VirtualPackage.detect())
        megabytes = sum(record.size or 0 for record in records) // 10**6
        log.info("Downloading %s (%d MB) from conda-forge to %s", ", ".join(specs), megabytes, prefix)
        await rattler.install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=False)

    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.parent / "install.lock"):
        if not (prefix / "installed").exists():
            _run(install(), name)
            (prefix / "installed").touch()
    return prefix


def fetch_spacy_model(name: str, version: str, folder: Path) -> Path:
    """Unpack a spaCy model under `folder`, and return the path that `spacy.load` takes."""

    async def fetch() -> None:
        found = await rattler.Gateway().query(
            _CHANNELS, ["noarch"], [f"spacy-model-{name}=={version}"], recursive=False
        )
        record = next(record for records in found for record in records)
        log.info("Downloading the spaCy model %s (%d MB) from conda-forge", name, (record.size or 0) // 10**6)
        await download_and_extract(rattler.Client(), record.url, folder, record.sha256)

    _run(fetch(), name)
    return folder / "site-packages" / name / f"{name}-{version}"


def _run(download: Coroutine[Any, Any, None], name: str) -> None:
    # On its own thread, since the caller may be inside an event loop, as in a notebook.
    with ThreadPoolExecutor(1) as pool:
        error = pool.submit(asyncio.run, download).exception()
    if error:
        cause = str(error).strip().partition("\n")[0]
        raise UnavailableError(f"Cannot download {name} from conda-forge ({cause}). Check the network.") from error
