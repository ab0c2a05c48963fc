"""The other jobs that write the same field to the same index, as through tenants' aliases or after an alias moved."""

from enricher.index.cluster import Json
from enricher.index.targets import resolve
from enricher.jobs.job import Job
from enricher.jobs.store import Store


def neighbours_of(store: Store, job: Job) -> dict[str, dict[str, Json | None]]:
    """By index, the other jobs that cover it, running or not: each one's id, with its filter if it has one."""
    neighbours: dict[str, dict[str, Json | None]] = {}
    for other in store.jobs():
        if other.id != job.id and other.output_field == job.output_field:
            for target in resolve(store.cluster, other.index):
                neighbours.setdefault(target.name, {})[other.id] = target.filter
    return neighbours


def unclaimed(neighbours: dict[str, Json | None]) -> Json:
    """A query for an index's documents that none of these jobs covers."""
    return {"bool": {"must_not": [limit or {"match_all": {}} for limit in neighbours.values()]}}
