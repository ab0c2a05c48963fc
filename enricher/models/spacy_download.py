"""Fetch spaCy's models."""

import logging
from itertools import chain
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract

from enricher import conda

log = logging.getLogger(__name__)


def fetch_spacy_model(name: str, version: str, folder: Path) -> Path:
    """Unpack a spaCy model under `folder`, and return the path that `spacy.load` takes."""

    async def fetch() -> None:
        client = conda.client()
        specs = [f"spacy-model-{name}=={version}"]
        found = await rattler.Gateway(client=client).query(conda.channels(), ["noarch"], specs, recursive=False)
        record = next(chain.from_iterable(found))
        if record is None:
            raise LookupError(f"it has no {specs[0]}")
        log.info("Downloading the spaCy model %s (%d MB) from conda-forge", name, (record.size or 0) // 10**6)
        await download_and_extract(client, record.url, folder, record.sha256)

    conda.run_download(fetch(), name)
    return folder / "site-packages" / name / f"{name}-{version}"
