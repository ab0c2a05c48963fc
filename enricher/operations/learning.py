"""Learn a profile from a file or an index, for its job or to keep as a file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from enricher.errors import ConfigurationError, InputError
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import Sampled, draw_sample
from enricher.index.cluster import Cluster
from enricher.jobs.blobs import change_job, profile_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.methods import METHOD_PARTS
from enricher.operations.job_choice import choose_job
from enricher.operations.profiling import with_profile
from enricher.operations.sources import named_topics, open_source, sampled
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicList
from enricher.settings import Settings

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


def learn_from(name: str, settings: Settings, size: int, output: Path | None, with_vectors: bool) -> Learnt:
    """Topics keep the labels that they have in the job's profile, the settings' one, or the file to be replaced."""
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
        profile.save(home)
    else:
        store, extraction = Store(Cluster(settings)), {"names": source.settings.names}

        def take(present: Job) -> Job:
            named = present.changed(extraction=present.extraction.model_copy(update=extraction))
            return with_profile(store.cluster, named, profile)

        change_job(store, home.id, take, profile=profile)
    return Learnt(profile, Suppressed.by(profile, sample), home, source.faults)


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
