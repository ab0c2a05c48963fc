from hypothesis import given, settings
from hypothesis import strategies as st

from enricher.watcher.ledger import FRESH_LIMIT, Ledger


class Simulation:
    """A shard, a watcher and workers that lose, repeat and delay their work."""

    def __init__(self):
        self.stored, self.searchable = {}, {}
        self.last = -1
        self.now = 1.0
        self.ledger = Ledger("history", -1, [])
        self.saved = (-1, [])
        self.batches = []

    def write(self, key, is_stale=True):
        self.last += 1
        self.stored[key] = (self.last, is_stale)
        return self.last

    def delete(self, key):
        self.last += 1
        self.stored.pop(key, None)

    def poll(self, _):
        self.now += 3
        self.ledger.advance(self.last, self.now)
        if self.ledger.needs_refresh():
            self.searchable, self.ledger.visible = dict(self.stored), self.last

    def search(self, width):
        for span in self.ledger.ready(self.now)[:1]:
            reached = max(span.low, span.high - width - 1)
            stale = [
                key for key, (number, is_stale) in self.searchable.items() if is_stale and reached < number <= span.high
            ]
            top = self.ledger.cut(span, reached)
            if stale:
                self.ledger.lend(top)
                self.batches.append((self.ledger, top, stale))

    def work(self, choice, succeeds=True):
        if self.batches:
            ledger, span, keys = self.batches.pop(choice % len(self.batches))
            written = [self.write(key, False) for key in keys if succeeds and self.stored.get(key, (0, False))[1]]
            ledger.take_back(span, max(written, default=-1), written, self.now)

    def lose(self, choice):
        self.work(choice, succeeds=False)

    def save(self, _):
        self.saved = (self.ledger.head, self.ledger.open_ranges())

    def restart(self, _):
        self.ledger = Ledger("history", *self.saved)

    def stale_numbers(self):
        return [number for number, is_stale in self.stored.values() if is_stale]


ACTIONS = ["write", "write", "delete", "poll", "poll", "search", "search", "work", "lose", "save", "restart"]


@settings(max_examples=400)
@given(st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 8)), min_size=30, max_size=150))
def test_no_stale_document_is_ever_forgotten_and_all_are_reached_in_the_end(steps):
    world = Simulation()
    for action, argument in steps:
        getattr(world, action)(argument)
        for head, ranges in (world.saved, (world.ledger.head, world.ledger.open_ranges())):
            assert all(n > head or any(low < n <= high for low, high in ranges) for n in world.stale_numbers())
    for _ in range(200):
        world.poll(0)
        world.search(100)
        world.work(0)
    assert world.stale_numbers() == []
    assert world.ledger.spans() == []


def test_our_own_writes_are_not_searched_again():
    ledger = Ledger("history", 99, [(-1, 99)])
    lent = ledger.cut(ledger.waiting[0], -1)
    ledger.lend(lent)
    ledger.take_back(lent, 199, range(100, 200), 0)
    ledger.advance(200, 1)
    assert ledger.open_ranges() == [[-1, 99], [199, 200]]


def test_a_bulk_load_joins_the_backfill_but_its_newest_writes_are_fresh():
    ledger = Ledger("history", -1, [])
    ledger.advance(9999, 1)
    assert {(span.high - span.low, span.is_fresh) for span in ledger.waiting} == {
        (FRESH_LIMIT, True),
        (10_000 - FRESH_LIMIT, False),
    }


def test_a_write_stays_fresh_while_it_waits_for_a_slow_refresh():
    ledger = Ledger("history", -1, [])
    ledger.advance(0, 1)
    ledger.advance(0, 60)
    ledger.visible = 0
    ledger.advance(0, 61)
    assert [span.is_fresh for span in ledger.ready(61)] == [True]
