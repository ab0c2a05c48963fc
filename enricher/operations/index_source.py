"""A sample of an index as a source of documents, read as its job would read it. It writes nothing."""

from collections.abc import Iterator
from typing import Any

from enricher.files.records import DEFAULT_FIELDS, Record
from enricher.index.cluster import Cluster
from enricher.index.description import describe
from enricher.index.hazards import Hazard, find_hazard
from enricher.index.our_fields import OurFields
from enricher.index.preflight import check_fields
from enricher.index.sampling import count_documents, sample
from enricher.index.targets import require_targets
from enricher.jobs.admission import Admission
from enricher.jobs.blobs import profile_of, rules_of
from enricher.jobs.job import Job, job_id
from enricher.jobs.store import Store
from enricher.operations.curation_files import named_curation
from enricher.settings import Settings


class IndexSource:
    def __init__(self, index: str, settings: Settings, size: int, having: str | None) -> None:
        self.store = Store(cluster := Cluster(settings))
        self._targets = [target for target in require_targets(cluster, index) if not target.is_closed]
        self._indices = [describe(cluster, target.name) for target in self._targets]
        self.job = self.store.job(job_id(index, settings.output_field))
        self._is_like_the_job = self.job is not None and settings.fields in ((), self.job.fields)
        self.settings = self.job.completing(settings) if self.job and self._is_like_the_job else settings
        mapped = tuple(field for field in DEFAULT_FIELDS if any(one.mapped(field) for one in self._indices))
        self.name = index
        self.fields = self.settings.fields or mapped or DEFAULT_FIELDS
        check_fields(cluster, self._indices, self.fields)
        self.count = count_documents(cluster, index)
        self.faults = 0
        others = [self.settings.language_field, having, having and OurFields(having).mark]
        self._hits = sample(cluster, index, [*self.fields, *filter(None, others)], size, having)

    def __iter__(self) -> Iterator[Record]:
        return (Record(hit["_id"], hit["_source"], number) for number, hit in enumerate(self._hits, 1))

    def curation(self) -> dict[str, Any]:
        curation = named_curation(self.settings)
        if self.job and self._is_like_the_job:
            curation["rules"] = curation["rules"] or rules_of(self.store, self.job)
            curation["profile"] = (
                profile_of(self.store, self.job) if self.settings.profile == "auto" else curation["profile"]
            )
        return curation

    def warnings(self) -> list[str]:
        field = self.settings.output_field
        job = Job(
            index=self.name, fields=self.fields, output_field=field, writer_versions=self.settings.writer_versions
        )
        warnings = []
        for target, index in zip(self._targets, self._indices, strict=True):
            verdict = find_hazard(self.store.cluster, index, field, may_refresh=False)
            if isinstance(hazard := verdict or Admission(self.store, job).route(target, index, may_try=False), Hazard):
                warnings.append(f"We would refuse to write to {index.name}: {hazard.reason}.")
        return warnings
