"""The facet that a sample of documents would give, with advice on it."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from enricher.evaluation.matching import stem_key
from enricher.extraction.extractor import Extractor
from enricher.extraction.learning import Sampled

_COMPARED_LABELS = 400
_SAME_SPELLING = 0.9
_SMALL_WORDS = frozenset(["of", "de", "du", "des", "la", "the"])


@dataclass(frozen=True)
class Preview:
    documents: int
    # Shares of the documents.
    with_phrases: float
    in_a_shared_bucket: float
    skipped: dict[str, int]
    # The share of the buckets that hold one document.
    singletons: float
    buckets: list[tuple[str, int]]
    examples: list[tuple[str, list[str]]]
    # Each a label, and those that probably mean the same.
    duplicates: list[list[str]]
    # Each a passage, the number of documents that have it, and its phrases.
    boilerplate: list[tuple[str, int, list[str]]]
    documents_per_cpu_second: float

    def suggested_rules(self) -> list[str]:
        def listed(phrases: Sequence[str]) -> str:
            return ", ".join(phrase.replace("\\", "\\\\").replace(",", "\\,") for phrase in phrases)

        rules = [f"merge: {listed(others)} => {listed([label])}" for label, *others in self.duplicates]
        # A rule blocks its phrase everywhere, so not one that the real text has too, or that is merged.
        taken = {label.lower() for label, _ in self.buckets} | {
            label.lower() for group in self.duplicates for label in group
        }
        for passage, count, phrases in self.boilerplate:
            rules.append(f"# Boilerplate in {count} documents, which a profile leaves out: {passage[:90]}")
            if unused := [phrase for phrase in phrases if phrase.lower() not in taken]:
                rules.append(f"block: {listed(unused)}")
        return rules


def preview(sample: Sequence[Sampled], extractor: Extractor, finder: Extractor) -> Preview:
    """`finder` has a profile of the sample, which knows the boilerplate whether or not `extractor` has one."""
    extractor.extract(*sample[0])  # So that loading is not timed.
    start = time.process_time()
    results = list(extractor.extract_many((blocks for blocks, _ in sample), (language for _, language in sample)))
    seconds = time.process_time() - start
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase in (phrase for result in results for phrase in result.keyphrases):
        spellings[phrase.lower()][phrase] += 1
    sizes = Counter({found.most_common(1)[0][0]: found.total() for found in spellings.values()})
    language = Counter(result.language for result in results).most_common(1)[0][0] or "en"
    shown = [(blocks, result) for (blocks, _), result in zip(sample, results, strict=True) if result.keyphrases][:3]
    return Preview(
        documents=len(sample),
        with_phrases=sum(bool(result.keyphrases) for result in results) / len(sample),
        in_a_shared_bucket=sum(any(spellings[p.lower()].total() > 1 for p in one.keyphrases) for one in results)
        / len(sample),
        skipped=dict(Counter(result.reason for result in results if result.reason).most_common(5)),
        singletons=sum(size == 1 for size in sizes.values()) / max(len(sizes), 1),
        buckets=sizes.most_common(30),
        examples=[(" ".join(blocks)[:120], result.keyphrases) for blocks, result in shown],
        duplicates=list(_likely_duplicates([label for label, _ in sizes.most_common(_COMPARED_LABELS)], language))[:15],
        boilerplate=_boilerplate(sample, finder),
        documents_per_cpu_second=len(sample) / max(seconds, 1e-6),
    )


def _likely_duplicates(labels: list[str], language: str) -> Iterator[list[str]]:
    """Labels with the same stems in any order, or one letter in ten apart. `labels` come commonest first."""
    key = stem_key(language)
    stems = {label: sorted(set(key(label).split()) - _SMALL_WORDS) for label in labels}

    def are_alike(one: str, other: str) -> bool:
        digits_agree = list(filter(str.isdigit, one)) == list(filter(str.isdigit, other))
        similarity = Levenshtein.normalized_similarity(one.lower(), other.lower())
        # One word's stem joins too much: organ and organisation.
        return digits_agree and (similarity >= _SAME_SPELLING or (stems[one] == stems[other] and len(stems[one]) > 1))

    while labels:
        first, *rest = labels
        twins = [label for label in rest if are_alike(first, label)]
        labels = [label for label in rest if label not in twins]
        if twins:
            yield [first, *twins]


def _boilerplate(sample: Sequence[Sampled], finder: Extractor) -> list[tuple[str, int, list[str]]]:
    if finder.profile is None:
        return []
    passages = Counter(text for blocks, _ in sample for text in set(finder.profile.boilerplate.passages_in(blocks)))
    plain = Extractor.from_settings(finder.settings.model_copy(update={"method": "yrank", "top": 5}))
    return [(text, count, plain.extract(text).keyphrases) for text, count in passages.most_common(5) if count > 1]
