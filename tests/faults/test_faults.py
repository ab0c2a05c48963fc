import json
import os

import pytest

from tests.faults.deployment import FAULTS, Nodes
from tests.faults.suite import run_suite, shuffled_faults
from tests.support import faulty


@pytest.fixture(scope="module")
def nodes(extractor):
    with Nodes(os.environ.get("ENRICHER_TEST_OPENSEARCH_VERSION", "3.5")) as nodes:
        yield nodes


def test_nothing_is_lost_resurrected_or_left_stale_under_every_kind_of_fault(nodes):
    report = run_suite(nodes, seed=7, faults=shuffled_faults(7, len(FAULTS)))
    assert not report["differences"], json.dumps(report["diagnosis"], indent=1)
    assert report["faults"] == len(FAULTS)
    assert report["operations"] > 1000
    assert report["bystander_writes"] > 100


@pytest.mark.parametrize("fault", ["careless_write", "plain_update"])
def test_the_suite_catches_a_worker_that_writes_without_a_condition_or_raises_versions(nodes, fault):
    report = run_suite(nodes, seed=7, faults=[], operations=6000, keys=400, worker_command=[*faulty.COMMAND, fault])
    assert report["differences"].keys() & {"lost", "resurrected"}
