"""A follower and the dispatcher, with a made-up index and a made-up queue."""

import time
from types import SimpleNamespace

import pytest

from enricher.errors import ConfigurationError, UnavailableError
from enricher.index.description import Description, IndexSettings
from enricher.index.feed import Checkpoint
from enricher.index.hazards import Cause, Hazard
from enricher.index.routes import Route
from enricher.index.targets import Target
from enricher.index.writeback import Destination
from enricher.jobs.job import Job
from enricher.queue.messages import Receipt, WorkerInfo
from enricher.watcher import discovery as discovering
from enricher.watcher import dispatcher as dispatching
from enricher.watcher import follower as following
from enricher.watcher.lag import WINDOW_SECONDS, LagTrend
from enricher.watcher.readiness import State
from enricher.watcher.scanner import Findings

JOB = Job(index="docs", fields=("text",))


class World:
    """One shard, whose documents are all stale and are numbered like their sequence numbers."""

    def __init__(self, monkeypatch):
        self.values = {"index.uuid": "uuid", "index.number_of_shards": "1"}
        self.verdict, self.write_pause, self.highest = Route.KEEP_VERSION, None, 999
        self.batches, self.receipts, self.written_paths = [], [], []
        settings = IndexSettings(self.values)
        for name, stand_in in {
            "read_settings": lambda *_: settings,
            "describe": lambda *_: Description("docs", settings, {}, frozenset()),
            "prepare": lambda *_: Destination("docs", "uuid/", "guard"),
            "refresh": lambda *_: None,
            "why_writes_pause": lambda *_: self.write_pause,
            "Scanner": lambda *_: self,
        }.items():
            monkeypatch.setattr(following, name, stand_in)
        self.store = SimpleNamespace(cluster=None, get=lambda *_: None)
        self.follower = following.Follower(self.store, JOB, Target("docs"), self, {})
        self.readiness = self.follower.readiness
        self.dispatcher = dispatching.Dispatcher(self, "watcher")
        self.dispatcher.workers = [WorkerInfo(name="w", processes=1, extractor_version=1, languages=[], task_timeout=9)]
        self.poll()

    def poll(self, now=None):
        now = now or time.monotonic()
        self.follower.observe({0: Checkpoint("uuid/history", self.highest, self.highest)}, now)
        if self.readiness.is_due(now):
            self.follower.get_ready(now)
        if self.follower.wants_refresh(now, is_impatient=True):
            self.follower.refresh(now, is_impatient=True)

    def answer(self, now, **receipt):
        work = self.follower.search(*self.follower.searchable(now)[0], 10, now)
        self.follower.lend(work)
        self.follower.settle(work, Receipt(**receipt), now)

    def dispatch(self):
        self.batches.clear()
        while self.dispatcher.dispatch(JOB, [self.follower]):
            pass
        return [(lane, batch.seen_to, len(batch.stale)) for batch, lane in self.batches]

    # As the admission, the scanner and the broker.
    def judge(self, *_):
        if isinstance(self.verdict, Exception):
            raise self.verdict
        return self.verdict

    def search(self, shard, span, most, languages):
        reached = max(span.low, span.high - most)
        return Findings(reached, [{"_id": str(n), "_version": 1} for n in range(span.high, reached, -1)], [])

    def send_batch(self, batch, lane):
        self.batches.append((batch, lane))

    def take_receipts(self, *_):
        return self.receipts

    def find_lost(self, batches):
        return batches


@pytest.fixture
def world(monkeypatch):
    return World(monkeypatch)


def test_trouble_makes_it_wait_twice_as_long_each_time_until_a_worker_succeeds(world):
    now = time.monotonic()
    for wait in (0.5, 1, 2):
        world.answer(now, trouble="429")
        assert world.follower.searchable(now) == []
        assert (world.readiness.is_due(now + wait - 0.1), world.readiness.is_due(now + wait)) == (False, True)
        world.poll(now := now + wait)
        assert (world.readiness.state, world.readiness.obstacle) == (State.READY, "429")
    world.answer(now, counts={"enriched": 10})
    assert list(world.follower.problems(is_impatient=False)) == []


def test_batches_that_fail_together_are_one_setback(world):
    for _ in range(5):
        world.readiness.set_back("429", 100)
    assert world.readiness.is_due(100.5)


def test_a_write_pause_is_no_alarm_and_ends_with_its_cause(world):
    now, world.write_pause = time.monotonic(), "a query runs"
    world.answer(now, write_pause=world.write_pause)
    world.poll(now + 1)
    assert world.readiness.state is State.PAUSED
    assert [problem.is_blocking for problem in world.follower.problems(is_impatient=False)] == [False]
    world.write_pause = None
    world.poll(now + 2)
    assert world.readiness.state is State.READY
    assert [span.failures for span in world.follower.progress.spans()] == [0, 0]


def test_a_refusal_is_checked_again_soon_and_no_late_receipt_lifts_it(world):
    world.verdict = Hazard(Cause.FOREIGN_FIELD, "it is theirs")
    world.readiness.set_back("429", 0)
    world.poll(100)
    world.readiness.set_back("429", 101)
    world.readiness.paused("paused", 101)
    world.readiness.succeeded()
    assert (world.readiness.state, world.readiness.destination) == (State.REFUSED, None)
    world.verdict = Route.KEEP_VERSION
    world.poll(105)
    assert world.readiness.refusal.cause is Cause.FOREIGN_FIELD
    world.poll(115)
    assert world.readiness.state is State.READY


def test_a_lasting_refusal_is_checked_ever_more_seldom(world):
    world.verdict = Hazard(Cause.FOREIGN_FIELD, "it is theirs")
    world.readiness.set_back("429", 0)
    checks = []
    for now in range(100, 1100):
        checks += [now] * world.readiness.is_due(now)
        world.poll(now)
    assert checks == [100, 110, 130, 170, 250, 410, 710, 1010]


def test_a_version_that_changed_ends_the_writes_for_good(world):
    world.answer(time.monotonic(), refusal="a version changed")
    world.poll(time.monotonic() + 1e6)
    assert world.readiness.state is State.REFUSED


@pytest.mark.parametrize("obstacle", ["read-only", "denied"])
def test_what_only_the_user_can_mend_is_an_alarm_while_work_waits(world, obstacle):
    world.values["index.blocks.write"] = str(obstacle == "read-only").lower()
    world.verdict = ConfigurationError("denied")
    world.readiness.set_back("403", 0)
    world.poll(100)
    (problem,) = world.follower.problems(is_impatient=False)
    assert (obstacle in problem.message, problem.is_blocking, world.readiness.state) == (True, True, State.UNPREPARED)


def test_another_life_of_the_index_is_noticed(world):
    assert not world.follower.observe({0: Checkpoint("uuid/restored", 5, 5)}, 0)


def test_the_backfill_goes_newest_first_within_its_room_and_a_fresh_write_passes_it(world):
    assert world.dispatch() == [("backfill", 999, 250), ("backfill", 749, 250), ("backfill", 499, 250)]
    world.highest += 1
    world.poll(time.monotonic() + 2)
    assert world.dispatch() == [("fresh", 1000, 1)]
    assert world.dispatcher.documents_in_flight == 751


@pytest.mark.parametrize(("paused", "sent"), [("backfill", [("fresh", 1000, 1)]), ("all", [])])
def test_a_pause(world, paused, sent):
    world.dispatcher.paused, world.highest = paused, 1000
    world.poll(time.monotonic() + 2)
    assert world.dispatch() == sent


def test_a_throttle_sends_small_batches_and_then_waits(world):
    world.dispatcher.max_rate = 0.01
    assert world.dispatch() == [("backfill", 999, 1)]


def test_a_lost_batch_is_sent_again_and_no_number_is_forgotten(world, monkeypatch):
    world.dispatch()
    clock = time.monotonic()
    monkeypatch.setattr(dispatching, "time", SimpleNamespace(monotonic=lambda: clock))
    for _ in range(2):
        clock += 10
        world.dispatcher.reclaim_lost()
    assert world.dispatcher.documents_in_flight == 0
    world.poll(clock)
    assert world.dispatch()[0] == ("backfill", 999, 250)
    assert world.follower.progress.record()["shards"]["0"]["open"] == [[-1, 999]]


def test_a_failed_search_sets_the_follower_back_and_loses_nothing(world):
    def fail(*_):
        raise UnavailableError("429")

    world.search = fail
    assert (world.dispatch(), world.readiness.state) == ([], State.UNPREPARED)
    assert world.follower.progress.ledgers[0].open_ranges() == [[-1, 999]]


def test_many_new_indices_are_prepared_a_turn_at_a_time(world, monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr(discovering, "time", SimpleNamespace(monotonic=lambda: next(clock) / 10))
    discovery = discovering.IndexDiscovery(world.store, JOB, is_impatient=False)
    for name in map(str, range(200)):
        discovery.followers[name] = following.Follower(world.store, JOB, Target(name), world, {})
        discovery.followers[name].observe({0: Checkpoint("uuid/history", 0, 0)}, 0)
    ready = []
    while discovery.prepare(1):
        ready.append(sum(one.readiness.state is State.READY for one in discovery.followers.values()))
    assert ready[0] < 5
    assert all(one.readiness.state is State.READY for one in discovery.followers.values())


@pytest.mark.parametrize(
    ("lag", "waiting", "is_growing"),
    [
        (lambda now: now, lambda now: 5, True),
        (lambda now: now / 2, lambda now: 100 + now, True),
        (lambda now: now, lambda now: 10_000 - now, False),
        (lambda now: 30, lambda now: 100, False),
        (lambda now: now % 100, lambda now: now % 100, False),
    ],
    ids=["stuck", "falling behind", "gaining on a bulk load", "steady", "catching up now and then"],
)
def test_lag_keeps_growing_only_if_we_are_not_gaining(lag, waiting, is_growing):
    trend = LagTrend()
    verdicts = [trend.is_growing(now, lag(now), waiting(now)) for now in range(0, 3 * WINDOW_SECONDS, 2)]
    assert not any(verdicts[: WINDOW_SECONDS // 2])
    assert any(verdicts) == verdicts[-1] == is_growing
