"""Extraction for requests. It has processes of its own, so that it uses every core and never holds up a search."""

import logging
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeVar

import anyio
from fastapi import HTTPException

from enricher.errors import ConfigurationError
from enricher.extraction.explanation import Explanation
from enricher.extraction.result import Extraction
from enricher.jobs.job import Job
from enricher.machine import usable_cores
from enricher.methods import EXTRACTOR_VERSION
from enricher.preprocess.fields import values_at
from enricher.servers.python_process import ProcessEndedError
from enricher.web import extraction_calls, limits
from enricher.web.catalogue import Catalogue, document_in
from enricher.web.process_pool import ProcessPool
from enricher.web.schemas import ExplainRequest, Extracted, ExtractedBatch, ExtractRequest, Json

log = logging.getLogger(__name__)
Result = TypeVar("Result")
_ENDED = "An extracting process ended in the middle of a request, perhaps for want of memory. Another takes its place."


class Extractions:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._settings = catalogue.settings
        # Two even on one core, so that a slow text does not hold up all the others.
        self._processes = self._settings.workers or max(usable_cores(), 2)
        self._threads = anyio.CapacityLimiter(self._processes)
        self._pool = ProcessPool()
        self._accepted = 0
        self._unsaved_job = lru_cache(maxsize=16)(self._make_unsaved_job)

    async def extract(self, request: ExtractRequest) -> Extracted | ExtractedBatch:
        results = await self._in_turn(lambda: self._extract(request))
        is_batch = request.texts is not None or request.documents is not None
        return ExtractedBatch(results=results) if is_batch else results[0]

    async def explain_text(self, request: ExplainRequest) -> Explanation:
        def work() -> Explanation:
            job = self._job(request.job)
            return self._call(job, extraction_calls.explain_text, job, request.text, request.language)

        return await self._in_turn(work)

    async def explain_document(self, job_name: str | None, id_: str, index: str | None) -> Explanation:
        def work() -> Explanation:
            collection = self._catalogue.open(job_name)
            job, hit = collection.job, document_in(collection, id_, index)
            if sum(map(len, job.texts(hit.get("_source", {})))) > limits.EXPLAINED_CHARACTERS:
                raise HTTPException(413, f"Only up to {limits.EXPLAINED_CHARACTERS:,} characters can be explained.")
            return self._call(job, extraction_calls.explain_document, job, hit)

        return await self._in_turn(work)

    async def run(self, job_name: str | None, function: Callable[..., Result], *arguments: Any) -> Result:
        """Any operation that extracts. It is given the store and the job as it is now, before the arguments."""

        def work() -> Result:
            job = self._require_this_version(self._catalogue.job(job_name))
            return self._call(job, extraction_calls.with_store, function, job, *arguments)

        return await self._in_turn(work)

    def close(self) -> None:
        self._pool.close()

    async def _in_turn(self, work: Callable[[], Result]) -> Result:
        # Counted here, since the limiter learns of a request only after others of its burst have passed this check.
        if self._accepted >= self._processes + limits.EXTRACTIONS_WAITING:
            detail = f"{limits.EXTRACTIONS_WAITING} extractions are already waiting. Try again shortly."
            raise HTTPException(429, detail, {"Retry-After": "1"})
        self._accepted += 1
        try:
            return await anyio.to_thread.run_sync(work, limiter=self._threads)
        finally:
            self._accepted -= 1

    def _call(self, job: Job | None, function: Callable[..., Result], *arguments: Any) -> Result:
        """A new process shares the models of `job` with the others."""
        try:
            with self._pool.borrow(partial(extraction_calls.load, self._settings, job)) as process:
                return process.call(function, *arguments)
        except ProcessEndedError:
            log.warning("%s", _ENDED)
            raise HTTPException(503, f"{_ENDED} Try again, with less text if this recurs.") from None

    def _extract(self, request: ExtractRequest) -> list[Extracted]:
        saved = self._job(request.job)
        texts = request.texts if request.text is None else [request.text]
        if texts is not None:
            results = self._call(saved, extraction_calls.extract_texts, saved, texts, request.language)
            return [_answer(result) for result in results]
        sources = (request.documents or []) if request.document is None else [request.document]
        job = saved or self._unsaved_job(tuple(request.fields or self._settings.fields or ("title", "text")))
        _require_text_fields(sources, job.fields, is_batch=request.document is None)
        pairs = self._call(saved, extraction_calls.extract_documents, job, sources, saved is not None)
        return [_answer(result, fields) for result, fields in pairs]

    def _job(self, name: str | None) -> Job | None:
        return self._require_this_version(self._catalogue.open(name).job) if name else None

    def _require_this_version(self, job: Job) -> Job:
        if job.extractor_version != EXTRACTOR_VERSION:
            raise HTTPException(409, f"The job {job.id} runs another version of yrank-enricher than this server.")
        return job

    def _make_unsaved_job(self, fields: tuple[str, ...]) -> Job:
        """For an index that can have no job, since `enricher run` refuses it."""
        try:
            return Job.from_settings("", self._settings.model_copy(update={"fields": fields}))
        except ConfigurationError as error:
            raise HTTPException(400, str(error)) from None


def _require_text_fields(sources: list[Json], fields: tuple[str, ...], is_batch: bool) -> None:
    for place, source in enumerate(sources):
        if not any(list(values_at(source, field)) for field in fields):
            where = f"documents.{place}" if is_batch else "document"
            remedy = "A job has its own; with no job, name yours in `fields`."
            raise HTTPException(422, f"{where}: it has none of the text fields ({', '.join(fields)}). {remedy}")


def _answer(result: Extraction, fields_to_index: Json | None = None) -> Extracted:
    return Extracted(
        keyphrases=result.keyphrases,
        scores=result.scores,
        facets=result.facets,
        language=result.language,
        status=result.status,
        reason=result.reason,
        fields_to_index=fields_to_index,
    )
