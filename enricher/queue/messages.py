"""What travels through Redis: references and counts, never text."""

from pydantic import BaseModel

from enricher.index.documents import Reference
from enricher.index.writeback import Destination

ENRICH_TASK = "enricher.enrich"
PUSH_TASK = "enricher.push"


class Batch(BaseModel):
    id: str
    # The watcher that waits for the receipt.
    watcher: str
    job: str
    settings_hash: str
    destination: Destination
    stale: list[Reference]
    # Documents that have left the job's alias, and are to lose our fields.
    departed: list[Reference]
    # The watcher has measured and judged the documents whose sequence numbers are at most this.
    seen_to: int


class Receipt(BaseModel):
    """A worker's account of a batch. It only saves time: the watcher believes nothing until the index shows it."""

    batch: str = ""
    # How many documents were enriched, skipped, current, cleared, superseded or failed.
    counts: dict[str, int] = {}
    # The sequence numbers of our writes that need no second look.
    written: list[int] = []
    # The highest sequence number that the worker read or wrote.
    highest: int = -1
    # Why some of the batch has to be tried again later.
    trouble: str | None = None
    # Why the writes wait, with nothing wrong; and why no more may be made to this index.
    write_pause: str | None = None
    refusal: str | None = None


class WorkerInfo(BaseModel):
    name: str
    processes: int
    extractor_version: int
    languages: list[str]
    task_timeout: int
