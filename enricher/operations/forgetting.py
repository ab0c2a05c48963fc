"""Take from a job's profile what too few of its documents still hold."""

import logging
from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from enricher import models
from enricher.errors import ConflictError, UnavailableError
from enricher.extraction.erasure import Eraser
from enricher.extraction.extractor import Extractor
from enricher.extraction.sampling import DEFAULT_SAMPLE, draw_sample
from enricher.extraction.term_counts import Term, TermCounts
from enricher.index.targets import resolve
from enricher.index.term_search import TermSearch
from enricher.jobs.blobs import change_job, profile_before, profile_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.collection import main_languages
from enricher.operations.profiling import sampled_from, with_edition
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY

log = logging.getLogger(__name__)
# So many documents are read. In a larger index, we search for the terms that those lack.
MOST_READ = DEFAULT_SAMPLE
_MOST_READ_IF_UNSEARCHABLE = 200_000
_READ_AT_ONCE = 50
_LITTLE_LEFT = 1 / 3
_MOST_SPELLINGS = 12


def forget_rare_terms(store: Store, job: Job) -> Job:
    """Also from the edition that is kept for an undo. Returns the job as it then is."""
    profiles = [one for one in (profile_of(store, job), profile_before(store, job)) if one]
    extractor = plain_extractor(job)
    erasers = [Eraser(profile, extractor) for profile in profiles]
    terms: dict[Term, str | None] = {}
    for eraser in erasers:
        terms |= {term: written or terms.get(term) for term, written in eraser.terms().items()}
    tags_fields = [one.topic_list.tags_field for one in profiles if one.topic_list]
    documents, gone = rare_terms(store, job.changed(tags_field=next(filter(None, tags_fields), None)), terms, extractor)
    if not gone:
        return job
    profile, *earlier = [eraser.without(gone) for eraser in erasers]
    before = earlier[0] if earlier else None

    def take(present: Job) -> Job:
        if (present.profile, present.profile_before) != (job.profile, job.profile_before):
            raise ConflictError("The job got another edition meanwhile.")
        withdrawn_from = None if erasers[0].had_stood_in else present.profile_withdrawn_from or present.profile
        return with_edition(present, profile).changed(
            profile_before=before.id if before else None,
            profile_withdrawn_from=present.profile_withdrawn_from if profile.id == job.profile else withdrawn_from,
            profile_documents=min(present.profile_documents, documents),
            # Little is left of the profile of an index that was emptied, so it is learnt again when that has refilled.
            profile_is_automatic=present.profile_is_automatic or documents < _LITTLE_LEFT * present.profile_documents,
        )

    log.info("%s: forgetting %d terms that fewer than %d documents hold", job.index, len(gone), MIN_DOCUMENT_FREQUENCY)
    return change_job(store, job.id, take, profile=profile, before=before)


def plain_extractor(job: Job) -> Extractor:
    """It reads a text as learning does."""
    return Extractor.from_settings(job.extraction.model_copy(update={"method": "yrank", "names": False}))


def rare_terms(
    store: Store, job: Job, terms: Mapping[Term, str | None], extractor: Extractor
) -> tuple[int, Collection[Term]]:
    """How many documents the job has, and the terms that too few of them hold. Documents out of reach are an error."""
    cluster = store.cluster
    targets = resolve(cluster, job.index)
    if not targets or any(target.is_closed for target in targets):
        raise UnavailableError(f"{job.index} is closed or gone, in whole or in part.")
    search = TermSearch(cluster, job.index)
    documents = search.count()
    can_search = documents > MOST_READ and search.can_search_words(job.fields)
    size = min(documents, MOST_READ if can_search else _MOST_READ_IF_UNSEARCHABLE)
    counts, unread, read = TermCounts(terms, extractor), sampled_from(cluster, job, size, job.tags_field), 0
    while counts.rare and (some := list(islice(unread, _READ_AT_ONCE))):
        # One by one, since a sample holds a repeated text only once.
        counts.add([shortened for one in some for shortened in draw_sample([one]) or [one._replace(text=())]])
        read += len(some)
    if not counts.rare:
        return documents, ()
    # The sample passes over a shard that is down.
    if not can_search and read < min(size, search.count()):
        raise UnavailableError(f"Not every document of {job.index} could be read.")

    if not can_search:
        return documents, counts.rare
    languages = main_languages(store, job)

    def is_held(term: Term) -> bool:
        fields = [job.tags_field] if term.kind == "tag" and job.tags_field else job.fields
        written = terms[term] or term.key
        # A name must not be kept for a longer word. A stem may end otherwise than its words do, as "happi" does.
        start = term.key.removesuffix("i") if term.kind == "stem" and written.islower() else None
        return search.is_held(_spellings(written, languages), start, fields, MIN_DOCUMENT_FREQUENCY)

    return documents, {term for term in counts.rare if not is_held(term)}


def _spellings(label: str, languages: Sequence[str]) -> list[str]:
    """With each word in its other forms, since a label is in the singular and the index may not stem."""
    words, spellings = label.split(), [label]
    for place in reversed(range(len(words))):
        forms = {form for code in languages for form in models.open_inflection(code).forms(words[place].lower())}
        for form in sorted(forms - {words[place].lower()}):
            spellings.append(" ".join([*words[:place], form, *words[place + 1 :]]))
    return spellings[:_MOST_SPELLINGS]
