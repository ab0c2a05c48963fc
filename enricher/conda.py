"""Downloads from conda-forge or a mirror of it, with no conda installed. Packages are checked by SHA-256."""

import asyncio
import os
import re
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import rattler

from enricher.errors import UnavailableError, cause_of


def channels() -> list[str]:
    return [os.environ.get("ENRICHER_CONDA_CHANNEL") or "conda-forge"]


def client() -> rattler.Client:
    """It retries, and takes a host's credentials from `~/.netrc` or `RATTLER_AUTH_FILE`."""
    return rattler.Client.default_client()


def run_download(download: Coroutine[Any, Any, None], name: str) -> None:
    # On its own thread, since the caller may be inside an event loop, as in a notebook.
    with ThreadPoolExecutor(1) as pool:
        error = pool.submit(asyncio.run, download).exception()
    if error:
        message = f"Cannot install {name} from {channels()[0]}: {cause_of(error)}."
        remedy = "Check the network and the disk, or name a mirror in ENRICHER_CONDA_CHANNEL."
        raise UnavailableError(f"{_without_secrets(message)} {remedy}") from None


def _without_secrets(text: str) -> str:
    """A channel's URL may hold a password, or a token after `/t/`."""
    return re.sub(r"(?<=://)[^/\s]*@|(?<=/)t/[^/\s]+/", "", text)
