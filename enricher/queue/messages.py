"""What travels through Redis: references and counts, never text."""

from pydantic import BaseModel

from enricher.index.writeback import Destination, Reference

ENRICH_TASK = "enricher.enrich"
PUSH_TASK = "enricher.push"


class Batch(BaseModel):
    id: str
    # The watcher that waits for the receipt.
    watcher: str
    job: str
    recipe: str
    destination: Destination
    references: list[Reference]


class Receipt(BaseModel):
    """A worker's account of a batch. It only saves time: the watcher believes nothing until the index shows it."""

    batch: str = ""
    # How many documents were enriched, skipped, current, superseded or failed.
    counts: dict[str, int] = {}
    # The sequence numbers of our writes that need no second look.
    written: list[int] = []
    # The highest sequence number that the worker read or wrote.
    highest: int = -1
    # Why some of the batch has to be tried again later.
    trouble: str | None = None
    saw_external_version: bool = False


class WorkerInfo(BaseModel):
    name: str
    processes: int
    extractor_version: int
    languages: list[str]
    task_timeout: int
