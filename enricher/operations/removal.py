"""Take our fields, aliases and state away again, by the same careful writes that added them."""

import logging
import time
from collections import Counter

from enricher.errors import ConfigurationError, EnricherError
from enricher.index import preflight
from enricher.index.description import Description, describe
from enricher.index.feed import refresh, scan_index
from enricher.index.targets import Target, require_targets, resolve
from enricher.index.writeback import Change, Destination, fetch, reference_of, write
from enricher.jobs.job import Job
from enricher.jobs.reports import LEASE_SECONDS, Report, read_report
from enricher.jobs.store import Store
from enricher.settings import Settings

log = logging.getLogger(__name__)
# A document that its writer changes during one pass is found again in the next.
_MOST_PASSES = 8


class Removal:
    """Constructing it only looks; `run` removes."""

    def __init__(self, store: Store, index: str, settings: Settings) -> None:
        self._store = store
        self._cluster = store.cluster
        jobs = [job for job in store.jobs() if job.index == index]
        if "output_field" in settings.model_fields_set or len(jobs) > 1:
            jobs = [job for job in jobs if job.output_field == settings.output_field]
        # With no job stored, what an interrupted removal left can still be taken away.
        self.job = (
            jobs[0]
            if jobs
            else Job(
                index=index,
                fields=(),
                output_field=settings.output_field,
                allow_external_versions=settings.allow_external_versions,
            )
        )
        targets = resolve(self._cluster, index) if jobs else require_targets(self._cluster, index)
        field = self.job.output_field
        described = ((target, describe(self._cluster, target.name)) for target in targets)
        self.indices = [
            pair for pair in described if preflight.is_ours(pair[1], field) or preflight.is_adopted(pair[1], field)
        ]
        if not jobs and not self.indices:
            raise ConfigurationError(
                f"{index} has no job and no {field!r} field of ours, so there is nothing to remove."
            )
        self._require_no_other_watcher()
        self.cleaned = 0
        self.leftovers: list[str] = []

    def describe_scope(self) -> str:
        names = [target.name for target, _ in self.indices] or [self.job.index]
        return ", ".join(names[:5]) + (f" and {len(names) - 5} more indices" if len(names) > 5 else "")

    def run(self) -> None:
        self._end_job()
        for target, index in self.indices:
            try:
                self._clean(target, index)
            except EnricherError as error:
                self.leftovers.append(f"{target.name}: {str(error).rstrip('.')}")
        if self._store.job(self.job.id):
            raise ConfigurationError("The job was started again meanwhile. Stop its watcher for good, then remove it.")
        self._store.delete_job(self.job.id)
        if not self._store.jobs():
            self._store.drop()

    def _require_no_other_watcher(self) -> None:
        names = {target.name for target, _ in self.indices}
        for report in (Report(**data) for data in self._store.all("watcher")):
            is_other = report.job != self.job.id and report.output_field == self.job.output_field
            if is_other and report.is_alive and names.intersection(report.indices):
                raise ConfigurationError(
                    f"The running job {report.job} would put the fields back. Stop or remove it first."
                )

    def _end_job(self) -> None:
        if self._store.job(self.job.id) is None:
            return
        self._store.delete("job", self.job.id)
        deadline = time.monotonic() + LEASE_SECONDS
        while (report := read_report(self._store, self.job.id)) and report.is_alive and time.monotonic() < deadline:
            time.sleep(0.2)

    def _clean(self, target: Target, index: Description) -> None:
        field = self.job.output_field
        if target.is_closed or index.settings.write_block:
            raise ConfigurationError("it is closed" if target.is_closed else "it is read-only")
        # Without its alias, a batch still in a worker's hands can write nothing.
        preflight.remove_aliases(self._cluster, index, field)
        if hazard := preflight.find_hazard(self._cluster, index, field, self.job.allow_external_versions):
            raise ConfigurationError(hazard)
        destination = preflight.prepare(self._cluster, target, index, field, purpose="removal")
        try:
            for attempt in range(_MOST_PASSES):
                outcomes = self._pass(target, destination)
                self.cleaned += outcomes["written"]
                if outcomes.total() == outcomes["failed"]:
                    break
                time.sleep(2**attempt / 4 if outcomes["later"] else 0)
            refresh(self._cluster, target.name)
            if left := outcomes.total() - outcomes["written"]:
                raise ConfigurationError(f"the cluster did not take the update of {left:,} documents")
            if preflight.is_ours(index, field):
                preflight.mark_field(self._cluster, index, field, {"owner": preflight.OWNER, "released": "true"})
        finally:
            preflight.remove_aliases(self._cluster, describe(self._cluster, target.name), field)

    def _pass(self, target: Target, destination: Destination) -> Counter[str]:
        ours = self.job.ours.names
        outcomes: Counter[str] = Counter()
        refresh(self._cluster, target.name)
        # With the text, only so that pages of large documents are kept short.
        for page in scan_index(
            self._cluster, target.name, [*ours, *self.job.fields], list(filter(None, [target.filter]))
        ):
            references = [reference_of(hit) for hit in page if self.job.meta_field in hit.get("_source", {})]
            documents = fetch(self._cluster, target.name, references) if references else []
            changes = [Change(document, remove=ours) for document in documents]
            outcomes.update(
                outcome.kind for outcome in write(self._cluster, destination, changes, self.job.read_fields)
            )
        if outcomes:
            log.info("%s: removed our fields from %d documents", target.name, outcomes["written"])
        return outcomes
