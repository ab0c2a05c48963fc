"""Make an edition of what the editors' corrections teach."""

from collections import Counter

from pydantic import BaseModel, Field

from enricher.errors import ConflictError, InputError
from enricher.extraction.edition_learning import extract_sample, share_differing, with_answers
from enricher.extraction.result import Extraction
from enricher.extraction.sampling import draw_sample
from enricher.index.sampling import count_documents
from enricher.jobs.blobs import change_job, corrections_of, profile_of, rules_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.collection import main_languages
from enricher.operations.profiling import sampled_from, with_edition
from enricher.operations.upkeep import follows_its_index
from enricher.profile.profile import Profile

# Someone waits for the answer.
_SAMPLED = 500


class TopicChange(BaseModel):
    topic: str
    before: int = Field(description="About how many documents have it.")
    after: int


class Taught(BaseModel):
    is_new: bool = Field(description="Whether the corrections teach anything that the list does not know.")
    documents: int = Field(default=0, description="About how many it rewrites, judged by a sample of 500.")
    changes: list[TopicChange] = Field(default=[], description="The largest first.")


def taught_by_corrections(store: Store, job: Job, profile: Profile) -> Profile:
    """The same profile, if they teach nothing new."""
    language = main_languages(store, job)[0]
    return with_answers(profile, corrections_of(store, job), rules_of(store, job), language)


def teach(store: Store, job: Job, dry_run: bool) -> Taught:
    present = profile_of(store, job)
    if present is None or not follows_its_index(job):
        raise InputError(f"Only a profile of the job's own has editions. `enricher learn {job.index}` makes one.")
    edition = taught_by_corrections(store, job, present)
    if edition is present:
        return Taught(is_new=False)
    taught = _estimate(store, job, present, edition)

    def take(stored: Job) -> Job:
        if stored.profile != job.profile:
            raise ConflictError("The job got another edition meanwhile. Nothing was changed; try again.")
        return with_edition(stored, edition)

    if not dry_run:
        change_job(store, job.id, take, profile=edition)
    return taught


def _estimate(store: Store, job: Job, present: Profile, edition: Profile) -> Taught:
    sample = draw_sample(sampled_from(store.cluster, job, _SAMPLED, job.tags_field))
    settings = job.extraction.model_copy(update={"names": False})
    before = extract_sample(sample, settings, present, rules_of(store, job))
    after = extract_sample(sample, settings, edition, rules_of(store, job))
    documents = count_documents(store.cluster, job.index)
    scale = documents / max(len(sample), 1)
    old, new = _topic_sizes(before), _topic_sizes(after)
    changes = []
    for topic in sorted(old | new, key=lambda topic: (-abs(old[topic] - new[topic]), topic)):
        if old[topic] != new[topic]:
            changes.append(TopicChange(topic=topic, before=round(scale * old[topic]), after=round(scale * new[topic])))
    return Taught(is_new=True, documents=round(documents * share_differing(before, after)), changes=changes)


def _topic_sizes(results: list[Extraction]) -> Counter[str]:
    return Counter(topic for result in results for topic in (result.facets or {}).get("topics", ()))
