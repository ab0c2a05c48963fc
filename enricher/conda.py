"""Downloads from conda-forge, with no conda installed. Packages are checked by SHA-256."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from enricher.errors import UnavailableError

CHANNELS = ["conda-forge"]


def run_download(download: Coroutine[Any, Any, None], name: str) -> None:
    # On its own thread, since the caller may be inside an event loop, as in a notebook.
    with ThreadPoolExecutor(1) as pool:
        error = pool.submit(asyncio.run, download).exception()
    if error:
        cause = str(error).strip().partition("\n")[0]
        raise UnavailableError(f"Cannot download {name} from conda-forge ({cause}). Check the network.") from error
