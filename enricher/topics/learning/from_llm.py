"""Learn a list of topics with an LLM as its editor. Only what the sample bears out is kept."""

from collections.abc import Sequence
from dataclasses import replace

from enricher.errors import ConfigurationError
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.profile.topics import Associations, LLMEndpoint, RelatedTerms, Topic, TopicList
from enricher.rules.rules import loose_key
from enricher.topics.cues import CueIndex
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.corpus import Corpus, Sample
from enricher.topics.learning.from_list import prepare_list
from enricher.topics.learning.from_text import CHOSEN_FROM, add_translations, finished_list, try_concepts
from enricher.topics.learning.hierarchy import arrange_as_given
from enricher.topics.learning.linking import find_subjects
from enricher.topics.learning.llm_curation import Suggestion, suggest_list
from enricher.topics.learning.selection import Concept, select_concepts
from enricher.topics.weights import TopicWeights

_OUR_CHOICES = 220
_COMMONEST_TERMS = 130
# In log-odds. The model chose every topic, so none is held back.
_PRIOR = 5.0


def learn_with_llm(
    corpora: Sequence[Corpus], endpoint: LLMEndpoint, earlier: Sequence[Topic], weights: TopicWeights
) -> tuple[TopicList, dict[str, Associations]]:
    """The model sees the first corpus. The others get the topics that the scheme can translate."""
    corpus = corpora[0]
    candidates = Candidates.of(corpus, Sample.of(corpus.documents[:CHOSEN_FROM]), weights)
    counts = _candidate_counts(candidates, select_concepts(candidates, weights, earlier))
    suggestions = suggest_list(endpoint, counts, corpus.titles, len(candidates.sample.documents))
    concepts = _concepts(suggestions, corpus, earlier)
    trials, forest = try_concepts(corpora, concepts, weights)
    arrange_as_given(forest, [suggestion.broader for suggestion in suggestions])
    if not forest.graph:
        raise ConfigurationError(
            f"The documents bear out none of the topics that {endpoint} gave. Try a larger model. Nothing was changed."
        )
    return finished_list(trials, forest, [concept.topic.is_heading for concept in concepts].__getitem__)


def _candidate_counts(candidates: Candidates, concepts: list[Concept]) -> list[tuple[str, int]]:
    """Our own choices and the top-scoring terms, the commonest first."""
    corpus = candidates.corpus
    terms = list(candidates.terms.values())[:_COMMONEST_TERMS]
    topics = [concept.topic for concept in concepts if concept.is_chosen][:_OUR_CHOICES]
    topics += [Topic(term.label, {corpus.language: [term.label]}) for term in terms]
    index = CueIndex([topic.forms_in(corpus.language) for topic in topics], corpus.label_words)
    counts = index.count_documents(candidates.sample.documents).tolist()
    by_key: dict[str, tuple[str, int]] = {}
    for topic, count in zip(topics, counts, strict=True):
        by_key.setdefault(loose_key(topic.label), (topic.label, count))
    return sorted(by_key.values(), key=lambda candidate: -candidate[1])


def _concepts(suggestions: list[Suggestion], corpus: Corpus, earlier: Sequence[Topic]) -> list[Concept]:
    language = corpus.language
    shared = _shared_texts([text for one in suggestions for text in (one.label, *one.synonyms, *one.cues)], corpus)
    earlier_labels = {loose_key(topic.label): topic.label for topic in earlier}
    topics = []
    for suggestion in suggestions:
        forms = [suggestion.label, *filter(shared.__contains__, suggestion.synonyms)]
        label = earlier_labels.get(loose_key(suggestion.label), suggestion.label)
        # A name that the sample lacks may come from one title, and must not be spread by likeness.
        is_name = suggestion.is_name or not (suggestion.label.islower() or suggestion.label in shared)
        topic = Topic(label, {} if suggestion.is_heading else {language: forms}, is_heading=suggestion.is_heading)
        is_coined = suggestion.is_heading or not (is_name or suggestion.label in shared)
        topics.append(replace(topic, needs_mention=is_name, is_coined=is_coined))
    subjects = find_subjects(topics, corpus)
    concepts = []
    for index, (topic, suggestion) in enumerate(zip(prepare_list(topics, subjects, corpus), suggestions, strict=True)):
        related = topic.related.setdefault(language, RelatedTerms())
        related.cues = list(dict.fromkeys([*filter(shared.__contains__, suggestion.cues), *related.cues]))
        topic.needs_mention &= suggestion.is_name or index not in subjects
        concepts.append(Concept(topic, _PRIOR, subjects.get(index), suggestion.is_name))
        add_translations(concepts[-1])
    return concepts


def _shared_texts(texts: list[str], corpus: Corpus) -> set[str]:
    """Those that enough documents have to be stored."""
    counts = CueIndex([[text] for text in texts], corpus.label_words).count_documents(corpus.documents[:CHOSEN_FROM])
    return {text for text, count in zip(texts, counts.tolist(), strict=True) if count >= MIN_DOCUMENT_FREQUENCY}
