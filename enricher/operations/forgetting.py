"""Take from a job's profile what too few of its documents still hold."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence

from enricher import models
from enricher.errors import ConflictError, UnavailableError
from enricher.extraction.erasure import Eraser
from enricher.extraction.extractor import Extractor
from enricher.extraction.sampling import DEFAULT_SAMPLE, Sampled
from enricher.extraction.term_counts import Term, TermCounts
from enricher.index.bulk import in_groups
from enricher.index.targets import require_open
from enricher.index.term_search import TermSearch, can_search_words
from enricher.jobs.blobs import change_corrections, change_job, profile_before, profile_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.jobs.word_search import WordForms
from enricher.operations.collection import main_languages
from enricher.operations.corrections import without_topics
from enricher.operations.profiling import sampled_from, with_edition
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY, Profile

log = logging.getLogger(__name__)
# So many documents are read. In a larger index, we search for the terms that those lack.
MOST_READ = DEFAULT_SAMPLE
_MOST_READ_IF_UNSEARCHABLE = 200_000
_CHARACTERS_AT_ONCE = 60_000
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
    erased = _ids_in(profiles) - _ids_in([profile, *earlier])
    # First, since only the profile tells which topics go.
    change_corrections(store, job, lambda _, corrections: without_topics(corrections, erased))

    def take(present: Job) -> Job:
        if (present.profile, present.profile_before) != (job.profile, job.profile_before):
            raise ConflictError("The job got another edition meanwhile.")
        withdrawn_from = None if erasers[0].had_stood_in else present.profile_withdrawn_from or present.profile
        return with_edition(present, profile).changed(
            profile_before=before.id if before else None,
            profile_before_scoring=None if erasers[0].had_stood_in else present.profile_before_scoring,
            profile_withdrawn_from=present.profile_withdrawn_from if profile.id == job.profile else withdrawn_from,
            profile_documents=min(present.profile_documents, documents),
            # Little is left of the profile of an index that was emptied, so it is learnt again when that has refilled.
            profile_is_automatic=present.profile_is_automatic or documents < _LITTLE_LEFT * present.profile_documents,
        )

    log.info("%s: forgetting %d terms that fewer than %d documents hold", job.index, len(gone), MIN_DOCUMENT_FREQUENCY)
    return change_job(store, job.id, take, profile=profile, before=before)


def _ids_in(profiles: Sequence[Profile]) -> set[str]:
    return {topic.stable_id for profile in profiles if profile.topic_list for topic in profile.topic_list.topics}


def plain_extractor(job: Job) -> Extractor:
    """It reads a text as learning does."""
    return Extractor.from_settings(job.extraction.model_copy(update={"method": "yrank", "names": False}))


def rare_terms(
    store: Store, job: Job, terms: Mapping[Term, str | None], extractor: Extractor
) -> tuple[int, Collection[Term]]:
    """How many documents the job has, and the terms that too few of them hold. Documents out of reach are an error."""
    cluster = store.cluster
    require_open(cluster, job.index)
    search = TermSearch(cluster, job.index)
    documents = search.count()
    can_search = can_search_words(cluster, job.index, job.fields)
    size = min(documents, MOST_READ if can_search else _MOST_READ_IF_UNSEARCHABLE)
    counts = TermCounts(terms, extractor)
    read = _count_terms(counts, sampled_from(cluster, job, size, job.tags_field))
    if not counts.rare or read >= search.count():
        return documents, counts.rare
    if not can_search:
        # The sample passes over a shard that is down.
        if read < size:
            raise UnavailableError(f"Not every document of {job.index} could be read.")
        return documents, counts.rare
    languages = main_languages(store, job)
    stems = WordForms([term.key for term in counts.rare if term.kind == "stem"], languages)

    def is_held(term: Term) -> bool:
        fields = [job.tags_field, *job.fields] if term.kind == "tag" and job.tags_field else job.fields
        written = terms[term] or term.key
        # A name must not be kept for a longer word. A stem may end otherwise than its words do, as "happi" does.
        start = term.key.removesuffix("i") if term.kind == "stem" and written.islower() else None
        spellings = _spellings(written, languages)
        if term.kind == "stem":
            spellings += [form for forms in stems.of(term.key) for form in forms]
        return search.is_held(list(dict.fromkeys(spellings)), start, fields, MIN_DOCUMENT_FREQUENCY)

    return documents, {term for term in counts.rare if not is_held(term)}


def _count_terms(counts: TermCounts, documents: Iterator[Sampled]) -> int:
    """Until no term is rare. Returns how many documents were read."""
    read = 0
    for some in in_groups(documents, lambda one: 100 + sum(map(len, one.text)), _CHARACTERS_AT_ONCE):
        counts.add(some)
        read += len(some)
        if not counts.rare:
            break
    return read


def _spellings(label: str, languages: Sequence[str]) -> list[str]:
    """With each word in its other forms, since a label is in the singular and the index may not stem."""
    # The standard analyser leaves a possessive on its word.
    words, spellings = label.split(), [label, f"{label}'s"]
    for place in reversed(range(len(words))):
        forms = {form for code in languages for form in models.open_inflection(code).forms(words[place].lower())}
        for form in sorted(forms - {words[place].lower()}):
            spellings.append(" ".join([*words[:place], form, *words[place + 1 :]]))
    plain = spellings[:_MOST_SPELLINGS]
    return plain + [one.replace("'", "’") for one in plain if "'" in one]
