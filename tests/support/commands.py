"""Run the real command, as a user would."""

import os
import subprocess
import sys
import tempfile
import time

from enricher.servers.processes import Child

COMMAND = [sys.executable, "-m", "enricher"]


def enricher(*arguments, env=None, stdin=None, cwd=None):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=os.environ | (env or {}),
        input=stdin,
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=150,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


class Background(Child):
    def __init__(self, *arguments, env=None, command=COMMAND):
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        super().__init__(
            [*command, *map(str, arguments)], env=os.environ | (env or {}), stdout=self._log, stderr=self._log
        )

    @property
    def output(self):
        return os.pread(self._log.fileno(), 10_000_000, 0).decode()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        print(self.output[-5000:])


def eventually(check, seconds=60):
    """Poll until `check` returns something true, and return that. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.1)
    return result
