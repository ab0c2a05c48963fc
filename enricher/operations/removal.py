"""End a job: leaving its documents alone, or taking our fields away by the same careful writes that added them."""

import logging
import time
from collections import Counter
from contextlib import suppress

from enricher.errors import ConfigurationError, EnricherError
from enricher.index.cluster import DeniedError, RejectedError
from enricher.index.description import Description, describe
from enricher.index.documents import fetch, reference_of
from enricher.index.feed import refresh, scan_index
from enricher.index.guards import remove_guards
from enricher.index.hazards import Hazard, is_adopted, is_ours
from enricher.index.preflight import prepare, release_field
from enricher.index.routes import Change
from enricher.index.targets import Target, require_targets, resolve
from enricher.index.tasks import query_at_work_on
from enricher.index.versions import remove_pipeline
from enricher.index.writeback import Destination, write
from enricher.jobs.admission import Admission
from enricher.jobs.blobs import corrections_of
from enricher.jobs.job import Job
from enricher.jobs.neighbours import neighbours_of, unclaimed
from enricher.jobs.reports import LEASE_SECONDS, read_report
from enricher.jobs.store import Store
from enricher.operations.job_choice import NoSuchJobError, choose_job
from enricher.settings import Settings

log = logging.getLogger(__name__)
# A document that its writer changes during one pass is found again in the next.
_MOST_PASSES = 8


def forget(store: Store, job: Job) -> list[str]:
    """End a job, and drop its aliases and state. Return what had to be left, each with the reason."""
    _end_job(store, job)
    leftovers = _leave_indices(store, job)
    _drop_state(store, job)
    return leftovers


def has_own_corrections(store: Store, job: Job, others: list[Job]) -> bool:
    """Whether it has corrected a document that none of the others has."""
    own = {one.id for one in corrections_of(store, job).documents if one.id and one.verdicts}
    for other in others:
        own -= {one.id for one in corrections_of(store, other).documents}
    return bool(own)


class Removal:
    """Constructing it only looks; `run` removes."""

    def __init__(self, store: Store, index: str, settings: Settings) -> None:
        self._store = store
        self._cluster = store.cluster
        try:
            job, is_stored = choose_job(store, index, settings.given("output_field")), True
        except NoSuchJobError:
            # What an interrupted removal or a forgotten job left can still be taken away.
            job, is_stored = Job(index=index, fields=(), output_field=settings.output_field), False
        self.job = job.changed(writer_versions=settings.given("writer_versions") or job.writer_versions)
        targets = resolve(self._cluster, job.index) if is_stored else require_targets(self._cluster, index)
        field = job.output_field
        described = ((target, describe(self._cluster, target.name)) for target in targets)
        self.indices = [pair for pair in described if is_ours(pair[1], field) or is_adopted(pair[1], field)]
        if not is_stored and not self.indices:
            raise ConfigurationError(
                f"{index} has no job and no {field!r} field of ours, so there is nothing to remove."
            )
        self._neighbours = neighbours_of(store, job)
        self._require_no_other_owner()
        self._admission = Admission(store, self.job)
        self.cleaned = 0
        self.leftovers: list[str] = []

    def describe_scope(self) -> str:
        names = [target.name for target, _ in self.indices] or [self.job.index]
        return ", ".join(names[:5]) + (f" and {len(names) - 5} more indices" if len(names) > 5 else "")

    def run(self) -> None:
        _end_job(self._store, self.job)
        # The trial of the cluster needs it.
        self._store.create()
        for target, index in self.indices:
            try:
                self._clean(target, index)
            except EnricherError as error:
                self.leftovers.append(f"{target.name}: {str(error).rstrip('.')}")
        not_left = _leave_indices(self._store, self.job)
        self.leftovers = self.leftovers or not_left
        _drop_state(self._store, self.job)

    def _require_no_other_owner(self) -> None:
        for target, _ in self.indices:
            for other, limit in self._neighbours.get(target.name, {}).items():
                if limit in (None, target.filter):
                    raise ConfigurationError(
                        f"The job {other} keeps the same fields in {target.name}, and would lose them. "
                        f"`enricher forget {self.job.index}` ends only this job; to take the fields away, forget "
                        "that one first."
                    )

    def _clean(self, target: Target, index: Description) -> None:
        cluster, field = self._cluster, self.job.output_field
        if target.is_closed or index.settings.write_block:
            raise ConfigurationError("it is closed" if target.is_closed else "it is read-only")
        # Without its alias, a batch still in a worker's hands can write nothing.
        remove_guards(cluster, index.name, field)
        index = describe(cluster, index.name)
        if isinstance(verdict := self._admission.judge(target, index), Hazard):
            raise ConfigurationError(verdict.reason)
        destination = prepare(cluster, target, index, field, verdict, for_removal=True)
        try:
            for attempt in range(_MOST_PASSES):
                outcomes = self._pass(destination)
                self.cleaned += outcomes["written"]
                if outcomes.total() == outcomes["failed"]:
                    break
                time.sleep(2**attempt / 4 if outcomes["later"] or outcomes["unsearchable"] else 0)
            refresh(cluster, target.name)
            if left := outcomes.total() - outcomes["written"]:
                raise ConfigurationError(f"the cluster did not take the update of {left:,} documents")
            if is_ours(index, field) and target.name not in self._neighbours:
                release_field(cluster, index, field)
        finally:
            remove_guards(cluster, target.name, field)

    def _pass(self, destination: Destination) -> Counter[str]:
        """Whatever the job's own filter, since a document may have left it."""
        cluster, name, ours = self._cluster, destination.index, self.job.ours
        outcomes: Counter[str] = Counter()
        refresh(cluster, name)
        for page in scan_index(cluster, name, [ours.mark], [unclaimed(self._neighbours.get(name, {}))]):
            marked = [reference_of(hit) for hit in page.hits if ours.are_marked_in(hit.get("_source", {}))]
            while marked and query_at_work_on(cluster, name):
                time.sleep(0.5)
            for documents in fetch(cluster, name, marked, ours.names, page.high):
                changes = [
                    Change(one, remove=ours.owned_in(one["_source"]))
                    for one in documents
                    if ours.are_marked_in(one["_source"])
                ]
                outcomes.update(outcome.kind for outcome in write(cluster, destination, changes, self.job.read_fields))
        if outcomes:
            log.info("%s: removed our fields from %d documents", name, outcomes["written"])
        return outcomes


def _end_job(store: Store, job: Job) -> None:
    """Delete the job's own record, at which its watcher ends and the workers drop its batches."""
    if store.job(job.id) is None:
        return
    store.delete("job", job.id)
    deadline = time.monotonic() + LEASE_SECONDS
    while (report := read_report(store, job.id)) and report.is_alive and time.monotonic() < deadline:
        time.sleep(0.2)


def _leave_indices(store: Store, job: Job) -> list[str]:
    """Take our aliases off the job's indices, present and former, unless another job uses them."""
    store.make_searchable()
    uuids = {target.name: "" for target in resolve(store.cluster, job.index)}
    uuids |= {progress["index"]: progress["uuid"] for progress in store.all("progress", job.id)}
    leftovers = []
    for name in sorted(uuids.keys() - neighbours_of(store, job).keys()):
        try:
            remove_guards(store.cluster, name, job.output_field, uuids[name])
        except EnricherError as error:
            leftovers.append(f"our alias on {name}: {str(error).rstrip('.')}")
    return leftovers


def _drop_state(store: Store, job: Job) -> None:
    if store.job(job.id):
        raise ConfigurationError("The job was started again meanwhile. Stop its watcher for good, then run this again.")
    store.delete_job(job.id)
    if not store.jobs():
        store.drop()
        # It may never have been made, or made by someone with more rights.
        with suppress(DeniedError, RejectedError):
            remove_pipeline(store.cluster)
