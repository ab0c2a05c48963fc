"""A job on a filtered alias leaves to older jobs whatever documents their aliases share with it."""

import time
from collections.abc import Iterator

from enricher.index.cluster import Json
from enricher.index.targets import Target
from enricher.jobs.job import Job
from enricher.jobs.neighbours import own_part, owners_of
from enricher.jobs.reports import Problem
from enricher.jobs.store import Store

_REMEMBER_SECONDS = 5


class Sharing:
    def __init__(self, store: Store, job: Job) -> None:
        self._store = store
        self._job = job
        self._targets: list[Target] = []
        self._owners: dict[str, dict[str, Json | None]] = {}
        self._holds_until = 0.0

    def own_parts(self, targets: list[Target]) -> dict[str, Target]:
        if targets != self._targets or time.monotonic() > self._holds_until:
            self._owners = owners_of(self._store, self._job, targets)
            self._targets, self._holds_until = targets, time.monotonic() + _REMEMBER_SECONDS
        return {target.name: own_part(target, self._owners.get(target.name, {})) for target in targets}

    def overlaps(self) -> Iterator[Problem]:
        """Name each job that owns some of the documents in our alias."""
        cluster = self._store.cluster
        for target in (target for target in self._targets if not target.is_closed):
            for owner, limit in self._owners.get(target.name, {}).items():
                body = {"size": 0, "track_total_hits": True, "query": {"bool": {"filter": [target.filter, limit]}}}
                reply = cluster.search(target.name, body, is_partial_enough=True, ignore_unavailable="true")
                if count := reply["hits"]["total"]["value"]:
                    message = f"{count:,} of its documents are also in the older job {owner}, which alone enriches them"
                    yield Problem(index=target.name, message=message, is_blocking=False)
