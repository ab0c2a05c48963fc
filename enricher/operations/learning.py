"""Learn a profile from a file or an index, for its job or to keep as a file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from enricher.errors import ConfigurationError, ConflictError, InputError
from enricher.extraction.edition_learning import next_edition, share_changed
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import Sampled, draw_sample
from enricher.index.cluster import Cluster
from enricher.jobs.blobs import change_job, profile_before, profile_of, rules_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.methods import METHOD_PARTS
from enricher.operations.forgetting import forget_rare_terms
from enricher.operations.job_choice import choose_job
from enricher.operations.profiling import with_edition, with_profile
from enricher.operations.sources import named_topics, open_source, sampled
from enricher.operations.teaching import taught_by_corrections
from enricher.operations.upkeep import follows_its_index
from enricher.profile.profile import Profile
from enricher.profile.topics import Topic, TopicList
from enricher.settings import Settings
from enricher.topics.editions.history import Changes

DEFAULT_FILE = Path("enricher.profile")


@dataclass(frozen=True)
class Suppressed:
    """What a profile keeps out of every document's phrases."""

    # Each with the number of the sample's documents that hold it.
    phrases: list[tuple[str, int]]
    passages: list[tuple[str, int]]
    acronyms: list[str]

    @classmethod
    def by(cls, profile: Profile, sample: Sequence[Sampled]) -> "Suppressed":
        shared = (phrase for code in profile.languages for phrase in profile.phrases(code).values())
        passages = Counter(text for one in sample for text in sorted(set(profile.boilerplate.passages_in(one.text))))
        return cls(
            [(phrase.label, phrase.documents) for phrase in shared if phrase.is_generic],
            passages.most_common(),
            [key.upper() for code in profile.languages for key, long in profile.acronyms(code).items() if long is None],
        )


@dataclass(frozen=True)
class Learnt:
    profile: Profile
    suppressed: Suppressed
    # The job that took it, as it was before, or else the file that holds it.
    home: Job | Path
    faults: int
    # Against the job's list, if it had one.
    changes: Changes | None = None
    # About how many of the job's documents get other labels.
    rewritten: int = 0
    # Whether it is an edition that changes only the topics.
    keeps_phrases: bool = False


def learn_from(
    name: str,
    settings: Settings,
    size: int,
    output: Path | None,
    with_vectors: bool,
    afresh: bool = False,
    dry_run: bool = False,
) -> Learnt:
    """A job gets the next edition of its profile, which keeps what is still true, unless `afresh`.

    Topics keep the labels that they have in the job's profile, the settings' one, or the file to be replaced.
    """
    topics = named_topics(settings)
    source = open_source(name, settings, size, asked := topics.tags_field)
    job = source.job if output is None else None
    if job and tuple(source.fields) != job.fields:
        raise ConfigurationError(f"The job reads {','.join(job.fields)}. Leave out --fields, or give --output.")
    home = job or output or DEFAULT_FILE
    if earlier := source.curation()["profile"]:
        topics = topics.following(earlier.topic_list)
        source = open_source(name, settings, size, topics.tags_field) if topics.tags_field != asked else source
    elif isinstance(home, Path) and (replaced := _topics_in(home)):
        topics = replace(topics, earlier=replaced.topics)
    sample = draw_sample(sampled(source, topics.tags_field), size)
    if not sample and not topics.vocabulary:
        having = f" and tags in {topics.tags_field}" if topics.tags_field else ""
        raise InputError(f"{source.name} has no document with text in {', '.join(source.fields)}{having}.")
    profile = learn(sample, source.settings.extraction, with_vectors, METHOD_PARTS, topics)
    if isinstance(home, Path):
        if not dry_run:
            profile.save(home)
        return Learnt(profile, Suppressed.by(profile, sample), home, source.faults)
    store, extraction = Store(Cluster(settings)), source.settings.extraction
    present, fresh = profile_of(store, home), profile
    # New vectors shift every score, and a file's profile may be of other documents, so there is nothing to keep.
    if present and follows_its_index(home) and not afresh and not with_vectors:
        profile = next_edition(present, fresh, sample, extraction)
    is_fresh = profile is fresh
    profile = taught_by_corrections(store, home, profile)
    share = 1.0
    if extraction.names == home.extraction.names:
        share = share_changed(present, profile, sample, extraction, rules_of(store, home))
    if not dry_run:
        _publish(store, home, profile, is_fresh, extraction.names)
    changes, rewritten = _changes(present, profile), round(share * source.count)
    return Learnt(profile, Suppressed.by(profile, sample), home, source.faults, changes, rewritten, not is_fresh)


def _publish(store: Store, job: Job, profile: Profile, is_fresh: bool, names: bool) -> None:
    def take(stored: Job) -> Job:
        named = stored.changed(extraction=stored.extraction.model_copy(update={"names": names}))
        if is_fresh:
            return with_profile(store.cluster, named, profile)
        if profile.id == job.profile:
            return named
        if stored.profile != job.profile and job.scoring != stored.scoring:
            raise ConflictError("The job got another edition meanwhile. Nothing was changed; learn again.")
        return with_edition(named, profile)

    published = change_job(store, job.id, take, profile=profile)
    if published.profile_before not in (job.profile, job.profile_before):
        # A check forgot some terms meanwhile, and we have just brought them back.
        forget_rare_terms(store, published)


def undo_edition(name: str, settings: Settings, dry_run: bool = False) -> Changes | None:
    """Go back to the edition before. A second undo comes forward again."""
    store = Store(Cluster(settings))
    job = choose_job(store, name, settings.given("output_field"))
    present, before = profile_of(store, job), profile_before(store, job)
    if present is None or before is None:
        raise ConfigurationError(f"The job for {job.index} has no earlier edition to go back to.")
    undone, restored = ({topic.stable_id for topic in _topics(profile)} for profile in (present, before))

    def take(stored: Job) -> Job:
        if (stored.profile, stored.profile_before) != (job.profile, job.profile_before):
            raise ConflictError("The job got another edition meanwhile. Nothing was changed.")
        return with_edition(stored, before).changed(
            profile_declined=sorted({*job.profile_declined, *undone} - restored)
        )

    if not dry_run:
        change_job(store, job.id, take)
    return _changes(present, before)


def _changes(old: Profile | None, new: Profile) -> Changes | None:
    return Changes.between(_topics(old), _topics(new)) if old and old.topic_list else None


def _topics(profile: Profile) -> list[Topic]:
    return profile.topic_list.topics if profile.topic_list else []


def topics_of(name: str, settings: Settings) -> TopicList:
    """The list in a profile's file, or in the profile of the job on an index."""
    if "/" in name or Path(name).is_file() or name.endswith(".profile"):
        profile: Profile | None = Profile.load(name)
    else:
        store = Store(Cluster(settings))
        profile = profile_of(store, choose_job(store, name, settings.given("output_field")))
    if profile is None or profile.topic_list is None:
        raise ConfigurationError(f"{name} has no topics yet. `enricher learn` finds them.")
    return profile.topic_list


def _topics_in(path: Path) -> TopicList | None:
    try:
        return Profile.load(path).topic_list
    except ConfigurationError:
        return None
