"""A throw-away OpenSearch on loopback, for the demo and the tests."""

import json
import logging
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from enricher.errors import EnricherError, UnavailableError
from enricher.index.cluster import Cluster
from enricher.servers.ports import free_port
from enricher.servers.processes import Child
from enricher.servers.programs import install_programs
from enricher.settings import Settings

log = logging.getLogger(__name__)
# OpenSearch 2 needs the Security Manager, which later Java releases lack.
_JAVA = {"3.5": "openjdk 25.*", "2.19": "openjdk 21.*"}
_NOBODY = 65534
_START_SECONDS = 180
# Without the optimising compiler it starts sooner, and runs more slowly.
QUICK_START = "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1"


class LocalOpenSearch:
    _settings_file = "opensearch.yml"

    def __init__(
        self, version: str = "3.5", settings: Mapping[str, Any] | None = None, java: str = QUICK_START
    ) -> None:
        self._prefix = install_programs(f"opensearch-{version}", [f"opensearch {version}.*", _JAVA[version]])
        self._java = java
        # Beside the programs, since the unprivileged user may be unable to reach the temporary folder.
        self.folder = Path(tempfile.mkdtemp(prefix="node-", dir=self._prefix.parent))
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "cluster.routing.allocation.disk.threshold_enabled": False,
            "path.repo": str(self.folder / "snapshots"),
            **(settings or {}),
        }
        self.child: Child | None = None

    def __enter__(self) -> "LocalOpenSearch":
        """Start it without waiting; `wait_until_ready` does that."""
        try:
            self._lay_out()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        if self.child:
            self.child.stop(patience=0)
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self) -> None:
        log.info("Starting OpenSearch at %s", self.url)
        program, environment = self._launcher()
        environment["PATH"] = os.environ.get("PATH", os.defpath)
        user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        with (self.folder / "output.log").open("ab") as output:
            self.child = Child(
                [program],
                env=environment,
                cwd=self.folder,
                stdout=output,
                stderr=subprocess.STDOUT,
                **user,
            )

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        with closing(Cluster(Settings(opensearch_url=SecretStr(self.url)))) as cluster:
            while self.child and self.child.is_running and time.monotonic() < deadline:
                with suppress(EnricherError):
                    cluster.request("GET", "/_cluster/health", wait_for_status="yellow")
                    return
                time.sleep(0.25)
        said = (self.folder / "output.log").read_text(errors="replace")[-1500:]
        raise UnavailableError(f"OpenSearch did not start. It needs about 1 GB of free memory. It said:\n{said}")

    def _launcher(self) -> tuple[Path, dict[str, str]]:
        return self.folder / "bin" / "opensearch", {
            "OPENSEARCH_JAVA_HOME": str(self._prefix / "lib" / "jvm"),
            "OPENSEARCH_TMPDIR": str(self.folder / "tmp"),
            "OPENSEARCH_JAVA_OPTS": self._java,
        }

    def _unpack(self) -> None:
        """Give the node a home of its own, with the large folders linked and the package left as it is."""
        package = self._prefix / "libexec" / "opensearch"
        for entry in package.iterdir():
            if entry.name in ("bin", "config"):
                shutil.copytree(entry, self.folder / entry.name)
            elif entry.name in ("lib", "modules", "agent"):
                shutil.copytree(entry, self.folder / entry.name, copy_function=os.link)

    def _lay_out(self) -> None:
        self._unpack()
        for name in ("plugins", "logs", "data", "tmp", "snapshots"):
            (self.folder / name).mkdir(exist_ok=True)
        lines = (f"{name}: {json.dumps(value)}\n" for name, value in self.settings.items() if value is not None)
        (self.folder / "config" / self._settings_file).write_text("".join(lines))
        if os.geteuid() == 0:
            # The linked files stay root's: they are the package's own.
            for path in [self.folder, *self.folder.rglob("*")]:
                if path.is_dir() or path.stat().st_nlink == 1:
                    os.chown(path, _NOBODY, _NOBODY)
