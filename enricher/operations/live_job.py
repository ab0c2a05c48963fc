"""A job in the cluster, for a Python application: what the HTTP API offers, with no server between."""

import time
from collections.abc import Iterable, Sequence

from enricher.errors import ConflictError
from enricher.extraction.explanation import Explanation, explain
from enricher.extraction.extractor import Extractor, Text
from enricher.index.cluster import Cluster, Json
from enricher.jobs.blobs import rules_of
from enricher.jobs.extractors import extractor_with_models
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.methods import EXTRACTOR_VERSION
from enricher.operations import rule_edits
from enricher.operations.collection import main_languages, synonyms_of
from enricher.operations.corrections import Corrected, correct
from enricher.operations.job_choice import choose_job
from enricher.operations.status import JobStatus, job_status
from enricher.rules.rule_lines import LineEdit, lines_of
from enricher.search.facets import Facets
from enricher.settings import Settings, load_settings

_REMEMBER_SECONDS = 2


class LiveJob:
    """It follows the job, so a change of its settings, profile or rules shows within two seconds."""

    def __init__(
        self, index: str | None = None, output_field: str | None = None, settings: Settings | None = None
    ) -> None:
        """`index` is the name that the job was started under. It may be left out if there is only one job."""
        self._settings = settings or load_settings()
        self._store = Store(Cluster(self._settings))
        self._remembered = choose_job(self._store, index, output_field)
        self._read_at = time.monotonic()
        self.id = self._remembered.id

    def extractor(self) -> Extractor:
        """With the job's settings, profile and rules as they are now. Asking again is cheap."""
        return self._extractor_of(self._job())

    def fields_to_index(self, documents: Iterable[Json]) -> list[Json]:
        """For each document, the fields to add to it, so that the watcher finds it up to date."""
        job, sources = self._job(), list(documents)
        results = job.extract(self._extractor_of(job), sources)
        return [job.our_fields(source, result) for source, result in zip(sources, results, strict=True)]

    def explain(self, text: Text, language: str | None = None) -> Explanation:
        return explain(self.extractor(), text, language)

    def facets(self, own_fields: Sequence[str] = ()) -> Facets:
        """With the job's text fields, languages and topics' synonyms."""
        job = self._job()
        languages = main_languages(self._store, job)
        return Facets(
            job.index,
            job.output_field,
            self._store.cluster,
            fields=job.fields,
            own_fields=own_fields,
            languages=languages,
            synonyms=synonyms_of(self._store, job, languages[0]),
        )

    def status(self) -> JobStatus:
        return job_status(self._store, self._job(afresh=True), self._settings)

    def rules(self) -> list[str]:
        return lines_of(rules_of(self._store, self._job(afresh=True)))

    def preview_rules(self, add: Sequence[str] = (), remove: Sequence[str] = ()) -> int:
        """About how many documents this edit would rewrite."""
        job = self._job(afresh=True)
        present = rules_of(self._store, job)
        edited = LineEdit(list(add), list(remove)).applied_to(present)
        return rule_edits.RuleEdit(self._store, job, present, edited).documents()

    def edit_rules(self, add: Sequence[str] = (), remove: Sequence[str] = ()) -> list[str]:
        """Add and remove lines, keeping those of other editors, and return all the lines."""
        rule_edits.edit_rules(self._store, self._job(afresh=True), LineEdit(list(add), list(remove)).applied_to)
        return self.rules()

    def tag(
        self,
        id_: str,
        add: Sequence[str] = (),
        remove: Sequence[str] = (),
        reset: Sequence[str] = (),
        index: str | None = None,
    ) -> Corrected:
        """Correct one document's topics, as `enricher tag` does, and return all its corrections."""
        return correct(self._store, self._job(afresh=True), id_, add, remove, reset, index)

    def _job(self, afresh: bool = False) -> Job:
        if afresh or time.monotonic() - self._read_at > _REMEMBER_SECONDS:
            if (job := self._store.job(self.id)) is None:
                raise ConflictError(f"The job {self.id} was removed.")
            self._remembered, self._read_at = job, time.monotonic()
        return self._remembered

    def _extractor_of(self, job: Job) -> Extractor:
        if job.extractor_version != EXTRACTOR_VERSION:
            raise ConflictError(f"The job {job.id} runs another release of yrank-enricher than this program.")
        return extractor_with_models(self._store, job)
