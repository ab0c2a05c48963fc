"""Give a job its collection profile, and say when it needs a new one."""

import logging
from datetime import date, timedelta

from enricher.errors import InputError
from enricher.index.cluster import Cluster
from enricher.index.sampling import count_documents, sample
from enricher.jobs.job import Job
from enricher.methods import needed_parts
from enricher.profile.profile import Profile

log = logging.getLogger(__name__)
LEAST_DOCUMENTS_TO_LEARN = 200
# A twentieth of the index within these bounds, so that learning stays a small part of the backfill.
_SMALLEST_SAMPLE, _LARGEST_SAMPLE = 1000, 20_000
_STALE_AFTER = timedelta(days=365)


def learn_for(cluster: Cluster, job: Job) -> Profile | None:
    """A profile of the job's index, if that is large enough to have one or the job's method cannot do without."""
    documents = count_documents(cluster, job.index)
    if documents < (1 if needed_parts(job.extraction.method) else LEAST_DOCUMENTS_TO_LEARN):
        return None
    from enricher.extraction.learning import draw_sample, learn

    size = min(max(documents // 20, _SMALLEST_SAMPLE), _LARGEST_SAMPLE, documents)
    log.info("Learning the collection's phrases from %d of its %d documents", size, documents)
    sources = (hit["_source"] for hit in sample(cluster, job.index, job.read_fields, size))
    try:
        return learn(
            draw_sample(((job.texts(source), job.language_of(source)) for source in sources), size), job.extraction
        )
    except InputError as error:
        log.warning("%s", error)
        return None


def with_profile(cluster: Cluster, job: Job, profile: Profile) -> Job:
    learnt = {"profile_learnt": date.today(), "profile_documents": count_documents(cluster, job.index)}
    return job.changed(profile=profile.id, wants_profile=True, **learnt)


def why_relearn(job: Job, documents: int) -> str | None:
    if not job.wants_profile or documents < LEAST_DOCUMENTS_TO_LEARN:
        return None
    if job.profile_learnt is None:
        cause = "the index is now large enough for a profile"
    elif documents >= 3 * job.profile_documents:
        cause = f"the index has grown from {job.profile_documents:,} documents since its profile was learnt"
    elif date.today() - job.profile_learnt > _STALE_AFTER:
        cause = f"its profile dates from {job.profile_learnt}"
    else:
        return None
    return f"{cause}; `enricher learn {job.index}` gives better facets, and enriches every document again"
