"""Vectors that the engine keeps outside the source survive our writes, and are still found."""

import pytest

from enricher.settings import Settings
from tests.support.commands import enricher
from tests.support.engines import WithPlugins
from tests.support.site import Site, articles, users_fields

pytestmark = pytest.mark.engines
VECTOR = {"type": "knn_vector", "dimension": 2, "method": {"name": "hnsw", "engine": "lucene"}}
MAPPING = {"properties": {"vector": VECTOR, "parts": {"type": "nested", "properties": {"vector": VECTOR}}}}
DOCUMENTS = {
    id_: one | {"vector": [int(id_) + 0.1, 1.5], "parts": [{"name": "bare"}, {"vector": [0.5, int(id_) + 0.25]}]}
    for id_, one in articles(6).items()
}


@pytest.fixture(scope="module")
def url():
    with WithPlugins("3.5.0", ["opensearch-knn"]) as server:
        server.wait_until_ready()
        yield server.url


def nearest(site):
    top = {"knn": {"vector": {"vector": [4, 1.5], "k": 1}}}
    nested = {"nested": {"path": "parts", "query": {"knn": {"parts.vector": {"vector": [0.5, 2], "k": 1}}}}}
    return [site.cluster.search(site.index, {"query": query})["hits"]["hits"][0]["_id"] for query in (top, nested)]


@pytest.mark.parametrize("final_pipeline", ["_none", "nothing"], ids=["indexed again", "updated"])
def test_k_nn_with_its_derived_source(url, final_pipeline):
    site = Site(Settings(opensearch_url=url))
    site.request("PUT", "/_ingest/pipeline/nothing", {"processors": []})
    site.create(documents=DOCUMENTS, mappings=MAPPING, knn=True, final_pipeline=final_pipeline)
    site.request("POST", f"/{site.index}/_flush")
    settings = site.request("GET", f"/{site.index}/_settings", flat_settings="true")[site.index]["settings"]
    assert settings["index.knn.derived_source.enabled"] == "true"
    env = site.env(ENRICHER_WRITER_VERSIONS="internal")
    done = enricher("run", site.index, "--fields", "title,text", "--once", env=env)
    assert done.returncode == 0, done.stderr
    assert "heat pump" in site.phrases("0")
    assert set(site.versions().values()) == {1 if final_pipeline == "_none" else 2}
    assert {id_: users_fields(source) for id_, source in site.sources().items()} == DOCUMENTS
    assert nearest(site) == ["4", "2"]
    assert enricher("remove", site.index, "--yes", env=env).returncode == 0
    assert (site.sources(), nearest(site)) == (DOCUMENTS, ["4", "2"])
