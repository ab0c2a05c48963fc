import json

import numpy as np
import pytest
from scipy.special import expit

from enricher.methods.mlp import MLP
from training.mlp import Grouped, Table, train, write_weights

ROWS = 4000


@pytest.fixture
def random():
    return np.random.default_rng(0)


def labels(random, log_odds):
    return (random.random(len(log_odds)) < expit(log_odds)).astype(np.float32)


def test_the_stored_network_gives_on_raw_features_what_no_linear_model_could(random, tmp_path):
    standard = random.normal(size=(ROWS, 2))
    is_gold = standard[:, 0] * standard[:, 1] > 0
    features = (standard * [50, 0.5] + [1000, -3]).astype(np.float32)
    network, _ = train(Table(["a", "b"], features, is_gold, np.ones(ROWS)), networks=2, units=8, steps=400)
    write_weights(tmp_path / "weights.json", {"network": network.as_json()})
    stored = MLP.from_json(json.loads((tmp_path / "weights.json").read_text())["network"])
    assert ((stored.log_odds(features) > 0) == is_gold).mean() > 0.9


def test_each_group_gets_weights_of_its_own(random):
    group, inputs = random.integers(2, size=ROWS), random.normal(size=(ROWS, 1))
    is_gold = labels(random, np.where(group == 0, 2, -1) * inputs[:, 0])
    grouped = {"slopes": Grouped(group, inputs, 1e-5)}
    table = Table(["noise"], random.normal(size=(ROWS, 1)), is_gold, np.ones(ROWS), np.zeros(ROWS), grouped)
    _, weights = train(table, networks=1, units=2, steps=900)
    assert weights["slopes"][:, 0] == pytest.approx([2, -1], abs=0.3)


def test_the_network_adds_only_what_the_offset_lacks_in_the_rows_that_count(random):
    features = random.normal(size=(ROWS, 1)).astype(np.float32)
    offset = 2 * features[:, 0]
    weight = np.arange(ROWS) % 2
    is_gold = np.where(weight, labels(random, offset + 1), 0)
    table = Table(["a"], features, is_gold, weight, offset)
    network, _ = train(table, networks=1, units=2, steps=300)
    assert network.log_odds(np.array([[-1], [0], [1]])) == pytest.approx([1, 1, 1], abs=0.3)
    assert train(table, networks=1, units=2, steps=300)[0].as_json() == network.as_json()
