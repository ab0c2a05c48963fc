"""The watcher's dealings with one concrete index."""

import logging
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from enricher.errors import ConfigurationError
from enricher.index import preflight
from enricher.index.cluster import Json
from enricher.index.description import IndexSettings, describe, read_settings
from enricher.index.feed import Checkpoint, ShardReader, refresh
from enricher.index.targets import Target
from enricher.index.writeback import Destination, Reference, reference_of
from enricher.jobs.blobs import rules_of
from enricher.jobs.failures import without_parked
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.queue.messages import Receipt
from enricher.watcher.ledger import Ledger, Span
from enricher.watcher.settling import SETTLE_SECONDS, Settling

log = logging.getLogger(__name__)
_RECHECK_SECONDS = 5
_RECHECK_REFUSAL_SECONDS = 300
_LONGEST_BACKOFF = 15
_MOST_DISPUTES = 3


@dataclass(frozen=True)
class Work:
    """Stale documents, with the span that they were found in."""

    follower: "Follower"
    ledger: Ledger
    span: Span
    references: list[Reference]


class Follower:
    def __init__(self, store: Store, job: Job, target: Target, defaults: dict[str, str], is_impatient: bool) -> None:
        """`defaults` are the cluster's for index settings. An impatient follower refreshes whenever it needs to."""
        self.target = target
        self._store = store
        self._cluster = store.cluster
        self._job = job
        self._rules = rules_of(store, job)
        self._defaults = defaults
        self._is_impatient = is_impatient
        self._settings = self._read_settings()
        self.ledgers: dict[int, Ledger] = {}
        self.checkpoints: dict[int, Checkpoint] = {}
        self._readers: dict[int, ShardReader] = {}
        self._settling = Settling()
        self.destination: Destination | None = None
        # Why we will not write here, why we cannot just now, and what else the user should know.
        self.refusal: str | None = None
        self.obstacle: str | None = None
        self.note: str | None = None
        self._next_attempt = self._last_refresh = -float("inf")
        self.lacks_a_shard = False
        self._troubles = 0
        self._saved = store.get("progress", job.id, self.uuid) or {}
        self._has_external_versions = self._saved.get("external_versions", False) and not job.allow_external_versions
        self._earlier = self._saved if self._saved.get("scope") == self._scope else {}
        self._languages = set(self._earlier.get("languages", ()))

    @property
    def uuid(self) -> str:
        return self._settings.uuid

    @property
    def has_all_shards(self) -> bool:
        return len(self.checkpoints) == int(self._settings.values["index.number_of_shards"])

    @property
    def is_read_only(self) -> bool:
        return self._settings.write_block is not None

    @property
    def is_empty(self) -> bool:
        return all(checkpoint.highest < 0 for checkpoint in self.checkpoints.values())

    def spans(self) -> Iterator[Span]:
        return (span for ledger in self.ledgers.values() for span in ledger.spans())

    def observe(self, checkpoints: dict[int, Checkpoint], now: float) -> bool:
        """Take in the shards' checkpoints. Return False if they belong to another life of the index."""
        for shard, checkpoint in checkpoints.items():
            if shard not in self.ledgers:
                self.ledgers[shard] = self._open_ledger(shard, checkpoint)
                fields = [*self._job.read_fields, *self._job.ours.names]
                self._readers[shard] = ShardReader(self._cluster, self.target.name, shard, fields)
            if self.ledgers[shard].history != checkpoint.history or not checkpoint.history.startswith(self.uuid):
                return False
            self.ledgers[shard].advance(checkpoint.safe, now)
        self.checkpoints = checkpoints
        self.lacks_a_shard = not self.has_all_shards
        return True

    def get_ready(self, now: float) -> None:
        """Prepare the index if it is not, and refresh it if changes wait for that and its own interval allows."""
        if now < self._next_attempt:
            return
        if self.destination is None:
            self._prepare(now)
        if self.destination is None or not self.has_all_shards:
            return
        if any(ledger.needs_refresh() for ledger in self.ledgers.values()):
            self._refresh_if_due(now)

    def is_available(self, now: float) -> bool:
        return self.destination is not None and now >= self._next_attempt

    def learn_languages(self, languages: Collection[str]) -> None:
        """Look again at the documents that waited for a language which every worker now has."""
        if not self.has_all_shards:
            return
        if gained := sorted(set(languages) - self._languages):
            states = [self._job.waiting_state(code) for code in gained]
            self.reopen(-1, None, {"terms": {self._job.ours.state: states}})
        self._languages = set(languages)

    def reopen(self, low: int, high: int | None, only: Json | None = None) -> None:
        for ledger in self.ledgers.values():
            # What is open as a whole needs no second, narrower search.
            if not any(
                one.low <= low and one.high >= ledger.head and not (one.rounds or one.only) for one in ledger.waiting
            ):
                ledger.reopen(low, ledger.head if high is None else high, only)

    def search(self, shard: int, span: Span, most: int, now: float) -> Work | None:
        """Search the newest page of a span, and return its stale documents."""
        job, ledger = self._job, self.ledgers[shard]
        filters = [query for query in (self.target.filter, span.only) if query]
        hits, reached = self._readers[shard].read(span.low, span.high, filters, most)
        stale = [hit for hit in hits if not job.is_current(hit.get("_source", {}), self._languages, self._rules)]
        if stale and (span.rounds or span.is_fresh):
            stale = without_parked(self._store, job, self.target.name, stale)
        if not job.allow_external_versions and any(map(preflight.proves_external_version, stale)):
            self._refuse_external_versions()
            return None
        top = ledger.cut(span, reached)
        calm = [
            hit for hit in stale if not (span.since and self._settling.is_busy(reference_of(hit), hit["_version"], now))
        ]
        if stale and not calm:
            ledger.defer(top, now + SETTLE_SECONDS)
        return Work(self, ledger, top, [reference_of(hit) for hit in calm]) if calm else None

    def settle(self, work: Work, receipt: Receipt, now: float) -> None:
        """Take back a span from a worker. A lost batch has an empty receipt."""
        own_writes = [] if self._settings.loses_acknowledged_writes else receipt.written
        work.span.failures = 0 if receipt.counts else work.span.failures + 1
        is_fruitless = not receipt.written and work.span.rounds > 0
        pause = min(2**work.span.rounds / 4, _LONGEST_BACKOFF) if is_fruitless else 0
        if work.span.rounds >= _MOST_DISPUTES and receipt.counts == {"current": len(work.references)}:
            # The worker has read the whole document, and we only a filtered copy.
            log.warning("%s: %d documents look stale to a search, but are not", self.target.name, len(work.references))
            work.ledger.close(work.span)
        else:
            work.ledger.take_back(work.span, receipt.highest, own_writes, now + pause)
        if receipt.saw_external_version:
            self._refuse_external_versions()
        elif receipt.trouble:
            self.back_off(receipt.trouble, now)
        elif receipt.counts and now >= self._next_attempt:
            self._troubles, self.obstacle = 0, None

    def back_off(self, reason: str, now: float) -> None:
        """Wait, twice as long each time, and then check the index from the start."""
        if now >= self._next_attempt:
            self._next_attempt = now + min(0.5 * 2**self._troubles, _LONGEST_BACKOFF)
            self._troubles = min(self._troubles + 1, 10)
        self.obstacle, self.destination = reason, None

    def save(self) -> None:
        shards = self._earlier.get("shards", {}) | {
            str(shard): {
                "history": ledger.history,
                "head": ledger.head,
                "open": ledger.open_ranges(),
                "rules": self._job.rules,
            }
            for shard, ledger in self.ledgers.items()
        }
        progress = {
            "index": self.target.name,
            "uuid": self.uuid,
            "scope": self._scope,
            "shards": shards,
            "languages": sorted(self._languages),
            "external_versions": self._has_external_versions,
        }
        if progress != self._saved:
            self._store.put("progress", self._job.id, progress, self.uuid)
            self._saved = progress

    @property
    def _scope(self) -> Json:
        """Progress counts only for the same settings and the same documents."""
        return {"recipe": self._job.recipe, "filter": self.target.filter}

    def _open_ledger(self, shard: int, checkpoint: Checkpoint) -> Ledger:
        earlier = self._earlier.get("shards", {}).get(str(shard))
        if earlier and earlier["history"] == checkpoint.history:
            ledger, sweep = Ledger(checkpoint.history, earlier["head"], earlier["open"]), self._job.rules_sweep
            if earlier["rules"] != self._job.rules:
                ledger.reopen(-1, ledger.head, sweep.query if sweep and sweep.earlier == earlier["rules"] else None)
            return ledger
        return Ledger(checkpoint.history, checkpoint.safe, [(-1, checkpoint.safe)] if checkpoint.safe >= 0 else [])

    def _read_settings(self) -> IndexSettings:
        return IndexSettings(self._defaults | read_settings(self._cluster, self.target.name).values)

    def _prepare(self, now: float) -> None:
        job, index = self._job, describe(self._cluster, self.target.name)
        if index.settings.uuid != self.uuid:
            return
        self._settings = IndexSettings(self._defaults | index.settings.values)
        self._next_attempt = now + _RECHECK_SECONDS
        if self._settings.write_block:
            self.obstacle = f"it is read-only ({self._settings.write_block})"
            return
        self.refusal = preflight.EXTERNAL_VERSIONS if self._has_external_versions else None
        try:
            self.refusal = self.refusal or preflight.find_hazard(
                self._cluster, index, job.output_field, job.allow_external_versions
            )
            if not self.refusal:
                self.destination = preflight.prepare(self._cluster, self.target, index, job.output_field)
        except ConfigurationError as error:
            self.obstacle = str(error)
            return
        if self.refusal:
            self._next_attempt = now + _RECHECK_REFUSAL_SECONDS
            return
        if preflight.is_adopted(index, job.output_field):
            self.note = (
                f"enriched documents were copied here before we could map {job.output_field}, so facets must use "
                f"{job.output_field}.keyword. Add mappings/component-template.json to your template to avoid this"
            )
        self._next_attempt = now
        if not self._troubles or not any(self.spans()):
            self.obstacle = None

    def _refresh_if_due(self, now: float) -> None:
        # Even an impatient follower has no need to hurry while the workers have enough to do.
        is_busy = any(ledger.has_work(now) for ledger in self.ledgers.values())
        # The user may change the interval at any time, so a long one is read again every second.
        if (is_busy or not self._is_impatient) and now - self._last_refresh < min(
            self._settings.refresh_seconds or 1, 1
        ):
            return
        self._settings = self._read_settings()
        interval = self._settings.refresh_seconds
        if self._settings.write_block:
            self.back_off(f"it is read-only ({self._settings.write_block})", now)
        elif self._is_impatient or (interval and now - self._last_refresh >= interval):
            refresh(self._cluster, self.target.name)
            self._last_refresh = time.monotonic()
            for shard, checkpoint in self.checkpoints.items():
                self.ledgers[shard].visible = max(self.ledgers[shard].visible, checkpoint.safe)
            self.obstacle = self.obstacle if self._troubles else None
        elif interval is None:
            self.obstacle = "its refresh_interval is -1, so new changes wait until you switch refreshing back on"

    def _refuse_external_versions(self) -> None:
        self._has_external_versions = True
        self.refusal, self.destination = preflight.EXTERNAL_VERSIONS, None
