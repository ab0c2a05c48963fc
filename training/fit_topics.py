"""Fit the weights for topics on tagged collections, and write enricher/topics/weights.json."""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import wordfreq

from benchmarks.data import Row, read_sets, texts_of
from enricher import models
from enricher.evaluation.matching import stem_key
from enricher.extraction.corpus_analysis import CorpusAnalyser
from enricher.extraction.sampling import draw_sample
from enricher.methods.mlp import MLP
from enricher.profile.boilerplate import Boilerplate
from enricher.profile.topics import Topic
from enricher.settings import ExtractionSettings
from enricher.topics.features import FEATURES, OWN_FEATURES, Evidence, FeatureExtractor
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.learner import Corpus, fit_with_tags
from enricher.topics.learning.prior import WORTH_FEATURES
from enricher.topics.learning.ridge import Sample, associate, marks, pseudo_label
from enricher.topics.matching import Matcher
from enricher.topics.weights import TopicWeights
from training.mlp import Grouped, Table, train, write_weights

WEIGHTS = Path(__file__).parent.parent / "enricher" / "topics" / "weights.json"
WANTED_FROM = 3
LISTED_WORDS = 1000
# Features, whether each row is right, and its weight.
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


class Collection:
    """An English collection, studied as learning would, with its tags as a list."""

    def __init__(self, rows: list[Row]) -> None:
        sample = draw_sample((texts_of(row), "en", row["keyphrases"]) for row in rows)
        self.corpus = corpus = Corpus(models.open_lexicon("en", None, None))
        boilerplate = Boilerplate.learn([document.text for document in sample])
        for study in CorpusAnalyser(ExtractionSettings(), boilerplate, (), False).analyse(sample):
            corpus.add(study.phrases, study.features, study.tags)
        self.key = key = stem_key("en")
        self.tags = [{key(tag) for tag in own} - {""} for own in corpus.tags]
        self.sizes = Counter(tag for own in self.tags for tag in own)
        self.labels = {
            key(tag): tag for tag, _ in Counter(tag for own in corpus.tags for tag in own).most_common()[::-1]
        }
        self.listed = sorted(tag for tag, size in self.sizes.items() if size >= WANTED_FROM)
        self.matcher = self._matcher(self.listed)
        self.everything = range(len(self.tags))
        self.halves = self.everything[::2], self.everything[1::2]

    def own_rows(self) -> Rows:
        found = FeatureExtractor(self.matcher, None).evidence(self.corpus.readings, with_nearest=True)
        return self._rows(self.everything, found, self.listed)

    def rows_with_similar(self, own: MLP) -> Rows:
        """Half of the documents were in the sample and half not, since both kinds are met in use."""
        readings = [self.corpus.readings[at] for at in self.halves[0]]
        parts = []
        for sample, judged in ((self.corpus.readings, self.halves[0]), (readings, self.halves[1])):
            known = associate(Sample.of(sample), self.matcher, pseudo_label(sample, self.matcher, own), None)
            witness = FeatureExtractor(self.matcher, known)
            parts.append(self._rows(judged, witness.evidence([self.corpus.readings[at] for at in judged]), self.listed))
        return _joined(parts)

    def rows_with_tags(self, weights: TopicWeights) -> Rows:
        parts = []
        for learnt, judged in (self.halves, self.halves[::-1]):
            listed = sorted({tag for at in learnt for tag in self.tags[at]})
            places, matcher = {tag: place for place, tag in enumerate(listed)}, self._matcher(listed)
            tags = marks([[places[tag] for tag in self.tags[at]] for at in learnt], len(listed))
            witness = FeatureExtractor(
                matcher, fit_with_tags([self.corpus.readings[at] for at in learnt], tags, matcher, weights)
            )
            parts.append(self._rows(judged, witness.evidence([self.corpus.readings[at] for at in judged]), listed))
        return _joined(parts)

    def worth_rows(self, weights: TopicWeights) -> tuple[np.ndarray, ...]:
        """Also each phrase's vector. A phrase counts by how many documents would get it."""
        found = Candidates.of(self.corpus.counts, Sample.of(self.corpus.readings), self.corpus.lexicon, weights)
        is_tag = np.array([self.sizes[self.key(one.label)] >= WANTED_FROM for one in found.phrases], np.float32)
        weight = found.hints.chances.sum(axis=0) ** 0.7
        return found.features, is_tag, weight / weight.sum(), found.matcher.vectors

    def _matcher(self, listed: list[str]) -> Matcher:
        return Matcher([Topic(self.labels[tag], {"en": [self.labels[tag]]}) for tag in listed], self.corpus.lexicon)

    def _rows(self, documents: Sequence[int], evidence: Iterable[Evidence], listed: list[str]) -> Rows:
        found = list(evidence)
        wanted = [{tag for tag in self.tags[at] if self.sizes[tag] >= WANTED_FROM} for at in documents]
        is_right = [listed[topic] in own for one, own in zip(found, wanted, strict=True) for topic in one.topics]
        weight = np.full(len(is_right), 1 / sum(map(len, wanted)))
        return np.concatenate([one.features for one in found]), np.array(is_right, np.float32), weight


def _joined(parts: Iterable[tuple[np.ndarray, ...]]) -> Any:
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def _train(names: Sequence[str], parts: list[Any], **options: Any) -> tuple[MLP, dict[str, np.ndarray]]:
    """Each collection has a bias of its own, which is thrown away."""
    features, is_right, weight, *vectors = _joined(parts)
    collection = np.repeat(np.arange(len(parts)), [len(part[1]) for part in parts])
    grouped = {"collections": Grouped(collection, np.ones((len(collection), 1), np.float32), 1e-4)}
    grouped |= {"words": Grouped(0 * collection, vectors[0], 5e-4)} if vectors else {}
    return train(Table(names, features, is_right, weight, grouped=grouped), **options)


def fit(collections: dict[str, Collection], held_out: Sequence[str | None]) -> Iterable[dict[str, Any]]:
    """The weights without each of `held_out` in turn."""
    own_rows = {name: one.own_rows() for name, one in collections.items()}
    for left_out in held_out:
        used = [one for name, one in collections.items() if name != left_out]
        own = _train(
            OWN_FEATURES, [rows for name, rows in own_rows.items() if name != left_out], units=8, steps=600, decay=3e-3
        )[0]
        weights = TopicWeights(own, own, own, own, {})
        similar = _train(
            FEATURES, [one.rows_with_similar(own) for one in used], networks=4, units=8, steps=700, decay=2e-3
        )[0]
        tags = _train(
            FEATURES, [one.rows_with_tags(weights) for one in used], networks=4, units=12, steps=1200, decay=4e-4
        )[0]
        worth, fitted = _train(
            WORTH_FEATURES, [one.worth_rows(weights) for one in used], units=4, steps=500, decay=5e-3
        )
        words = [word for word in wordfreq.top_n_list("en", 8 * LISTED_WORDS)[200:] if word.isalpha()][::6][
            :LISTED_WORDS
        ]
        values = used[0].corpus.lexicon.vectors.unit_vectors(words) @ fitted["words"][0]
        networks = {"own": own, "with_similar": similar, "with_tags": tags, "worth": worth}
        word_worth = dict(zip(words, values.astype(float).round(3).tolist(), strict=True))
        yield {name: network.as_json() for name, network in networks.items()} | {"word_worth": word_worth}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", type=Path, help="the folder of tagged collections")
    parser.add_argument("--held-out", type=Path, help="also write here the weights without each collection in turn")
    arguments = parser.parse_args()
    collections = {name: Collection(rows) for name, rows in read_sets(arguments.collections).items()}
    held_out = [None, *(collections if arguments.held_out else ())]
    for name, weights in zip(held_out, fit(collections, held_out), strict=True):
        write_weights(arguments.held_out / f"{name}.topics.json" if name else WEIGHTS, weights)


if __name__ == "__main__":
    main()
