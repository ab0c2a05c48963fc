"""Give a job its collection profile, and say when it needs a new one."""

import logging
from collections.abc import Iterator
from datetime import date, timedelta
from typing import TYPE_CHECKING

from enricher.errors import InputError
from enricher.index.cluster import Cluster
from enricher.index.sampling import count_documents, sample
from enricher.jobs.job import Job
from enricher.methods import needed_parts
from enricher.preprocess.fields import read_tags
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicSource
from enricher.servers.python_process import in_own_process

if TYPE_CHECKING:
    from enricher.extraction.sampling import Sampled

log = logging.getLogger(__name__)
LEAST_DOCUMENTS_TO_LEARN = 200
# A twentieth of the index within these bounds, so that learning stays a small part of the backfill.
_SMALLEST_SAMPLE, _LARGEST_SAMPLE = 1000, 20_000
_GROWTH = 3
_STALE_AFTER = timedelta(days=365)


def sample_size(documents: int, topics: TopicSource) -> int:
    """Tags are scarcer evidence than text, so with them the sample is as large as it may be."""
    return min(
        _LARGEST_SAMPLE if topics.tags_field else max(documents // 20, _SMALLEST_SAMPLE), _LARGEST_SAMPLE, documents
    )


def is_worth_learning(documents: int, method: str, topics: TopicSource) -> bool:
    """Whether so many documents get a profile: if they are enough, or the method or the user's topics need one."""
    if topics.vocabulary and not topics.tags_field:
        least = 0
    elif needed_parts(method) or topics.tags_field:
        least = 1
    else:
        least = LEAST_DOCUMENTS_TO_LEARN
    return documents >= least


def learn_for(cluster: Cluster, job: Job, topics: TopicSource | None = None) -> Profile | None:
    """A profile of the job's index, if it is worth learning one."""
    documents, topics = count_documents(cluster, job.index), topics or TopicSource()
    if not is_worth_learning(documents, job.extraction.method, topics):
        return None
    # A watcher runs for months, and needs neither the models nor the sample.
    return in_own_process(_learn, cluster, job, topics, documents)


def _learn(cluster: Cluster, job: Job, topics: TopicSource, documents: int) -> Profile | None:
    from enricher.extraction.profile_learning import learn
    from enricher.extraction.sampling import draw_sample

    size, tags = sample_size(documents, topics), topics.tags_field
    log.info("Learning the collection's phrases and topics from %d of its %d documents", size, documents)
    try:
        drawn = draw_sample(sampled_from(cluster, job, size, tags, having=tags), size)
        return learn(drawn, job.extraction, topics=topics)
    except InputError as error:
        # A small index may yet gain its tags. In a large one, the field is more likely misspelt.
        if tags and documents >= LEAST_DOCUMENTS_TO_LEARN:
            raise
        log.warning("%s", error)
        return None


def sampled_from(
    cluster: Cluster, job: Job, size: int, tags_field: str | None, having: str | None = None, newest: bool = False
) -> Iterator["Sampled"]:
    from enricher.extraction.sampling import Sampled

    for hit in sample(cluster, job.index, [*job.read_fields, *filter(None, [tags_field])], size, having, newest):
        source = hit["_source"]
        yield Sampled(job.texts(source), job.language_of(source), read_tags(source, tags_field))


def with_edition(job: Job, profile: Profile) -> Job:
    """The job with another edition of its profile. Only the documents whose labels that changes are written."""
    if job.profile == profile.id:
        return job
    return job.changed(
        profile=profile.id,
        profile_first=job.profile_first or job.profile,
        profile_before=job.profile,
        profile_before_scoring=job.scoring,
        profile_withdrawn_from=None,
        profile_has_topics=profile.topic_list is not None,
        tags_field=profile.topic_list.tags_field if profile.topic_list else None,
    )


def with_profile(cluster: Cluster, job: Job, profile: Profile, is_automatic: bool = False, is_own: bool = True) -> Job:
    """One that was learnt from the job's own index is an edition. A file's is the same for every job that has it."""
    if not is_own:
        job = job.changed(profile=None, profile_first=None, profile_declined=())
    return with_edition(job, profile).changed(
        profile_is_own=is_own,
        wants_profile=True,
        profile_learnt=date.today(),
        profile_documents=count_documents(cluster, job.index),
        profile_is_automatic=is_automatic,
    )


def has_outgrown(job: Job, documents: int) -> bool:
    """Whether to learn automatically: for want of a profile, or since its index was too small for a full sample."""
    is_provisional = job.profile_is_automatic and job.profile_documents < _SMALLEST_SAMPLE
    is_due = job.profile is None or (is_provisional and documents >= _GROWTH * job.profile_documents)
    return job.wants_profile and documents >= LEAST_DOCUMENTS_TO_LEARN and is_due


def why_relearn(job: Job, documents: int) -> str | None:
    if not job.wants_profile or documents < LEAST_DOCUMENTS_TO_LEARN or job.profile_learnt is None:
        return None
    if not job.profile_has_topics:
        cause = "its profile has no topics"
    elif documents >= _GROWTH * job.profile_documents:
        cause = f"the index has grown from {job.profile_documents:,} documents since its profile was learnt"
    elif date.today() - job.profile_learnt > _STALE_AFTER:
        cause = f"its profile dates from {job.profile_learnt}"
    else:
        return None
    return f"{cause}; `enricher learn {job.index} --afresh` gives better facets, and rewrites most documents"
