"""The other jobs that write the same field to the same index, as through tenants' aliases or after an alias moved."""

from dataclasses import replace

from enricher.index.cluster import Json
from enricher.index.targets import Target, resolve
from enricher.jobs.job import Job
from enricher.jobs.store import Store


def neighbours_of(store: Store, job: Job, only_older: bool = False) -> dict[str, dict[str, Json | None]]:
    """By index, the other jobs that cover it, running or not: each one's id, with its filter if it has one."""
    neighbours: dict[str, dict[str, Json | None]] = {}
    for other in store.jobs():
        is_older = (other.created, other.id) < (job.created, job.id)
        if other.id != job.id and other.output_field == job.output_field and (is_older or not only_older):
            for target in resolve(store.cluster, other.index):
                neighbours.setdefault(target.name, {})[other.id] = target.filter
    return neighbours


def may_share_index(one: Json | None, other: Json | None) -> bool:
    """Whether jobs with these filters can each have documents of their own, and so settings of their own."""
    return bool(one and other and one != other)


def owners_of(store: Store, job: Job, targets: list[Target]) -> dict[str, dict[str, Json | None]]:
    """By index, the jobs that own any document which their filtered alias shares with this job's."""
    older = neighbours_of(store, job, only_older=True) if any(target.filter for target in targets) else {}
    owners = {}
    for target in targets:
        others = older.get(target.name, {})
        if sharing := {id_: limit for id_, limit in others.items() if may_share_index(target.filter, limit)}:
            owners[target.name] = sharing
    return owners


def own_part(target: Target, owners: dict[str, Json | None]) -> Target:
    """The target without the documents that these jobs own."""
    return replace(target, filter={"bool": {"filter": [target.filter, unclaimed(owners)]}}) if owners else target


def owned_by_others(store: Store, job: Job) -> list[Json]:
    """Queries for the documents that the job's name covers, and that are not the job's to enrich."""
    owners = owners_of(store, job, resolve(store.cluster, job.index))
    return [
        {"bool": {"filter": [{"term": {"_index": name}}, limit]}}
        for name, limits in owners.items()
        for limit in limits.values()
    ]


def unclaimed(neighbours: dict[str, Json | None]) -> Json:
    """A query for an index's documents that none of these jobs covers."""
    return {"bool": {"must_not": [limit or {"match_all": {}} for limit in neighbours.values()]}}
