"""Which of a shard's sequence numbers may still hide a stale document. It does no I/O.

Every write gives its document a new, higher number. So the ledger opens each new range of numbers, and closes a range
only when a search finds no stale document in it. Lost tasks, conflicts and crashes then need no handling of their own.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

# More new numbers at once than this is a bulk load, which joins the backfill so that single edits can pass it.
FRESH_LIMIT = 250
_FRESH_SECONDS = 10
# One search across a few of our own writes is cheaper than a search on each side of them.
_BRIDGED_WRITES = 30
_MOST_SPANS = 200
# A write that the checkpoint has not reached by then was lost in a crash.
_LONGEST_TRAIL = 60


@dataclass(eq=False)
class Span:
    """The numbers in (low, high]."""

    low: int
    high: int
    is_fresh: bool = False
    # When the oldest change in it was first seen; None for the first backfill.
    since: float | None = None
    last_unsearchable: float = 0
    # It may be searched once this number is searchable, and not before this time.
    needs_visible: int = -1
    not_before: float = 0
    # How often it has been through a worker.
    rounds: int = 0
    # How often in a row nothing was done.
    failures: int = 0
    # Only documents that match this query can be stale.
    only: dict[str, Any] | None = None
    # It is open for an edit of the rules, and a sweep has yet to find that query.
    awaits_sweep: bool = False
    # By number and id, the documents of another edition that a worker found right. Nothing in the index shows that.
    confirmed: frozenset[tuple[int, str]] = frozenset()

    def confirmed_inside(self) -> frozenset[tuple[int, str]]:
        return frozenset(one for one in self.confirmed if self.low < one[0] <= self.high)


class Ledger:
    def __init__(self, history: str, head: int, open_ranges: Iterable[Iterable[int]]) -> None:
        self.history = history
        # The highest number accounted for, and the highest that is known to be searchable.
        self.head = head
        self.visible = -1
        self.waiting = [Span(low, high, needs_visible=high) for low, high in open_ranges]
        self._lent: set[Span] = set()
        self._returned: list[Span] = []
        self._own_writes: set[int] = set()

    def advance(self, checkpoint: int, now: float) -> None:
        """Open the numbers up to a checkpoint that was read after everything the ledger has been told."""
        for low, high in self._foreign_runs(checkpoint):
            cut = max(low, high - FRESH_LIMIT)
            self.waiting.append(Span(cut, high, is_fresh=True, since=now, needs_visible=high))
            if cut > low:
                self.waiting.append(Span(low, cut, since=now, needs_visible=cut))
        self.head = max(self.head, checkpoint)
        self._own_writes = {number for number in self._own_writes if number > self.head}
        for span in self._returned:
            # Whatever the worker found changed or deleted lies below this checkpoint.
            span.needs_visible = max(span.needs_visible, checkpoint)
        self.waiting += self._returned
        self._returned = []
        for span in self.waiting:
            # What has been searchable for long and is still not done is more than the workers can take at once.
            span.last_unsearchable = now if span.needs_visible > self.visible else span.last_unsearchable
            span.is_fresh &= now - span.last_unsearchable < _FRESH_SECONDS
            if span.rounds and now - span.not_before > _LONGEST_TRAIL:
                span.needs_visible = min(span.needs_visible, checkpoint)
        self._merge()

    def reopen(self, low: int, high: int, only: dict[str, Any] | None = None, awaits_sweep: bool = False) -> None:
        if low < (high := min(high, self.head)):
            self.waiting.append(Span(low, high, needs_visible=self.head, only=only, awaits_sweep=awaits_sweep))

    def revisit(self, number: int, now: float) -> None:
        """Look at one document again, ahead of any backfill."""
        if number > self.head:
            self._own_writes.discard(number)
        else:
            self.waiting.append(Span(number - 1, number, is_fresh=True, last_unsearchable=now, needs_visible=number))
        for span in self.spans():
            span.confirmed = frozenset(one for one in span.confirmed if one[0] != number)

    def ready(self, now: float) -> list[Span]:
        """The spans that may be searched now, newest first."""
        ready = (span for span in self.waiting if span.needs_visible <= self.visible and span.not_before <= now)
        return sorted(ready, key=lambda span: -span.high)

    def cut(self, span: Span, reached: int) -> Span:
        """Close the searched top of a span, and return it for the caller to `lend` or `defer` if it held stale hits."""
        top = replace(span, low=reached)
        span.high = reached
        if span.high <= span.low:
            self.waiting.remove(span)
        return top

    def lend(self, span: Span) -> None:
        self._lent.add(span)

    def defer(self, span: Span, until: float) -> None:
        span.not_before = until
        self._returned.append(span)

    def take_back(self, span: Span, highest: int, own_writes: Iterable[int], not_before: float) -> None:
        """A worker is done with the span, or lost it. It stays open until a search agrees."""
        self._lent.remove(span)
        self._own_writes.update(number for number in own_writes if number > self.head)
        span.rounds += 1
        span.needs_visible = max(span.needs_visible, highest)
        self.defer(span, not_before)

    def close(self, lent: Span) -> None:
        self._lent.remove(lent)

    def spans(self) -> list[Span]:
        return [*self.waiting, *self._lent, *self._returned]

    def has_work(self, now: float) -> bool:
        return bool(self._lent or self.ready(now))

    def needs_refresh(self) -> bool:
        return self.head > self.visible and any(span.needs_visible > self.visible for span in self.waiting)

    def open_ranges(self) -> list[list[int]]:
        ranges: list[list[int]] = []
        for span in sorted(self.spans(), key=lambda span: span.low):
            if ranges and span.low <= ranges[-1][1]:
                ranges[-1][1] = max(ranges[-1][1], span.high)
            else:
                ranges.append([span.low, span.high])
        return ranges

    def _foreign_runs(self, checkpoint: int) -> Iterator[tuple[int, int]]:
        """The stretches of (head, checkpoint] that hold writes other than our own."""
        if checkpoint <= self.head:
            return
        ours = sorted(number for number in self._own_writes if number <= checkpoint)
        runs: list[list[int]] = []
        for before, after in pairwise([self.head, *ours, checkpoint + 1]):
            if after - before > 1 and runs and before - runs[-1][1] <= _BRIDGED_WRITES:
                runs[-1][1] = after - 1
            elif after - before > 1:
                runs.append([before, after - 1])
        yield from ((low, high) for low, high in runs)

    def _merge(self) -> None:
        """Join like neighbours, and distant spans too when there are many: a wider one is only more to search."""
        is_crowded = len(self.waiting) > _MOST_SPANS

        def kind(span: Span) -> tuple[bool, bool, bool, bool, int]:
            # By identity, since a query may hold thousands of terms. The parts of a span share theirs.
            return span.is_fresh, span.rounds > 0, span.needs_visible <= self.visible, span.awaits_sweep, id(span.only)

        merged: list[Span] = []
        for span in sorted(self.waiting, key=lambda span: (kind(span), span.low)):
            last = merged[-1] if merged else None
            if last is None or kind(last) != kind(span) or (span.low > last.high and not is_crowded):
                merged.append(span)
                continue
            last.high = max(last.high, span.high)
            last.since = min(filter(None, (last.since, span.since)), default=None)
            last.needs_visible = max(last.needs_visible, span.needs_visible)
            last.last_unsearchable = min(last.last_unsearchable, span.last_unsearchable)
            last.not_before = min(last.not_before, span.not_before)
            if last.confirmed or span.confirmed:
                last.confirmed = last.confirmed_inside() | span.confirmed_inside()
            last.rounds, last.failures = max(last.rounds, span.rounds), min(last.failures, span.failures)
        self.waiting = merged
