"""Keep BLAS on one thread while we rank. On matrices this small, its other threads only burn processor time."""

import threading
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


class _OneThread:
    """A context that the first thread to enter opens and the last to leave closes, so the user's limit comes back."""

    def __init__(self) -> None:
        self._libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self._lock = threading.Lock()
        self._users = 0
        self._limits: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._limits = []
                for library in self._libraries:
                    limit = library.get_num_threads()
                    if limit > 1:
                        self._limits.append((library, limit))
                        library.set_num_threads(1)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                for library, limit in self._limits:
                    library.set_num_threads(limit)


one_thread = cache(_OneThread)
