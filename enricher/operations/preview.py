"""The facets that a job would give a sample of documents, with advice on them. It writes nothing."""

import heapq
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from enricher.entities.facets import NAME_FACETS
from enricher.errors import InputError
from enricher.extraction.extractor import Extractor
from enricher.extraction.profile_learning import learn
from enricher.extraction.result import Extraction
from enricher.extraction.sampling import Sampled, draw_sample, sampling_hash
from enricher.index.cluster import Cluster
from enricher.jobs.job import Job
from enricher.methods import is_served_by
from enricher.operations.learning import Suppressed
from enricher.operations.profiling import is_worth_learning, learn_for, sample_size
from enricher.operations.sources import FileSource, Source, named_topics, open_source, sampled
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicSource
from enricher.rules.review import likely_duplicates
from enricher.rules.rule import escaped
from enricher.settings import Settings

_SHOWN_BUCKETS, _COMPARED_LABELS, _MOST_SUGGESTIONS = 30, 400, 15


@dataclass(frozen=True)
class Preview:
    source: Source
    documents: int
    # Shares of the documents.
    with_phrases: float
    in_a_shared_bucket: float
    with_topics: float | None
    skipped: dict[str, int]
    # The share of the keyphrases' buckets that hold one document.
    singletons: float
    # The largest of each facet.
    buckets: dict[str, list[tuple[str, int]]]
    examples: list[tuple[str, Extraction]]
    # Each a label, and those that mean the same.
    duplicates: list[list[str]]
    suppressed: Suppressed | None
    documents_per_cpu_second: float

    def suggested_rules(self) -> list[str]:
        return [f"merge: {', '.join(map(escaped, others))} => {escaped(label)}" for label, *others in self.duplicates]


def preview(name: str, settings: Settings, size: int) -> Preview:
    topics, source = named_topics(settings), open_source(name, settings, size)
    given = source.curation()
    documents = (one for one in sampled(source, topics.tags_field) if any(map(str.strip, one.text)))
    sample = heapq.nsmallest(size, documents, key=lambda one: sampling_hash(one.text))
    if not sample:
        raise InputError(f"{source.name} has no text in {', '.join(source.fields)}.")
    profile = _profile(source, given["profile"], topics, sample)
    extractor = Extractor.from_settings(source.settings.extraction, profile=profile, rules=given["rules"])
    extractor.extract(sample[0].text, sample[0].language)  # So that loading is not timed.
    start = time.process_time()
    results = list(extractor.extract_many((one.text for one in sample), (one.language for one in sample)))
    seconds = time.process_time() - start
    sizes = _buckets(result.keyphrases for result in results)
    by_lower = {label.lower(): count for label, count in sizes.items()}
    facets = [result.facets for result in results if result.facets]
    others = {
        name: Counter(label for one in facets for label in one[name])
        for name in ("topics", *NAME_FACETS)
        if facets and name in facets[0]
    }
    language = Counter(result.language for result in results).most_common(1)[0][0]
    shown = [(one, result) for one, result in zip(sample, results, strict=True) if result.keyphrases][:3]
    return Preview(
        source=source,
        documents=len(sample),
        with_phrases=sum(bool(result.keyphrases) for result in results) / len(sample),
        in_a_shared_bucket=sum(any(by_lower[p.lower()] > 1 for p in one.keyphrases) for one in results) / len(sample),
        with_topics=sum(bool(one["topics"]) for one in facets) / len(sample) if "topics" in others else None,
        skipped=dict(Counter(result.reason for result in results if result.reason).most_common(5)),
        singletons=sum(count == 1 for count in sizes.values()) / max(len(sizes), 1),
        buckets={name: _largest(counts, _SHOWN_BUCKETS) for name, counts in {"keyphrases": sizes, **others}.items()},
        examples=[(" ".join(draw_sample([one])[0].text)[:120], result) for one, result in shown],
        duplicates=likely_duplicates([label for label, _ in _largest(sizes, _COMPARED_LABELS)], language)[
            :_MOST_SUGGESTIONS
        ],
        suppressed=Suppressed.by(profile, draw_sample(sample)) if profile else None,
        documents_per_cpu_second=len(sample) / max(seconds, 1e-6),
    )


def _profile(source: Source, present: Profile | None, topics: TopicSource, sample: Sequence[Sampled]) -> Profile | None:
    """The one that `run` would use: the present one, or one learnt from the same documents in the same way."""
    settings = source.settings
    is_fit = (
        present and is_served_by(settings.method, present) and (not topics.is_named or topics.made(present.topic_list))
    )
    if is_fit or settings.profile != "auto":
        return present
    topics = topics.following(present.topic_list if present else None)
    if not isinstance(source, FileSource):
        job = Job.from_settings(source.name, settings.model_copy(update={"fields": source.fields}))
        return learn_for(Cluster(settings), job, topics)
    if not is_worth_learning(source.count, settings.method, topics):
        return None
    return learn(draw_sample(sample, sample_size(source.count, topics)), settings.extraction, topics=topics)


def _buckets(documents: Iterable[Sequence[str]]) -> Counter[str]:
    """As the index counts keyphrases, in any case. Each is shown in its commonest."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for label in (label for labels in documents for label in labels):
        spellings[label.lower()][label] += 1
    return Counter({found.most_common(1)[0][0]: found.total() for found in spellings.values()})


def _largest(counts: Counter[str], most: int) -> list[tuple[str, int]]:
    return heapq.nsmallest(most, counts.items(), key=lambda bucket: (-bucket[1], bucket[0].lower()))
