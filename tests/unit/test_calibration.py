"""Fine-tuning to a collection's tags, on made-up pairs of a document and a topic."""

import numpy as np
import pytest

from enricher.topics.learning.calibration import Calibration, TaggedPairs
from enricher.topics.weights import fitted_weights

TOPICS = 3
DOCUMENTS = 200


def pairs_of(seed, mlp):
    """Editors give topic 0 nearly always, topic 1 only where it is mentioned, and topic 2 never."""
    chance = np.random.default_rng(seed)
    topics = np.tile(np.arange(TOPICS), DOCUMENTS)
    is_unmentioned = chance.random(len(topics)) < 0.5
    is_tag = np.where(topics == 0, chance.random(len(topics)) < 0.95, (topics == 1) & ~is_unmentioned)
    features = np.tile((mlp.lowest + mlp.highest) / 2, (len(topics), 1))
    return TaggedPairs(topics, is_unmentioned, features, is_tag, DOCUMENTS, int(is_tag.sum()))


@pytest.mark.parametrize("seed", range(3))
def test_each_topic_is_given_as_freely_as_editors_give_it(seed):
    mlp = fitted_weights().with_tags
    accuracy = Calibration.fit(pairs_of(seed, mlp), mlp, TOPICS).test(pairs_of(seed + 100, mlp), mlp)
    assert accuracy.hits == accuracy.wanted
    assert accuracy.hits > 0.9 * accuracy.given
