"""Try a list of concepts on one language's sample: fit its classifier, and see which documents get each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, log_expit

from enricher.nlp.vectors import normalise
from enricher.profile.topics import Associations
from enricher.topics.assigner import Assigner
from enricher.topics.classifier import RidgeClassifier
from enricher.topics.domain import measure_domain
from enricher.topics.learning.corpus import Corpus, Sample, sparse_rows
from enricher.topics.learning.forest import Affinities
from enricher.topics.learning.pseudo_labels import pseudo_label, usual_threshold
from enricher.topics.learning.ridge import fit_classifier
from enricher.topics.learning.selection import Concept
from enricher.topics.matching import Matcher
from enricher.topics.weights import TopicWeights

# See `Associations.competition`.
_COMPETITION = 0.5
# In log-odds. Short documents have few topics, and must not be filled up with doubtful ones.
_LOWEST_THRESHOLD = -2.0
# An article on wickets is about cricket. It is not about every "cricket Test" that it does not mention.
_UNMENTIONED_TERM = -1.2


@dataclass
class Trial:
    corpus: Corpus
    concepts: Sequence[Concept]
    matcher: Matcher
    associations: Associations
    # A row for each document, and a column for each concept.
    probabilities: sparse.csr_array

    @classmethod
    def run(cls, corpus: Corpus, concepts: Sequence[Concept], weights: TopicWeights) -> "Trial | None":
        """None if no concept is in enough documents."""
        sample = Sample.of(corpus.documents)
        matcher = Matcher([concept.topic for concept in concepts], corpus.lexicon, corpus.label_words)
        if not matcher.texts:
            return None
        fitted = fit_classifier(sample, matcher, pseudo_label(sample.documents, matcher, weights.in_sample))
        if fitted is None:
            return None
        # A document has a topic as a tag only if its editors use that topic at all.
        biases = log_expit([concept.prior for concept in concepts])
        if_unmentioned = biases + np.array([0 if concept.topic.related else _UNMENTIONED_TERM for concept in concepts])
        fitted.offsets = np.array([biases, if_unmentioned], np.float32)[:, fitted.topics]
        fitted.competition = _COMPETITION
        predictions = list(Assigner(matcher, fitted, weights).predict(sample.documents))
        scores = sparse_rows([one.topics for one in predictions], [one.log_odds for one in predictions], len(concepts))
        # People and places come on top of a document's subjects.
        is_subject = np.array([not (one.kind or (one.subject and one.is_name)) for one in concepts])
        usual = usual_threshold(scores.data[is_subject[scores.indices]], len(predictions), len(fitted.topics))
        fitted.cut = max(usual, _LOWEST_THRESHOLD)
        fitted.domain = measure_domain(RidgeClassifier(fitted, len(concepts), corpus.lexicon), sample.documents)
        scores.data = expit(scores.data)
        return cls(corpus, concepts, matcher, fitted, scores)

    @property
    def given(self) -> sparse.csr_array:
        return self.probabilities > expit(self.associations.cut)

    def affinities(self) -> Affinities:
        matcher = self.matcher
        has_label = matcher.usual_form >= 0
        labelled = has_label.nonzero()[0].tolist()
        labels = matcher.vectors[matcher.usual_form] * has_label[:, None]
        centres = np.array([document.centre for document in self.corpus.documents])
        distinctions = normalise(self.probabilities.T @ (centres - centres.mean(axis=0)))
        of_labels = np.maximum(labels @ labels.T, labels @ matcher.contexts.T)
        of_documents = distinctions @ distinctions.T
        return Affinities(labelled, of_labels, of_documents, self._is_worded(labelled), self._is_part(labelled))

    def _is_part(self, labelled: list[int]) -> np.ndarray:
        stems = {}
        for index in labelled:
            stems[index] = {word.stem for word in self.corpus.label_words.of(self.concepts[index].topic.label)}
        is_part = np.zeros((len(self.concepts), len(self.concepts)), bool)
        for index, own in stems.items():
            is_part[index, labelled] = [own < other for other in stems.values()]
        return is_part

    def _is_worded(self, labelled: list[int]) -> np.ndarray:
        language = self.corpus.language
        key_of = self.corpus.label_words.key
        subjects_by_key = defaultdict(list)
        for index, concept in enumerate(self.concepts):
            if related := concept.topic.related.get(language):
                for text in concept.topic.forms_in(language) + related.cues:
                    subjects_by_key[key_of(text)].append(index)
        is_worded = np.zeros((len(self.concepts), len(self.concepts)), bool)
        for index in labelled:
            label = self.concepts[index].topic.label
            for text in [label, *label.split()]:
                is_worded[index, subjects_by_key.get(key_of(text), [])] = True
        return is_worded
