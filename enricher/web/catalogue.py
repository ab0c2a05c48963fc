"""The configured jobs, which are all that the server may read."""

import re
import time
from collections import Counter
from dataclasses import dataclass

from fastapi import HTTPException

from enricher.errors import suggest
from enricher.index.cluster import Cluster, Json
from enricher.index.sampling import scope_of
from enricher.jobs.blobs import profile_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.push import shared_targets
from enricher.search.browser import Browser
from enricher.search.layout import Layout
from enricher.search.searcher import Searcher
from enricher.settings import Settings
from enricher.web.selection import own_facets

_REMEMBER_SECONDS = 2
_MAIN_SHARE = 0.05
_ONE_NAME = re.compile(r'(?![-_+]|\.+$)[^\x00-\x20,*:/\\?"<>|#]+')


@dataclass(frozen=True)
class Collection:
    job: Job
    searcher: Searcher
    layout: Layout
    language: str

    @property
    def browser(self) -> Browser:
        return Browser(self.searcher, self.layout)

    def document(self, id_: str, index: str | None) -> Json:
        if hit := self.searcher.document(id_, index):
            return hit
        raise HTTPException(404, f"There is no such document in {self.job.index}. It may have been deleted.")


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
        job = self.job(name)
        source = [*job.read_fields, *job.ours.names]
        searcher = Searcher(self.cluster, job.index, job.output_field, scope_of(self.cluster, job.index), source)
        languages = self._main_languages(job)
        layout = Layout(searcher, job.fields, own_facets(self.settings.serve_filters), languages)
        collection = Collection(job, searcher, layout, languages[0])
        self._opened[name] = time.monotonic() + _REMEMBER_SECONDS, collection
        return collection

    def _main_languages(self, job: Job) -> list[str]:
        if job.extraction.language:
            return [job.extraction.language]
        profile = profile_of(self.store, job)
        counts = Counter(profile.languages if profile else {})
        return [code for code, count in counts.most_common(3) if count > _MAIN_SHARE * counts.total()] or ["en"]

    def require_covered(self, index: str) -> None:
        """The refusal is the same whether or not the index exists, so it tells nothing of the rest of the cluster."""
        for job in self.store.jobs():
            if (index == job.index or _ONE_NAME.fullmatch(index)) and shared_targets(self.cluster, job, index):
                return
        raise HTTPException(404, f"No job covers {index!r}. Start one with `enricher run INDEX --fields ...`.")
