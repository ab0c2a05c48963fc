"""What the rows share: documents that nothing was tuned on, their profiles, and the servers."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import urllib3

from benchmarks.cluster_setup import enricher, opensearch
from benchmarks.data import Row, read_set
from benchmarks.speed.meters import Seconds, run, timed
from enricher.index.cluster import Cluster
from enricher.servers.ports import free_port
from enricher.servers.processes import Child

# The files of each kind of document, and how many are read. Our weights were fitted on the questions alone.
_DOCUMENTS = {
    "abstracts": (["test/inspec.jsonl", "test/kdd.jsonl", "test/www.jsonl"], 1500),
    "articles": (["test/duc2001.jsonl"], 200),
    "questions": (["collections/stackexchange-cooking.jsonl"], 1000),
    "reports": (["taxonomy/fao780.jsonl"], 60),
}
# With fewer, a profile has no topics.
_LEAST_TO_LEARN_FROM = 200
EDIT_TOKEN = "the-token-of-the-benchmark"


class Server(NamedTuple):
    port: int
    pid: int


class Bench(ExitStack):
    def __init__(self, data: Path, scale: float, keep: Path | None, heap: str) -> None:
        super().__init__()
        self.data = data
        self._scale = scale
        self._keep = keep
        self._heap = heap
        self.scratch = Path(self.enter_context(TemporaryDirectory()))
        self.learnt = cache(self._learn)

    def scaled(self, count: int, least: int = 10) -> int:
        return max(round(count * self._scale), least)

    def documents(self, kind: str, least: int = 10) -> list[Row]:
        files, count = _DOCUMENTS[kind]
        return list(chain(*(read_set(self.data / file) for file in files)))[: self.scaled(count, least)]

    def file_of(self, name: str, rows: Sequence[Row]) -> Path:
        file = self.scratch / f"{name}.jsonl"
        file.write_text("".join(json.dumps({"title": row["title"], "text": row["text"]}) + "\n" for row in rows))
        return file

    def profile(self, kind: str) -> Path:
        return self.learnt(kind)[0]

    def _learn(self, kind: str) -> tuple[Path, int, Seconds]:
        """The profile, the number of its documents, and what `enricher learn` took."""
        rows, profile = self.documents(kind, _LEAST_TO_LEARN_FROM), self.scratch / f"{kind}.profile"
        command = enricher("learn", self.file_of(kind, rows), "--output", profile)
        return profile, len(rows), timed(lambda: run(command))

    @cached_property
    def cluster(self) -> Cluster:
        return self.enter_context(opensearch(self._keep, self._heap))


@contextmanager
def serving(**settings: object) -> Iterator[Server]:
    """`enricher serve`, once it answers."""
    port = free_port()
    settings["serve_edit_token"] = EDIT_TOKEN
    variables = [f"ENRICHER_{name.upper()}={value}" for name, value in settings.items()]
    server = Child(["env", *variables, *enricher("serve", "--port", port)], stdout=subprocess.DEVNULL)
    try:
        while server.is_running:
            with suppress(urllib3.exceptions.HTTPError):
                urllib3.request("GET", f"http://127.0.0.1:{port}/docs")
                break
            time.sleep(0.2)
        assert server.is_running, "The server did not start."
        yield Server(port, server.process.pid)
    finally:
        server.stop()
