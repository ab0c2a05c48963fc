"""Run extractors over labelled documents and average their scores."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import Any

from enricher.errors import ConfigurationError, suggest
from enricher.evaluation.matching import distinct, find_hits, is_present, stem_key
from enricher.evaluation.metrics import METRICS, measure
from enricher.evaluation.topics import score_topics
from enricher.extraction.extractor import Extractor
from enricher.extraction.profile_learning import learn
from enricher.extraction.result import Extraction
from enricher.extraction.sampling import draw_sample
from enricher.files.records import Record
from enricher.index.our_fields import OurFields
from enricher.methods import needed_parts
from enricher.preprocess.fields import paths_in, read_tags, read_texts, stated_language
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicSource
from enricher.settings import ExtractionSettings


@dataclass(frozen=True)
class Labelled:
    texts: list[str]
    gold: list[str]
    # The language to extract in, if a setting names it, and the one to stem in, if the document names it.
    language: str | None = None
    gold_language: str | None = None


def read_labelled(
    records: Iterable[Record], fields: Sequence[str], gold_field: str, language_field: str | None
) -> Iterator[Labelled]:
    seen: set[str] = set()
    has_gold = False
    for record in records:
        if read_texts(record.source, [OurFields(gold_field).mark]):
            raise ConfigurationError(f"{gold_field!r} holds our own phrases. Name people's keywords with --gold-field.")
        if gold := read_tags(record.source, gold_field):
            has_gold = True
            language = stated_language(record.source, language_field)
            yield Labelled(read_texts(record.source, fields), gold, language, stated_language(record.source, "lang"))
        elif len(seen) < 1000:
            seen.update(paths_in(record.source))
    if not has_gold:
        raise ConfigurationError(
            f"No document has keywords in {gold_field!r}. Name it with --gold-field.{suggest(gold_field, seen)}"
        )


def learn_unlabelled(
    documents: Sequence[Labelled],
    settings: ExtractionSettings,
    methods: Sequence[str],
    topics: TopicSource | None = None,
) -> Profile:
    """A profile for these methods, from the documents' text alone."""
    sample = draw_sample((document.texts, document.language) for document in documents)
    return learn(sample, settings, method_parts=needed_parts(*methods), topics=topics)


def evaluate_topics(extractor: Extractor, documents: Sequence[Labelled]) -> dict[str, float]:
    """Topics and tags match by their stems."""
    tags = []
    given: dict[int, Set[str]] = {}
    for index, (document, result) in enumerate(zip(documents, _extract(extractor, documents), strict=True)):
        key = stem_key(document.gold_language or result.language or "en")
        tags.append(set(map(key, document.gold)) - {""})
        given[index] = frozenset(map(key, (result.facets or {})["topics"]))
    return score_topics(tags, given)


def _extract(extractor: Extractor, documents: Sequence[Labelled]) -> list[Extraction]:
    texts = [document.texts for document in documents]
    languages = [document.language for document in documents]
    return list(extractor.extract_many(texts, languages))


def warm_up(extractor: Extractor, documents: Sequence[Labelled]) -> None:
    """A word costs more when it is first met. Without this, the first of several methods would pay for them all."""
    for document in documents:
        extractor.analyse(document.texts, document.language)


def evaluate(
    extractor: Extractor, documents: Sequence[Labelled], ks: Sequence[int], matching: str, present_only: bool
) -> dict[str, Any]:
    """Each metric at each K, in percent, as a mean over the documents that have gold."""
    for document in documents[:3]:
        extractor.extract(document.texts, document.language)  # So that loading is not timed.
    start = time.process_time()
    results = _extract(extractor, documents)
    seconds = time.process_time() - start
    totals: dict[str, float] = defaultdict(float)
    counted = 0
    for document, result in zip(documents, results, strict=True):
        language = document.gold_language or result.language or "en"
        gold = distinct(document.gold, matching, language)
        if present_only:
            text_key = " | ".join(map(stem_key(language), document.texts))
            gold = [phrase for phrase in gold if is_present(phrase, text_key, language)]
        if not gold:
            continue
        vectors = None
        if result.language and matching == "embedding":
            vectors = extractor.lexicon(result.language).vectors
        hits = find_hits(result.keyphrases, gold, matching, language, vectors)
        for k in ks:
            for name, value in measure(hits, len(gold), k).items():
                totals[f"{name}_at_{k}"] += value
        counted += 1
    scores = {}
    for k in ks:
        for name in METRICS:
            scores[f"{name}_at_{k}"] = round(100 * totals[f"{name}_at_{k}"] / max(counted, 1), 2)
    return {
        "documents": counted,
        "skipped": sum(result.reason is not None for result in results),
        "documents_per_second": round(len(documents) / max(seconds, 1e-6), 1),
        **scores,
    }
