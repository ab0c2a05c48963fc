"""Extraction for requests. It has threads of its own, so that slow texts cannot use up those that serve searches."""

import threading
from collections.abc import Callable
from typing import TypeVar

import anyio
from fastapi import HTTPException

from enricher.errors import ConfigurationError
from enricher.extraction.explanation import Explanation, explain
from enricher.extraction.extractor import Extractor
from enricher.extraction.result import Extraction
from enricher.jobs.extractors import extractor_with_models
from enricher.jobs.job import Job
from enricher.methods import EXTRACTOR_VERSION
from enricher.preprocess.fields import values_at
from enricher.web import limits
from enricher.web.catalogue import Catalogue, document_in
from enricher.web.schemas import ExplainRequest, Extracted, ExtractedBatch, ExtractRequest, Json

Result = TypeVar("Result")


class Extractions:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._settings = catalogue.settings
        self._threads = anyio.CapacityLimiter(limits.EXTRACTIONS_AT_ONCE)
        self._accepted = 0
        self._loading = threading.Lock()
        self._without_job: Extractor | None = None

    async def extract(self, request: ExtractRequest) -> Extracted | ExtractedBatch:
        results = await self._in_turn(lambda: self._extract(request))
        is_batch = request.texts is not None or request.documents is not None
        return ExtractedBatch(results=results) if is_batch else results[0]

    async def explain_text(self, request: ExplainRequest) -> Explanation:
        return await self._in_turn(
            lambda: explain(self._extractor(self._job(request.job)), request.text, request.language)
        )

    async def explain_document(self, job_name: str | None, id_: str, index: str | None) -> Explanation:
        def work() -> Explanation:
            collection = self._catalogue.open(job_name)
            job, source = collection.job, document_in(collection, id_, index).get("_source", {})
            if sum(map(len, job.texts(source))) > limits.EXPLAINED_CHARACTERS:
                raise HTTPException(413, f"Only up to {limits.EXPLAINED_CHARACTERS:,} characters can be explained.")
            return explain(self._extractor(job), job.texts(source), job.language_of(source))

        return await self._in_turn(work)

    async def _in_turn(self, work: Callable[[], Result]) -> Result:
        # Counted here, since the limiter learns of a request only after others of its burst have passed this check.
        if self._accepted >= limits.EXTRACTIONS_AT_ONCE + limits.EXTRACTIONS_WAITING:
            detail = f"{limits.EXTRACTIONS_WAITING} extractions are already waiting. Try again shortly."
            raise HTTPException(429, detail, {"Retry-After": "1"})
        self._accepted += 1
        try:
            return await anyio.to_thread.run_sync(work, limiter=self._threads)
        finally:
            self._accepted -= 1

    def _extract(self, request: ExtractRequest) -> list[Extracted]:
        job = self._job(request.job)
        extractor = self._extractor(job)
        texts = request.texts if request.text is None else [request.text]
        if texts is not None:
            return [_answer(result) for result in extractor.extract_many(texts, [request.language] * len(texts))]
        sources = (request.documents or []) if request.document is None else [request.document]
        job = job or self._unsaved_job(request.fields, extractor)
        _require_text_fields(sources, job.fields, is_batch=request.document is None)
        results = job.extract(extractor, sources)
        return [_answer(one, job.our_fields(source, one)) for source, one in zip(sources, results, strict=True)]

    def _job(self, name: str | None) -> Job | None:
        job = self._catalogue.open(name).job if name else None
        if job and job.extractor_version != EXTRACTOR_VERSION:
            raise HTTPException(409, f"The job {job.id} runs another version of yrank-enricher than this server.")
        return job

    def _unsaved_job(self, fields: list[str] | None, extractor: Extractor) -> Job:
        """For an index that can have no job, since `enricher run` refuses it."""
        chosen = tuple(fields or self._settings.fields or ("title", "text"))
        try:
            job = Job.from_settings("", self._settings.model_copy(update={"fields": chosen}))
        except ConfigurationError as error:
            raise HTTPException(400, str(error)) from None
        return job.changed(profile=extractor.profile.id if extractor.profile else None)

    def _extractor(self, job: Job | None) -> Extractor:
        settings = self._settings
        with self._loading:
            if job:
                return extractor_with_models(self._catalogue.store, job)
            if self._without_job is None:
                profile = None if settings.profile in ("auto", "none") else settings.profile
                self._without_job = Extractor.from_settings(settings.extraction, profile=profile, rules=settings.rules)
            return self._without_job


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
