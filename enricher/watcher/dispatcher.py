"""Hand stale documents to the workers: fresh ones first, and never more than they can soon take."""

import logging
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import uuid4

from enricher.errors import EnricherError
from enricher.index.feed import LARGEST_PAGE
from enricher.jobs.job import Job
from enricher.queue.broker import Broker, Lane
from enricher.queue.messages import Batch, Receipt, WorkerInfo
from enricher.watcher.follower import Follower, Work
from enricher.watcher.ledger import Span

log = logging.getLogger(__name__)
# A batch that is in no queue and with no live worker is given up after this long. A worker holds one for a moment
# before it starts on it, and a needless second copy costs little.
_LOST_AFTER = 8
_TURN_SECONDS = 0.2
_RATE_SECONDS = 30


@dataclass(frozen=True)
class _SentBatch:
    work: Work
    lane: Lane
    time: float


class Dispatcher:
    def __init__(self, broker: Broker, watcher: str) -> None:
        self._broker = broker
        self._watcher = watcher
        self._unanswered: dict[str, _SentBatch] = {}
        self._missing_since: dict[str, float] = {}
        self._recent: deque[tuple[float, int]] = deque()
        self._next_backfill = 0.0
        self._turn = 0
        self.counts: Counter[str] = Counter()
        self.workers: list[WorkerInfo] = []
        self.paused: str | None = None
        self.max_rate: float | None = None

    @property
    def documents_in_flight(self) -> int:
        return sum(len(sent.work) for sent in self._unanswered.values())

    def rate(self) -> float:
        """Documents written a second, lately."""
        now = time.monotonic()
        while self._recent and self._recent[0][0] < now - _RATE_SECONDS:
            self._recent.popleft()
        return sum(count for _, count in self._recent) / max(now - self._recent[0][0], 1) if self._recent else 0

    def dispatch(self, job: Job, followers: Sequence[Follower]) -> bool:
        """Search and send for one short turn. Return whether more could be done at once."""
        end = time.monotonic() + _TURN_SECONDS
        while (now := time.monotonic()) < end:
            choice = next(self._choices(followers, now), None)
            if choice is None:
                return False
            follower, shard, span = choice
            try:
                work = follower.search(shard, span, self._batch_size(span), now)
            except EnricherError as error:
                follower.readiness.set_back(str(error), now)
                continue
            if work:
                self._send(job, work, now)
        return True

    def collect(self, wait: float) -> int:
        """Wait for receipts, and return how many of them told of work done."""
        receipts = self._broker.take_receipts(self._watcher, wait)
        for receipt in receipts:
            self.counts.update(receipt.counts)
            self._recent.append(
                (time.monotonic(), receipt.counts.get("enriched", 0) + receipt.counts.get("skipped", 0))
            )
            if sent := self._unanswered.pop(receipt.batch, None):
                sent.work.follower.settle(sent.work, receipt, time.monotonic())
        self.rate()
        return sum(bool(receipt.counts) and not receipt.trouble for receipt in receipts)

    def reclaim_lost(self) -> None:
        now = time.monotonic()
        overdue = [batch for batch, sent in self._unanswered.items() if now - sent.time > 1]
        missing = self._broker.find_lost(overdue) if overdue else []
        self._missing_since = {batch: self._missing_since.get(batch, now) for batch in missing}
        lost = [batch for batch, since in self._missing_since.items() if now - since >= _LOST_AFTER]
        for batch in lost:
            work = self._unanswered.pop(batch).work
            work.follower.settle(work, Receipt(), now)
        if lost:
            log.warning("Batches lost by a worker or by Redis: %d. Their documents will be queued again.", len(lost))

    def _choices(self, followers: Sequence[Follower], now: float) -> Iterator[tuple[Follower, int, Span]]:
        if self.paused == "all":
            return
        ready = [(follower, shard, span) for follower in followers for shard, span in follower.searchable(now)]
        if self._has_room("fresh", now):
            yield from (choice for choice in ready if choice[2].is_fresh)
        # Those back from a worker are nearly always found clean, so they need no room.
        yield from (choice for choice in ready if choice[2].rounds == 1)
        if self._has_room("backfill", now):
            # Each shard's newest span in turn, which spreads the writes over the cluster.
            newest = {(follower, shard): span for follower, shard, span in reversed(ready) if not span.is_fresh}
            if newest:
                self._turn += 1
                (follower, shard), span = list(newest.items())[self._turn % len(newest)]
                yield follower, shard, span

    def _batch_size(self, span: Span) -> int:
        """Smaller for a smooth throttle, and each time it comes to nothing, in case its size is the cause."""
        most = min(self.max_rate, LARGEST_PAGE) if self.max_rate and not span.is_fresh else LARGEST_PAGE
        return max(1, int(most) >> max(span.failures - 1, 0))

    def _has_room(self, lane: Lane, now: float) -> bool:
        if lane == "backfill" and (self.paused or now < self._next_backfill):
            return False
        # One batch at work and one waiting for each process, and one more so that none is ever idle.
        room = 2 * sum(worker.processes for worker in self.workers) + 1
        return sum(sent.lane == lane for sent in self._unanswered.values()) < room

    def _send(self, job: Job, work: Work, now: float) -> None:
        lane: Lane = "fresh" if work.span.is_fresh else "backfill"
        if not self._has_room(lane, now):
            work.follower.put_off(work, now)
            return
        if lane == "backfill" and self.max_rate:
            self._next_backfill = max(self._next_backfill, now - 1) + len(work) / self.max_rate
        batch = Batch(
            id=uuid4().hex,
            watcher=self._watcher,
            job=job.id,
            settings_hash=job.settings_hash,
            edition=job.edition,
            destination=work.destination,
            stale=work.stale,
            departed=work.departed,
            seen_to=work.span.high,
        )
        # Before it is sent: if sending fails, the batch is simply lost, and is found again like any other.
        work.follower.lend(work)
        self._unanswered[batch.id] = _SentBatch(work, lane, now)
        self._broker.send_batch(batch, lane)
