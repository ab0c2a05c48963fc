"""The phrases of a collection that might be topics, and what each is worth."""

from dataclasses import dataclass

import numpy as np

from enricher.keyphrases.phrase_counts import PhraseCounts
from enricher.methods.yrank.fusion import directions_for
from enricher.nlp.lexicon import Lexicon
from enricher.profile.profile import SharedPhrase
from enricher.profile.topics import Topic
from enricher.rules.review import says_nothing
from enricher.topics.learning.prior import WORTH_FEATURES, worth_features
from enricher.topics.learning.ridge import PseudoLabels, Sample, pseudo_label
from enricher.topics.matching import Matcher
from enricher.topics.weights import TopicWeights

_MOST_CANDIDATES = 1500
# What a topic's coherence adds to its worth.
_COHERENCE_SHARE = 1.2


@dataclass
class Candidates:
    """The phrases that might be topics, weightiest first."""

    keys: list[str]
    phrases: list[SharedPhrase]
    matcher: Matcher
    hints: PseudoLabels
    features: np.ndarray

    @classmethod
    def of(cls, counts: PhraseCounts, sample: Sample, lexicon: Lexicon, weights: TopicWeights) -> "Candidates":
        code, shared = lexicon.language.code, counts.phrases()
        ranked = sorted(shared, key=lambda key: (-shared[key].weight, key))[: 2 * _MOST_CANDIDATES]
        vague = {key for key in ranked if says_nothing(shared[key].label, code)}
        # A rarer form of a vague word, as "upgrading" is of "upgrade", would gather all of its mentions.
        stems = {key: tuple(word.stem for word in lexicon.bare_words(shared[key].label)) for key in ranked}
        firsts = {stems[key]: key for key in reversed(ranked)}
        left_out = vague | counts.parts_of_names()
        keys = [key for key in ranked if key not in left_out and firsts[stems[key]] not in vague][:_MOST_CANDIDATES]
        phrases = [shared[key] for key in keys]
        matcher = Matcher([Topic(one.label, {code: [one.label]}) for one in phrases], lexicon)
        hints = pseudo_label(sample.readings, matcher, weights.own)
        return cls(keys, phrases, matcher, hints, worth_features(phrases, sample, matcher, hints))

    def feature(self, name: str) -> np.ndarray:
        return self.features[:, WORTH_FEATURES.index(name)]

    def is_ordinary(self, label: str) -> bool:
        return label.lower() in self.matcher.lexicon.inflection.ordinary_words

    def worth(self, weights: TopicWeights) -> np.ndarray:
        """In log-odds."""
        lexicon, log_odds = self.matcher.lexicon, weights.worth.log_odds(self.features)
        # Editors also tag what is merely common. A reader wants a topic whose documents belong together, or a name.
        coherence = np.minimum(self.feature("coherence"), 2)
        is_name = np.array([not (one.label.islower() or self.is_ordinary(one.label)) for one in self.phrases])
        log_odds += _COHERENCE_SHARE * (np.where(is_name, np.maximum(coherence, 0.5), coherence) - 1)
        if lexicon.language.code != "en":
            return log_odds
        return log_odds + self.matcher.vectors @ directions_for(weights.word_worth, lexicon)
