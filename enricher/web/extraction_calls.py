"""What the server calls in its extracting processes. With no job, they use the server's own settings."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from threadpoolctl import threadpool_limits

from enricher.errors import EnricherError
from enricher.extraction.explanation import Explanation, explain
from enricher.extraction.extractor import Extractor
from enricher.extraction.result import Extraction
from enricher.index.cluster import Cluster, Json
from enricher.jobs.blobs import corrections_of
from enricher.jobs.extractors import extractor_with_models
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.settings import Settings

_settings: Settings


def load(settings: Settings, job: Job | None) -> None:
    """The first call in a process. One extraction loads all that is loaded lazily."""
    global _settings
    _settings = settings
    # The call that follows reports what is wrong.
    with suppress(EnricherError):
        _extractor(job).extract("The heat pump is quiet.")
    # Each process has a core to itself.
    threadpool_limits(1)


def extract_texts(job: Job | None, texts: list[str], language: str | None) -> list[Extraction]:
    return list(_extractor(job).extract_many(texts, [language] * len(texts)))


def extract_documents(job: Job, sources: list[Json], is_saved: bool) -> list[tuple[Extraction, Json]]:
    """Each with the fields to index."""
    extractor = _extractor(job if is_saved else None)
    job = job if is_saved else _with_own_profile(job)
    results = job.extract(extractor, sources)
    return [(one, job.our_fields(source, one)) for source, one in zip(sources, results, strict=True)]


def explain_text(job: Job | None, text: str | Sequence[str], language: str | None) -> Explanation:
    return explain(_extractor(job), text, language)


def explain_document(job: Job, hit: Json) -> Explanation:
    store, source = _store(os.getpid()), hit.get("_source", {})
    # The server remembers a job for a moment, in which its corrections may have been replaced.
    correction = job.correction_of(hit, corrections_of(store, store.job(job.id) or job))
    verdicts = correction.verdicts if correction else ()
    return explain(_extractor(job), job.texts(source), job.language_of(source), job.tags_of(source), verdicts)


def with_store(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(_store(os.getpid()), *arguments)


def _extractor(job: Job | None) -> Extractor:
    return extractor_with_models(_store(os.getpid()), job) if job else _own_extractor()


@cache
def _own_extractor() -> Extractor:
    profile = None if _settings.profile in ("auto", "none") else _settings.profile
    return Extractor.from_settings(_settings.extraction, profile=profile, rules=_settings.rules)


@lru_cache(maxsize=16)
def _with_own_profile(job: Job) -> Job:
    profile = _own_extractor().profile
    return job.changed(profile=profile.id if profile else None)


@cache
def _store(process: int) -> Store:
    """One for each process, since a connection must not cross a fork."""
    return Store(Cluster(_settings))
