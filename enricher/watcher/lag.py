"""Whether we are falling behind the writers. It does no I/O."""

from collections import deque

WINDOW_SECONDS = 120


class LagTrend:
    """The oldest change is done last, so lag alone also grows while we gain on a bulk load. We look at the pile too."""

    def __init__(self) -> None:
        # Each a time, the lag, and how many changes waited.
        self._samples: deque[tuple[float, float, int]] = deque()

    def is_growing(self, now: float, lag: float, waiting: int) -> bool:
        """Take a sample. True if, for a whole window, changes have waited, ever longer, and are no fewer."""
        samples = self._samples
        if not waiting:
            samples.clear()
            return False
        samples.append((now, lag, waiting))
        while len(samples) > 1 and now - samples[1][0] >= WINDOW_SECONDS:
            samples.popleft()
        then, lag_then, waiting_then = samples[0]
        return now - then >= WINDOW_SECONDS and lag - lag_then >= WINDOW_SECONDS / 10 and waiting >= waiting_then
