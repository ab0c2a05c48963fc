"""The processes that extract for requests. One is added only when all the others are busy."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from enricher.servers.python_process import ProcessEndedError, PythonProcess

# Elsewhere a process that has used the system's libraries may crash after a fork.
_CAN_FORK = sys.platform == "linux"


class ProcessPool:
    """They are forks of one that only loads the models, so they share that memory. The caller limits their number."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._original: PythonProcess | None = None
        self._all: set[PythonProcess] = set()
        self._idle: list[PythonProcess] = []

    @contextmanager
    def borrow(self, load: Callable[[], None]) -> Iterator[PythonProcess]:
        """A new process calls `load` first."""
        process = self._take_idle() or self._new(load)
        try:
            yield process
        finally:
            self._idle.append(process)

    def close(self) -> None:
        while self._all:
            self._all.pop().close()

    def _take_idle(self) -> PythonProcess | None:
        """The last in use, which knows the most words."""
        with suppress(IndexError):
            while (process := self._idle.pop()).has_ended:
                self._all.discard(process)
                process.close()
            return process
        return None

    def _new(self, load: Callable[[], None]) -> PythonProcess:
        with self._lock:
            if self._original and _CAN_FORK:
                # If it has ended, its forks carry on, and another takes its place.
                with suppress(ProcessEndedError):
                    self._original.call(load)
                    return self._kept(self._original.fork())
            self._original = self._kept(PythonProcess.start())
            self._original.call(load)
            return self._kept(self._original.fork()) if _CAN_FORK else self._original

    def _kept(self, process: PythonProcess) -> PythonProcess:
        self._all.add(process)
        return process
