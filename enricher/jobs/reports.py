"""A watcher's report in the cluster. It is what `status` shows, and the lease that keeps a second watcher on standby.

Nothing's safety rests on the lease: two active watchers only do some work twice.
"""

import os
import socket
import time
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, SecretStr

from enricher.index.targets import resolve
from enricher.jobs.job import Job
from enricher.jobs.neighbours import may_share_index, neighbours_of
from enricher.jobs.store import Store
from enricher.settings import Settings

LEASE_SECONDS = 20


class Problem(BaseModel):
    index: str
    message: str
    # Whether documents go without keyphrases because of it.
    is_blocking: bool


class Report(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)

    watcher: str
    job: str
    host: str
    pid: int
    # These two are seconds since the epoch.
    started: float
    seen: float = 0
    output_field: str = ""
    settings_and_rules: str = Field(default="", alias="recipe")
    indices: list[str] = []
    # The socket of the private Redis that `enricher run` started, for other commands on its machine.
    private_redis: str | None = None
    rate: float = 0
    lag: float = 0
    is_lag_growing: bool = False
    # The pause that it obeys, which is how `pause --all` knows that no more batches are sent.
    paused: str | None = None
    in_flight: int = 0
    workers: int = 0
    problems: list[Problem] = []

    @property
    def is_alive(self) -> bool:
        return time.time() - self.seen < LEASE_SECONDS and not self._is_known_dead()

    def _is_known_dead(self) -> bool:
        if self.host != this_host():
            return False
        try:
            os.kill(self.pid, 0)
        except ProcessLookupError:
            return True
        except PermissionError:
            pass
        return False


def this_host() -> str:
    """With the process namespace, since containers can share a host name without seeing each other's processes."""
    namespace = Path("/proc/self/ns/pid")
    return socket.gethostname() + (f"/{namespace.stat().st_ino}" if namespace.exists() else "")


def read_report(store: Store, job: str) -> Report | None:
    data = store.get("watcher", job)
    return Report(**data) if data else None


def rivals_of(store: Store, job: Job, started: float) -> dict[str, str]:
    """The indices where an older running job writes the same field with other settings, each with that job's id.

    A job on another filtered alias is no rival, since each document then has one owner.
    """
    reports = [
        report
        for report in (Report(**data) for data in store.all("watcher"))
        if report.job != job.id
        and report.output_field == job.output_field
        and report.settings_and_rules != job.settings_and_rules
        if report.started < started and report.is_alive
    ]
    own = {target.name: target.filter for target in resolve(store.cluster, job.index)} if reports else {}
    contested = [(index, report.job) for report in reports for index in report.indices if index in own]
    neighbours = neighbours_of(store, job) if any(own[index] for index, _ in contested) else {}
    return {
        index: other
        for index, other in contested
        if not may_share_index(own[index], neighbours.get(index, {}).get(other))
    }


def with_redis_of(store: Store, job: Job, settings: Settings) -> Settings:
    """Settings that name the private Redis of the job's `enricher run`, if that runs on this machine."""
    report = read_report(store, job.id)
    if report and report.private_redis and report.is_alive and os.access(report.private_redis, os.W_OK):
        return settings.model_copy(update={"redis_url": SecretStr(f"unix://{report.private_redis}")})
    return settings
