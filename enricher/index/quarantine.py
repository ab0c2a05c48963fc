"""The searches that have tripped a circuit breaker. Sent again at once, one could take a node's last memory."""

import threading
import time
from collections import OrderedDict
from hashlib import blake2b

_FIRST_SECONDS, _LONGEST_SECONDS = 10, 600
_REMEMBERED = 1000


class Quarantine:
    def __init__(self) -> None:
        # By a search's digest: until when it is held back, and for how long that was.
        self._held: OrderedDict[bytes, tuple[float, float]] = OrderedDict()
        self._lock = threading.Lock()

    def holds(self, search: object) -> bool:
        return bool(self._held) and time.monotonic() < self._held.get(_digest(search), (0, 0))[0]

    def add(self, search: object) -> None:
        """For twice as long as the last time."""
        with self._lock:
            _, last_seconds = self._held.pop(key := _digest(search), (0, _FIRST_SECONDS / 2))
            seconds = min(2 * last_seconds, _LONGEST_SECONDS)
            self._held[key] = time.monotonic() + seconds, seconds
            if len(self._held) > _REMEMBERED:
                self._held.popitem(last=False)

    def release(self, search: object) -> None:
        if self._held:
            with self._lock:
                self._held.pop(_digest(search), None)


def _digest(search: object) -> bytes:
    return blake2b(ascii(search).encode(), digest_size=16).digest()
