"""Fit the weights for topics on tagged collections, and write enricher/topics/weights.json."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.data import Row, read_sets, texts_of
from enricher import models
from enricher.evaluation.matching import stem_key
from enricher.evaluation.topics import WANTED_FROM
from enricher.extraction.corpus_analysis import CorpusAnalyser
from enricher.extraction.sampling import draw_sample
from enricher.methods.mlp import MLP
from enricher.profile.boilerplate import Boilerplate
from enricher.profile.topics import Associations, Topic
from enricher.settings import ExtractionSettings
from enricher.topics.baselines import Baselines
from enricher.topics.features import FEATURES, FeatureExtractor
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.corpus import Corpus, Sample
from enricher.topics.learning.from_list import fit_without_tags, prepare_list
from enricher.topics.learning.from_tags import TaggedSample
from enricher.topics.learning.linking import find_subjects
from enricher.topics.learning.prior import as_rows, prior_features
from enricher.topics.matching import Matcher
from enricher.topics.weights import TopicWeights
from training.mlp import Grouped, Table, train, write_weights

WEIGHTS = Path(__file__).parent.parent / "enricher" / "topics" / "weights.json"
# Beside half of each collection, so that the model learns how far to trust a classifier of few tags.
_FEW_TAGGED = (50, 150)


class Examples(NamedTuple):
    names: Sequence[str]
    features: np.ndarray
    is_gold: np.ndarray
    weight: np.ndarray


def analyse(rows: list[Row]) -> Corpus:
    """An English collection, as learning would analyse it."""
    sample = draw_sample((texts_of(row), "en", row["keyphrases"]) for row in rows)
    corpus = Corpus(models.open_lexicon("en", None, None))
    boilerplate = Boilerplate.learn([document.text for document in sample])
    for document in CorpusAnalyser(ExtractionSettings(), boilerplate, (), False).analyse(sample):
        corpus.add(document.phrases, document.features, document.tags)
    return corpus


class Collection:
    """A tagged collection, with its tags as a list of topics."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._key = stem_key("en")
        keys = [{self._key(tag) for tag in own} - {""} for own in corpus.tags]
        self._sizes = Counter(key for own in keys for key in own)
        labels: dict[str, str] = {}
        for tag, _ in Counter(tag for own in corpus.tags for tag in own).most_common():
            if self._sizes[self._key(tag)] >= WANTED_FROM:
                labels.setdefault(self._key(tag), tag)
        indices = {key: index for index, key in enumerate(labels)}
        self._tags = [sorted(indices[key] for key in own if key in indices) for own in keys]
        topics = [Topic(label, {"en": [label]}) for label in labels.values()]
        topics = prepare_list(topics, find_subjects(topics, corpus), corpus)
        self._matcher = Matcher(topics, corpus.lexicon, corpus.label_words)
        self._all = range(len(keys))
        self._halves = (self._all[::2], self._all[1::2])

    def own_examples(self) -> Examples:
        return self._examples(self._all, None)

    def examples_in_sample(self) -> Examples:
        return self._examples(self._all, Baselines.measure(self._matcher, self.corpus.documents))

    def examples_with_similar(self, weights: TopicWeights) -> Examples:
        """Half of the documents were in the sample and half not, since both kinds are met in use."""
        parts = []
        for sampled, judged in ((self._all, self._halves[0]), self._halves):
            documents = [self.corpus.documents[index] for index in sampled]
            parts.append(self._examples(judged, fit_without_tags(documents, self._matcher, weights)))
        return _joined(parts)

    def examples_with_tags(self, weights: TopicWeights) -> Examples:
        first, second = self._halves
        splits = [(first, second), (second, first)]
        for number, size in enumerate(_FEW_TAGGED):
            splits.append((self._halves[number % 2][:size], self._halves[1 - number % 2][:500]))
        parts = []
        for tagged, judged in splits:
            documents = [self.corpus.documents[index] for index in tagged]
            sample = TaggedSample(documents, [self._tags[index] for index in tagged], self._matcher, weights)
            examples = self._examples(judged, sample.fit(np.arange(len(documents))))
            parts.append(examples if len(tagged) > max(_FEW_TAGGED) else examples._replace(weight=examples.weight / 2))
        return _joined(parts)

    def prior_examples(self, weights: TopicWeights) -> Examples:
        """Whether each candidate is a tag under any of its names. It counts by how many documents would get it."""
        candidates = Candidates.of(self.corpus, Sample.of(self.corpus.documents), weights)
        features = prior_features(candidates)
        is_tag = []
        for topic in candidates.topics:
            is_tag.append(any(self._sizes[self._key(form)] >= WANTED_FROM for form in topic.forms["en"]))
        weight = candidates.sizes**0.7
        names = list(features)
        return Examples(names, as_rows(features, names), np.array(is_tag, np.float32), weight / weight.sum())

    def _examples(self, judged: Sequence[int], learnt: Associations | Baselines | None) -> Examples:
        documents = [self.corpus.documents[index] for index in judged]
        found = list(FeatureExtractor(self._matcher, learnt).extract(documents))
        is_gold = [np.isin(one.topics, self._tags[index]) for one, index in zip(found, judged, strict=True)]
        rows = np.concatenate([one.rows for one in found])
        weight = np.full(len(rows), 1 / sum(len(self._tags[index]) for index in judged))
        return Examples(FEATURES[: rows.shape[1]], rows, np.concatenate(is_gold).astype(np.float32), weight)


def _joined(parts: Sequence[Examples]) -> Examples:
    names, *arrays = zip(*parts, strict=True)
    return Examples(names[0], *map(np.concatenate, arrays))


def _train(examples: dict[str, Examples], left_out: str | None, **options: Any) -> MLP:
    """Each collection has a bias of its own, which is thrown away."""
    parts = [part for name, part in examples.items() if name != left_out]
    collection = np.repeat(np.arange(len(parts)), [len(part.weight) for part in parts])
    biases = Grouped(collection, np.ones((len(collection), 1), np.float32), 1e-4)
    return train(Table(*_joined(parts), grouped={"collections": biases}), **options)[0]


def fit(collections: dict[str, Collection], held_out: Iterable[str | None]) -> Iterator[TopicWeights]:
    """The weights without each of `held_out` in turn."""
    own = {name: one.own_examples() for name, one in collections.items()}
    in_sample = {name: one.examples_in_sample() for name, one in collections.items()}
    similar = {}
    tags = {}
    priors = {}
    for name, collection in collections.items():
        # Pseudo-labels come from a model of this collection alone, so its examples owe nothing to a held-out one.
        teacher = _train({name: in_sample[name]}, None, networks=1, units=4, steps=400, decay=1e-2)
        weights = TopicWeights(teacher, teacher, teacher, teacher, teacher)
        similar[name] = collection.examples_with_similar(weights)
        tags[name] = collection.examples_with_tags(weights)
        priors[name] = collection.prior_examples(weights)
    for left_out in held_out:
        yield TopicWeights(
            own=_train(own, left_out, networks=2, units=8, steps=600, decay=3e-3),
            in_sample=_train(in_sample, left_out, networks=2, units=8, steps=600, decay=3e-3),
            with_similar=_train(similar, left_out, networks=2, units=8, steps=700, decay=2e-3),
            with_tags=_train(tags, left_out, networks=3, units=12, steps=1200, decay=4e-4),
            prior=_train(priors, left_out, units=4, steps=500, decay=5e-3),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", type=Path, help="the folder of tagged collections")
    parser.add_argument("--held-out", type=Path, help="also write here the weights without each collection in turn")
    arguments = parser.parse_args()
    collections = {name: Collection(analyse(rows)) for name, rows in read_sets(arguments.collections).items()}
    held_out = [None, *(collections if arguments.held_out else ())]
    for name, weights in zip(held_out, fit(collections, held_out), strict=True):
        write_weights(arguments.held_out / f"{name}.topics.json" if name else WEIGHTS, weights.as_json())


if __name__ == "__main__":
    main()
