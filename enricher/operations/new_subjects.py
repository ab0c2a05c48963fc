"""Notice what a job's recent documents share that its list lacks, and add it or propose it."""

import logging
from itertools import chain

from enricher.errors import ConflictError, InputError
from enricher.extraction.edition_learning import Comparison
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.jobs.blobs import change_job, profile_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.profiling import sampled_from, with_edition
from enricher.operations.upkeep import Proposal
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicSource
from enricher.rules.rules import loose_key
from enricher.topics.editions.additions import add_topics
from enricher.topics.editions.draft import Draft

log = logging.getLogger(__name__)
_RECENT, _OTHERS = 1500, 1500
_MOST_SYNONYMS = 10


def look_for_subjects(store: Store, job: Job) -> tuple[Job, list[Proposal]]:
    """The job as it then is, and the topics that wait for an editor."""
    present = profile_of(store, job)
    if present is None or present.topic_list is None:
        return job, []
    listed = present.topic_list
    # A vocabulary's own model could find nothing that the vocabulary lacks.
    source = TopicSource(tags_field=listed.tags_field, earlier=listed.topics)
    tags = listed.tags_field
    recent = sampled_from(store.cluster, job, _RECENT, tags, having=tags, newest=True)
    sample = draw_sample(chain(recent, sampled_from(store.cluster, job, _OTHERS, tags, having=tags)))
    log.info("%s: looking for new subjects in %d documents", job.index, len(sample))
    try:
        fresh = learn(sample, job.extraction.model_copy(update={"method": "yrank", "names": False}), topics=source)
    except InputError:
        return job, []
    chosen = Comparison(present, fresh, sample, job.extraction).new_subjects(job.profile_declined)
    if not chosen:
        return job, []
    if job.new_topics == "review" or listed.vocabulary:
        return job, _proposals(present, fresh, chosen)
    draft = Draft(present)
    add_topics(draft, fresh, chosen)
    edition = draft.finished()

    def take(stored: Job) -> Job:
        if stored.profile != job.profile:
            raise ConflictError("The job got another edition meanwhile.")
        return with_edition(stored, edition)

    log.info("%s: adding %d topics. `enricher learn %s --undo` takes them back", job.index, len(chosen), job.index)
    return change_job(store, job.id, take, profile=edition), []


def _proposals(present: Profile, fresh: Profile, chosen: set[int]) -> list[Proposal]:
    """The largest first."""
    draft = Draft(present)
    known = {topic.stable_id for topic in draft.topics}
    add_topics(draft, fresh, chosen)
    proposals = []
    for topic in draft.topics:
        if topic.stable_id in known or topic.is_heading:
            continue
        synonyms = {loose_key(form): form for code in fresh.languages for form in topic.forms_in(code)}
        synonyms.pop(loose_key(topic.label), None)
        proposal = Proposal(
            id=topic.stable_id,
            label=topic.label,
            synonyms=list(synonyms.values())[:_MOST_SYNONYMS],
            broader=draft.topics[topic.broader[0]].label if topic.broader else None,
            documents=topic.documents,
        )
        proposals.append(proposal)
    return sorted(proposals, key=lambda proposal: -proposal.documents)
