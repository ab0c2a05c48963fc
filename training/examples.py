"""Turn labelled sets into examples to fit the fusion on."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.data import Row, texts_of
from benchmarks.untagged import UntaggedExtractor
from enricher import Extractor, models
from enricher.evaluation.matching import stem_key
from enricher.methods.terms import sum_over_words
from enricher.methods.yrank.ranker import FEATURES, RankerFeatures, extract_features, find_candidates
from enricher.nlp.document import Document

# How much each set counts. kpcrowd's crowd chose 49 phrases a document, mostly single words.
SET_WEIGHTS = {"inspec": 1, "kp20k": 1, "www": 0.7, "semeval2010": 0.7, "taln-fr": 1.4, "csl-zh": 0.5, "kpcrowd": 0.3}
# Editors' tags are broader than keyphrases, and often absent from the text, so a collection counts for less.
COLLECTION_WEIGHT = 0.5
SET_WEIGHTS["news-guardian"] = 0.25
# No set has long documents labelled with topics, so some are made by joining abstracts: how many, and their weight.
JOINED = {"inspec": (600, 1.5), "kp20k": (250, 0.4), "taln-fr": (150, 0.3)}


@dataclass
class Example:
    extracted: RankerFeatures
    is_gold: np.ndarray
    gold: set[str]

    def is_judged(self) -> np.ndarray:
        """The candidates that a list of tags says something of.

        The tag "bread" makes neither "bread flour" a bad keyphrase, nor its "bread" a good one.
        """
        extracted, candidates = self.extracted, self.extracted.candidates
        covered = np.zeros(len(extracted.document.words), bool)
        for phrase in self.is_gold.nonzero()[0]:
            for start, end in candidates.spans(phrase):
                covered[start:end] = True
        features = dict(zip(FEATURES, extracted.features, strict=True))
        is_piece = (features["form: one word"] > 0) & (features["context: whole"] == 0) & (features["form: name"] < 0.5)
        holds_a_tag = (sum_over_words(candidates, covered) > 0) & (features["form: one word"] == 0)
        return np.where(self.is_gold, ~is_piece, ~holds_a_tag)


@dataclass
class ExampleSet:
    weight: float
    examples: list[Example]
    is_collection: bool = False

    def weights_of(self, example: Example) -> np.ndarray:
        """For each candidate. A hit is worth 2 / (10 + gold) to a document's F1@10."""
        counts = example.is_judged() if self.is_collection else np.ones(len(example.is_gold))
        return counts * self.weight / len(self.examples) / (10 + len(example.gold))


def make_examples(
    sets: dict[str, list[Row]], are_collections: bool = False, with_tagger: bool = True
) -> dict[str, ExampleSet]:
    made = {}
    for name, rows in sets.items():
        models.install(rows[0]["lang"])
        if are_collections:
            rows = _some_of(rows)
        extractor_class = Extractor if with_tagger else UntaggedExtractor
        extractor = extractor_class(language=rows[0]["lang"])
        key = stem_key(rows[0]["lang"])
        examples = (_example(extractor, texts_of(row), set(map(key, row["keyphrases"])), set()) for row in rows)
        default_weight = COLLECTION_WEIGHT if are_collections else 1
        weight = SET_WEIGHTS.get(name, default_weight)
        made[name] = ExampleSet(weight, list(filter(None, examples)), are_collections)
        if name in JOINED and with_tagger:
            count, weight = JOINED[name]
            made[f"{name}, joined"] = ExampleSet(weight, list(filter(None, _joined(extractor, rows, count))))
    return made


def _some_of(rows: list[Row]) -> list[Row]:
    """About as much text as a set of abstracts has."""
    mean_length = sum(len(row["text"]) for row in rows) / len(rows)
    most = 400 if mean_length > 3000 else 800
    return Random(0).sample(rows, min(len(rows), most))


def _example(extractor: Extractor, texts: list[str], gold: set[str], gold_if_repeated: set[str]) -> Example | None:
    document = extractor.analyse(texts)
    if not isinstance(document, Document):
        return None
    candidates = find_candidates(document)
    if not candidates:
        return None
    key = stem_key(document.language.code)
    keys = [key(document.text_of(*candidates.span(phrase))) for phrase in range(len(candidates))]
    repeated = {name for name, count in zip(keys, candidates.counts, strict=True) if count > 1}
    gold = (gold - {""}) | (repeated & gold_if_repeated)
    if not gold:
        return None
    (extracted,) = extract_features([(document, candidates)])
    return Example(extracted, np.array([name in gold for name in keys]), gold)


def _joined(extractor: Extractor, rows: list[Row], count: int) -> Iterator[Example | None]:
    """An abstract and up to six of its nearest neighbours. Its gold counts, and theirs where the text repeats it."""
    key = stem_key(rows[0]["lang"])
    random = np.random.default_rng(0)
    bags = [key(" ".join([*texts_of(row), *row["keyphrases"] * 2])) for row in rows]
    vectors = TfidfVectorizer(analyzer=str.split, sublinear_tf=True).fit_transform(bags)
    similarity = cosine_similarity(vectors)
    np.fill_diagonal(similarity, -1)
    for seed in np.argsort(-np.sort(similarity)[:, -4:].mean(axis=1))[:count]:
        joined = [rows[seed], *(rows[near] for near in np.argsort(-similarity[seed])[: random.integers(1, 7)])]
        title = [joined[0]["title"]] if random.random() < 0.5 else []
        golds = [set(map(key, row["keyphrases"])) for row in joined]
        yield _example(extractor, title + [row["text"] for row in joined], golds[0], set().union(*golds))
