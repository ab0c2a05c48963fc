"""What might be a topic of a collection: its own phrases, which we call terms, and the scheme's subjects."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from enricher.nlp.lexicon import Lexicon
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY, SharedPhrase
from enricher.profile.topics import Topic
from enricher.rules.review import says_nothing
from enricher.subjects.scheme import ROOTS_OF_NAMES, Subject, load_scheme
from enricher.topics.cues import CueIndex
from enricher.topics.label_words import LabelWords
from enricher.topics.learning.corpus import Corpus, Sample
from enricher.topics.learning.pseudo_labels import PseudoLabels, pseudo_label
from enricher.topics.learning.similar_sites import SimilarSites
from enricher.topics.matching import Matcher
from enricher.topics.weights import TopicWeights

_MOST_TERMS = 1200
# A subject that is never named is still a candidate if some documents have so many of its cues.
_CUES_IN_A_DOCUMENT = 3


@dataclass
class Candidates:
    """The matcher's topics are the terms, top-scoring first, and then the subjects."""

    corpus: Corpus
    sample: Sample
    terms: dict[str, SharedPhrase]
    subjects: list[Subject]
    topics: list[Topic]
    matcher: Matcher
    labels: PseudoLabels

    @classmethod
    def of(cls, corpus: Corpus, sample: Sample, weights: TopicWeights) -> "Candidates":
        code = corpus.language
        terms = _terms(corpus)
        subjects = _subjects(corpus, sample)
        topics = [Topic(phrase.label, {code: [phrase.label]}) for phrase in terms.values()]
        topics += [topic_of_subject(subject, code) for subject in subjects]
        matcher = Matcher(topics, corpus.lexicon, corpus.label_words)
        labels = pseudo_label(sample.documents, matcher, weights.in_sample)
        return cls(corpus, sample, terms, subjects, topics, matcher, labels)

    def __post_init__(self) -> None:
        # In how many documents each is mentioned, and how many are expected to have it.
        self.mentioned: np.ndarray = self.labels.is_mentioned.sum(axis=0)
        self.sizes: np.ndarray = self.labels.probabilities.sum(axis=0)
        names = [[term.label] for term in self.terms.values()]
        names += [subject.english_names for subject in self.subjects]
        self.sites = SimilarSites(names, self.sizes)

    def subject(self, index: int) -> Subject | None:
        return self.subjects[index - len(self.terms)] if index >= len(self.terms) else None

    def is_name(self, index: int) -> bool:
        """Where every noun has a capital, a name is a word that the dictionary lacks."""
        label = self.topics[index].label
        lexicon = self.corpus.lexicon
        if lexicon.language.capitalises_nouns:
            return label.split()[-1].lower() not in lexicon.inflection.ordinary_words
        return label != label.lower()


def topic_of_subject(subject: Subject, language: str) -> Topic:
    wording = subject.wordings[language]
    related = {language: subject.related_terms(language)}
    return Topic(wording.label, {language: wording.forms}, related=related, needs_mention=subject.is_name)


def _terms(corpus: Corpus) -> dict[str, SharedPhrase]:
    shared = corpus.counts.phrases()
    parts_of_names = corpus.counts.parts_of_names()
    terms: dict[str, SharedPhrase] = {}
    # A rarer form of a vague word, as "upgrading" is of "upgrade", would gather all of its mentions.
    is_vague_stem: dict[str, bool] = {}
    for key in sorted(shared, key=lambda key: (-shared[key].weight, key)):
        is_vague = says_nothing(shared[key].label, corpus.language)
        has_vague_stem = is_vague_stem.setdefault(corpus.label_words.stems(shared[key].label), is_vague)
        if not is_vague and not has_vague_stem and key not in parts_of_names:
            terms[key] = shared[key]
        if len(terms) == _MOST_TERMS:
            break
    return terms


def _subjects(corpus: Corpus, sample: Sample) -> list[Subject]:
    """Those that some documents name or have cues of, and all that are broader than these."""
    subjects, forms, cues = _indexed_scheme(corpus.lexicon)
    documents = forms.count_documents(sample.documents) + cues.count_documents(sample.documents, _CUES_IN_A_DOCUMENT)
    wanted = {subject for subject in subjects if subject.name in ROOTS_OF_NAMES}
    for subject, count in zip(subjects, documents.tolist(), strict=True):
        if count >= MIN_DOCUMENT_FREQUENCY:
            wanted.update([subject, *subject.ancestors()])
    return [subject for subject in subjects if subject in wanted]


@lru_cache(maxsize=1)
def _indexed_scheme(lexicon: Lexicon) -> tuple[list[Subject], CueIndex, CueIndex]:
    """The subjects that the language can name, with an index of their forms and one of their cues."""
    language = lexicon.language.code
    subjects = [subject for subject in load_scheme() if language in subject.wordings]
    wordings = [subject.wordings[language] for subject in subjects]
    words = LabelWords(lexicon)
    return subjects, CueIndex([one.forms for one in wordings], words), CueIndex([one.cues for one in wordings], words)
