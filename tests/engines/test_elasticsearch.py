"""Elastic's own server, with the Painless module of `tests/support/elasticsearch`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from enricher.index.cluster import path_of
from enricher.index.vectors import VectorKind, why_vectors_not_kept
from enricher.settings import Settings
from tests.faults.deployment import FAULTS, Nodes
from tests.faults.suite import run_suite, shuffled_faults
from tests.support.commands import Background, enricher
from tests.support.engines import LocalElasticsearch
from tests.support.site import Site, article, articles, users_fields

pytestmark = pytest.mark.engines
NEW, OLD = "9.2.0", "8.19.4"
# The files of the integration tests that depend on the engine most. docs/elasticsearch.md runs them all.
FILES = {
    NEW: "versions writeback odd_sources mapping_growth whole_coverage sweep watching refusals browsing mappings",
    OLD: "versions writeback odd_sources",
}
FLOATS = {"type": "dense_vector", "dims": 2, "similarity": "l2_norm", "index_options": {"type": "hnsw"}}
VECTORS = {
    "vector": (FLOATS, [1.5, 0.1]),
    "bytes": (FLOATS | {"element_type": "byte"}, [3, -4]),
    "bits": ({"type": "dense_vector", "element_type": "bit", "dims": 16}, [5, -128]),
    "unindexed": ({"type": "dense_vector", "dims": 2, "index": False}, [0.25, 7.0]),
    "sparse": ({"type": "sparse_vector"}, {"heat": 0.5, "pump": 2.0}),
    "parts": ({"type": "nested", "properties": {"vector": FLOATS}}, [{"name": "bare"}, {"vector": [0.5, 2.25]}]),
}
MAPPING = {name: mapping for name, (mapping, _) in VECTORS.items()}
EMBEDDED = article("wind turbine") | {name: value for name, (_, value) in VECTORS.items()}


@pytest.fixture(scope="module")
def server():
    with LocalElasticsearch(NEW) as server:
        server.wait_until_ready()
        yield server


@pytest.fixture
def site(server):
    site = Site(Settings(opensearch_url=server.url))
    yield site
    site.clean_up()


def whole(site, id_):
    site.request("POST", path_of(site.index, "_refresh"))
    return site.get(id_, _source_exclude_vectors="false")["_source"]


def nearest(site):
    body = {"knn": {"field": "vector", "query_vector": [1.4, 0], "k": 1}}
    return [hit["_id"] for hit in site.cluster.search(site.index, body)["hits"]["hits"]]


def run_integration_tests(url, version):
    folder = Path(__file__).parents[1] / "integration"
    files = [folder / f"test_{name}.py" for name in FILES[version].split()]
    command = [sys.executable, "-m", "pytest", "-n", "0", "-q", "-p", "no:cacheprovider", *files]
    done = subprocess.run(command, env=os.environ | {"ENRICHER_TEST_OPENSEARCH_URL": url}, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()[-10_000:]


def test_every_kind_of_vector_survives_enrichment_and_removal_though_it_comes_later(site):
    site.create(documents=articles(1))
    with Background("run", site.index, "--fields", "title,text", env=site.env()):
        site.await_phrase("0", "heat pump")
        site.request("PUT", path_of(site.index, "_mapping"), {"properties": MAPPING})
        site.put({"embedded": EMBEDDED}, version=7, version_type="external")
        site.await_phrase("embedded", "wind turbine")
    assert (users_fields(whole(site, "embedded")), nearest(site)) == (EMBEDDED, ["embedded"])
    assert "vector" not in site.get("embedded")["_source"]
    done = enricher("remove", site.index, "--yes", env=site.env())
    assert done.returncode == 0, done.stderr
    assert (whole(site, "embedded"), nearest(site), site.versions()["embedded"]) == (EMBEDDED, ["embedded"], 7)


def test_the_trial_catches_a_read_that_leaves_vectors_out(site, monkeypatch):
    site.create(documents=articles(1))
    site.register()
    kinds = [VectorKind("dense_vector", "float", True, False)]
    assert why_vectors_not_kept(site.cluster, site.store.index, kinds) is None
    monkeypatch.setattr(type(site.cluster), "may_hide_vectors", False)
    assert "did not give back a dense_vector" in why_vectors_not_kept(site.cluster, site.store.index, kinds)


def test_an_alias_of_a_data_stream_is_followed_with_its_filter(site):
    stream, alias = f"{site.prefix}-stream", f"{site.prefix}-alias"
    site.request("PUT", path_of("_index_template", stream), {"index_patterns": [stream], "data_stream": {}})
    for tenant in "ab":
        source = article("heat pump") | {"@timestamp": "2024-01-01", "tenant": tenant}
        site.bulk({"create": {"_index": stream, "_id": tenant}}, source, refresh="true")
    adding = {"add": {"index": stream, "alias": alias, "filter": {"term": {"tenant": "a"}}}}
    site.request("POST", "/_aliases", {"actions": [adding]})
    done = enricher("run", alias, "--fields", "title,text", "--once", env=site.env())
    assert done.returncode == 0, done.stderr
    assert {id_: "keyphrases" in source for id_, source in site.sources(stream).items()} == {"a": True, "b": False}


def test_the_integration_tests_pass_on_9(server):
    run_integration_tests(server.url, NEW)


def test_the_integration_tests_pass_on_8_and_its_vectors_survive_after_an_upgrade():
    with LocalElasticsearch(OLD) as old, LocalElasticsearch(NEW) as new:
        new.child.stop(patience=0)
        old.wait_until_ready()
        run_integration_tests(old.url, OLD)
        before = Site(Settings(opensearch_url=old.url))
        before.create(documents={"embedded": EMBEDDED}, mappings={"properties": MAPPING})
        before.request("POST", path_of(before.index, "_flush"))
        old.child.stop()
        shutil.rmtree(new.folder / "data")
        (old.folder / "data").rename(new.folder / "data")
        new.start()
        new.wait_until_ready()
        site = Site(Settings(opensearch_url=new.url))
        site.index = before.index
        site.request("GET", path_of("_cluster", "health", site.index), wait_for_status="green")
        done = enricher("run", site.index, "--fields", "title,text", "--once", env=site.env())
        assert done.returncode == 0, done.stderr
        assert "wind turbine" in site.phrases("embedded")
        assert (users_fields(whole(site, "embedded")), nearest(site)) == (EMBEDDED, ["embedded"])
        assert site.versions() == {"embedded": 1}


def test_the_fault_suite_passes():
    with Nodes(NEW) as nodes:
        report = run_suite(nodes, seed=7, faults=shuffled_faults(7, len(FAULTS)))
    assert not report["differences"], json.dumps(report["diagnosis"], indent=1)
    assert report["faults"] == len(FAULTS)
