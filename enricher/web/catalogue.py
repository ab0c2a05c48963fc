"""The configured jobs, which are all that the server may read."""

import re
import time

from fastapi import HTTPException

from enricher.errors import suggest
from enricher.index.cluster import Cluster, Json
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.collection import Collection, open_collection
from enricher.operations.push import shared_targets
from enricher.settings import Settings
from enricher.web.selection import own_facets

_REMEMBER_SECONDS = 2
_ONE_NAME = re.compile(r'(?![-_+]|\.+$)[^\x00-\x20,*:/\\?"<>|#]+')


def document_in(collection: Collection, id_: str, index: str | None) -> Json:
    if hit := collection.searcher.document(id_, index):
        return hit
    raise HTTPException(404, f"There is no such document in {collection.job.index}. It may have been deleted.")


class Catalogue:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.cluster = Cluster(settings)
        self.store = Store(self.cluster)
        # By the name that was asked for, each with the time until which it holds.
        self._opened: dict[str | None, tuple[float, Collection]] = {}

    def job(self, name: str | None) -> Job:
        """A job by its id or its index. The name may be left out if there is only one."""
        jobs = self.store.jobs()
        named = [job for job in jobs if name in (None, job.id, job.index)]
        if len(named) > 1:
            raise HTTPException(400, f"Name one job with `job`: {', '.join(job.id for job in named)}.")
        if not jobs:
            raise HTTPException(404, "There is no job yet. Start one with `enricher run INDEX --fields ...`.")
        if not named:
            raise HTTPException(404, f"There is no job {name!r}.{suggest(str(name), (job.index for job in jobs))}")
        return named[0]

    def open(self, name: str | None) -> Collection:
        remembered = self._opened.get(name)
        if remembered and time.monotonic() < remembered[0]:
            return remembered[1]
        collection = open_collection(self.store, self.job(name), own_facets(self.settings.serve_filters))
        self._opened[name] = time.monotonic() + _REMEMBER_SECONDS, collection
        return collection

    def require_covered(self, index: str) -> None:
        """The refusal is the same whether or not the index exists, so it tells nothing of the rest of the cluster."""
        for job in self.store.jobs():
            if (index == job.index or _ONE_NAME.fullmatch(index)) and shared_targets(self.cluster, job, index):
                return
        raise HTTPException(404, f"No job covers {index!r}. Start one with `enricher run INDEX --fields ...`.")
