"""The watcher's dealings with one concrete index. Only a follower changes its ledgers and their spans."""

import logging
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from enricher.errors import ConfigurationError
from enricher.index.bulk import in_groups
from enricher.index.cluster import BreakerError, RejectedError
from enricher.index.description import IndexSettings, describe, read_settings
from enricher.index.documents import Reference, read_heads, reference_of
from enricher.index.feed import LARGEST_PAGE, Checkpoint, refresh
from enricher.index.hazards import Cause, Hazard, is_adopted, version_hazard
from enricher.index.preflight import prepare
from enricher.index.routes import Route
from enricher.index.targets import Target
from enricher.index.versions import has_engines_version
from enricher.index.writeback import Destination
from enricher.jobs.admission import Admission
from enricher.jobs.blobs import corrections_of, rules_of
from enricher.jobs.job import Job
from enricher.jobs.reports import Problem
from enricher.jobs.store import Store
from enricher.jobs.write_pause import why_writes_pause
from enricher.queue.messages import Receipt
from enricher.watcher.debounce import DEBOUNCE_SECONDS, Debouncer
from enricher.watcher.ledger import Span
from enricher.watcher.progress import Progress
from enricher.watcher.readiness import LONGEST_BACKOFF, Readiness, State
from enricher.watcher.scanner import Scanner

log = logging.getLogger(__name__)
_MOST_DISPUTES = 3
_REFRESH_IS_OFF = "its refresh_interval is -1, so new changes wait until you switch refreshing back on"


@dataclass(frozen=True)
class Work:
    """Documents for a worker, and the span that holds them. It goes back by `put_off`, or `lend` and `settle`."""

    follower: "Follower"
    destination: Destination
    shard: int
    span: Span
    stale: list[Reference]
    departed: list[Reference]
    # The version of the corrections that it was found under. Its worker has those, or later ones.
    corrections: str | None = None

    def __len__(self) -> int:
        return len(self.stale) + len(self.departed)


class Follower:
    def __init__(
        self, store: Store, job: Job, target: Target, admission: Admission, defaults: Mapping[str, str]
    ) -> None:
        """`defaults` are the cluster's for index settings."""
        self.target = target
        self._store = store
        self._job = job
        self._admission = admission
        self._defaults = defaults
        self.settings = self._with_defaults(read_settings(store.cluster, target.name))
        self.readiness = Readiness()
        saved = store.get("progress", job.id, self.settings.uuid)
        self.progress = Progress(job, target, self.settings.uuid, saved, rules_of(store, job))
        # None until the first poll.
        self.checkpoints: dict[int, Checkpoint] | None = None
        self._scanner = Scanner(store, job, target)
        self._debouncer = Debouncer()
        self._last_refresh = -float("inf")
        self._is_adopted = False

    @property
    def has_all_shards(self) -> bool:
        return len(self.checkpoints or ()) == int(self.settings.values["index.number_of_shards"])

    @property
    def lacks_a_shard(self) -> bool:
        return self.checkpoints is not None and not self.has_all_shards

    @property
    def is_empty(self) -> bool:
        return all(checkpoint.highest < 0 for checkpoint in (self.checkpoints or {}).values())

    def observe(self, checkpoints: dict[int, Checkpoint], now: float) -> bool:
        """Take in the shards' checkpoints. Return False if they belong to another life of the index."""
        self.checkpoints = checkpoints
        return self.progress.advance(checkpoints, now)

    def follow_corrections(self, job: Job) -> None:
        """`job` differs from ours in its corrections alone."""
        self._scanner.corrections = corrections_of(self._store, job)
        self._job = job

    @property
    def has_corrections_to_open(self) -> bool:
        is_ready = self.readiness.state is State.READY and self.has_all_shards
        return is_ready and self.progress.corrections != self._job.corrections

    def open_corrected(self, now: float) -> None:
        """Open the number of each document whose correction has changed. We do not know its shard."""
        corrections = self._scanner.corrections
        changed = []
        for one in corrections.documents:
            if one.id is not None and one.serial > self.progress.corrected_to:
                changed.append((one.id, one.routing))
        for some in in_groups(changed, lambda _: 1, LARGEST_PAGE):
            for head in read_heads(self._store.cluster, self.target.name, some):
                for ledger in self.progress.ledgers.values():
                    ledger.revisit(head["_seq_no"], now)
        self.progress.corrections = corrections.version
        self.progress.corrected_to = corrections.serial

    def get_ready(self, now: float) -> None:
        """Try to leave a state other than READY."""
        if self.readiness.state is not State.PAUSED:
            self._prepare(now)
        elif reason := why_writes_pause(self._store, self._job.id, self.target.name):
            self.readiness.paused(reason, now)
        else:
            self.readiness.resumed()

    def wants_refresh(self, now: float, is_impatient: bool) -> bool:
        """Whether changes wait to become searchable. An impatient watcher refreshes whenever it has run out of work."""
        ledgers = self.progress.ledgers.values()
        if self.readiness.state is not State.READY or not self.has_all_shards:
            return False
        # The user may change the interval at any time, so a long one is read again every second.
        is_time = now - self._last_refresh >= min(self.settings.refresh_seconds or 1, 1)
        is_time = is_time or (is_impatient and not any(ledger.has_work(now) for ledger in ledgers))
        return is_time and any(ledger.needs_refresh() for ledger in ledgers)

    def refresh(self, now: float, is_impatient: bool) -> None:
        """Refresh the index, if its own interval allows."""
        self.settings = self._with_defaults(read_settings(self._store.cluster, self.target.name))
        interval = self.settings.refresh_seconds
        if self.settings.write_block:
            self.readiness.set_back(f"it is read-only ({self.settings.write_block})", now)
        elif is_impatient or (interval and now - self._last_refresh >= interval):
            refresh(self._store.cluster, self.target.name)
            self._last_refresh = time.monotonic()
            for shard, checkpoint in (self.checkpoints or {}).items():
                ledger = self.progress.ledgers[shard]
                ledger.visible = max(ledger.visible, checkpoint.safe)

    def searchable(self, now: float) -> list[tuple[int, Span]]:
        """Each shard's spans that may be searched now, newest first."""
        ledgers = self.progress.ledgers if self.readiness.state is State.READY else {}
        return [(shard, span) for shard, ledger in ledgers.items() for span in ledger.ready(now)]

    def search(self, shard: int, span: Span, most: int, now: float) -> Work | None:
        """Search the newest page of a `searchable` span, and close that page unless it holds work."""
        ledger, destination = self.progress.ledgers[shard], self.readiness.destination
        assert destination is not None
        if span.awaits_sweep:
            if sweep := self._scanner.sweep(shard, span, self.progress.languages, self.progress.seen.get(shard)):
                span.only, span.awaits_sweep = sweep.may_change(), False
            return None
        try:
            found = self._scanner.search(shard, span, most, self.progress.languages)
        except (BreakerError, RejectedError):
            # The narrowing may be the cause, and the span is sound without it.
            span.only = None
            raise
        if destination.route is Route.UPDATE_ENGINE_IDS and not all(
            has_engines_version(hit, self.settings) for hit in (*found.stale, *found.departed)
        ):
            self.readiness.refused(version_hazard("the write that would keep them cannot be used here"), now)
            return None
        top = ledger.cut(span, found.reached)
        calm = [
            reference_of(hit)
            for hit in found.stale
            if not (span.since and self._debouncer.is_busy(reference_of(hit), hit["_version"], now))
        ]
        if calm or found.departed:
            departed = [reference_of(hit) for hit in found.departed]
            return Work(self, destination, shard, top, calm, departed, self._job.corrections)
        if found.stale:
            ledger.defer(top, now + DEBOUNCE_SECONDS)
        return None

    def lend(self, work: Work) -> None:
        self.progress.ledgers[work.shard].lend(work.span)

    def put_off(self, work: Work, now: float) -> None:
        """There is no room for it now. As one more round, it is not searched again before there is."""
        work.span.rounds += 1
        self.progress.ledgers[work.shard].defer(work.span, now)

    def settle(self, work: Work, receipt: Receipt, now: float) -> None:
        """Take back a span from a worker. A lost batch has an empty receipt."""
        span, ledger = work.span, self.progress.ledgers[work.shard]
        # A document may have left a filtered alias just before our write, which must then be looked at again.
        is_trusted = not (self.settings.loses_acknowledged_writes or self.target.filter)
        # Nor may we pass over a write that was made before a correction of its document.
        is_trusted &= work.corrections == self._job.corrections
        span.failures = 0 if receipt.counts or receipt.write_pause else span.failures + 1
        span.confirmed = span.confirmed_inside().union(receipt.confirmed)
        is_fruitless = not (receipt.written or receipt.confirmed or receipt.write_pause) and span.rounds > 0
        pause = min(2 ** min(span.rounds, 10) / 4, LONGEST_BACKOFF) if is_fruitless else 0
        if span.rounds >= _MOST_DISPUTES and receipt.counts == {"current": len(work)}:
            # The worker has read the whole document, and we only a filtered copy.
            log.warning("%s: %d documents look stale to a search, but are not", self.target.name, len(work))
            ledger.close(span)
        else:
            ledger.take_back(span, receipt.highest, receipt.written if is_trusted else [], now + pause)
        if receipt.refusal:
            self.readiness.refused(Hazard(Cause.VERSIONS, receipt.refusal), now, for_good=True)
        elif receipt.trouble:
            self.readiness.set_back(receipt.trouble, now)
        elif receipt.write_pause:
            self.readiness.paused(receipt.write_pause, now)
        elif receipt.counts:
            self.readiness.succeeded()

    def problems(self, is_impatient: bool) -> Iterator[Problem]:
        readiness, field = self.readiness, self._job.output_field
        has_work = any(self.progress.spans())
        awaits_refresh = any(ledger.needs_refresh() for ledger in self.progress.ledgers.values())
        adopted = (
            f"enriched documents were copied here before we could map {field}, so facets must use "
            f"{field}.keyword. Add mappings/component-template.json to your template to avoid this"
        )
        for message, is_blocking in (
            (readiness.refusal and f"refused: {readiness.refusal.reason}", True),
            ((has_work or not readiness.destination) and readiness.obstacle, has_work),
            (readiness.write_pause, False),
            (awaits_refresh and not (self.settings.refresh_seconds or is_impatient) and _REFRESH_IS_OFF, False),
            (self._is_adopted and adopted, False),
            (self.lacks_a_shard and "one of its primary shards is not running", True),
        ):
            if message:
                yield Problem(index=self.target.name, message=message, is_blocking=is_blocking)

    def _with_defaults(self, settings: IndexSettings) -> IndexSettings:
        return IndexSettings({**self._defaults, **settings.values})

    def _prepare(self, now: float) -> None:
        cluster, field = self._store.cluster, self._job.output_field
        index = describe(cluster, self.target.name)
        if index.settings.uuid != self.settings.uuid:
            self.readiness.set_back("it was replaced", now)
            return
        self.settings, self._is_adopted = self._with_defaults(index.settings), is_adopted(index, field)
        try:
            if self.settings.write_block:
                self.readiness.blocked(f"it is read-only ({self.settings.write_block})", now)
            elif isinstance(verdict := self._admission.judge(self.target, index), Hazard):
                self.readiness.refused(verdict, now)
            else:
                paths = self._admission.written_paths
                self.readiness.prepared(prepare(cluster, self.target, index, field, verdict, paths))
        except ConfigurationError as error:
            self.readiness.blocked(str(error), now)
