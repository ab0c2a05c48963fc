"""Routes that extract phrases, or have the workers do so."""

import threading

from fastapi import APIRouter, HTTPException

from enricher import models
from enricher.extraction.explanation import Explanation
from enricher.nlp.languages import LANGUAGES
from enricher.operations import push
from enricher.web import limits
from enricher.web.dependencies import DocumentId, DocumentIndex, Extracting, JobName, Jobs
from enricher.web.schemas import (
    EnqueueRequest,
    ExplainRequest,
    Extracted,
    ExtractedBatch,
    ExtractRequest,
    LanguageSummary,
    Queued,
)

router = APIRouter(tags=["Enrich"])
# Each holds one of the threads that searches need too.
_waiting = threading.Semaphore(limits.WAITING_AT_ONCE)


@router.post("/extract", summary="Extract keyphrases")
async def extract(request: ExtractRequest, extractions: Extracting) -> Extracted | ExtractedBatch:
    """Give one of `text`, `texts`, `document` and `documents`. Nothing is stored. A batch gets `results`."""
    return await extractions.extract(request)


@router.post("/enqueue", summary="Queue documents", status_code=202, response_model_exclude_unset=True)
def enqueue(request: EnqueueRequest, jobs: Jobs) -> Queued:
    """Hand documents that you have just written to the workers, without waiting for the watcher to see them."""
    jobs.require_covered(request.index)
    if request.wait is None:
        return Queued(queued=push.enqueue(request.index, request.ids, request.routing, jobs.settings))
    if not _waiting.acquire(blocking=False):
        raise HTTPException(429, f"{limits.WAITING_AT_ONCE} requests are already waiting.", {"Retry-After": "1"})
    try:
        pushed = push.Pushed(request.index, request.ids, request.routing, jobs.settings, wants_outcomes=True)
        return Queued(queued=pushed.count, outcomes=pushed.outcomes(request.wait))
    finally:
        _waiting.release()


@router.post("/explain", summary="Explain a text's keyphrases")
async def explain_text(request: ExplainRequest, extractions: Extracting) -> Explanation:
    """Each score's parts, and the semantic graph. Nothing is stored."""
    return await extractions.explain_text(request)


@router.get("/explain", summary="Explain a document's keyphrases")
async def explain_document(
    extractions: Extracting, id_: DocumentId, job: JobName = None, index: DocumentIndex = None
) -> Explanation:
    """The same for an indexed document, under its job's present settings."""
    return await extractions.explain_document(job, id_, index)


@router.get("/languages", summary="List the languages")
def languages() -> list[LanguageSummary]:
    """Those that have a model. `enricher models install CODE` installs one."""
    return [
        LanguageSummary(code=code, name=one.name, is_installed=models.is_usable(code))
        for code, one in LANGUAGES.items()
    ]
