"""Check a job against the cluster, and store it there."""

import logging
import time
from collections.abc import Iterator
from itertools import chain

from enricher.errors import ConfigurationError, UnavailableError
from enricher.index.description import Description, describe
from enricher.index.hazards import Hazard, find_hazard
from enricher.index.preflight import check_fields
from enricher.index.sampling import count_documents
from enricher.index.targets import Target, require_targets
from enricher.jobs.admission import Admission
from enricher.jobs.blobs import change_corrections, corrections_of, profile_of, rules_of, save_job
from enricher.jobs.job import Job, job_id
from enricher.jobs.reports import rivals_of
from enricher.jobs.store import Store
from enricher.methods import EXTRACTOR_VERSION, is_served_by, needed_parts, require_profile
from enricher.operations.curation_files import named_curation
from enricher.operations.profiling import has_outgrown, learn_for, with_profile
from enricher.operations.rule_edits import with_edits_in_page
from enricher.operations.sources import named_topics
from enricher.operations.upkeep import follows_its_index
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicSource
from enricher.settings import Settings
from enricher.topics.corrections import Corrections

log = logging.getLogger(__name__)


def plan_job(store: Store, index: str, settings: Settings, like: Job | None = None) -> Job:
    """The job that these settings describe, checked without writing to its indices.

    With `like`, the settings change those of that job, and not the defaults.
    """
    cluster = store.cluster
    log.info("Connected to %s at %s", "OpenSearch" if cluster.is_opensearch else "Elasticsearch", cluster.url)
    targets = [target for target in require_targets(cluster, index) if not target.is_closed]
    indices = [describe(cluster, target.name) for target in targets]
    if not indices:
        raise ConfigurationError(f"{index} is closed. Open it first.")
    settings = like.completing(settings) if like else settings
    stored = store.job(job_id(index, settings.output_field))
    for other in filter(None, (stored, like)):
        if other.extractor_version > EXTRACTOR_VERSION:
            raise ConfigurationError(f"A newer release has taken over the job for {other.index}. Upgrade this one.")
    job = Job.from_settings(index, _completed(settings, stored, indices))
    if needed_parts(job.extraction.method) and (settings.profile != "auto" or not job.wants_profile):
        require_profile(job.extraction.method, named_curation(settings)["profile"])
    _require_a_way_to_the_topics(settings)
    _require_a_fit_index(store, job, list(zip(targets, indices, strict=True)))
    if any(_joins_default_fields(one, job.output_field) for one in indices):
        log.info(
            "Your queries that name no field will now search %s too, and so can take fewer words. They ignore a field "
            "whose name starts with an underscore, as with --output-field _facets.",
            job.output_field,
        )
    return job


def register(store: Store, job: Job, settings: Settings, like: Job | None = None) -> Job:
    """Store a planned job with its profile and rules, and return it as stored."""
    named, at_the_start = named_curation(settings), store.job(job.id)
    profile, rules = named["profile"], named["rules"]
    rules = with_edits_in_page(at_the_start, rules) if at_the_start and rules else rules
    if like:
        job = _with_profile_of(like, job).changed(profile_before=None)
        profile = profile or (profile_of(store, like) if job.profile else None)
        rules = rules or rules_of(store, like)
    learnt = None if named["profile"] else _learn_if_due(store, job, at_the_start, like, named_topics(settings))
    profile = learnt or profile

    def decide(stored: Job | None) -> Job:
        """Learning takes long, so only here is the stored job as it is now."""
        new = _with_profile_of(stored, job) if stored and not like else job
        if profile and profile.id != new.profile:
            new = with_profile(store.cluster, new, profile, is_automatic=bool(learnt), is_own=bool(learnt))
            # Only a profile that this job has stored can be gone back to.
            new = new if stored and stored.profile == new.profile_before else new.changed(profile_before=None)
        new = new.changed(created=stored.created if stored else time.time())
        if stored:
            new = new.changed(**{name: getattr(stored, name) for name in Job.model_fields if name.startswith("rules")})
            new = new.changed(corrections=stored.corrections)
            if stored.settings_hash != new.settings_hash:
                log.info("The settings or the extractor have changed, so every document will be enriched again")
        if rules and stored and at_the_start and stored.rules != at_the_start.rules:
            log.warning("The job's rules were edited during this start. We keep that edit, and not the rules given.")
        elif rules:
            if stored and stored.rules != rules.version:
                log.info("The rules have changed, so the documents that they affect will be rewritten")
            new = new.with_rules(rules)
        return new

    store.create()
    registered = save_job(store, job.id, decide, profile, rules)
    if like:
        registered = _take_corrections(store, registered, like)
    if settings.max_rate is not None:
        store.change_controls(job.id, max_rate=settings.max_rate or None)
    return registered


def _take_corrections(store: Store, job: Job, like: Job) -> Job:
    """The other's as they are now, since editors go on while we start."""

    def joined(_: Job, own: Corrections) -> Corrections:
        return own.joined_by(corrections_of(store, store.job(like.id) or like))

    return change_corrections(store, job, joined)


def _joins_default_fields(index: Description, field: str) -> bool:
    searched = index.settings.values.get("index.query.default_field", "*")
    return not index.mapped(field) and not field.startswith("_") and "*" in searched


def _with_profile_of(other: Job, job: Job) -> Job:
    """The planned job with the other's profile, if that is of the same fields."""
    if other.fields != job.fields or not job.wants_profile:
        return job
    profile = {name: getattr(other, name) for name in Job.model_fields if name.startswith("profile")}
    return job.changed(**profile, tags_field=job.tags_field or other.tags_field)


def _require_a_way_to_the_topics(settings: Settings) -> None:
    """A vocabulary and tags are learnt into a profile. This also reads the file, so that a bad one changes nothing."""
    topics, profile = named_topics(settings), named_curation(settings)["profile"]
    if topics.is_named and settings.profile != "auto" and not (profile and topics.made(profile.topic_list)):
        raise ConfigurationError(
            "Topics are part of a profile, so --vocabulary and --tags-field do not go with --profile. Leave that out, "
            "or give them to `enricher learn` and use the profile that it makes."
        )


def _learn_if_due(
    store: Store, planned: Job, stored: Job | None, like: Job | None, topics: TopicSource
) -> Profile | None:
    earlier = like or stored
    job = _with_profile_of(earlier, planned) if earlier else planned
    own = profile_of(store, earlier) if earlier and job.profile else None
    has_other_topics = topics.is_named and not topics.made(own.topic_list if own else None)
    # Also when the fields have changed, the user's vocabulary and the topics' labels stay.
    before = own or (profile_of(store, earlier) if earlier and job.wants_profile else None)
    topics = topics.following(before.topic_list if before else None)
    if needed_parts(job.extraction.method):
        return _profile_for_method(store, job, None if has_other_topics else own, topics)
    # A job that is like one with no profile may not have one, or the two would give other phrases.
    is_twin = like is not None and like.settings_hash == job.settings_hash
    is_wanted = not is_twin and (own is None or has_outgrown(job, count_documents(store.cluster, job.index)))
    learnt = learn_for(store.cluster, job, topics) if job.wants_profile and (is_wanted or has_other_topics) else None
    if learnt and own and follows_its_index(job) and topics.vocabulary and not is_wanted:
        # Imported here, since it brings SciPy, for which every start would wait.
        from enricher.topics.editions.vocabulary import with_vocabulary

        return with_vocabulary(own, learnt) or learnt
    return learnt


def _profile_for_method(store: Store, job: Job, own: Profile | None, topics: TopicSource) -> Profile | None:
    """The profile to store for a method that needs one, or None if the job's own will do."""
    method = job.extraction.method
    if is_served_by(method, own):
        return None
    if learnt := learn_for(store.cluster, job, topics):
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


def _require_a_fit_index(store: Store, job: Job, indices: list[tuple[Target, Description]]) -> None:
    """Among several indices, those that we must refuse are reported later, and do not hold up the rest."""
    refusals: dict[str, str] = {}
    harmless = _without_hazards(store, job, indices, refusals)
    if first := next(harmless, None):
        if not check_fields(store.cluster, [index for _, index in indices], job.read_fields):
            log.warning("%s has no documents or fields yet, so the names in --fields cannot be checked", job.index)
        # Last, so that a mere slip leaves nothing behind: the trial needs our state index and our pipeline.
        store.create()
        admission = Admission(store, job)
        for target, index in chain([first], harmless):
            if not isinstance(verdict := admission.first_route(target, index), Hazard):
                return
            refusals[index.name] = verdict.reason
    lines = [f"Refusing to write to {name}: {reason}." for name, reason in refusals.items()]
    raise ConfigurationError("\n".join(lines[:5]))


def _without_hazards(
    store: Store, job: Job, indices: list[tuple[Target, Description]], refusals: dict[str, str]
) -> Iterator[tuple[Target, Description]]:
    """The others go into `refusals`, with their reasons."""
    rivals = rivals_of(store, job, float("inf"))
    for target, index in indices:
        try:
            if rival := rivals.get(index.name):
                advice = "Stop it, or choose another --output-field"
                refusals[index.name] = f"the job {rival} already writes this field. {advice}"
            elif hazard := find_hazard(store.cluster, index, job.output_field):
                refusals[index.name] = hazard.reason
            else:
                yield target, index
        except UnavailableError as error:
            refusals[index.name] = f"it cannot be checked now. {str(error).rstrip('.')}"
