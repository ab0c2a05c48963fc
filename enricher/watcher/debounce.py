"""Leave a document alone while its writer is busy with it: our write could make theirs fail with a conflict."""

from collections import OrderedDict
from collections.abc import Hashable

DEBOUNCE_SECONDS = 1.5
_BUSY_WRITES = 3
_MEMORY_SECONDS = 5
# A document that never rests still gets its phrases this often.
_LONGEST_WAIT = 30
_REMEMBERED = 10_000


class Debouncer:
    def __init__(self) -> None:
        # Each stale document lately seen: its version, when that was, and since when it has been held back.
        self._seen: OrderedDict[Hashable, tuple[int, float, float]] = OrderedDict()

    def is_busy(self, document: Hashable, version: int, now: float) -> bool:
        last_version, last_seen, held_since = self._seen.pop(document, (version, now, now))
        is_busy = version - last_version >= _BUSY_WRITES and now - last_seen < _MEMORY_SECONDS
        is_busy = is_busy and now - held_since < _LONGEST_WAIT
        self._seen[document] = (version, now, held_since if is_busy else now)
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        return is_busy
