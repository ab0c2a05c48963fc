"""Whether a follower may work on its index, as a state machine. It does no I/O.

UNPREPARED --prepared--> READY --paused--> PAUSED --resumed--> READY
any state --set back--> UNPREPARED          any state --refused--> REFUSED
"""

from enum import Enum, auto

from enricher.index.hazards import Hazard
from enricher.index.writeback import Destination

LONGEST_BACKOFF = 15
_RECHECK_BLOCK_SECONDS = 5
_RECHECK_PAUSE_SECONDS = 0.5
_FIRST_REFUSAL_SECONDS, _LONGEST_REFUSAL_SECONDS = 10, 300


class State(Enum):
    # To be checked and prepared: it is new, or something went wrong.
    UNPREPARED = auto()
    READY = auto()
    # Prepared, but someone else needs our writes to wait.
    PAUSED = auto()
    # A write would do harm. It is checked again, ever more seldom.
    REFUSED = auto()


class Readiness:
    def __init__(self) -> None:
        self.state = State.UNPREPARED
        # Set while READY or PAUSED, while REFUSED, and while PAUSED.
        self.destination: Destination | None = None
        self.refusal: Hazard | None = None
        self.write_pause: str | None = None
        # What last went wrong. After a setback it stays until a worker succeeds, since preparing proves little.
        self.obstacle: str | None = None
        self._setbacks = 0
        self._refusal_seconds = _FIRST_REFUSAL_SECONDS
        self._check_at = -float("inf")

    def is_due(self, now: float) -> bool:
        """Whether it is time to look for a way out of this state."""
        return self.state is not State.READY and now >= self._check_at

    def prepared(self, destination: Destination) -> None:
        self._enter(State.READY, destination=destination)
        self.obstacle = self.obstacle if self._setbacks else None

    def blocked(self, reason: str, now: float) -> None:
        """Preparing needs something that only the user can change."""
        self._enter(State.UNPREPARED, now + _RECHECK_BLOCK_SECONDS)
        self.obstacle = reason

    def set_back(self, reason: str, now: float) -> None:
        """Wait, twice as long each time. The batches that were out together count as one setback."""
        if self.state in (State.READY, State.PAUSED) or self.is_due(now):
            self._enter(State.UNPREPARED, now + min(0.5 * 2**self._setbacks, LONGEST_BACKOFF))
            self._setbacks = min(self._setbacks + 1, 10)
        if self.state is State.UNPREPARED:
            self.obstacle = reason

    def refused(self, hazard: Hazard, now: float, for_good: bool = False) -> None:
        """The first recheck comes soon, since a trial can fail by chance, as when our pipeline is deleted during it."""
        self._enter(State.REFUSED, float("inf") if for_good else now + self._refusal_seconds)
        self._refusal_seconds = min(2 * self._refusal_seconds, _LONGEST_REFUSAL_SECONDS)
        self.refusal, self.obstacle = hazard, None

    def paused(self, reason: str, now: float) -> None:
        if self.destination:
            self._enter(State.PAUSED, now + _RECHECK_PAUSE_SECONDS, self.destination)
            self.write_pause = reason

    def resumed(self) -> None:
        if self.state is State.PAUSED:
            self._enter(State.READY, destination=self.destination)

    def succeeded(self) -> None:
        if self.destination:
            self._setbacks, self._refusal_seconds, self.obstacle = 0, _FIRST_REFUSAL_SECONDS, None

    def _enter(self, state: State, check_at: float = 0, destination: Destination | None = None) -> None:
        self.state, self._check_at, self.destination = state, check_at, destination
        self.refusal = self.write_pause = None
