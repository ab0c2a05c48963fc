"""Learn a profile's topics: from the text alone, for the user's list, or from the tags that editors have given."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from enricher.errors import InputError
from enricher.keyphrases.phrase_counts import PhraseCounts
from enricher.keyphrases.phrase_uses import DocumentPhrases
from enricher.nlp.lexicon import Lexicon
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.profile.topics import ANY_LANGUAGE, Accuracy, Associations, Topic, TopicList, TopicSource
from enricher.rules.rules import loose_key
from enricher.topics.assigner import MOST_TOPICS, Assigner
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.features import TOPIC_STATISTICS
from enricher.topics.learning.bias import IF_MISTAKEN, reach_of_listed
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.deduplication import Overlaps
from enricher.topics.learning.hierarchy import arrange
from enricher.topics.learning.ridge import Sample, associate, marks, pseudo_label, usual_cut
from enricher.topics.learning.selection import choose_topics
from enricher.topics.matching import Matcher
from enricher.topics.weights import TopicWeights

log = logging.getLogger(__name__)
# With fewer documents in a language, what they have in common says nothing.
FEWEST_DOCUMENTS = 20
_CUT_WITH_TAGS = -1.15
_SET_ASIDE = 0.2
_LONGEST_TAG, _MOST_TAGS = 100, 20_000
_CHOSEN_FROM, _TRIED_ON = 6000, 3000


@dataclass
class Corpus:
    """The sample's documents in one language."""

    lexicon: Lexicon
    counts: PhraseCounts = field(default_factory=PhraseCounts)
    readings: list[DocumentFeatures] = field(default_factory=list)
    tags: list[Sequence[str]] = field(default_factory=list)

    def add(self, phrases: DocumentPhrases, reading: DocumentFeatures, tags: Sequence[str]) -> None:
        self.counts.add(phrases)
        self.readings.append(reading.compacted())
        self.tags.append(tags)


def learn_topics(corpora: dict[str, Corpus], source: TopicSource, weights: TopicWeights) -> dict[str, Any]:
    """The parts of a profile, by name."""
    if source.vocabulary or source.tags_field:
        topics, associations, accuracy = _for_a_list(corpora, source, weights)
    else:
        (topics, associations), accuracy = _from_the_text(corpora, source.earlier, weights), None
    parts = {"topic_list.json": TopicList(topics, source.tags_field, source.vocabulary_id, accuracy).as_json()}
    for code, found in associations.items():
        parts |= {f"{code}/{name}": part for name, part in found.as_parts().items()}
    return parts


def _from_the_text(
    corpora: dict[str, Corpus], earlier: Sequence[Topic], weights: TopicWeights
) -> tuple[list[Topic], dict[str, Associations]]:
    everything: list[Topic] = []
    associations = {}
    for code, corpus in sorted(corpora.items()):
        if len(corpus.readings) < FEWEST_DOCUMENTS:
            continue
        some = Sample.of(corpus.readings[:_CHOSEN_FROM])
        found = Candidates.of(corpus.counts, some, corpus.lexicon, weights)
        topics, offsets = choose_topics(found, corpus.counts, some, weights, earlier)
        sample = some if len(corpus.readings) <= _CHOSEN_FROM else Sample.of(corpus.readings)
        topics, known = _tidied(topics, offsets, sample, corpus.lexicon, weights)
        if known is None:
            continue
        matcher = Matcher(topics, corpus.lexicon)
        given = _assign(sample.readings, matcher, known, weights)
        kept = (given.sum(axis=0) >= MIN_DOCUMENT_FREQUENCY).nonzero()[0]
        topics, given = [topics[place] for place in kept], given[:, kept]
        arrange(topics, given, matcher.vectors[matcher.usual_form[kept]], corpus.lexicon)
        _count(topics, given)
        associations[code] = known.renumbered({old: new for new, old in enumerate(kept.tolist(), len(everything))})
        everything += [replace(one, broader=[at + len(everything) for at in one.broader]) for one in topics]
    return everything, associations


def _tidied(
    topics: list[Topic], offsets: np.ndarray, sample: Sample, lexicon: Lexicon, weights: TopicWeights
) -> tuple[list[Topic], Associations | None]:
    """Try the list on some of the sample, and keep the topics that differ from each other."""
    matcher = Matcher(topics, lexicon)
    hints = pseudo_label(sample.readings, matcher, weights.own)
    if not topics or not (known := associate(sample, matcher, hints, None)):
        return [], None
    known.offsets = offsets[:, known.topics].astype(np.float32)
    given = _assign(sample.readings[:_TRIED_ON], matcher, known, weights)
    overlaps = Overlaps(topics, matcher, given, hints.is_mentioned[:_TRIED_ON])
    is_mistaken = overlaps.mistaken_for_others()[known.topics]
    known.offsets[1, is_mistaken] = known.offsets[0, is_mistaken] + IF_MISTAKEN
    kept = overlaps.tidied()
    return list(kept.values()), known.renumbered({old: new for new, old in enumerate(kept)})


def _for_a_list(
    corpora: dict[str, Corpus], source: TopicSource, weights: TopicWeights
) -> tuple[list[Topic], dict[str, Associations], Accuracy | None]:
    topics = [replace(topic, documents=0) for topic in source.vocabulary] or _topics_of_tags(corpora, source.earlier)
    places = _places_by_name(topics) if source.tags_field else {}
    associations, tested = dict[str, Associations](), np.zeros(4, int)
    for code, corpus in sorted(corpora.items()):
        matcher = Matcher(topics, corpus.lexicon)
        tags = [sorted({at for tag in own if (at := _find(tag, places)) is not None}) for own in corpus.tags]
        tagged = [reading for reading, own in zip(corpus.readings, tags, strict=True) if own]
        if len(tagged) >= FEWEST_DOCUMENTS:
            given = marks([own for own in tags if own], len(topics))
            tested += _test(tagged, given, matcher, weights)
            known = fit_with_tags(tagged, given, matcher, weights)
        else:
            known = _fit_without_tags(corpus.readings, matcher, weights)
            given = _assign(corpus.readings, matcher, known, weights)
        _count(topics, given)
        associations |= {code: known} if known else {}
    if source.tags_field and not tested.any():
        among = " that are in the vocabulary" if source.vocabulary else ""
        raise InputError(
            f"Fewer than {FEWEST_DOCUMENTS} documents in one language have tags in {source.tags_field!r}{among}."
        )
    return topics, associations, Accuracy(*tested.tolist()) if source.tags_field else None


def fit_with_tags(
    readings: Sequence[DocumentFeatures], tags: sparse.csr_array, matcher: Matcher, weights: TopicWeights
) -> Associations | None:
    known = associate(Sample.of(readings), matcher, pseudo_label(readings, matcher, weights.own), tags)
    return known and replace(known, cut=_CUT_WITH_TAGS)


def _fit_without_tags(
    readings: Sequence[DocumentFeatures], matcher: Matcher, weights: TopicWeights
) -> Associations | None:
    if len(readings) < FEWEST_DOCUMENTS or not len(matcher.usual_form):
        return None
    if known := associate(Sample.of(readings), matcher, pseudo_label(readings, matcher, weights.own), None):
        labels = [matcher.texts[form] for form in matcher.usual_form[known.topics]]
        coherence = known.statistics[TOPIC_STATISTICS.index("coherence")].tolist()
        known.offsets[1] = [reach_of_listed(*pair, matcher.lexicon) for pair in zip(labels, coherence, strict=True)]
    return known


def _assign(
    readings: Sequence[DocumentFeatures], matcher: Matcher, known: Associations | None, weights: TopicWeights
) -> sparse.csr_array:
    """Set the associations' cut by these documents, and return which topics they then get."""
    assigner, size = Assigner(matcher, known, weights), len(matcher.usual_form)
    judged = [(verdict.evidence.topics, verdict.log_odds) for verdict in assigner.judge(readings)]
    cut = assigner.cut
    if known:
        cut = known.cut = usual_cut(np.concatenate([log_odds for _, log_odds in judged]), len(readings), size)
    best = ((topics, np.argsort(-log_odds)[: min((log_odds > cut).sum(), MOST_TOPICS)]) for topics, log_odds in judged)
    return marks([topics[rows] for topics, rows in best], size)


def _test(
    readings: list[DocumentFeatures], tags: sparse.csr_array, matcher: Matcher, weights: TopicWeights
) -> list[int]:
    """As `Accuracy`. The sample is in random order, so its last documents are a fair test."""
    kept = len(readings) - int(_SET_ASIDE * len(readings))
    assigner = Assigner(matcher, fit_with_tags(readings[:kept], tags[:kept], matcher, weights), weights)
    given = marks([verdict.topics for verdict in assigner.judge(readings[kept:])], tags.shape[1])
    return [len(readings) - kept, int(given.multiply(tags[kept:]).sum()), given.nnz, tags[kept:].nnz]


def _topics_of_tags(corpora: dict[str, Corpus], earlier: Sequence[Topic]) -> list[Topic]:
    """Spellings of one tag are one topic, under the commonest or the one that it had."""
    counts = Counter(
        tag for corpus in corpora.values() for own in corpus.tags for tag in own if len(tag) <= _LONGEST_TAG
    )
    labels = {loose_key(topic.label): topic.label for topic in earlier}
    topics: dict[str, Topic] = {}
    for tag, _ in counts.most_common(_MOST_TAGS):
        label = labels.get(key := loose_key(tag), tag)
        topics.setdefault(key, Topic(label, {ANY_LANGUAGE: [label]}))
    return list(topics.values())


def _places_by_name(topics: Sequence[Topic]) -> dict[str, int]:
    """A tag may be a topic's id, its label or a synonym."""
    backwards = list(enumerate(topics))[::-1]
    synonyms = {loose_key(form): at for at, topic in backwards for forms in topic.forms.values() for form in forms}
    labels = {loose_key(topic.label): at for at, topic in backwards}
    return synonyms | labels | {topic.id: at for at, topic in backwards if topic.id}


def _find(tag: str, places: dict[str, int]) -> int | None:
    return places[tag] if tag in places else places.get(loose_key(tag))


def _count(topics: Sequence[Topic], given: sparse.csr_array) -> None:
    for topic, documents in zip(topics, given.sum(axis=0).tolist(), strict=True):
        topic.documents += int(documents)
