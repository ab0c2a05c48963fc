"""The check that keeps a job's profile true to its index: it forgets what is deleted, and finds new subjects."""

import time
from collections.abc import Collection
from hashlib import sha256

from pydantic import BaseModel

from enricher.errors import InputError
from enricher.index.feed import by_seq_no, read_checkpoints
from enricher.index.sampling import count_documents, search_all
from enricher.index.targets import resolve
from enricher.jobs.blobs import change_job, rules_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.rules.rules import loose_key

_LEAST_INTERVAL = 600
# Checks take at most this share of one core's time.
_TIME_SHARE = 0.02
# We look for new subjects once the index has gained this share of documents, within these bounds.
_GROWTH, _LEAST_GROWTH, _MOST_GROWTH = 0.05, 30, 5000
_RECENT = 200
# So much larger a share of the recent documents than of all must have no topic, for it to be climbing.
_CLIMB = 0.25


class Proposal(BaseModel):
    """A new subject that waits for an editor."""

    id: str
    label: str
    synonyms: list[str]
    broader: str | None
    # Of the sample.
    documents: int


class Upkeep(BaseModel):
    """What the last check found. It is stored beside the job."""

    # In seconds since the epoch.
    next_check: float = 0
    # It changes with every write to the job's indices, the edition and `new_topics`.
    checked: str = ""
    # How many documents there were when we last looked for new subjects.
    documents: int | None = None
    proposals: list[Proposal] = []


class Uncovered(BaseModel):
    """The shares of the enriched documents that have no topic."""

    recent: float
    overall: float

    @property
    def is_climbing(self) -> bool:
        return self.recent - self.overall > _CLIMB


def read_upkeep(store: Store, job: Job) -> Upkeep:
    return Upkeep(**store.get("upkeep", job.id) or {})


def open_proposals(store: Store, job: Job) -> list[Proposal]:
    """Those that no editor has declined, and no rule has accepted or blocked."""
    proposals = [one for one in read_upkeep(store, job).proposals if one.id not in job.profile_declined]
    if not proposals:
        return []
    rules = rules_of(store, job)
    accepted = {rule.key for rule in rules.topics}
    return [one for one in proposals if loose_key(one.label) not in accepted and not rules.changing(one.label)]


def decline_proposals(store: Store, job: Job, ids: Collection[str]) -> Job:
    """They are not proposed again. Their labels may still be keyphrases."""
    if unknown := set(ids) - {one.id for one in read_upkeep(store, job).proposals}:
        raise InputError(f"No topic with the id {min(unknown)!r} is proposed.")

    def decline(present: Job) -> Job:
        return present.changed(profile_declined=sorted({*present.profile_declined, *ids}))

    return change_job(store, job.id, decline)


def follows_its_index(job: Job) -> bool:
    """Release 0.2 recorded only whether a profile was learnt automatically."""
    return job.profile is not None and (job.profile_is_own or job.profile_is_automatic)


def needs_checks(job: Job) -> bool:
    return follows_its_index(job) or job.corrections is not None


def check_profile(store: Store, job: Job) -> Job:
    """Returns the job as it then is."""
    # Imported here, since `status` needs none of learning.
    from enricher.operations.corrections import forget_deleted_documents

    began, upkeep = time.monotonic(), read_upkeep(store, job)
    writes = _writes(store, job)
    if upkeep.checked != f"{job.profile}/{job.new_topics}/{writes}":
        job = forget_deleted_documents(store, job)
        if follows_its_index(job):
            job = _follow_index(store, job, upkeep)
        upkeep.checked = f"{job.profile}/{job.new_topics}/{writes}"
    upkeep.next_check = time.time() + max(_LEAST_INTERVAL, (time.monotonic() - began) / _TIME_SHARE)
    if store.job(job.id):
        store.put("upkeep", job.id, upkeep.model_dump())
    return job


def _follow_index(store: Store, job: Job, upkeep: Upkeep) -> Job:
    from enricher.operations.forgetting import forget_rare_terms
    from enricher.operations.new_subjects import look_for_subjects

    job = forget_rare_terms(store, job)
    documents = count_documents(store.cluster, job.index)
    known = min(job.profile_documents if upkeep.documents is None else upkeep.documents, documents)
    has_grown = documents - known >= min(max(_GROWTH * known, _LEAST_GROWTH), _MOST_GROWTH)
    uncovered = measure_uncovered(store, job)
    upkeep.documents = known
    if job.new_topics == "off":
        upkeep.proposals = []
    # Proposals are made again, since they too must not outlive their documents.
    elif has_grown or upkeep.proposals or (uncovered and uncovered.is_climbing):
        job, proposals = look_for_subjects(store, job)
        upkeep.documents, upkeep.proposals = documents, proposals
    return job


def measure_uncovered(store: Store, job: Job) -> Uncovered | None:
    """The recent documents are those that were written last. None if there are no topics, or too few documents."""
    if not job.profile_has_topics:
        return None
    has_topics = {"field": f"{job.ours.facets}.topics"}
    enriched = {"term": {job.ours.state: job.state("ok")}}
    body = {
        "size": _RECENT,
        "query": {"bool": {"filter": enriched, "should": {"exists": has_topics | {"_name": "has a topic"}}}},
        "aggs": {"covered": {"filter": {"exists": has_topics}}},
        "sort": by_seq_no("desc"),
        "_source": False,
        "track_total_hits": True,
    }
    reply = search_all(store.cluster, job.index, body)
    hits = reply["hits"]["hits"]
    if len(hits) < _RECENT:
        return None
    return Uncovered(
        recent=sum("matched_queries" not in hit for hit in hits) / len(hits),
        overall=1 - reply["aggregations"]["covered"]["doc_count"] / reply["hits"]["total"]["value"],
    )


def _writes(store: Store, job: Job) -> str:
    targets = [target for target in resolve(store.cluster, job.index) if not target.is_closed]
    checkpoints = read_checkpoints(store.cluster, [target.name for target in targets])
    shards = sorted((one.history, one.highest) for index in checkpoints.values() for one in index.values())
    # What is searchable may trail the writes.
    seen = shards, [target.filter for target in targets], count_documents(store.cluster, job.index)
    return sha256(repr(seen).encode()).hexdigest()[:16]
