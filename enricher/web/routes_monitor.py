"""Routes for operators and their monitors."""

import time
from contextlib import closing
from itertools import islice

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client.exposition import choose_encoder

from enricher.errors import EnricherError
from enricher.jobs.job import Job
from enricher.jobs.reports import read_report
from enricher.operations.status import job_status, skipped_documents
from enricher.queue.broker import Broker
from enricher.web.catalogue import Catalogue
from enricher.web.dependencies import Jobs
from enricher.web.remedies import REMEDY_FOR_SKIP, remedy_for_failure
from enricher.web.schemas import Failure, Health, JobReport, LeftOut
from enricher.web.selection import refuse_unknown_parameters

router = APIRouter(tags=["Monitor"])
_SHOWN_DOCUMENTS = 20


@router.get("/status", summary="Each job's progress", dependencies=[Depends(refuse_unknown_parameters)])
def status(jobs: Jobs) -> list[JobReport]:
    """Coverage, backlog, rate and failures, as `enricher status --json` gives them."""
    return [_report(jobs, job) for job in jobs.store.jobs()]


@router.get("/healthz", summary="Health check", responses={503: {"model": Health}})
def health(jobs: Jobs, response: Response) -> Health:
    """200 when OpenSearch and any configured Redis answer, even with no job or worker. It needs no token."""
    answers = Health(opensearch=_cluster_answers(jobs), redis=_redis_answers(jobs))
    response.status_code = 200 if answers.opensearch and answers.redis is not False else 503
    return answers


@router.get("/metrics", summary="Prometheus metrics", response_class=PlainTextResponse)
def metrics(request: Request) -> Response:
    """The figures of `/status`, and the workers' counters."""
    encode, content_type = choose_encoder(request.headers.get("accept", ""))
    return Response(encode(request.app.state.metrics), headers={"content-type": content_type})


def _report(jobs: Catalogue, job: Job) -> JobReport:
    progress = job_status(jobs.store, job, jobs.settings)
    parked = next(jobs.store.pages("failure", job.id), []) if progress.failed else []
    skipped = islice(skipped_documents(jobs.store, job), min(progress.skipped, _SHOWN_DOCUMENTS))
    watcher = read_report(jobs.store, job.id) if progress.watcher_alive else None
    has_filters = jobs.settings.serve_filters and progress.documents
    return JobReport(
        **dict(progress),
        id=job.id,
        failures=[Failure(**record, remedy=remedy_for_failure(job)) for record in parked[:_SHOWN_DOCUMENTS]],
        skips=[LeftOut(**one, remedy=REMEDY_FOR_SKIP) for one in skipped],
        watcher_seen_seconds=round(max(time.time() - watcher.seen, 0), 1) if watcher else None,
        unusable_filters=list(jobs.open(job.id).layout.unusable.values()) if has_filters else [],
    )


def _cluster_answers(jobs: Jobs) -> bool:
    try:
        return "version" in jobs.cluster.request("GET", "/")
    except EnricherError:
        return False


def _redis_answers(jobs: Jobs) -> bool | None:
    if jobs.settings.redis_url is None:
        return None
    try:
        with closing(Broker(jobs.settings)) as broker:
            broker.ping()
    except EnricherError:
        return False
    return True
