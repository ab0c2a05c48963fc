"""What differs on Elasticsearch, as far as its minimal build can show it."""

import pytest

from enricher import EnricherError
from enricher.index.versions import runs_update_scripts
from enricher.settings import Settings
from tests.support.commands import enricher
from tests.support.engines import LocalElasticsearch
from tests.support.site import TOPICS, Site, article, articles

pytestmark = pytest.mark.engines


@pytest.fixture(scope="module", params=["8.19.4", "9.2.0"])
def url(request):
    with LocalElasticsearch(request.param) as server:
        server.wait_until_ready()
        yield server.url


@pytest.fixture
def site(url):
    return Site(Settings(opensearch_url=url))


def test_without_scripts_ids_of_the_writers_are_refused(site):
    site.create(documents=articles(1))
    with pytest.raises(EnricherError, match=r"refuses our ingest pipeline.*--writer-versions internal"):
        site.register()
    assert not runs_update_scripts(site.cluster, site.store.alias)


def test_the_engines_own_ids_are_recognised_and_vectors_survive_an_update(site):
    vector = {"type": "dense_vector", "dims": 2, "similarity": "l2_norm", "index_options": {"type": "hnsw"}}
    site.create(mappings={"properties": {"vector": vector}})
    documents = [article(topic) | {"vector": [place + 0.5, 1.5]} for place, topic in enumerate(TOPICS)]
    site.bulk(*(line for one in documents for line in ({"index": {"_index": site.index}}, one)), refresh="true")
    done = enricher("run", site.index, "--fields", "title,text", "--once", env=site.env())
    assert done.returncode == 0, done.stderr
    site.request("POST", f"/{site.index}/_refresh")
    body = {"knn": {"field": "vector", "query_vector": [1.4, 1.5], "k": 1}, "fields": ["vector"]}
    (hit,) = site.cluster.search(site.index, body)["hits"]["hits"]
    assert (hit["_source"]["keyphrases"][0], hit["fields"]["vector"]) == ("wind turbine", [1.5, 1.5])
