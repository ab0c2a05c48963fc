"""The watcher: it tails every shard of a job's indices, and queues the documents whose phrases are stale."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from uuid import uuid4

from enricher.errors import EnricherError
from enricher.index.cluster import Json
from enricher.jobs import failures
from enricher.jobs.job import Job
from enricher.jobs.reports import Problem, Report, read_report, rivals_of, this_host
from enricher.jobs.store import Store
from enricher.methods import EXTRACTOR_VERSION
from enricher.queue.broker import Broker
from enricher.watcher.catch_up import GIVE_UP_AFTER, CatchUp
from enricher.watcher.discovery import IndexDiscovery
from enricher.watcher.dispatcher import Dispatcher
from enricher.watcher.follower import Follower
from enricher.watcher.lag import LagTrend

log = logging.getLogger(__name__)
_BUSY_POLL = 0.15
_IDLE_POLL = 0.7
_IDLE_AFTER = 10
# Polling many shards takes long, and is then done so much more rarely that it fills at most this share of the time.
_POLL_SHARE = {_BUSY_POLL: 0.2, _IDLE_POLL: 0.01}
_LONGEST_POLL = 5
_WORKER_START_SECONDS = 60


class JobEndedError(EnricherError):
    """The job was removed, or a newer release took it over."""


class Watcher:
    def __init__(self, store: Store, broker: Broker, job: Job, once: bool, private_redis: str | None = None) -> None:
        self._store = store
        self._broker = broker
        self._once = once
        self.job = job
        self._report = Report(
            watcher=uuid4().hex,
            job=job.id,
            host=this_host(),
            pid=os.getpid(),
            started=time.time(),
            private_redis=private_redis,
        )
        self.dispatcher = Dispatcher(broker, self._report.watcher)
        self.discovery = IndexDiscovery(store, job, is_impatient=once)
        self._is_standing_by = self._is_retry_wanted = False
        self._last_done: dict[Callable[[], None], float] = {}
        self._next_poll = 0.0
        self._last_activity = time.monotonic()
        self._failure_pages: Iterator[list[Json]] = iter(())
        self._logged: set[str] = set()
        self._logged_count = 0
        self._catch_up = CatchUp()
        self._lag_trend = LagTrend()

    def run(self, stop: threading.Event, each_turn: Callable[[], None] = lambda: None) -> bool:
        """Work until told to stop or, with `once`, until caught up. Return whether it caught up."""
        log.info("Watching %s for changes to %s", self.job.index, ", ".join(self.job.fields))
        failing_since = None
        try:
            while not stop.is_set():
                each_turn()
                try:
                    if self._turn(stop):
                        return True
                    failing_since = None
                except JobEndedError:
                    raise
                except EnricherError as error:
                    failing_since = failing_since or time.monotonic()
                    if self._once and time.monotonic() - failing_since > GIVE_UP_AFTER:
                        raise
                    self._say_once(f"{error} Trying again.")
                    stop.wait(1)
            return False
        finally:
            with suppress(EnricherError):
                self._sign_off()

    def _turn(self, stop: threading.Event) -> bool:
        is_idle = time.monotonic() - self._last_activity > _IDLE_AFTER
        self._every(2, self._read_orders)
        # `pause --all` waits to hear that we have stopped.
        is_pausing = self.dispatcher.paused == "all" and (self._report.paused != "all" or self._report.in_flight)
        self._every(0.3 if is_pausing else 5 if is_idle else 2, self._publish)
        if self._is_standing_by and not self._once:
            stop.wait(0.5)
            return False
        self._every(10, self._look_for_rivals)
        self._every(3 if is_idle else 1, self.discovery.find_indices)
        self._poll(is_idle)
        has_more = self.discovery.prepare(time.monotonic())
        self._every(1, self._count_workers)
        self._every(1, self.dispatcher.reclaim_lost)
        self._every(30, self.discovery.review)
        self._every(10, self._review_failures)
        self._retry_failures()
        has_more |= self.dispatcher.dispatch(self.job, self._followers())
        if self._once and self._is_finished():
            return True
        if self.dispatcher.collect(0 if has_more else self._next_poll - time.monotonic()):
            self._last_activity = time.monotonic()
        return False

    def _every(self, seconds: float, chore: Callable[[], None]) -> None:
        if chore not in self._last_done or time.monotonic() - self._last_done[chore] >= seconds:
            chore()
            self._last_done[chore] = time.monotonic()

    def _followers(self) -> list[Follower]:
        return list(self.discovery.followers.values())

    def _poll(self, is_idle: bool) -> None:
        start = time.monotonic()
        if start < self._next_poll - 0.01:
            return
        before = [follower.checkpoints for follower in self._followers()]
        self.discovery.poll(start)
        end = time.monotonic()
        has_moved = before != [follower.checkpoints for follower in self._followers()]
        self._last_activity = end if has_moved else self._last_activity
        interval = _IDLE_POLL if is_idle and not has_moved else _BUSY_POLL
        shards = sum(len(follower.progress.ledgers) for follower in self._followers())
        slowed = min((end - start) / _POLL_SHARE[interval], _LONGEST_POLL, shards / 40)
        self._next_poll = end + max(interval, slowed if self.discovery.is_complete else 0)

    def _read_orders(self) -> None:
        stored, controls = self._store.get_many([("job", self.job.id, ""), ("controls", self.job.id, "")])
        if stored is None:
            raise JobEndedError(f"The job for {self.job.index} was removed.")
        if stored["extractor_version"] > EXTRACTOR_VERSION:
            raise JobEndedError(f"A newer release has taken over the job for {self.job.index}. Upgrade this one.")
        job = Job(**stored)
        if job != self.job and job.without_corrections == self.job.without_corrections:
            self.discovery.follow_corrections(job)
            self.job = job
        elif job != self.job:
            log.info("The job's settings have changed; following the new ones")
            if not self._is_standing_by:
                self.discovery.save_progress()
            self.job = job
            self._start_afresh()
        controls = controls or {}
        self.dispatcher.paused, self.dispatcher.max_rate = controls.get("paused"), controls.get("max_rate")
        self._is_retry_wanted = controls.get("retry", False)

    def _retry_failures(self) -> None:
        followers = self._followers()
        if self._is_retry_wanted and self.discovery.is_complete and all(one.has_all_shards for one in followers):
            for page in self._store.pages("failure", self.job.id):
                self._release(page, retry=True)
            self._store.change_controls(self.job.id, retry=False)
            self._is_retry_wanted = False

    def _start_afresh(self) -> None:
        self.discovery = IndexDiscovery(self._store, self.job, is_impatient=self._once)
        self._last_done.clear()
        self._catch_up = CatchUp()

    def _publish(self) -> None:
        """Take or renew the lease, and save our progress. A watcher that runs `once` works beside the holder."""
        holder = read_report(self._store, self.job.id)
        was_standing_by = self._is_standing_by
        self._is_standing_by = holder is not None and holder.watcher != self._report.watcher and holder.is_alive
        if self._is_standing_by and not was_standing_by and not self._once:
            log.info("Another watcher is at work on %s. Standing by to take over.", self.job.index)
            self._start_afresh()
        self._update_report()
        if not self._is_standing_by:
            self._store.put("watcher", self.job.id, self._report.model_dump(), searchable=holder is None)
            self.discovery.save_progress()

    def _update_report(self) -> None:
        report, now = self._report, time.monotonic()
        active = [follower for follower in self._followers() if not follower.readiness.refusal]
        report.seen = time.time()
        report.output_field, report.settings_and_rules = self.job.output_field, self.job.settings_and_rules
        report.indices = list(self.discovery.followers)
        report.rate = self.dispatcher.rate()
        report.in_flight = self.dispatcher.documents_in_flight
        report.paused = self.dispatcher.paused
        report.lag, report.is_lag_growing = self._measure_lag(active, now)
        report.workers = len(self.dispatcher.workers)
        report.problems = self.problems()
        messages = {f"{problem.index}: {problem.message.rstrip('.')}." for problem in report.problems}
        has_work = any(any(follower.progress.spans()) for follower in active)
        if has_work and not report.workers and time.time() - report.started > _WORKER_START_SECONDS:
            messages.add("Documents are waiting, and no worker is running. Start one with `enricher worker`.")
        for message in sorted(messages - self._logged):
            log.warning("%s", message)
        self._logged = messages
        done = self.dispatcher.counts["enriched"] + self.dispatcher.counts["skipped"]
        if done != self._logged_count:
            log.info("%s: %d documents written, %.0f a second", self.job.index, done, report.rate)
            self._logged_count = done

    def _measure_lag(self, followers: list[Follower], now: float) -> tuple[float, bool]:
        lag, overdue = 0.0, 0
        for follower in followers:
            # A span that is back from its first worker is nearly always done.
            for span in (span for span in follower.progress.spans() if span.rounds != 1):
                age = now - span.since if span.since else 0
                lag = max(lag, age)
                overdue += span.high - span.low if age > (follower.settings.refresh_seconds or 1) else 0
        return lag, self._lag_trend.is_growing(now, lag, 0 if self.dispatcher.paused else overdue)

    def problems(self) -> list[Problem]:
        return self.discovery.problems()

    def _say_once(self, message: str) -> None:
        if message not in self._logged:
            log.warning("%s", message)
            self._logged.add(message)

    def _look_for_rivals(self) -> None:
        self.discovery.rivals = rivals_of(self._store, self.job, self._report.started)

    def _count_workers(self) -> None:
        workers = [worker for worker in self._broker.workers() if worker.extractor_version == EXTRACTOR_VERSION]
        self.dispatcher.workers = workers
        if workers:
            shared = set.intersection(*(set(worker.languages) for worker in workers))
            for follower in self._followers():
                if follower.has_all_shards:
                    follower.progress.learn_languages(shared)

    def _review_failures(self) -> None:
        """Forget parked documents that were deleted or fixed, a page at a time."""
        page = next(self._failure_pages, None)
        if page is None:
            self._failure_pages = self._store.pages("failure", self.job.id)
            page = next(self._failure_pages, [])
        self._release(page, retry=False)

    def _release(self, records: list[Json], retry: bool) -> None:
        released = []
        for record, document in failures.review(self._store, self.job, records):
            follower = self.discovery.followers.get(record["index"])
            if document and retry and follower:
                follower.progress.reopen(document["_seq_no"] - 1, document["_seq_no"])
            if document is None or (retry and follower):
                released.append(record)
        if retry:
            # First, so that a crash in between cannot lose a document that is neither parked nor due.
            self.discovery.save_progress()
        failures.forget(self._store, self.job, released)

    def _is_finished(self) -> bool:
        if self.dispatcher.paused:
            raise JobEndedError(f"The job is paused. Run `enricher resume {self.job.index}` first.")
        if not self.discovery.is_complete or not self.dispatcher.workers:
            return False
        if not self._catch_up.is_done(self.discovery.claimable(), time.monotonic()):
            return False
        for page in self._store.pages("failure", self.job.id):
            self._release(page, retry=False)
        return True

    def _sign_off(self) -> None:
        if self._store.job(self.job.id) is None:
            self._store.delete("watcher", self.job.id)
            return
        holder = read_report(self._store, self.job.id)
        if self._once or not self._is_standing_by:
            self.discovery.save_progress()
        if holder and holder.watcher == self._report.watcher:
            self._update_report()
            self._report.seen = 0
            self._store.put("watcher", self.job.id, self._report.model_dump(), searchable=True)
