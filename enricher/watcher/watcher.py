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
from enricher.watcher.dispatcher import Dispatcher
from enricher.watcher.follower import Follower
from enricher.watcher.survey import Survey

log = logging.getLogger(__name__)
_BUSY_POLL = 0.15
_IDLE_POLL = 0.7
_IDLE_AFTER = 10
# Polling many shards takes long, and is then done so much more rarely that it fills at most this share of the time.
_POLL_SHARE = {_BUSY_POLL: 0.2, _IDLE_POLL: 0.01}
_LONGEST_POLL = 5
_GIVE_UP_AFTER = 120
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
        self.survey = Survey(store, job, is_impatient=once)
        self._is_standing_by = self._is_retry_wanted = False
        self._due: dict[Callable[[], None], float] = {}
        self._next_poll = 0.0
        self._last_activity = time.monotonic()
        self._failure_pages: Iterator[list[Json]] = iter(())
        self._logged: set[str] = set()
        self._logged_count = 0
        self._stuck_since: dict[Follower, float] = {}
        self._horizons: list[dict[tuple[str, int], int]] = []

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
                    if self._once and time.monotonic() - failing_since > _GIVE_UP_AFTER:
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
        self._every(5 if is_idle else 2, self._publish)
        if self._is_standing_by and not self._once:
            stop.wait(0.5)
            return False
        self._every(10, self._look_for_rivals)
        self._every(3 if is_idle else 1, self.survey.find_indices)
        self._poll(is_idle)
        self._every(1, self._count_workers)
        self._every(1, self.dispatcher.reclaim_lost)
        self._every(30, self.survey.review)
        self._every(10, self._review_failures)
        self._retry_failures()
        has_more = self.dispatcher.dispatch(self.job, self._followers())
        if self._once and self._is_finished():
            return True
        if self.dispatcher.collect(0 if has_more else self._next_poll - time.monotonic()):
            self._last_activity = time.monotonic()
        return False

    def _every(self, seconds: float, chore: Callable[[], None]) -> None:
        if time.monotonic() >= self._due.get(chore, 0):
            chore()
            self._due[chore] = time.monotonic() + seconds

    def _followers(self) -> list[Follower]:
        return list(self.survey.followers.values())

    def _poll(self, is_idle: bool) -> None:
        start = time.monotonic()
        if start < self._next_poll - 0.01:
            return
        before = [follower.checkpoints for follower in self._followers()]
        self.survey.poll(start)
        end = time.monotonic()
        has_moved = before != [follower.checkpoints for follower in self._followers()]
        self._last_activity = end if has_moved else self._last_activity
        interval = _IDLE_POLL if is_idle and not has_moved else _BUSY_POLL
        shards = sum(len(follower.ledgers) for follower in self._followers())
        slowed = min((end - start) / _POLL_SHARE[interval], _LONGEST_POLL, shards / 40)
        self._next_poll = end + max(interval, slowed)

    def _read_orders(self) -> None:
        stored, controls = self._store.get_many([("job", self.job.id, ""), ("controls", self.job.id, "")])
        if stored is None:
            raise JobEndedError(f"The job for {self.job.index} was removed.")
        if stored["extractor_version"] > EXTRACTOR_VERSION:
            raise JobEndedError(f"A newer release has taken over the job for {self.job.index}. Upgrade this one.")
        if (job := Job(**stored)) != self.job:
            log.info("The job's settings have changed; following the new ones")
            if not self._is_standing_by:
                self._save_progress()
            self.job = job
            self._start_afresh()
        controls = controls or {}
        self.dispatcher.paused, self.dispatcher.max_rate = controls.get("paused"), controls.get("max_rate")
        self._is_retry_wanted = controls.get("retry", False)

    def _retry_failures(self) -> None:
        followers = self._followers()
        if self._is_retry_wanted and self.survey.is_complete and all(one.has_all_shards for one in followers):
            for page in self._store.pages("failure", self.job.id):
                self._release(page, retry=True)
            self._store.change_controls(self.job.id, retry=False)
            self._is_retry_wanted = False

    def _start_afresh(self) -> None:
        self.survey = Survey(self._store, self.job, is_impatient=self._once)
        self._due.clear()
        self._horizons.clear()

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
            self._save_progress()

    def _update_report(self) -> None:
        report, now = self._report, time.monotonic()
        active = [follower for follower in self._followers() if not follower.refusal]
        spans = [span for follower in active for span in follower.spans()]
        report.seen = time.time()
        report.output_field, report.recipe = self.job.output_field, self.job.standard
        report.indices = list(self.survey.followers)
        report.rate = self.dispatcher.rate()
        report.in_flight = self.dispatcher.documents_in_flight
        report.lag = max((now - span.since for span in spans if span.since and span.rounds != 1), default=0)
        report.workers = len(self.dispatcher.workers)
        report.problems = self.problems()
        messages = {f"{problem.index}: {problem.message.rstrip('.')}." for problem in report.problems}
        if spans and not report.workers and time.time() - report.started > _WORKER_START_SECONDS:
            messages.add("Documents are waiting, and no worker is running. Start one with `enricher worker`.")
        for message in sorted(messages - self._logged):
            log.warning("%s", message)
        self._logged = messages
        done = self.dispatcher.counts["enriched"] + self.dispatcher.counts["skipped"]
        if done != self._logged_count:
            log.info("%s: %d documents written, %.0f a second", self.job.index, done, report.rate)
            self._logged_count = done

    def problems(self) -> list[Problem]:
        return self.survey.problems()

    def _say_once(self, message: str) -> None:
        if message not in self._logged:
            log.warning("%s", message)
            self._logged.add(message)

    def _save_progress(self) -> None:
        for follower in self._followers():
            follower.save()

    def _look_for_rivals(self) -> None:
        self.survey.rivals = rivals_of(self._store, self.job, self._report.started)

    def _count_workers(self) -> None:
        workers = [worker for worker in self._broker.workers() if worker.extractor_version == EXTRACTOR_VERSION]
        self.dispatcher.workers = workers
        if workers:
            shared = set.intersection(*(set(worker.languages) for worker in workers))
            for follower in self._followers():
                follower.learn_languages(shared)

    def _review_failures(self) -> None:
        """Forget parked documents that were deleted or mended, a page at a time."""
        page = next(self._failure_pages, None)
        if page is None:
            self._failure_pages = self._store.pages("failure", self.job.id)
            page = next(self._failure_pages, [])
        self._release(page, retry=False)

    def _release(self, records: list[Json], retry: bool) -> None:
        released = []
        for record, document in failures.review(self._store, self.job, records):
            follower = self.survey.followers.get(record["index"])
            if document and retry and follower:
                follower.reopen(document["_seq_no"] - 1, document["_seq_no"])
            if document is None or (retry and follower):
                released.append(record)
        if retry:
            # First, so that a crash in between cannot lose a document that is neither parked nor due.
            self._save_progress()
        failures.forget(self._store, self.job, released)

    def _is_finished(self) -> bool:
        """Whether all that was written before we began is done, and then all that was written meanwhile."""
        if self.dispatcher.paused:
            raise JobEndedError(f"The job is paused. Run `enricher resume {self.job.index}` first.")
        followers = [one for one in self._followers() if not self._is_given_up(one)]
        if not self.survey.is_complete or not self.dispatcher.workers:
            return False
        if not all(one.has_all_shards and one.destination for one in followers):
            return False
        shards = {
            (one.uuid, shard): (one.ledgers[shard], point)
            for one in followers
            for shard, point in one.checkpoints.items()
        }
        if self._horizons:
            for key, (ledger, _) in shards.items():
                horizon = self._horizons[-1].setdefault(key, ledger.head)
                if ledger.head < horizon or any(span.low < horizon for span in ledger.spans()):
                    return False
        self._horizons.append({key: point.highest for key, (_, point) in shards.items()})
        if len(self._horizons) < 3:
            return False
        for page in self._store.pages("failure", self.job.id):
            self._release(page, retry=False)
        return True

    def _is_given_up(self, follower: Follower) -> bool:
        """Whether `once` ends without this index, which is then among the problems."""
        if not (follower.obstacle or follower.lacks_a_shard):
            self._stuck_since.pop(follower, None)
        elif time.monotonic() - self._stuck_since.setdefault(follower, time.monotonic()) > _GIVE_UP_AFTER:
            return True
        return bool(follower.refusal) or follower.is_read_only or self.survey.must_leave_unclaimed(follower)

    def _sign_off(self) -> None:
        if self._store.job(self.job.id) is None:
            self._store.delete("watcher", self.job.id)
            return
        holder = read_report(self._store, self.job.id)
        if self._once or not self._is_standing_by:
            self._save_progress()
        if holder and holder.watcher == self._report.watcher:
            self._update_report()
            self._report.seen = 0
            self._store.put("watcher", self.job.id, self._report.model_dump(), searchable=True)
