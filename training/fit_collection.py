"""Fit what a profile adds to a phrase's log-odds, with each set's phrases counted in its own unlabelled text."""

from collections import Counter

import numpy as np
from scipy.special import expit

from enricher.keyphrases.phrase_counts import PhraseCounts
from enricher.keyphrases.phrase_uses import observe_phrases
from enricher.methods.mlp import MLP
from enricher.methods.yrank.collection import COLLECTION_FEATURES, collection_features
from enricher.methods.yrank.fusion import Fusion
from enricher.profile.profile import Profile
from training.examples import ExampleSet
from training.mlp import Table, train

# The crowd chose words that no facet should show, and joined abstracts are no collection.
LEFT_OUT = ("kpcrowd", "joined")
MIN_LOG_ODDS = -6
# More would cost the sets whose labellers chose long phrases.
COLLECTION_SHARE = 0.3


def fit_collection(sets: dict[str, ExampleSet], fusion: Fusion) -> MLP:
    blocks = [_rows(found, fusion) for name, found in sets.items() if not name.endswith(LEFT_OUT)]
    features, is_gold, weight, offset = map(np.concatenate, zip(*blocks, strict=True))
    return train(Table(COLLECTION_FEATURES, features, is_gold, weight, offset), 2, units=16, steps=1500, decay=1e-3)[0]


def _rows(found: ExampleSet, fusion: Fusion) -> tuple[np.ndarray, ...]:
    counts = PhraseCounts()
    extracted = [example.extracted for example in found.examples]
    labelled: Counter[str] = Counter()
    for one in extracted:
        counts.add(observe_phrases(one.document, one.ranking(fusion), labelled))
    code = extracted[0].document.language.code
    profile = Profile.of({code: counts.documents}, {f"{code}/{name}": part for name, part in counts.parts().items()})
    described = []
    for one in extracted:
        one.document.profile = profile
        alone = one.log_odds_alone(fusion)
        described.append(
            (alone, *collection_features(one.document, one.candidates, alone, one.features_for_collection()))
        )
        one.document.profile = None
    log_odds, features, is_shared, _ = map(np.concatenate, zip(*described, strict=True))
    is_gold = np.concatenate([example.is_gold for example in found.examples]).astype(np.float32)
    weight = np.concatenate([found.weights_of(one) for one in found.examples])
    if found.is_collection:
        weight *= COLLECTION_SHARE
    # The set's own bias, by Newton's method on the phrases to which a profile adds nothing.
    others = ~is_shared & (log_odds > MIN_LOG_ODDS) & (weight > 0)
    bias = 0.0
    for _ in range(8):
        probabilities = expit(log_odds[others] + bias)
        bias += (is_gold[others] - probabilities).sum() / (probabilities * (1 - probabilities)).sum()
    kept = is_shared & (log_odds + bias > MIN_LOG_ODDS)
    return features[kept], is_gold[kept], weight[kept], log_odds[kept] + np.float32(bias)
