"""Call our functions in another process, for its core, or so that their memory goes when it ends.

Unlike those of `multiprocessing`, it may be started from any thread, never imports the user's script again, may have
processes of its own, and cannot outlive us.
"""

import gc
import logging
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from logging.handlers import QueueHandler
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from typing import NamedTuple, ParamSpec, TypeVar

from enricher.errors import EnricherError, UnavailableError, place_of
from enricher.logs import configure_logging
from enricher.servers.processes import Child

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
_FORK = "fork"


class ProcessEndedError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("A process of ours ended in the middle of its work, perhaps for want of memory.")


class RemoteError(Exception):
    """A fault of ours in the other process."""

    def __init__(self, trace: str, place: str) -> None:
        super().__init__(trace, place)
        self.trace = trace
        self.place = place

    def __str__(self) -> str:
        return self.trace


class _Answer(NamedTuple):
    result: object = None
    error: Exception | None = None


class PythonProcess:
    """It takes one call at a time. Its logs come out of our loggers."""

    def __init__(self, connection: Connection, child: Child | None = None) -> None:
        self._connection = connection
        self._child = child

    @classmethod
    def start(cls) -> "PythonProcess":
        ours, theirs = Pipe()
        with theirs:
            code = f"from {__name__} import _serve; _serve({theirs.fileno()}, {sys.getrecursionlimit()})"
            # -P keeps a folder of the user's that is also named "enricher" off the path.
            return cls(ours, Child([sys.executable, "-P", "-c", code], pass_fds=[theirs.fileno()]))

    def fork(self) -> "PythonProcess":
        """A copy, which shares this one's memory and is closed with it."""
        ours, theirs = Pipe()
        with theirs:
            try:
                self._connection.send(_FORK)
                send_handle(self._connection, theirs.fileno(), 0)
            except OSError:
                raise ProcessEndedError from None
        return PythonProcess(ours)

    def call(
        self, function: Callable[Parameters, Result], *args: Parameters.args, **kwargs: Parameters.kwargs
    ) -> Result:
        try:
            self._connection.send((function, args, kwargs))
            while isinstance(message := self._connection.recv(), logging.LogRecord):
                if (logger := logging.getLogger(message.name)).isEnabledFor(message.levelno):
                    logger.handle(message)
        except (EOFError, OSError):
            raise ProcessEndedError from None
        if message.error:
            raise message.error
        return message.result

    @property
    def has_ended(self) -> bool:
        """Between calls there is nothing to read but the end of the connection."""
        return self._connection.poll()

    def close(self) -> None:
        if self._child:
            self._child.stop(patience=0)
        self._connection.close()


def in_own_process(
    function: Callable[Parameters, Result], *args: Parameters.args, **kwargs: Parameters.kwargs
) -> Result:
    with closing(PythonProcess.start()) as process:
        return process.call(function, *args, **kwargs)


class _Forwarder(QueueHandler):
    def enqueue(self, record: logging.LogRecord) -> None:
        self.queue.send(record)  # type: ignore[attr-defined]


def _serve(descriptor: int, recursion_limit: int) -> None:
    sys.setrecursionlimit(recursion_limit)
    connection = Connection(descriptor)
    configure_logging("text")
    with suppress(EOFError, OSError):
        while True:
            logging.root.handlers = [_Forwarder(connection)]  # type: ignore[arg-type]
            while (message := connection.recv()) != _FORK:
                connection.send(_answer(*message))
            connection = _fork(connection)


def _answer(function: Callable[..., object], args: tuple, kwargs: dict) -> _Answer:
    try:
        return _Answer(function(*args, **kwargs))
    except EnricherError as error:
        return _Answer(error=error)
    except Exception as error:
        return _Answer(error=RemoteError(traceback.format_exc(), place_of(error)))


def _fork(connection: Connection) -> Connection:
    """Each of the two processes gets its own connection."""
    new = Connection(recv_handle(connection))
    # Of an earlier copy that has ended.
    with suppress(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
    # The collector would otherwise write to the shared objects, and so unshare their pages.
    gc.freeze()
    kept, dropped = (connection, new) if os.fork() else (new, connection)
    dropped.close()
    return kept
