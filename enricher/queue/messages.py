"""What travels through Redis: references and counts, never text."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from enricher.index.documents import Reference
from enricher.index.writeback import Destination

ENRICH_TASK = "enricher.enrich"
PUSH_TASK = "enricher.push"
# From the best to the worst, but for `missing`, to which any other is preferred.
Status = Literal["missing", "enriched", "skipped", "waiting", "failed"]


class Push(BaseModel):
    """Other applications send this, as docs/python.md describes it, so it may only gain fields."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, hide_input_in_errors=True)

    index: Annotated[str, Field(min_length=1)]
    ids: Annotated[list[Annotated[str, Field(min_length=1, max_length=512)]], Field(max_length=1000)]
    routing: str | None = None
    # Without it, each job that covers the index.
    job: str | None = None
    # Whether the sender waits for the outcomes, under the task's id.
    reply: bool = False


class DocumentOutcome(BaseModel):
    id: str
    job: str | None = Field(description="Null if no job covers the index.")
    status: Status = Field(
        description="`waiting` means that it is not done yet, and is left to the workers or the watcher."
    )
    reason: str | None


class Batch(BaseModel):
    id: str
    # The watcher that waits for the receipt.
    watcher: str
    job: str
    settings_hash: str
    edition: str | None = None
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
    # The sequence number and id of each document of another edition whose labels are right under this one too.
    confirmed: list[tuple[int, str]] = []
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
