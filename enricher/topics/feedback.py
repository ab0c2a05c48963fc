"""Active learning from editors' verdicts: which assignments to ask about, and each topic's threshold.

A hierarchical logistic model gives the chance of a yes: `level + slope * logit(score) + effect`. The level is the
editors', and the effect the topic's. Its prior is a spike, for a topic that they never want, and a normal slab.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logit

from enricher.profile.topics import Threshold, TopicList
from enricher.topics.corrections import Correction
from enricher.topics.tree import TopicTree

_SLOPE = 0.8
_EFFECTS = np.array([-7, *np.linspace(-2.5, 2.5, 11)])
_SLAB = np.exp(-(_EFFECTS[1:] ** 2) / 2)
# The level and the spike's share are fitted on these grids, under normal priors.
_LEVELS = np.arange(-2, 4, 0.25)
_LEVEL_PRIOR = -(((_LEVELS - 0.5) / 0.8) ** 2) / 2
_SPIKES = np.array([0.03, 0.15, 0.3, 0.45, 0.6])
_SPIKE_PRIOR = -(((_SPIKES - 0.2) / 0.22) ** 2) / 2
# Against the chance that a typical assignment is right: below the first one goes, and above the second one is added.
_DROPPED_BELOW = 0.65
_ADDED_ABOVE = 0.75
_TYPICAL_SCORE = 0.35
# A topic that an editor has added lay somewhere below the threshold.
_SCORE_OF_AN_ADDED_TOPIC = 0.1
_SCORES = np.arange(0.03, 1, 0.01).round(2)
# Editors who have confirmed fewer of the model's topics than this only pick out its mistakes, so their corrections
# say little of a topic's other documents. It then needs several, and is never withheld.
_ENOUGH_CONFIRMATIONS = 10
_ENOUGH_OF_A_TOPIC = 3


class Answer(NamedTuple):
    # Its label.
    topic: str
    score: float
    is_right: bool
    # Whether the model had given it.
    was_given: bool = True


class Assignment(NamedTuple):
    document: int
    topic: str
    score: float


def answers_in(corrections: Iterable[Correction], tree: TopicTree) -> list[Answer]:
    """Without those on deleted documents, and those that say nothing of the model, such as a no to a tag."""
    answers = []
    for correction in corrections:
        if correction.deleted:
            continue
        for verdict in correction.verdicts:
            label = tree.label_of(verdict)
            score = verdict.score
            if score is None and verdict.is_right:
                score = _SCORE_OF_AN_ADDED_TOPIC
            if label and score is not None and score < 1:
                answers.append(Answer(label, score, verdict.is_right, was_given=verdict.score is not None))
    return answers


def predicted_topics(scores: Mapping[str, float], tree: TopicTree) -> dict[str, float]:
    """Of a document's topics, those that the model gave by themselves, and not only as another's broader one."""
    broader: set[str] = set()
    for label in scores:
        broader.update(one for one in tree.node(label).topics if one != label)
    listed = tree.indices_by_label
    return {label: score for label, score in scores.items() if score < 1 and label in listed and label not in broader}


def taught_list(topic_list: TopicList, tree: TopicTree, answers: Sequence[Answer]) -> TopicList:
    """`tree` is the list's under the rules. What earlier answers taught is replaced."""
    thresholds = {}
    for label, threshold in AnswerModel(answers).thresholds().items():
        for index in tree.indices_by_label.get(label, ()):
            thresholds[tree.topics[index].stable_id] = threshold
    parents = {parent for topic in topic_list.topics for parent in topic.broader}
    topics = []
    for index, topic in enumerate(topic_list.topics):
        was_withheld = topic_list.thresholds.get(topic.stable_id) == Threshold.never()
        is_withheld = thresholds.get(topic.stable_id) == Threshold.never()
        if was_withheld or is_withheld:
            # Its narrower topics would bring it back.
            topic = replace(topic, is_heading=is_withheld and topic_list.gives_broader and index in parents)
        topics.append(topic)
    return replace(topic_list, topics=topics, thresholds=thresholds)


class AnswerModel:
    def __init__(self, answers: Sequence[Answer]) -> None:
        self._counts = Counter(answer.topic for answer in answers)
        self._answers = answers
        # For each topic, of its answers under each level and effect.
        log_likelihoods = {topic: np.zeros((len(_LEVELS), len(_EFFECTS))) for topic in self._counts}
        for topic, score, is_right, _ in answers:
            log_odds = _LEVELS[:, None] + _SLOPE * _log_odds(score) + _EFFECTS
            log_likelihoods[topic] += log_expit(log_odds if is_right else -log_odds)
        priors = np.column_stack([_SPIKES, np.outer(1 - _SPIKES, _SLAB / _SLAB.sum())])
        evidence = _LEVEL_PRIOR[:, None] + _SPIKE_PRIOR
        for own in log_likelihoods.values():
            evidence = evidence + np.log(np.exp(own - own.max()) @ priors.T + 1e-300)
        level, spike = np.unravel_index(evidence.argmax(), evidence.shape)
        self._level = _LEVELS[level]
        self._prior = priors[spike]
        self._posteriors = {}
        for topic, own in log_likelihoods.items():
            posterior = self._prior * np.exp(own[level] - own[level].max())
            self._posteriors[topic] = posterior / posterior.sum()
        self._typical = float(self._chances([_TYPICAL_SCORE])[0] @ self._prior)

    def thresholds(self) -> dict[str, Threshold]:
        """For the topics with enough answers."""
        by_effect = self._chances(_SCORES)
        confirmed = {answer.topic for answer in self._answers if answer.is_right}
        is_a_review = sum(answer.is_right and answer.was_given for answer in self._answers) >= _ENOUGH_CONFIRMATIONS
        thresholds = {}
        for topic, posterior in self._posteriors.items():
            if not is_a_review and self._counts[topic] < _ENOUGH_OF_A_TOPIC:
                continue
            chances = by_effect @ posterior / self._typical
            least = float(_SCORES[chances >= _DROPPED_BELOW].min(initial=1))
            most = float(_SCORES[chances >= _ADDED_ABOVE].min(initial=1))
            refused = [one.score for one in self._answers if one.topic == topic and not one.is_right]
            if not refused:
                # An editor who has only said yes would not expect the topic to lose documents.
                thresholds[topic] = Threshold(float(_SCORES[0]), most)
            elif not is_a_review:
                # No higher than the typical mistake.
                thresholds[topic] = Threshold(min(least, _TYPICAL_SCORE, median(refused)), most)
            elif least > _TYPICAL_SCORE and topic not in confirmed:
                thresholds[topic] = Threshold.never()
            else:
                thresholds[topic] = Threshold(min(least, float(_SCORES[-1])), most)
        return thresholds

    def least_sure(self, assignments: Iterable[Assignment], count: int) -> list[Assignment]:
        """Those whose answers would settle most. Each topic has one before any has a second."""
        by_topic: dict[str, list[Assignment]] = defaultdict(list)
        for assignment in assignments:
            by_topic[assignment.topic].append(assignment)
        ranked = []
        for topic, own in by_topic.items():
            value, best_first = self._questions(topic, own)
            for turn, assignment in enumerate(best_first[:count]):
                ranked.append((turn, -value, assignment))
        return [assignment for _, _, assignment in sorted(ranked)[:count]]

    def _questions(self, topic: str, assignments: list[Assignment]) -> tuple[float, list[Assignment]]:
        """The value of asking about a topic, and its assignments with the most telling first."""
        posterior = self._posteriors.get(topic, self._prior)
        chances = self._chances([one.score for one in assignments])
        gains = chances - _DROPPED_BELOW * self._typical
        # The expected value of perfect information: what knowing the topic's effect would gain over today's guess.
        value = np.maximum(gains, 0).sum(axis=0) @ posterior - np.maximum(gains @ posterior, 0).sum()
        value /= 1 + self._counts[topic]
        # An answer tells most where the effects disagree about it, and a no also corrects its document.
        mean = chances @ posterior
        disagreement = (chances**2 @ posterior - mean**2) / mean
        return float(value), [assignments[row] for row in np.argsort(-disagreement, kind="stable")]

    def _chances(self, scores: Sequence[float] | np.ndarray) -> np.ndarray:
        """Of a yes: a row for each score, and a column for each effect."""
        return expit(self._level + _SLOPE * _log_odds(scores)[:, None] + _EFFECTS)


def _log_odds(scores: float | Sequence[float] | np.ndarray) -> np.ndarray:
    return logit(np.clip(scores, 0.001, 0.999))
