"""Fit what a profile adds to a phrase's log-odds, with each set's profile learnt from its own unlabelled text."""

import numpy as np
from scipy.optimize import minimize

from benchmarks.data import Row, texts_of
from benchmarks.examples import ExampleSet
from enricher.extraction.learning import draw_sample, learn
from enricher.methods.yrank.collection import describe_shared
from enricher.methods.yrank.fusion import fitted_fusion
from enricher.settings import ExtractionSettings

# Its crowd chose words that no facet should show.
LEFT_OUT = ("kpcrowd",)
DECAY = 1e-4


def fit_collection(sets: dict[str, list[Row]], examples: dict[str, ExampleSet]) -> np.ndarray:
    names = [name for name in sets if name not in LEFT_OUT]
    blocks = [_rows(sets[name], examples[name], np.eye(len(names))[number]) for number, name in enumerate(names)]
    features, log_odds, is_gold, weight = map(np.concatenate, zip(*blocks, strict=True))
    weight /= weight.sum()
    # The last columns are each set's own bias.
    is_kept = np.arange(features.shape[1]) < features.shape[1] - len(names)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, kept = log_odds + features @ weights, weights * is_kept
        gradient = features.T @ (weight * (1 / (1 + np.exp(-total)) - is_gold)) + 2 * DECAY * kept
        return weight @ (np.logaddexp(0, total) - is_gold * total) + DECAY * kept @ kept, gradient

    return minimize(loss, np.zeros(features.shape[1]), jac=True).x[is_kept]


def _rows(rows: list[Row], examples: ExampleSet, set_bias: np.ndarray) -> tuple[np.ndarray, ...]:
    language = rows[0]["lang"]
    profile = learn(draw_sample((texts_of(row), language) for row in rows), ExtractionSettings())
    shared = profile.phrases(language)
    table = describe_shared(list(shared.values()), profile.documents)
    # The last row, of zeros, is for the phrases that are not shared.
    table = np.c_[np.r_[table, 0 * table[:1]], np.tile(set_bias, (len(table) + 1, 1))]
    places = dict(zip(shared, range(len(shared)), strict=True))
    features = table[[places.get(key, -1) for one in examples.examples for key in one.evidence.candidates.keys]]
    log_odds = np.concatenate([one.evidence.log_odds_alone(fitted_fusion()) for one in examples.examples])
    is_gold = np.concatenate([one.is_gold for one in examples.examples])
    has_a_chance = log_odds > -4
    weight = np.full(has_a_chance.sum(), examples.weight / len(rows))
    return features[has_a_chance], log_odds[has_a_chance], is_gold[has_a_chance], weight
