"""A private Redis, on a socket in a folder that only this user can enter."""

import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from enricher.errors import UnavailableError
from enricher.servers.processes import Child
from enricher.servers.programs import install_programs

_START_SECONDS = 20


class LocalRedis:
    def __init__(self, options: Sequence[str] = (), program: Path | None = None) -> None:
        self._program = program or install_programs("redis-8", ["redis-server 8.*"]) / "bin" / "redis-server"
        self._options = options
        # A socket's path may be only about 100 bytes long.
        self._folder = Path(
            tempfile.mkdtemp(prefix="enricher-", dir="/tmp" if len(tempfile.gettempdir()) > 60 else None)
        )
        self.socket = self._folder / "redis.sock"
        self.url = f"unix://{self.socket}"
        self.child: Child | None = None

    def __enter__(self) -> "LocalRedis":
        try:
            self.keep_running()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        if self.child:
            self.child.stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def keep_running(self) -> None:
        """Start it, if it is not running. It keeps nothing on disk, since all that it holds can be rebuilt."""
        if self.child and self.child.is_running:
            return
        if self.child:
            self.child.stop()
        self.socket.unlink(missing_ok=True)
        log = self._folder / "redis.log"
        options = ["--port", "0", "--unixsocket", str(self.socket), "--unixsocketperm", "700", "--save", ""]
        self.child = Child([self._program, *options, "--logfile", log, *self._options], cwd=self._folder)
        deadline = time.monotonic() + _START_SECONDS
        while not self.socket.exists():
            if not self.child.is_running or time.monotonic() > deadline:
                said = log.read_text(errors="replace")[-500:] if log.exists() else ""
                raise UnavailableError(f"The private Redis did not start. Set ENRICHER_REDIS_URL to use yours.\n{said}")
            time.sleep(0.02)
