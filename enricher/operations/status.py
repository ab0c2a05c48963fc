"""How far each job has got, and whether all is well."""

from collections.abc import Iterator
from contextlib import closing

from pydantic import BaseModel

from enricher.errors import EnricherError
from enricher.index.cluster import Cluster, Json
from enricher.index.feed import read_checkpoints, scan_index
from enricher.index.sampling import search_all
from enricher.index.targets import Target, resolve
from enricher.jobs.job import Job
from enricher.jobs.neighbours import owned_by_others
from enricher.jobs.reports import Problem, read_report, with_redis_of
from enricher.jobs.store import Store
from enricher.nlp.languages import LANGUAGES
from enricher.operations.profiling import why_relearn
from enricher.operations.upkeep import measure_uncovered, open_proposals
from enricher.preprocess.fields import read_texts
from enricher.queue.broker import Broker
from enricher.queue.messages import WorkerInfo
from enricher.settings import Settings
from enricher.watcher.progress import has_rules_to_apply


class Coverage(BaseModel):
    documents: int = 0
    enriched: int = 0
    skipped: int = 0
    # Of the enriched, those that were read with no tagger, and will be read again once it is installed.
    waiting_for_language: dict[str, int] = {}
    failed: int = 0


class JobStatus(Coverage):
    index: str
    fields: list[str]
    output_field: str
    method: str
    # The share of documents that are enriched or skipped under the present settings.
    coverage: float
    backlog: int
    lag_seconds: float | None
    documents_per_second: float
    seconds_to_finish: float | None
    paused: str | None
    max_rate: float | None
    watcher_alive: bool
    workers: list[WorkerInfo]
    queued_batches: int | None
    problems: list[Problem]
    profile: str | None
    # Why a new profile would give better facets, if it would.
    relearn: str | None
    # Of the 200 enriched documents that were written last, the share that has no topic.
    recent_without_topic: float | None = None
    # The labels of new subjects that wait for an editor.
    proposed_topics: list[str] = []
    # Why a monitor should raise an alarm; empty if all is well.
    alerts: list[str] = []
    # What the workers have done since Redis started.
    worker_totals: dict[str, float] = {}


def measure_coverage(store: Store, job: Job) -> Coverage:
    def count(states: Json) -> dict[str, int]:
        body = {"size": 0, "query": own, "aggs": {"states": {"filters": {"filters": states}}}}
        reply = search_all(store.cluster, job.index, body)
        buckets = reply.get("aggregations", {}).get("states", {}).get("buckets", {})
        return {name: buckets.get(name, {}).get("doc_count", 0) for name in states}

    field, own = job.ours.state, {"bool": {"must_not": owned_by_others(store, job)}}
    counts = count(
        {"all": {"match_all": {}}, "waiting": {"prefix": {field: job.waiting_state("")}}}
        | {outcome: {"term": {field: job.state(outcome)}} for outcome in ("ok", "skipped")}
    )
    by_language = {code: {"term": {field: job.waiting_state(code)}} for code in LANGUAGES}
    return Coverage(
        documents=counts["all"],
        enriched=counts["ok"] + counts["waiting"],
        skipped=counts["skipped"],
        waiting_for_language={code: n for code, n in count(by_language).items() if n} if counts["waiting"] else {},
        failed=store.count("failure", job.id),
    )


def job_status(store: Store, job: Job, settings: Settings) -> JobStatus:
    counts = measure_coverage(store, job)
    report, controls = read_report(store, job.id), store.get("controls", job.id) or {}
    live = report if report and report.is_alive else None
    done = counts.enriched + counts.skipped
    missing = max(counts.documents - done - counts.failed, 0)
    progress = [] if live else _stored_progress(store, job)
    backlog = max(missing, live.in_flight) if live else missing + _changed_unseen(store, job, progress)
    rate = live.rate if live else 0
    status = JobStatus(
        **dict(counts),
        index=job.index,
        fields=list(job.fields),
        output_field=job.output_field,
        method=job.extraction.method,
        coverage=done / counts.documents if counts.documents else 1,
        backlog=backlog,
        lag_seconds=round(live.lag, 1) if live else None,
        documents_per_second=round(rate, 1),
        seconds_to_finish=round(backlog / rate) if rate else None if backlog else 0,
        paused=controls.get("paused"),
        max_rate=controls.get("max_rate"),
        watcher_alive=live is not None,
        profile=job.profile,
        relearn=why_relearn(job, counts.documents),
        workers=[],
        queued_batches=None,
        problems=report.problems if report else [],
    )
    uncovered = measure_uncovered(store, job)
    status.recent_without_topic = uncovered.recent if uncovered else None
    status.proposed_topics = [proposal.label for proposal in open_proposals(store, job)]
    _ask_redis(status, with_redis_of(store, job, settings))
    has_workers = any(worker.extractor_version == job.extractor_version for worker in status.workers)
    faults = {
        "documents are waiting, and no watcher is running": backlog and not live,
        "an edit of the rules or topics is waiting, and no watcher is running": any(
            has_rules_to_apply(job, record) for record in progress
        ),
        "the lag keeps growing; add workers, or lift the throttle": live and live.is_lag_growing,
        "no worker of this job's version is running": live and not (has_workers or live.workers),
        f"{counts.failed:,} failed: see `enricher failures`": counts.failed,
    }
    if uncovered and uncovered.is_climbing:
        status.alerts.append(
            f"{uncovered.recent:.0%} of the recent documents have no topic, against {uncovered.overall:.0%} of all; "
            f"`enricher learn {job.index} --dry-run` shows what the list lacks"
        )
    status.alerts += [alert for alert, is_raised in faults.items() if is_raised]
    status.alerts += [
        f"{part} matches no index; `enricher forget {job.index}` ends the job" for part in _gone(store.cluster, job)
    ]
    status.alerts += [f"{problem.index}: {problem.message}" for problem in status.problems if problem.is_blocking]
    return status


def skipped_documents(store: Store, job: Job) -> Iterator[Json]:
    """Each document that was skipped under the present settings, with the reason."""
    fields = {name: f"{job.meta_field}.{name}" for name in ("reason", "language")}
    for target in (target for target in resolve(store.cluster, job.index) if not target.is_closed):
        filters = [{"term": {job.ours.state: job.state("skipped")}}, *filter(None, [target.filter])]
        for hit in (
            hit for page in scan_index(store.cluster, target.name, [*fields.values()], filters) for hit in page.hits
        ):
            address = {"index": target.name, "id": hit["_id"], "routing": hit.get("_routing")}
            yield address | {name: " ".join(read_texts(hit["_source"], [path])) for name, path in fields.items()}


def _gone(cluster: Cluster, job: Job) -> list[str]:
    """The job's name if it matches nothing, or else those of its parts that name one index which is gone."""
    if not resolve(cluster, job.index):
        return [job.index]
    names = [part for part in job.index.split(",") if "*" not in part and not part.startswith("-")]
    return [name for name in names if name != job.index and not resolve(cluster, name)]


def _stored_progress(store: Store, job: Job) -> list[Json]:
    store.make_searchable()
    return list(store.all("progress", job.id))


def _ask_redis(status: JobStatus, settings: Settings) -> None:
    if settings.redis_url is None:
        return
    try:
        with closing(Broker(settings)) as broker:
            status.workers, status.queued_batches = broker.workers(), broker.queue_length()
            status.worker_totals = broker.totals()
    except EnricherError as error:
        status.alerts.append(str(error))


def _changed_unseen(store: Store, job: Job, records: list[Json]) -> int:
    """With no watcher running: the enriched documents that were written to since it last looked."""
    targets = {target.name: target for target in resolve(store.cluster, job.index) if not target.is_closed}
    checkpoints = read_checkpoints(store.cluster, targets)
    return sum(
        _count_beyond(store.cluster, job, targets[progress["index"]], shard, position["head"])
        for progress in records
        for shard, position in progress["shards"].items()
        if (now := checkpoints.get(progress["index"], {}).get(int(shard))) and now.safe > position["head"]
    )


def _count_beyond(cluster: Cluster, job: Job, target: Target, shard: str, head: int) -> int:
    filters = [{"range": {"_seq_no": {"gt": head}}}, {"prefix": {job.ours.state: job.settings_hash}}, target.filter]
    body = {"size": 0, "track_total_hits": True, "query": {"bool": {"filter": list(filter(None, filters))}}}
    return cluster.search(target.name, body, preference=f"_shards:{shard}")["hits"]["total"]["value"]
