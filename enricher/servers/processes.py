"""Child processes that cannot outlive us."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from enricher.errors import ConfigurationError

# It waits on a pipe that only we hold open. However we end, even by SIGKILL, the pipe closes and it ends the group.
_WATCHDOG = 'read -r stop || { kill -TERM "-$0"; sleep 10; kill -KILL "-$0"; }'


class Child:
    """A process in its own group, so that Ctrl-C reaches only us and we can stop things in the right order."""

    def __init__(self, command: Sequence[str | Path], **options: Any) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, str(self.process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def stop(self, patience: float = 30) -> None:
        """Ask it to finish, and kill its whole group once it has, or after `patience` seconds."""
        if self._watchdog.returncode is not None:
            return
        try:
            if patience:
                self.process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(patience)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self._watchdog.communicate(b"\n")


def touch_heartbeat(file: Path | None) -> None:
    """Show a container's health check that our loop still turns."""
    try:
        if file:
            file.touch()
    except OSError as error:
        raise ConfigurationError(f"Cannot touch the heartbeat file {file}: {error.strerror}.") from None
