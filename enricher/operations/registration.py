"""Check a job against the cluster, and store it there."""

import logging

from enricher.errors import ConfigurationError, UnavailableError
from enricher.index.description import Description, describe
from enricher.index.preflight import check_fields, find_hazard
from enricher.index.targets import require_targets
from enricher.jobs.blobs import profile_of, rules_of, save_job
from enricher.jobs.job import Job, job_id
from enricher.jobs.reports import rivals_of
from enricher.jobs.store import Store
from enricher.methods import EXTRACTOR_VERSION, is_served_by, needed_parts, require_profile
from enricher.operations.profiling import learn_for, with_profile
from enricher.operations.rule_edits import RuleEdit
from enricher.operations.sources import named_curation
from enricher.profile.profile import Profile
from enricher.settings import Settings

log = logging.getLogger(__name__)
_FIRST_START = (
    "We add %s to each document by a conditional update, which raises its _version. If your writer sets "
    "version_type=external, stop now: its next write could be rejected, and small version numbers cannot be detected."
)


def plan_job(store: Store, index: str, settings: Settings) -> Job:
    """The job that these settings describe, checked without writing anything."""
    cluster = store.cluster
    log.info("Connected to %s at %s", "OpenSearch" if cluster.is_opensearch else "Elasticsearch", cluster.url)
    targets = require_targets(cluster, index)
    indices = [describe(cluster, target.name) for target in targets if not target.is_closed]
    if not indices:
        raise ConfigurationError(f"{index} is closed. Open it first.")
    stored = store.job(job_id(index, settings.output_field))
    if stored and stored.extractor_version > EXTRACTOR_VERSION:
        raise ConfigurationError(f"A newer release has taken over the job for {index}. Upgrade this one.")
    job = Job.from_settings(index, _completed(settings, stored, indices))
    if needed_parts(job.extraction.method) and (settings.profile != "auto" or not job.wants_profile):
        require_profile(job.extraction.method, named_curation(settings)["profile"])
    _require_a_safe_index(store, job, indices)
    if not check_fields(cluster, indices, job.read_fields):
        log.warning("%s has no documents or fields yet, so the names in --fields cannot be checked", index)
    return job


def register(store: Store, job: Job, settings: Settings) -> Job:
    """Store a planned job with its profile and rules, and return it as stored."""
    named = named_curation(settings)
    profile, rules = named["profile"] or _learn_if_due(store, job), named["rules"]

    def decide(stored: Job | None) -> Job:
        """Learning takes long, so only here is the stored job as it is now."""
        new = _continuing(job, stored)
        if profile and profile.id != new.profile:
            new = with_profile(store.cluster, new, profile)
        if stored is None:
            log.warning(_FIRST_START, job.ours)
        elif stored.recipe != new.recipe:
            log.info("The settings or the extractor have changed, so every document will be enriched again")
        if rules is None:
            return new
        edit = RuleEdit(new, rules_of(store, new), rules)
        if stored and (edit.added or edit.removed):
            log.info(
                "The rules have changed: about %d documents will be rewritten", edit.preview(store.cluster).documents
            )
        return edit.edited_job()

    store.create()
    registered = save_job(store, job.id, decide, profile, rules)
    if settings.max_rate is not None:
        store.change_controls(job.id, max_rate=settings.max_rate or None)
    return registered


def _continuing(job: Job, stored: Job | None) -> Job:
    """The planned job with the stored one's rules, and with its profile if that is of the same text."""
    if stored is None:
        return job
    kept = ["rules", "rules_sweep"]
    if stored.fields == job.fields and job.wants_profile:
        kept += ["profile", "profile_learnt", "profile_documents"]
    return job.changed(**{name: getattr(stored, name) for name in kept})


def _learn_if_due(store: Store, planned: Job) -> Profile | None:
    stored = store.job(planned.id)
    job = _continuing(planned, stored)
    if needed_parts(job.extraction.method):
        return _profile_for_method(store, job)
    # Only ahead of a backfill that is due anyway: a restart must not set off one of its own.
    is_due = job.wants_profile and not job.profile and (stored is None or stored.recipe != job.recipe)
    return learn_for(store.cluster, job) if is_due else None


def _profile_for_method(store: Store, job: Job) -> Profile | None:
    """The profile to store for a method that needs one, or None if the job's own will do."""
    method = job.extraction.method
    if is_served_by(method, profile_of(store, job)):
        return None
    if learnt := learn_for(store.cluster, job):
        return learnt
    raise ConfigurationError(
        f"The method {method} needs a profile, and {job.index} has no text to learn one from. Index some documents "
        "first, or run `enricher learn INDEX_OR_FILE --output my.profile` on others and give --profile my.profile."
    )


def _completed(settings: Settings, stored: Job | None, indices: list[Description]) -> Settings:
    """Without `fields`, carry on with the stored job."""
    if settings.fields:
        return settings
    if stored is None:
        texts = {
            path for index in indices for path, kind in index.source_fields().items() if kind.get("type") == "text"
        }
        hint = f" Its text fields are: {', '.join(sorted(texts)[:20])}." if texts else ""
        raise ConfigurationError(f"Name the fields to read, title first, as in --fields title,text.{hint}")
    return stored.completing(settings)


def _require_a_safe_index(store: Store, job: Job, indices: list[Description]) -> None:
    """Among several indices, those that we must refuse are reported later, and do not hold up the rest."""
    rivals = rivals_of(store, job, float("inf"))
    refusals = []
    for index in indices:
        try:
            hazard = find_hazard(store.cluster, index, job.output_field, job.allow_external_versions)
        except UnavailableError as error:
            hazard = f"it cannot be checked now. {str(error).rstrip('.')}"
        if index.name in rivals:
            hazard = (
                f"the job {rivals[index.name]} already writes this field. Stop it, or choose another --output-field"
            )
        if hazard is None:
            return
        refusals.append(f"Refusing to write to {index.name}: {hazard}.")
    raise ConfigurationError("\n".join(refusals[:5]))
